#include "worker/latency.h"

#include "stats/stats.h"
#include "util/clock.h"

#define STEP_BITS 6
#define TIMER_SAMPLES 1001

/* Nothing before the read may finish after it, and nothing after it may start before. */
static inline uint64_t serialised_tsc(void)
{
	uint32_t low, high;

	__asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
}

size_t latency_bucket(uint64_t ticks)
{
	if (ticks < LATENCY_STEPS)
		return ticks;

	const size_t shift = (size_t)(63 - STEP_BITS - __builtin_clzll(ticks));
	const size_t bucket = shift * LATENCY_STEPS + (ticks >> shift);

	return bucket < LATENCY_BUCKETS ? bucket : LATENCY_BUCKETS - 1;
}

uint64_t latency_bucket_start(size_t bucket)
{
	if (bucket < LATENCY_STEPS)
		return bucket;
	return (LATENCY_STEPS + bucket % LATENCY_STEPS) << (bucket / LATENCY_STEPS - 1);
}

struct instant {
	uint64_t ticks;
	int64_t ns;
};

/* Both clocks at once: of several tries, the one that nothing came between. */
static struct instant read_both(void)
{
	struct instant best = { 0 };
	uint64_t narrowest = UINT64_MAX;

	for (int i = 0; i < 8; i++) {
		const uint64_t before = serialised_tsc();
		const int64_t ns = now_ns();
		const uint64_t width = serialised_tsc() - before;

		if (width < narrowest) {
			narrowest = width;
			best = (struct instant){ before + width / 2, ns };
		}
	}
	return best;
}

double tsc_ghz(void)
{
	const struct instant start = read_both();

	while (now_ns() - start.ns < NS_PER_MS)
		;

	const struct instant end = read_both();

	return (double)(end.ticks - start.ticks) / (double)(end.ns - start.ns);
}

static int nothing(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	(void)n;
	return 0;
}

__attribute__((noinline)) static uint64_t time_one(int (*run)(struct bench_ctx *, uint64_t),
						   struct bench_ctx *ctx, int *ret)
{
	/* Hidden from the optimiser, so that the empty body is called like any other. */
	__asm__("" : "+r"(run));

	const uint64_t start = serialised_tsc();

	*ret = run(ctx, 1);
	return serialised_tsc() - start;
}

static double timer_ticks(void)
{
	double ticks[TIMER_SAMPLES];
	int ret;

	for (size_t i = 0; i < TIMER_SAMPLES; i++)
		ticks[i] = (double)time_one(nothing, NULL, &ret);
	return median(ticks, TIMER_SAMPLES);
}

static int fill_histogram(struct context *context, int64_t duration_ns, uint32_t *counts,
			  uint64_t *max_ticks)
{
	const int64_t end_ns = now_ns() + duration_ns;

	do {
		int ret;

		TRY(context_prepare(context, 1));

		const uint64_t ticks = time_one(context->body->run, &context->public, &ret);

		TRY(context_check(context, ret));
		TRY(context_reset(context));
		counts[latency_bucket(ticks)]++;
		if (ticks > *max_ticks)
			*max_ticks = ticks;
	} while (now_ns() < end_ns);
	return 0;
}

json_t *latency_measure(struct context *context, int64_t duration_ns)
{
	uint32_t counts[LATENCY_BUCKETS] = { 0 };
	uint64_t max_ticks = 0;

	if (fill_histogram(context, duration_ns, counts, &max_ticks))
		return NULL;

	json_t *buckets = json_array(), *totals = json_array();

	for (int i = 0; i < LATENCY_BUCKETS; i++) {
		if (counts[i]) {
			json_array_append_new(buckets, json_integer(i));
			json_array_append_new(totals, json_integer(counts[i]));
		}
	}
	return REPLY(WIRE_LATENCY, "so so sI sI sf", "buckets", buckets, "counts", totals,
		     "max_ticks", (json_int_t)max_ticks, "timer_ticks", (json_int_t)timer_ticks(),
		     "tsc_ghz", tsc_ghz());
}
