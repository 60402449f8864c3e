#include "side/image/image.h"

#include "side/image/elf.h"
#include "util/file.h"
#include "util/text_file.h"
#include "util/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_IMAGE_MIB 1024
#define USUAL_COMMAND_LINE 2047

/* The setup header, from the kernel's Documentation/arch/x86/boot.rst. */
enum {
	AT_SETUP_SECTS = 0x1f1,
	AT_SYSSIZE = 0x1f4,
	AT_MAGIC = 0x202,
	AT_VERSION = 0x206,
	AT_KERNEL_VERSION = 0x20e,
	AT_XLOADFLAGS = 0x236,
	AT_CMDLINE_SIZE = 0x238,
	HEADER_END = 0x23c,
	VERSION_WITH_XLOADFLAGS = 0x20c,
	XLF_KERNEL_64 = 1,
	SECTOR = 512,
	PARAGRAPH = 16,
};

struct mapping {
	const char *bytes;
	size_t size;
};

static int map_file(struct mapping *file, const char *path, struct error *err)
{
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	int ret = 0;

	if (fd < 0)
		return error_set(err, "%s", strerror(errno));
	if (fstat(fd, &status) || !S_ISREG(status.st_mode)) {
		ret = error_set(err, "it is not a regular file");
	} else if (!status.st_size) {
		ret = error_set(err, "it is empty");
	} else {
		file->size = (size_t)status.st_size;
		file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, fd, 0);
		if (file->bytes == MAP_FAILED)
			ret = error_set(err, "%s", strerror(errno));
	}
	close(fd);
	return ret;
}

/* elf is NULL to copy the whole file. */
static int copy(struct image *image, const struct mapping *file, const struct elf_summary *elf,
		struct error *err)
{
	image->size = elf ? elf->loaded_size : file->size;
	if (image->size > (size_t)MAX_IMAGE_MIB << 20)
		return error_set(err, "it is larger than the limit of %d MiB", MAX_IMAGE_MIB);
	image->fd = anonymous_memory();

	const int ret = image->fd < 0 ? -errno
			: elf	      ? elf_write_stripped(image->fd, file->bytes, elf)
				      : write_all(image->fd, file->bytes, file->size);

	return ret ? error_set(err, "cannot copy it: %s", strerror(-ret)) : 0;
}

static size_t field(const struct mapping *file, size_t offset, size_t width)
{
	uint32_t value = 0;

	memcpy(&value, file->bytes + offset, width);
	return value;
}

static int copy_bzimage(struct image *image, const struct mapping *file, struct error *err)
{
	const size_t expected = (field(file, AT_SETUP_SECTS, 1) + 1) * SECTOR +
				field(file, AT_SYSSIZE, 4) * PARAGRAPH;

	if (field(file, AT_VERSION, 2) < VERSION_WITH_XLOADFLAGS ||
	    !(field(file, AT_XLOADFLAGS, 2) & XLF_KERNEL_64))
		return error_set(err, "it is a 32-bit kernel, or one older than 3.10");
	if (file->size + PARAGRAPH <= expected)
		return error_set(err, "it is truncated: it has %zu of its %zu bytes", file->size,
				 expected);
	image->longest_command_line = field(file, AT_CMDLINE_SIZE, 4);
	return copy(image, file, NULL, err);
}

static bool is_bzimage(const struct mapping *file)
{
	return file->size >= HEADER_END && !memcmp(file->bytes + AT_MAGIC, "HdrS", 4);
}

static int copy_kernel(struct image *image, const struct mapping *file, struct error *err)
{
	struct elf_summary elf;

	if (is_bzimage(file))
		return copy_bzimage(image, file, err);
	if (!elf_summarise(&elf, file->bytes, file->size) || elf.loader)
		return error_set(err, "it is not an x86_64 Linux kernel; give a bzImage, such as "
				      "arch/x86/boot/bzImage or /boot/vmlinuz-*");
	if (!elf.pvh_entry)
		return error_set(err, "it is not a kernel that QEMU can boot: a vmlinux needs "
				      "CONFIG_PVH; give arch/x86/boot/bzImage");
	image->longest_command_line = USUAL_COMMAND_LINE;
	return copy(image, file, &elf, err);
}

static void unmap_file(const struct mapping *file)
{
	munmap((void *)(uintptr_t)file->bytes, file->size);
}

/* Of a file that has been mapped and copied, or has failed to be. */
static int finish(struct image *image, const struct mapping *file, int ret)
{
	unmap_file(file);
	if (ret)
		image_close(image);
	return ret;
}

int image_of_kernel(struct image *image, const char *path, struct error *err)
{
	struct mapping file;

	*image = (struct image){ .fd = -1 };
	if (map_file(&file, path, err) || finish(image, &file, copy_kernel(image, &file, err)))
		return error_set(err, "--kernel '%s': %s", path, err->text);
	return 0;
}

