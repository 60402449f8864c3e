/* A kernel to boot on another machine: one of ours, or one that is installed there. */
#pragma once

#include "side/remote/machine.h"

/* A file there. */
struct boot_file {
	char *path;	    /* NULL if there is none */
	const char *source; /* the path here of one that we bring, or NULL */
	struct image image; /* of that */
};

struct kernel {
	struct boot_file image, initrd;
	char *version; /* as bzimage_version() gives it; NULL if the image does not say */
};

/* The image and initrd of that boot. If they are not to be found, it has only its version. */
int kernel_of_boot(struct kernel *kernel, struct machine *machine, const struct identity *boot,
		   struct error *err);
/*
 * name and initrd are files here or, failing that, there. An empty name is the first kernel, and an
 * empty initrd none. Without an initrd it gets that of its release, or else the first kernel's.
 */
int kernel_choose(struct kernel *kernel, struct machine *machine, const char *name,
		  const char *initrd, const struct kernel *first, struct error *err);
/* Copies what we bring, unless it is there already. */
int kernel_deliver(const struct kernel *kernel, struct machine *machine, struct error *err);
/* True also if that cannot be told. */
bool kernel_is_running(const struct kernel *kernel, const struct identity *boot);
/* Follows from the version and from the contents of what we bring. */
uint64_t kernel_hash(const struct kernel *kernel);
void kernel_free(struct kernel *kernel);
