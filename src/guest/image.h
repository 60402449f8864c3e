/* Private copies of what a guest boots, so that a rebuild during a run cannot change it. */
#pragma once

#include "host/symbols.h"

struct image {
	int fd; /* -1 if there is none */
	size_t size;
	size_t longest_command_line; /* of a kernel */
};

/* A bzImage, or a vmlinux that QEMU can boot. Of anything else, the error says what it is. */
int image_of_kernel(struct image *image, const char *path, struct error *err);
/* This program if it is static, else the syscost-static beside it. */
int image_of_syscost(struct image *image, struct error *err);
/* From a System.map or a vmlinux. */
int image_symbols(struct symbols *symbols, const char *path, struct error *err);
struct image image_share(const struct image *image);
void image_close(struct image *image);
