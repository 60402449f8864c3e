/* One fresh process for one round of one benchmark. */
#pragma once

#include "util/json.h"
#include "worker/row.h"
#include "worker/timing.h"

/* Answers the requests on stdin until it is closed or the benchmark gives up. */
/*
 * For a user's own row, home is a descriptor of the user's directory, and stderr is kept. Else -1.
 */
int worker_serve(int home);

/* Single operations between marks, for the plugin in QEMU to count. */

/* Plain data, so that copies can have it in shared memory. Start from the request, and zero. */
struct turns {
	bool deferred; /* the work that the operations defer is to be counted, and not they */
	bool crowded;  /* with more mappings and pages, as another build of syscost might have */
	bool wide;     /* the guest has two CPUs */
	uint64_t least_ops;

	_Atomic unsigned int taken;
	_Atomic bool over;
	int64_t end_ns;
};

struct turns turns_of(const json_t *request);
/* Each task calls it, on a CPU of its own. Gives the reply, or NULL if the benchmark failed. */
json_t *count_operations(struct context *context, struct turns *turns);

/*
 * A benchmark with a body, for a row whose loop never ends. It runs a second copy of the case,
 * which calls own_case_block() wherever it may have counted, and is suspended there.
 */
const struct bench *stepped_bench(const struct placed_row *row);
void own_case_block(void);

int64_t tick_ns(void);
/* Makes half a millisecond of the guest's time pass, several times as fast as sleeping would. */
void count_spin(void);
/* In a counted guest: until what earlier calls have left for later has run. */
void await_deferred_work(void);

/* Known work for the plugin in QEMU to follow, so that syscost can see whether it is able to. */

/* The steps of WIRE_PROVE, in the order in which they have to be asked for. */
enum proof_step {
	PROOF_TICKS, /* samples in which nothing but the timer enters the kernel */
	PROOF_WORK,  /* one sample in which a work item runs */
	PROOF_RCU,   /* samples of what an operation leaves to an RCU callback */
	NR_PROOF_STEPS,
};

json_t *proof_carry_out(const json_t *request);

/* Samples of a row's CPUs during its timed runs. The agent gives the addresses their names. */

#define PROFILE_IDLE "[idle]"
#define PROFILE_USER "[user space]"
/* A timer cannot interrupt then, and its sample lands on whatever comes next. */
#define PROFILE_MASKED(until) "[interrupts off, until " until "]"

/* The reply to a request for a profile. NULL if the benchmark failed. */
json_t *profile_take(const struct placed_row *row, struct context *context, const json_t *request);
