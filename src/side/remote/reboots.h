/* Sides that take turns on another machine, boot by boot. */
#pragma once

#include "run/plan.h"
#include "side/remote/boot.h"
#include "side/remote/journal.h"

/* What the sides share. */
struct reboots {
	struct machine machine;
	struct rebooter rebooter;
	struct journal journal;
	double quiet_s; /* how long the machine has to be idle after a boot */
	struct kernel *kernels;
	size_t nr_kernels;
	size_t nr_users;
};

struct reboot_settings {
	struct reboots *reboots;
	size_t kernel; /* of the series */
	char *append;
	struct words remote_run; /* the patterns last */
};

extern const struct side_kind reboot_side;

/* Makes the side one of the reboots, which goes when the last of them does. */
struct reboot_settings *reboots_join(struct reboots *reboots, struct side *side,
				     const char *append);
/* With the journal open: connects, checks, and learns which kernel to go back to. */
int reboots_begin(struct reboots *reboots, struct error *err);
/* Finds the side's kernel, and says what it will boot. */
int reboots_choose_kernel(struct side *side, const char *initrd, struct error *err);
struct reboots *reboots_of(const struct plan *plan);
/* Its label, or else its arguments. */
const char *reboots_side_name(const struct side *side);
/* The boots that measure; under a budget, the most. */
size_t reboots_length(const struct plan *plan);

/* These are for struct side_kind. */
int reboots_measure(const struct plan *plan, struct document *doc, struct error *err);
int reboots_survey(const struct plan *plan, struct document *doc, struct error *err);
