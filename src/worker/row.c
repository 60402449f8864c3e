#include "worker/row.h"

#include "worker/registry.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *placed_row_to_json(const struct placed_row *row)
{
	json_t *seats = json_array();
	char *allowed = cpus_format(&row->allowed);

	for (unsigned int i = 0; i < row->tasks.count; i++)
		json_array_append_new(seats,
				      json_pack("[ii]", row->seats[i].cpu, row->seats[i].peer));

	json_t *message =
		REQUEST(WIRE_OPEN, "sb so ss sb si sb sb", "threaded", row->tasks.threaded, "seats",
			seats, "allowed", allowed, "has_dir", row->dir != NULL, "counters",
			(int)row->nr_counters, "window", row->window, "counting", row->counting);

	bench_to_message(message, row->bench);
	free(allowed);
	return message;
}

int placed_row_from_json(struct placed_row *row, const json_t *message, struct error *err)
{
	const char *allowed = json_text_at(message, "allowed");
	const json_t *seats = json_at(message, "seats");
	const size_t copies = json_array_size(seats);

	*row = (struct placed_row){ .bench = bench_from_message(message) };
	if (!row->bench || !allowed || !copies || copies > MAX_COPIES)
		return error_set(err, "the request names no benchmark or no CPUs");
	row->tasks = (struct tasks){ (unsigned int)copies, json_true_at(message, "threaded") };
	row->seats = xcalloc(copies, sizeof(*row->seats));
	for (size_t i = 0; i < copies; i++)
		if (json_unpack(json_array_get(seats, i), "[ii]", &row->seats[i].cpu,
				&row->seats[i].peer))
			return error_set(err, "the request has a seat that is not two CPUs");
	/* A worker starts in its directory, whose name need not be UTF-8. */
	row->dir = json_true_at(message, "has_dir") ? getcwd(NULL, 0) : NULL;
	row->nr_counters = (size_t)message_count(message, "counters", NR_COUNTERS);
	row->window = json_true_at(message, "window");
	row->counting = json_true_at(message, "counting");
	return cpus_parse(&row->allowed, allowed, err);
}

struct cpus placed_row_cpus(const struct placed_row *row)
{
	struct cpus used = { 0 };

	for (unsigned int i = 0; i < row->tasks.count; i++) {
		cpus_add(&used, row->seats[i].cpu);
		if (row->seats[i].peer >= 0)
			cpus_add(&used, row->seats[i].peer);
	}
	return row->bench->flags & BENCH_UNPINNED ? row->allowed : used;
}

void placed_row_free(struct placed_row *row)
{
	free(row->seats);
	free(row->dir);
}

int placed_row_share(const struct placed_row *row, struct context *context)
{
	context_init(context, row->bench, row->dir, row->tasks);
	return context_share(context);
}

/* Threads share their directory unless they part with it, which some sandboxes forbid. */
static int enter_own_directory(struct context *context)
{
	struct bench_ctx *ctx = &context->public;

	if (ctx->threaded && !(context->bench->flags & BENCH_FILES))
		return 0;
	if (ctx->threaded && unshare(CLONE_FS))
		return bench_error(ctx, "unshare", -errno);
	context->dir = context->own_dir = xasprintf("%s/%u", context->dir, ctx->task);
	return mkdir(context->dir, 0700) || chdir(context->dir) ? bench_error(ctx, "mkdir", -errno)
								: 0;
}

__attribute__((noreturn)) static void *stay_idle(void *unused)
{
	(void)unused;
	for (;;)
		pause();
}

/* The kernel has shortcuts for a process with a single thread, as for descriptors in poll(). */
static int add_idle_thread(struct bench_ctx *ctx)
{
	sigset_t all, usual;
	pthread_t ignored;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);

	const int ret = pthread_create(&ignored, NULL, stay_idle, NULL);

	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return ret ? bench_fail(ctx, "cannot start a thread: %s (ulimit -u, pids.max)",
				strerror(ret))
		   : 0;
}

int placed_row_start(const struct placed_row *row, unsigned int task, struct context *context)
{
	struct bench_ctx *ctx = &context->public;
	const struct seat *seat = &row->seats[task];
	const bool takes_turns = row->counting && row->window;
	const int ret = (row->bench->flags & BENCH_UNPINNED) && !takes_turns
				? cpus_confine(0, &row->allowed)
				: cpus_pin(0, seat->cpu);

	context_init(context, row->bench, row->dir, row->tasks);
	ctx->task = task;
	ctx->peer_cpu = seat->peer;
	if (ret)
		return bench_fail(ctx, "cannot move to CPU %d: %s", seat->cpu, strerror(-ret));
	if (row->dir && row->tasks.count > 1 && !row->bench->share)
		TRY(enter_own_directory(context));
	if (same_tasks(row->tasks, as_threads(1)))
		TRY(add_idle_thread(ctx));
	counters_open(&context->counters, row->nr_counters, seat->cpu);
	if (!row->window)
		TRY(context_share(context));
	return context_setup(context);
}

const struct bench *placed_row_body(const struct placed_row *row, bool twin)
{
	const struct bench *other =
		twin && row->bench->twin ? registry_find(row->bench->twin) : NULL;

	return other ? other : row->bench;
}

json_t *placed_row_finish(struct context *context)
{
	if (context_finish(context))
		return NULL;
	if (device_was_awaited(&context->device))
		notices_add(&context->notices, NOTICE_DEVICE,
			    "the time includes waiting for the storage device; to time the calls "
			    "alone, use a --dir in memory, such as /dev/shm");

	json_t *reply = REPLY(WIRE_CLOSED, "sO", "facts", context->facts);

	notices_write(reply, &context->notices, NULL);
	return reply;
}
