/* Sides that are QEMU guests: a fresh boot for every round, with syscost itself as init. */
#pragma once

#include "run/plan.h"
#include "side/image/bundle.h"
#include "util/cpus.h"

#define MAX_VCPUS 255
/* Old enough to need KPTI and retpolines, new enough for today's distributions. */
#define EMULATED_CPU "Haswell"

/* The settings of a side whose kind is one of those below. */
struct guest {
	char *append;
	const char *cpu_model;
	const char *qemu_args;	     /* or NULL */
	const char *symbols;	     /* a path, or NULL */
	const char *unlinked;	     /* the path of syscost without the files of --bench, or NULL */
	const char *modules, *setup; /* as given, or NULL */
	json_t *preparation;	     /* the orders that follow from those */
	unsigned int vcpus;
	unsigned int memory_mib;
	struct cpus host_cpus; /* what QEMU may run on */

	struct image image; /* of the kernel */
	struct bundle programs;
	unsigned int tsc_khz; /* what an emulated guest is told, since it calibrates badly */

	json_t *beneath;       /* the host as it was at the start; NULL for a count */
	struct plugin *plugin; /* NULL unless it counts instructions */

	bool unpinned; /* in some boot, a vCPU could not be pinned */

	/* Of the latest boot. */
	int console;
	int status; /* QEMU's, once it has ended */
	bool placed;
};

extern const struct side_kind kvm_guest, tcg_guest, counted_guest;

/* Makes the side a guest, with settings that the caller fills in before guest_load(). */
struct guest *guest_create(struct side *side, const struct side_kind *kind);
/* Takes copies of the kernel and of syscost, and finds out whether QEMU could be started. */
int guest_load(struct side *side, struct error *err);
/* These two are for struct side_kind. */
int guest_derive(struct side *copy, const char *append, struct error *err);
void guest_free(void *settings);
