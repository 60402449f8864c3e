#include "side/guest/guest.h"

#include "side/guest/init.h"
#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct cpio_entry {
	const char *path;
	unsigned int mode;
	unsigned int major, minor;
};

/* The devices are for kernels without devtmpfs. */
static const struct cpio_entry skeleton[] = {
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
static void add(FILE *out, struct cpio_entry entry, const void *data, size_t size)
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

/* The kernel makes no directory by itself, and does not mind one that is there twice. */
static void add_file(FILE *out, const char *path, const void *data, size_t size)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		AUTO_FREE char *parent = xstrndup(path, (size_t)(slash - path));

		add(out, (struct cpio_entry){ parent, S_IFDIR | 0755, 0, 0 }, "", 0);
	}
	add(out, (struct cpio_entry){ path, S_IFREG | 0755, 0, 0 }, data, size);
}

static void add_text(FILE *out, const char *path, const char *text)
{
	add_file(out, path, text, strlen(text));
}

static int write_archive(int fd, const struct bundle *programs, const json_t *orders)
{
	char *text = json_dumps(orders, JSON_COMPACT), *archive;
	size_t length;
	FILE *out = xmemstream(&archive, &length);

	for (size_t i = 0; i < ARRAY_SIZE(skeleton); i++)
		add(out, skeleton[i], "", 0);
	for (const struct carried *at = programs->at; at < programs->at + programs->count; at++) {
		AUTO_FREE char *bytes = image_bytes(&at->image);

		add_file(out, at->path ?: GUEST_INIT, bytes, at->image.size);
	}
	add_text(out, GUEST_ORDERS, text ?: "");
	/* A server that starts as root looks up whom it might become. */
	add_text(out, "/etc/passwd", "root::0:0::/:\nnobody::65534:65534::/:\n");
	add_text(out, "/etc/group", "root::0:\nnobody::65534:\nnogroup::65534:\n");
	add(out, (struct cpio_entry){ "TRAILER!!!", 0, 0, 0 }, "", 0);
	fclose(out);

	const int ret = write_all(fd, archive, length);

	free(archive);
	free(text);
	return ret;
}

int initramfs_create(const struct bundle *programs, const json_t *orders, struct error *err)
{
	const int fd = anonymous_memory();
	const int ret = fd < 0 ? -errno : write_archive(fd, programs, orders);

	if (!ret)
		return fd;
	if (fd >= 0)
		close(fd);
	return error_set(err, "cannot make the initramfs: %s", strerror(-ret));
}
