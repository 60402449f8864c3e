#include "worker/agent/agent.h"

#include "worker/timing.h"

#include <math.h>

/*
 * The fastest counts. A slow spell outlasts them all, but an interrupt does not, and neither does
 * a state, 7 to 14% slower, that a Zen 3 mostly falls into from the second piece on.
 */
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
	double least_ns = INFINITY;

	for (size_t i = 0; i < PIECES; i++) {
		if (time_batch(context, ops, &sample))
			return NAN;
		least_ns = fmin(least_ns, sample.elapsed_ns / sample.ops);
	}
	return least_ns;
}

void reference_free(struct reference *reference)
{
	context_free(&reference->context);
}
