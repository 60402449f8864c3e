#include "agent/reference.h"

#include "stats/stats.h"
#include "worker/timing.h"

#include <math.h>
#include <sched.h>

/* Their median leaves out a cold start, and an interrupt. */
#define PIECES 5

/* Not the registry's syscall/getpid, which a --bench file can replace. */
static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys0(SYS_getpid));
	return 0;
}

static const struct bench getpid_bench = { .run = run };

double reference_ns(struct reference *reference, int64_t length_ns)
{
	struct context *context = &reference->context;
	struct sample sample;

	if (!context->bench) {
		context_init(context, &getpid_bench, NULL, as_copies(1));
		if (!time_calibration(context, &sample))
			reference->op_ns = sample.elapsed_ns / sample.ops;
	}
	if (!(reference->op_ns > 0))
		return NAN;

	const uint64_t ops = (uint64_t)ceil((double)length_ns / PIECES / reference->op_ns);
	double times_ns[PIECES];

	/* As in a worker: whoever asked has yet to go to sleep. */
	sched_yield();
	for (size_t i = 0; i < PIECES; i++) {
		if (time_batch(context, ops, &sample))
			return NAN;
		times_ns[i] = sample.elapsed_ns / sample.ops;
	}
	return median(times_ns, PIECES);
}

void reference_free(struct reference *reference)
{
	context_free(&reference->context);
}
