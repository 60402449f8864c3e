#include "worker/worker.h"

#include "util/clock.h"
#include "util/file.h"
#include "worker/delay.h"
#include "worker/latency.h"
#include "worker/own.h"
#include "worker/window.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_OPS (INT64_C(1) << 40)
#define FEW_OPS 8
#define MAX_DURATION_NS (3600 * NS_PER_S)

struct worker {
	struct placed_row row;
	struct context context; /* in a window, only its outcome is used */
	struct window *window;
	struct delay delay;
};

/*
 * Only now, and once the last row's cgroup has gone: what the kernel charges in batches then
 * depends on this row alone.
 */
static int enter_cgroup(const struct placed_row *row, int fd, struct error *err)
{
	if (!fd)
		return 0;
	if (row->counting)
		await_deferred_work();

	int ret = write_attribute("0", FD_PATH "/cgroup.procs", fd);

	/*
	 * A limit below one batch of pages empties the CPU's stocks, in which this cgroup would
	 * otherwise be searched for behind any number of earlier ones.
	 */
	if (!ret && row->counting)
		ret = write_attribute("64K", FD_PATH "/memory.high", fd)
			      ?: write_attribute("max", FD_PATH "/memory.high", fd);
	close(fd);
	return ret ? error_set(err, "cannot enter its cgroup: %s", strerror(-ret)) : 0;
}

static json_t *open_row(struct worker *worker, const json_t *request)
{
	struct placed_row *row = &worker->row;
	struct error err;

	if (placed_row_from_json(&worker->row, request, &err) ||
	    enter_cgroup(row, (int)message_count(request, "cgroup_fd", INT32_MAX), &err))
		return message_refusal(false, "%s", err.text);
	if (row->counting && (row->bench->flags & BENCH_ENDLESS))
		row->bench = stepped_bench(row);
	/* A deferred row has one batch, and no earlier one to go by. */
	worker->delay.awake = !(row->bench->flags & BENCH_DEFERRED);
	if (row->window) {
		/* Unconfined, so that it never waits behind one particular copy. */
		cpus_confine(0, &row->allowed);
		context_init(&worker->context, row->bench, row->dir, row->tasks);
		if (row->bench->flags & BENCH_ENDLESS)
			return REPLY(WIRE_OPEN, "");
		worker->window = window_open(row, &worker->context.outcome);
		if (!worker->window)
			return NULL;
	} else if (placed_row_start(row, 0, &worker->context)) {
		return NULL;
	}
	return REPLY(WIRE_OPEN, "");
}

static json_t *batch(struct worker *worker, const json_t *request)
{
	struct context *context = &worker->context;
	const uint64_t ops = (uint64_t)message_count(request, "ops", MAX_OPS);
	/* A slow row may get one batch only, and has no earlier one to go by. */
	const bool may_sleep = !worker->delay.awake || ops <= FEW_OPS;
	struct sample sample;

	if (may_sleep)
		device_watch_begin(&context->device, context->bench);
	delay_begin(&worker->delay);
	if (time_batch(context, (uint64_t)message_count(request, "warm", MAX_OPS), &sample) ||
	    time_batch(context, ops, &sample))
		return NULL;
	delay_end(&worker->delay);
	if (may_sleep)
		device_watch_end(&context->device, context->bench);
	if (drain(context, json_true_at(request, "drain_rcu")))
		return NULL;
	return sample_message(&sample, &context->counters);
}

static json_t *calibrate(struct context *context)
{
	struct sample sample;

	if (drain(context, false) || time_calibration(context, &sample) || drain(context, false))
		return NULL;
	return sample_message(&sample, &context->counters);
}

static json_t *window(struct worker *worker, const json_t *request)
{
	const struct window_request wanted = {
		.settle_ns = message_count(request, "settle_ns", MAX_DURATION_NS),
		.length_ns = message_count(request, "length_ns", MAX_DURATION_NS),
		.patience_ns = message_count(request, "timeout_ns", 1000 * MAX_DURATION_NS) * 2 / 5,
		.twin = json_true_at(request, "twin"),
		.drain_rcu = json_true_at(request, "drain_rcu"),
	};

	return worker->window ? window_measure(worker->window, &wanted)
			      : endless_measure(&worker->row, &wanted, &worker->context);
}