int image_of_program(struct image *image, const char *path, char **loader, struct error *err)
{
	struct elf_summary elf;
	struct mapping file;

	*image = (struct image){ .fd = -1 };
	*loader = NULL;
	if (map_file(&file, path, err))
		return -1;
	if (!elf_summarise(&elf, file.bytes, file.size))
		return finish(image, &file, error_set(err, "it is not an x86_64 program"));
	*loader = xstrdup(elf.loader);
	return finish(image, &file, copy(image, &file, &elf, err));
}

bool program_is_static(const char *path)
{
	struct elf_summary elf;
	struct mapping file;
	struct error ignored;

	if (map_file(&file, path, &ignored))
		return false;

	const bool is_static = elf_summarise(&elf, file.bytes, file.size) && !elf.loader;

	unmap_file(&file);
	return is_static;
}

bool program_holds(const char *path, const char *text)
{
	struct mapping file;
	struct error ignored;

	if (map_file(&file, path, &ignored))
		return false;

	const bool found = memmem(file.bytes, file.size, text, strlen(text));

	unmap_file(&file);
	return found;
}

int image_of_file(struct image *image, const char *path, struct error *err)
{
	struct mapping file;

	*image = (struct image){ .fd = -1 };
	return map_file(&file, path, err) ?: finish(image, &file, copy(image, &file, NULL, err));
}

char *bzimage_version(const char *bytes, size_t size)
{
	const struct mapping file = { bytes, size };
	const size_t at = is_bzimage(&file) ? field(&file, AT_KERNEL_VERSION, 2) + SECTOR : size;

	return at > SECTOR && at < size ? xstrndup(bytes + at, size - at) : NULL;
}

static int read_symbols(struct symbols *symbols, const struct mapping *file, struct error *err)
{
	struct elf_summary elf;
	size_t length;

	if (is_bzimage(file))
		return error_set(err, "a bzImage has none; give System.map or vmlinux");
	if (elf_summarise(&elf, file->bytes, file->size)) {
		elf_add_symbols(symbols, file->bytes, file->size);
		return symbols_finish(symbols, err)
			       ? error_set(err, "%s; is it stripped?", err->text)
			       : 0;
	}
	if (file->size > (size_t)MAX_SYMBOLS_MIB << 20)
		return error_set(err, "it is larger than the limit of %d MiB", MAX_SYMBOLS_MIB);

	AUTO_FREE char *text = text_decode(file->bytes, file->size, &length, err);

	return text ? symbols_parse(symbols, text, err) : -1;
}

int image_symbols(struct symbols *symbols, const char *path, struct error *err)
{
	struct mapping file;
	int ret = map_file(&file, path, err);

	if (!ret) {
		ret = read_symbols(symbols, &file, err);
		unmap_file(&file);
	}
	return ret ? error_set(err, "--symbols '%s': %s", path, err->text) : 0;
}

static int open_if_debug(const char *path, char **build_id)
{
	struct elf_summary elf;
	struct mapping file;
	struct error ignored;

	if (map_file(&file, path, &ignored))
		return -1;

	const bool has_lines =
		elf_summarise(&elf, file.bytes, file.size) && elf_has_lines(file.bytes, file.size);

	*build_id = has_lines ? elf_build_id(file.bytes, file.size) : NULL;
	unmap_file(&file);
	return has_lines ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

int image_debug_file(const char *kernel, const char *symbols, char **build_id)
{
	AUTO_FREE char *real = realpath(kernel, NULL) ?: xstrdup(kernel);
	const char *name = basename(real), *release = name + strcspn(name, "-");
	const int dir = (int)(name - real);
	AUTO_WORDS paths = { 0 };
	int fd = -1;

	words_add(&paths, "%s", symbols ?: real);
	words_add(&paths, "%.*svmlinux", dir, real);
	if (strstr(real, "/arch/x86/boot/"))
		words_add(&paths, "%.*s../../../vmlinux", dir, real);
	if (*release) {
		words_add(&paths, "/usr/lib/debug/boot/vmlinux%s", release);
		words_add(&paths, "/usr/lib/debug/lib/modules/%s/vmlinux", release + 1);
	}
	for (size_t i = 0; fd < 0 && i < paths.count; i++)
		fd = open_if_debug(paths.at[i], build_id);
	return fd;
}

char *image_bytes(const struct image *image)
{
	char *bytes = xcalloc(image->size, 1);

	/* It lies in memory, and is smaller than what one call can read. */
	if (pread(image->fd, bytes, image->size, 0) != (ssize_t)image->size)
		abort();
	return bytes;
}

uint64_t image_hash(const struct image *image)
{
	AUTO_FREE char *bytes = image_bytes(image);
	const uint64_t hash = bytes_hash(0, bytes, image->size);

	return hash;
}

bool file_hash(const char *path, uint64_t *hash)
{
	struct error ignored;
	struct image image;

	if (image_of_file(&image, path, &ignored))
		return false;
	*hash = image_hash(&image);
	image_close(&image);
	return true;
}

struct image image_share(const struct image *image)
{
	struct image shared = *image;

	shared.fd = fcntl(image->fd, F_DUPFD_CLOEXEC, 0);
	return shared;
}

void image_close(struct image *image)
{
	if (image->fd >= 0)
		close(image->fd);
	image->fd = -1;
}
