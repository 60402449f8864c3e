/* Sides that are QEMU guests: a fresh boot for every round, with syscost itself as init. */
#pragma once

#include "guest/image.h"
#include "run/plan.h"
#include "util/cpus.h"

/* Why a guest's link broke. */
enum guest_fault {
	GUEST_SOUND,
	GUEST_KERNEL_FAILED, /* it panicked, hung or reset */
	GUEST_QEMU_FAILED,
};

/* The settings of a side whose launcher is one of the two below. */
struct guest {
	const char *kernel; /* the path, as given */
	char *append;
	const char *cpu_model;
	const char *qemu_args; /* or NULL */
	unsigned int vcpus;
	unsigned int memory_mib;
	struct cpus host_cpus; /* what QEMU may run on */
	bool wants_disk;

	struct image image;   /* of the kernel */
	struct image program; /* the static syscost */
	unsigned int tsc_khz; /* what an emulated guest is told, since it calibrates badly */

	bool unpinned; /* in some boot, a vCPU could not be pinned */
	enum guest_fault fault;
	struct words last_words; /* the end of the console log at that fault */
};

extern const struct launcher kvm_launcher, tcg_launcher;

/* Makes the side a guest, with settings that the caller fills in before guest_load(). */
struct guest *guest_create(struct side *side, bool emulated);
/* Takes copies of the kernel and of syscost, and finds out whether QEMU could be started. */
int guest_load(struct side *side, struct error *err);
/* Makes side a guest like base, with further boot arguments. It has no label yet. */
int guest_derive(struct side *side, const struct side *base, const char *append, struct error *err);
void guest_free(void *settings);
/* NULL for a side that is no guest. */
struct guest *guest_of(const struct side *side);

/* These do nothing for other sides. Once the tasks are known: gives a disk to guests that need one.
 */
void guests_equip(struct plan *plan);
/* After an error has been said: the console log of the guest that caused it. */
void guests_say_last_words(const struct plan *plan);
enum guest_fault guests_fault(const struct plan *plan);