static json_t *count(struct worker *worker, const json_t *request)
{
	struct turns turns = turns_of(request);

	return worker->window ? window_count(worker->window, &turns)
			      : count_operations(&worker->context, &turns);
}

static json_t *close_row(struct worker *worker)
{
	json_t *reply = worker->window ? window_finish(worker->window)
				       : placed_row_finish(&worker->context);

	if (reply && (worker->row.bench->flags & BENCH_CYCLES))
		json_set_number(reply, "tsc_ghz", tsc_ghz());
	if (reply)
		delay_describe(&worker->delay, reply);
	return reply;
}

/* NULL leaves it to the outcome to say what went wrong. */
static json_t *answer(struct worker *worker, const json_t *request)
{
	struct context *context = &worker->context;

	if (!worker->row.bench)
		return open_row(worker, request);
	if (request_is(request, WIRE_CLOSE))
		return close_row(worker);
	if (worker->row.window && request_is(request, WIRE_WINDOW))
		return window(worker, request);

	context->body = placed_row_body(&worker->row, json_true_at(request, "twin"));
	/* Whoever asked may share this CPU, and has yet to go to sleep. */
	sched_yield();
	if (!worker->row.window && request_is(request, WIRE_BATCH))
		return batch(worker, request);
	if (!worker->row.window && request_is(request, WIRE_CALIBRATE))
		return calibrate(context);
	if (!worker->row.window && request_is(request, WIRE_LATENCY))
		return latency_measure(context,
				       message_count(request, "length_ns", MAX_DURATION_NS));
	if (!worker->row.window && request_is(request, WIRE_PROFILE))
		return profile_take(&worker->row, context, request);
	if (request_is(request, WIRE_COUNT))
		return count(worker, request);
	return message_refusal(false, "the worker does not know this request");
}

/* A short write, or a program that could not even print, does not name these causes itself. */
static json_t *refusal(const struct worker *worker)
{
	const struct outcome *outcome = &worker->context.outcome;
	const bool of_files = !outcome->skipped && worker->row.dir && worker->row.bench &&
			      (worker->row.bench->flags & BENCH_FILES);
	struct rlimit limit;
	struct statvfs room;

	if (of_files && !statvfs(worker->row.dir, &room) && room.f_blocks && !room.f_bavail)
		return message_refusal(false,
				       "%s; the directory is full: choose another with --dir",
				       outcome->reason);
	if (of_files && !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY)
		return message_refusal(false, "%s; files are limited to %llu bytes (ulimit -f)",
				       outcome->reason, (unsigned long long)limit.rlim_cur);
	return message_refusal(outcome->skipped, "%s", outcome->reason);
}

/* Nothing that a benchmark or its programs print may pass for a reply. */
static int hide_channel(struct channel *channel, bool with_stderr)
{
	const struct rlimit no_core = { 0, 0 };

	setrlimit(RLIMIT_CORE, &no_core);
	channel->in = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
	channel->out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);

	const int null = open("/dev/null", O_RDWR);

	if (null < 0 || channel->in < 0 || channel->out < 0)
		return -1;
	for (int fd = 0; fd <= (with_stderr ? STDERR_FILENO : STDOUT_FILENO); fd++)
		dup2(null, fd);
	return close(null);
}

int worker_serve(int home)
{
	static struct worker worker;
	struct channel channel = { 0 };
	struct error err;
	json_t *request;

	if (hide_channel(&channel, home < 0))
		return EXIT_FAILURE;
	if (home >= 0)
		fcntl(home, F_SETFD, FD_CLOEXEC);
	command_set_home(home);
	for (bool more = true;
	     more && !channel_receive(&channel, &request, NO_TIMEOUT, -1, &err);) {
		json_t *reply = answer(&worker, request);

		if (!reply)
			reply = refusal(&worker);
		more = !reply_is_last(reply);
		json_decref(request);
		channel_send(&channel, reply);
	}
	channel_close(&channel);
	return EXIT_SUCCESS;
}
