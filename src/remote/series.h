/* Sides that take turns on another machine, boot by boot. */
#pragma once

#include "remote/boot.h"
#include "remote/journal.h"
#include "run/plan.h"

/* What the sides share. */
struct series {
	struct machine machine;
	struct rebooter rebooter;
	struct journal journal;
	double quiet_s; /* how long the machine has to be idle after a boot */
	struct kernel *kernels;
	size_t nr_kernels;
	size_t nr_users;
};

struct reboot_settings {
	struct series *series;
	size_t kernel; /* of the series */
	char *append;
	struct words errand; /* the patterns last */
};

extern const struct launcher reboot_launcher;

/* Makes the side one of the series, which goes when the last of them does. */
struct reboot_settings *series_join(struct series *series, struct side *side, const char *append);
/* With the journal open: connects, checks, and learns which kernel to go back to. */
int series_begin(struct series *series, struct error *err);
/* Finds the side's kernel, and says what it will boot. */
int series_choose_kernel(struct side *side, const char *initrd, struct error *err);
struct series *series_of(const struct plan *plan);
/* Its label, or else its arguments. */
const char *series_side_name(const struct side *side);
/* The boots that measure; under a budget, the most. */
size_t series_length(const struct plan *plan);

/* These are for struct launcher. */
int series_measure(const struct plan *plan, struct document *doc, struct error *err);
int series_survey(const struct plan *plan, struct document *doc, struct error *err);
