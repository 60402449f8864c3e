/* Private copies of kernels and programs, so that a rebuild during a run cannot change them. */
#pragma once

#include "host/symbols.h"

#include <stdbool.h>

/* The start of a bzImage, up to the end of its setup code at the most. */
#define BZIMAGE_HEAD_BYTES 65536

struct image {
	int fd; /* -1 if there is none */
	size_t size;
	size_t longest_command_line; /* of a kernel */
};

/* A bzImage, or a vmlinux that QEMU can boot. Of anything else, the error says what it is. */
int image_of_kernel(struct image *image, const char *path, struct error *err);
/*
 * What is loaded of an x86_64 program or library. *loader is a new string, or NULL if it has none.
 */
int image_of_program(struct image *image, const char *path, char **loader, struct error *err);
bool program_is_static(const char *path);
bool program_holds(const char *path, const char *text);
int image_of_file(struct image *image, const char *path, struct error *err);
/* From a System.map or a vmlinux. */
int image_symbols(struct symbols *symbols, const char *path, struct error *err);
/*
 * Opens the file of symbols, or else a vmlinux where the kernel's build tree or package has it, if
 * that has lines of source. Otherwise it gives -1. *build_id is a new string, or NULL.
 */
int image_debug_file(const char *kernel, const char *symbols, char **build_id);

/* A new buffer with all of it. */
NONNULL char *image_bytes(const struct image *image);
uint64_t image_hash(const struct image *image);
/* As that of its image. False if the file cannot be read. */
bool file_hash(const char *path, uint64_t *hash);
struct image image_share(const struct image *image);
void image_close(struct image *image);

/* "RELEASE (BUILDER) #BUILD" as a new string, or NULL unless the bytes start a bzImage. */
char *bzimage_version(const char *bytes, size_t size);
