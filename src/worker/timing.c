#include "worker/timing.h"

#include "util/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <syscost/numbers.h>
#include <unistd.h>

#define CALIBRATION_NS 100e3
#define LONG_OPERATION_NS 20e6
#define MEMBARRIER_GLOBAL 1

int time_run(struct context *context, uint64_t n, struct sample *sample)
{
	struct counter_readings before;

	TRY(context_prepare(context, n));
	counters_read(&context->counters, &before);

	const int64_t start_ns = now_ns();
	const int ret = context->body->run(&context->public, n);
	const int64_t end_ns = now_ns();

	counters_add_since(&context->counters, &before, (double)(end_ns - start_ns),
			   sample->counts);
	sample->ops += (double)n;
	sample->elapsed_ns += (double)(end_ns - start_ns);
	context->device.ops += (double)n;
	context->device.timed_ns += (double)(end_ns - start_ns);
	sample->start_ns = start_ns;
	sample->end_ns = end_ns;
	return context_check(context, ret);
}

int time_batch(struct context *context, uint64_t n, struct sample *sample)
{
	const uint64_t most = context->bench->max_ops;
	const int64_t start_ns = now_ns();

	*sample = (struct sample){ 0 };
	/* Equal runs, since a short last one would weigh the clock reads more. */
	for (uint64_t runs = most ? (n + most - 1) / most : 1; runs && n; runs--) {
		const uint64_t share = n / runs;

		TRY(time_run(context, share, sample));
		TRY(context_reset(context));
		n -= share;
	}
	sample->wall_ns = (double)(now_ns() - start_ns);
	return 0;
}

int time_calibration(struct context *context, struct sample *sample)
{
	for (uint64_t n = 1; n <= MAX_RUN_OPS; n *= 4) {
		TRY(time_batch(context, n, sample));
		if (n == 1 && sample->elapsed_ns > LONG_OPERATION_NS &&
		    (context->body->flags & BENCH_LONG))
			return 0;
		/* It may have been cold or interrupted: believe it if it happens twice. */
		if (sample->wall_ns > CALIBRATION_NS)
			TRY(time_batch(context, n, sample));
		if (sample->wall_ns > CALIBRATION_NS)
			return 0;
	}
	return takes_no_time(context);
}

int takes_no_time(struct context *context)
{
	return bench_fail(&context->public,
			  "its operations take no time: has the compiler dropped them?");
}

static int sync_files(struct context *context)
{
	const int fd = open(context->dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	const int ret = fd < 0 || syncfs(fd) ? bench_error(&context->public, "syncfs", -errno) : 0;

	if (fd >= 0)
		close(fd);
	return ret;
}

int drain(struct context *context, bool with_rcu)
{
	const unsigned int flags = context->bench->flags;

	if (!(flags & BENCH_DEFERRED))
		return 0;
	if (flags & BENCH_FILES)
		TRY(sync_files(context));
	/* A global barrier waits for an RCU grace period. Without one, wait about as long. */
	if (with_rcu && sys2(SYS_membarrier, MEMBARRIER_GLOBAL, 0) < 0)
		sleep_ns(10 * NS_PER_MS);
	return 0;
}

json_t *sample_message(const struct sample *sample, const struct counters *counters)
{
	json_t *message = REPLY(WIRE_BATCH, "");

	json_set_number(message, "ops", sample->ops);
	json_set_number(message, "elapsed_ns", sample->elapsed_ns);
	json_set_number(message, "wall_ns", sample->wall_ns);
	counters_describe(counters, sample->counts, message);
	return message;
}
