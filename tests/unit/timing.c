#include "unit.h"
#include "worker/copy.h"
#include "worker/latency.h"
#include "worker/sampler.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t prepared, done, runs, longest;

static int prepare(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	assert_int_equal(prepared, 0);
	prepared = n;
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	(void)ctx;
	assert_int_equal(n, prepared);
	done += n;
	runs++;
	longest = n > longest ? n : longest;
	return 0;
}

static int reset(struct bench_ctx *ctx)
{
	(void)ctx;
	prepared = 0;
	return 0;
}

static void a_batch_is_split_evenly_within_max_ops(void **state)
{
	const struct bench bench = {
		.prepare = prepare, .run = run, .reset = reset, .max_ops = 100
	};
	struct context context = { .body = &bench };
	struct sample sample;

	(void)state;
	context_init(&context, &bench, NULL, as_copies(1));
	assert_int_equal(time_batch(&context, 201, &sample), 0);
	assert_int_equal(done, 201);
	assert_int_equal(runs, 3);
	assert_int_equal(longest, 67);
	assert_close(sample.ops, 201, 0);
	assert_true(sample.elapsed_ns <= sample.wall_ns);
	context_free(&context);
}

static void a_run_counts_by_its_share_of_the_window(void **state)
{
	(void)state;
	assert_close(share_inside(110, 120, 100, 200), 1, 0);
	assert_close(share_inside(70, 110, 100, 200), 0.25, 0);
	assert_close(share_inside(170, 210, 100, 200), 0.75, 0);
	assert_close(share_inside(0, 1000, 100, 200), 0.1, 1e-12);
	assert_close(share_inside(0, 99, 100, 200), 0, 0);
	assert_close(share_inside(201, 300, 100, 200), 0, 0);
	assert_close(share_inside(0, 99, WINDOW_NOT_SET, 200), 0, 0);
	assert_close(share_inside(0, 99, WINDOW_NOT_SET, WINDOW_NOT_SET), 0, 0);
}

static void every_latency_falls_in_a_narrow_bucket(void **state)
{
	(void)state;
	for (uint64_t ticks = 0; ticks < UINT64_C(1) << 44; ticks += 1 + ticks / 300) {
		const size_t bucket = latency_bucket(ticks);
		const uint64_t from = latency_bucket_start(bucket),
			       to = latency_bucket_start(bucket + 1);

		assert_in_range(ticks, from, to - 1);
		assert_in_range(to - from, 1, 1 + from / LATENCY_STEPS);
	}
	assert_int_equal(latency_bucket(UINT64_MAX), LATENCY_BUCKETS - 1);
}

static void count_over(double elapsed_ns, unsigned long long running_ns, double *totals)
{
	const unsigned long long reading[] = { 500, 1000, running_ns };
	const struct counter_readings before = { 0 };
	struct counters counters = { .wanted = NR_COUNTERS, .reading_ns = 100 };
	int fds[2];

	assert_int_equal(pipe(fds), 0);
	for (size_t i = 0; i < NR_COUNTERS; i++) {
		assert_int_equal(write(fds[1], reading, sizeof(reading)), sizeof(reading));
		counters.fd[i] = fds[0];
		totals[i] = 0;
	}
	counters_add_since(&counters, &before, elapsed_ns, totals);
	close(fds[0]);
	close(fds[1]);
}

static void doubtful_counts_are_withheld(void **state)
{
	double totals[NR_COUNTERS];

	(void)state;
	count_over(1e6, 1000, totals);
	assert_close(totals[COUNTER_CYCLES], 500, 0);
	count_over(1e6, 600, totals);
	assert_true(isnan(totals[COUNTER_CYCLES]));
	count_over(1e3, 1000, totals);
	assert_true(isnan(totals[COUNTER_INSTRUCTIONS]));
	assert_close(totals[COUNTER_PAGE_FAULTS], 500, 0);
}

static void only_sleep_for_requests_in_timed_runs_is_a_wait_for_the_device(void **state)
{
	const struct device_account waiting = {
		.ops = 100, .timed_ns = 20e6, .ran_ns = 2e6, .sleeps = 100, .requests = 100
	};
	struct device_account crowded = waiting, timer = waiting, rare = waiting, untimed = waiting,
			      queued = waiting, unknown = waiting;

	(void)state;
	crowded.queued_ns = 80e6;
	crowded.timed_ns += crowded.queued_ns;
	timer.requests = 5;
	rare.ops = 1e5;
	untimed.timed_ns = 1e6;
	queued.queued_ns = 17.9e6;
	unknown.requests = NAN;
	assert_true(device_account_shows_wait(&waiting));
	assert_true(device_account_shows_wait(&crowded));
	assert_false(device_account_shows_wait(&timer));
	assert_false(device_account_shows_wait(&rare));
	assert_false(device_account_shows_wait(&untimed));
	assert_false(device_account_shows_wait(&queued));
	assert_false(device_account_shows_wait(&unknown));
	assert_false(device_account_shows_wait(&(struct device_account){ 0 }));
}

static void requests_are_those_of_one_device_or_of_all(void **state)
{
	/* The second line is as kernels before 4.18 have it. */
	static const char stats[] = " 254  0 vda 1 9 9 9 20 9 9 9 9 9 9 300 9 9 9 4000 9\n"
				    "   8 16 sdb 50000 9 9 9 600000 9 9 9 9 9 9\n"
				    "nonsense\n\n7";

	(void)state;
	assert_close(device_requests(stats, 254, 0), 4321, 0);
	assert_close(device_requests(stats, 8, 16), 650000, 0);
	assert_close(device_requests(stats, 0, 35), 654321, 0);
}

/* Whether a sampler finds gaps in a ring with so many records of one type. */
static bool has_gaps_after(uint32_t type, size_t count)
{
	const struct perf_event_header header = { type, PERF_RECORD_MISC_KERNEL, 64 };
	const size_t page_bytes = 4096;
	AUTO_FREE char *ring = xcalloc(page_bytes + RING_BYTES, 1);
	struct sampler sampler = { .fd = -1, .ring = ring };
	struct sighting seen;

	for (size_t i = 0; i < count; i++)
		memcpy(ring + page_bytes + i * header.size, &header, sizeof(header));
	((struct perf_event_mmap_page *)sampler.ring)->data_head = count * header.size;
	while (sampler_next(&sampler, &seen))
		;
	return sampler.has_gaps;
}

static void lost_and_throttled_samples_are_noticed(void **state)
{
	(void)state;
	assert_false(has_gaps_after(PERF_RECORD_SAMPLE, 100));
	assert_true(has_gaps_after(PERF_RECORD_SAMPLE, RING_BYTES / 64 - 1));
	assert_true(has_gaps_after(PERF_RECORD_THROTTLE, 1));
}

UNIT("timing")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_batch_is_split_evenly_within_max_ops),
		cmocka_unit_test(a_run_counts_by_its_share_of_the_window),
		cmocka_unit_test(only_sleep_for_requests_in_timed_runs_is_a_wait_for_the_device),
		cmocka_unit_test(requests_are_those_of_one_device_or_of_all),
		cmocka_unit_test(doubtful_counts_are_withheld),
		cmocka_unit_test(every_latency_falls_in_a_narrow_bucket),
		cmocka_unit_test(lost_and_throttled_samples_are_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
