/* Rebooting another machine into a kernel, and back into the one that it had. */
#pragma once

#include "side/remote/kernel.h"

struct rebooter {
	struct machine *machine;
	const char *command; /* the user's own way to boot; NULL for kexec */
	int64_t timeout_ns;  /* for one boot */
	struct identity first;
	struct kernel first_kernel;
	struct words varied;	     /* the names of the arguments that any side sets */
	struct words automatic_ibrs; /* with kexec, what far.sh said of it at first */

	bool loaded;	/* kexec may hold a kernel of ours */
	bool under_way; /* the boot that was last seen has been told to end */
	bool lost;	/* it has been waited for in vain */
};

struct boot_order {
	const char *label; /* NULL for the way back */
	const struct kernel *kernel;
	const char *append;
};

enum boot_failure {
	BOOT_NOT_TRIED = -1,
	BOOT_KERNEL_FAILED = -2, /* it never answered, or another came up in its place */
};

/* Fails unless the machine is another than this one, and can be booted in the way chosen. */
int boot_check_machine(struct rebooter *rebooter, struct error *err);
int boot_check_way_back(struct rebooter *rebooter, struct error *err);
int boot_check_order(struct rebooter *rebooter, const struct boot_order *order, struct error *err);
/* For a kernel on trial that has just come up. */
int boot_check_automatic_ibrs(const struct rebooter *rebooter, struct error *err);
/* A new string. */
char *boot_command_line(const struct rebooter *rebooter, const struct boot_order *order);
/* Returns 0, with the machine connected and claimed, or a boot_failure. */
int boot_into(struct rebooter *rebooter, const struct boot_order *order, struct error *err);
/* Waits for the machine if it is not connected, and claims it. */
int boot_reach(struct rebooter *rebooter, struct error *err);
/* Whether the machine was last seen with its first kernel and arguments. */
bool boot_is_first(const struct rebooter *rebooter);
/* From any state, to that one. The machine is connected and claimed afterwards. */
int boot_back(struct rebooter *rebooter, struct error *err);
