/* Sides that are QEMU guests: a fresh boot for every round, with syscost itself as init. */
#pragma once

#include "count/count.h"
#include "run/plan.h"
#include "side/image/bundle.h"
#include "util/cpus.h"
#include "util/error.h"
#include "util/json.h"

#include <stdbool.h>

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

	json_t *beneath; /* the host as it was at the start; NULL for a count */
	/* Both NULL unless it counts. The first is the side's, the second a derived guest's own. */
	struct counted_kernel *counted;
	struct plugin *plugin;

	bool is_derived;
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

/* QEMU's command line. The agent's port is QEMU's stdin and stdout, the console its stderr. */

#define QEMU "qemu-system-x86_64"

/* Finds what would keep QEMU from starting this side, without starting it. */
int qemu_check(const struct side *side, struct error *err);
/* What can be found out without a side. */
int qemu_check_counts(struct error *err);
int qemu_check_kvm(struct error *err);
/* "7.2.22", or null. */
json_t *qemu_version(void);
/* disk is -1 for none. */
int qemu_command(struct words *argv, const struct side *side, int initramfs, int disk,
		 struct error *err);
plugin_loader qemu_load_plugin;

/* The host's end of a guest's scratch disk. */

/* Returns the descriptor of an anonymous, sparse file in dir that holds an empty ext4. */
int disk_create(const char *dir, struct error *err);
/* Whether QEMU can keep it out of the host's page cache. */
bool disk_allows_direct_io(int fd);

/* The guest's root file system: the programs, their orders, and the devices that it needs first. */

/* Returns the descriptor of an anonymous cpio archive. */
int initramfs_create(const struct bundle *programs, const json_t *orders, struct error *err);

/* Modules and a set-up program: what a guest loads and runs before it measures. */

/*
 * On the host. Either text may be NULL. Adds the files to the bundle, what to do with them to the
 * orders, and their names to the side's description.
 */
int preparation_plan(const char *modules, const char *setup, struct bundle *bundle, json_t *orders,
		     json_t *description, struct error *err);
/* In the guest. */
int preparation_carry_out(const json_t *orders, struct error *err);

/* Where a guest's threads run on the host. */

/*
 * Gives each vCPU a host CPU, the same for every guest, and QEMU's other threads what is left.
 * False unless every vCPU was found and pinned.
 */
bool vcpus_pin(pid_t qemu, const struct guest *guest);
/* The host CPUs that QEMU is to run on: those of the vCPUs, and the nearest others. */
void vcpus_home(struct cpus *home, const struct guest *guest);

/* Whether guests came up as they were asked to. */

/* For struct side_kind. */
void guest_review(const struct plan *plan, struct document *doc, size_t index);
