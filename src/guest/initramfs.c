#include "guest/initramfs.h"

#include "guest/anonymous.h"
#include "guest/init.h"
#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
	const char *path;
	unsigned int mode;
	unsigned int major, minor;
};

/* The devices are for kernels without devtmpfs. */
static const struct entry skeleton[] = {
	{ "/dev", S_IFDIR | 0755, 0, 0 },	 { "/dev/console", S_IFCHR | 0600, 5, 1 },
	{ "/dev/null", S_IFCHR | 0666, 1, 3 },	 { "/dev/zero", S_IFCHR | 0666, 1, 5 },
	{ AGENT_PORT, S_IFCHR | 0600, 4, 65 },	 { "/proc", S_IFDIR | 0755, 0, 0 },
	{ "/sys", S_IFDIR | 0755, 0, 0 },	 { "/tmp", S_IFDIR | 01777, 0, 0 },
	{ GUEST_SCRATCH, S_IFDIR | 0755, 0, 0 },
};

static void pad(FILE *out)
{
	while (ftell(out) % 4)
		fputc('\0', out);
}

/* The "newc" format of the kernel's Documentation/driver-api/early-userspace/buffer-format.rst. */
static void add(FILE *out, struct entry entry, const void *data, size_t size)
{
	const char *name = entry.path + (*entry.path == '/');
	const size_t inode = (size_t)ftell(out) + 1, name_size = strlen(name) + 1;
	/* After the mode: owner, group, links and time. After the size: the device it lies on. */
	const size_t fields[] = { inode, entry.mode, 0,		  0,	       1,	  0, size,
				  0,	 0,	     entry.major, entry.minor, name_size, 0 };

	fputs("070701", out);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		fprintf(out, "%08zx", fields[i]);
	fwrite(name, 1, name_size, out);
	pad(out);
	fwrite(data, 1, size, out);
	pad(out);
}

static int write_archive(int fd, const void *program, size_t size, const json_t *orders)
{
	char *text = json_dumps(orders, JSON_COMPACT), *archive;
	size_t length;
	FILE *out = xmemstream(&archive, &length);

	for (size_t i = 0; i < ARRAY_SIZE(skeleton); i++)
		add(out, skeleton[i], "", 0);
	add(out, (struct entry){ GUEST_INIT, S_IFREG | 0755, 0, 0 }, program, size);
	if (text)
		add(out, (struct entry){ GUEST_ORDERS, S_IFREG | 0644, 0, 0 }, text, strlen(text));
	add(out, (struct entry){ "TRAILER!!!", 0, 0, 0 }, "", 0);
	fclose(out);

	const int ret = write_all(fd, archive, length);

	free(archive);
	free(text);
	return ret;
}

int initramfs_create(const struct image *program, const json_t *orders, struct error *err)
{
	void *bytes = mmap(NULL, program->size, PROT_READ, MAP_PRIVATE, program->fd, 0);

	if (bytes == MAP_FAILED)
		return error_set(err, "cannot make the initramfs: %s", strerror(errno));

	const int fd = anonymous_memory();
	const int ret = fd < 0 ? -errno : write_archive(fd, bytes, program->size, orders);

	munmap(bytes, program->size);
	if (!ret)
		return fd;
	if (fd >= 0)
		close(fd);
	return error_set(err, "cannot make the initramfs: %s", strerror(-ret));
}
