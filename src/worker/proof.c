#include "worker/worker.h"

#include "util/file.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <syscost/marks.h>

/* Some tick will wake no task. */
#define TICK_SAMPLES 12

/* The clock itself may take a system call to read. Under -icount, the TSC counts nanoseconds. */
static void spin_past_tick(void)
{
	const uint64_t end = __builtin_ia32_rdtsc() + (uint64_t)(tick_ns() * 5 / 4);

	MARK(MARK_BEGIN);
	while (__builtin_ia32_rdtsc() < end)
		count_spin();
	MARK(MARK_END);
}

/* Since Linux 2.6.29 any change makes new credentials, and frees the old ones through RCU. */
static int renew_credentials(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys2(SYS_prctl, PR_SET_KEEPCAPS, 0));
	return 0;
}

static json_t *defer_callbacks(bool wide)
{
	static const struct bench bench = { .run = renew_credentials };
	struct context context;

	context_init(&context, &bench, NULL, as_copies(1));

	json_t *counted =
		count_operations(&context, &(struct turns){ .deferred = true, .wide = wide });
	json_t *reply = counted ? REPLY(WIRE_PROVE, "")
				: message_refusal(false, "%s", context.outcome.reason);

	json_decref(counted);
	context_free(&context);
	return reply;
}

json_t *proof_carry_out(const json_t *request)
{
	switch (message_count(request, "step", NR_PROOF_STEPS)) {
	case PROOF_TICKS:
		for (int i = 0; i < TICK_SAMPLES; i++)
			spin_past_tick();
		/* A work item brings the next request from the serial port. */
		MARK(MARK_BEGIN_DEFERRED);
		MARK(MARK_RETURNED);
		return REPLY(WIRE_PROVE, "");
	case PROOF_WORK:
		/* This waits for another, where the kernel has the file. */
		free(read_attribute("/proc/sys/vm/stat_refresh"));
		MARK(MARK_END);
		return REPLY(WIRE_PROVE, "");
	default:
		return defer_callbacks(json_true_at(request, "wide"));
	}
}
