#include "worker/window.h"

#include "util/clock.h"
#include "util/spawn.h"
#include "worker/copy.h"
#include "worker/sharing.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIN_OPS_PER_WINDOW 3
#define MAX_ATTEMPTS 6

struct window {
	const struct placed_row *row;
	struct window_memory *memory;
	struct outcome *outcome;
	struct context common; /* of the step that comes once */
	struct sharing sharing;
	pid_t *pids; /* one for each copy */
	int done[2];
};

PRINTF(2) static int fail(struct window *window, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(window->outcome->reason, sizeof(window->outcome->reason), format, args);
	va_end(args);
	return -1;
}

static int check_copies(struct window *window)
{
	int status;
	const pid_t pid = waitpid(-1, &status, WNOHANG);
	bool ours = false;

	for (unsigned int i = 0; pid > 0 && i < nr_copies(window->row->tasks); i++)
		ours |= window->pids[i] == pid;
	for (unsigned int i = 0; ours && i < window->row->tasks.count; i++) {
		if (window->memory->copies[i].gave_up) {
			*window->outcome = window->memory->copies[i].outcome;
			return -1;
		}
	}
	return ours ? fail(window, "a %s %s", window->row->tasks.threaded ? "thread" : "copy",
			   wait_status_text(status))
		    : 0;
}

static void wake(int signal)
{
	(void)signal;
}

/* SIGCHLD is let in only while asleep, so that a copy's death ends the wait at once. */
static int await_copies(struct window *window)
{
	sigset_t none;
	fd_set fds;
	char byte;

	sigemptyset(&none);
	do {
		TRY(check_copies(window));
		FD_ZERO(&fds);
		FD_SET(window->done[0], &fds);
	} while (pselect(window->done[0] + 1, &fds, NULL, NULL, NULL, &none) <= 0);
	return read(window->done[0], &byte, 1) == 1 ? 0 : fail(window, "the copies have gone");
}

/* A futex wakes all at once. Readers of a pipe wake each other, behind those already running. */
static int command_copies(struct window *window)
{
	window->memory->commands++;
	sys3(SYS_futex, &window->memory->commands, FUTEX_WAKE, MAX_COPIES);
	return await_copies(window);
}

static int start_copies(struct window *window)
{
	const pid_t parent = getpid();
	sigset_t child;

	if (placed_row_share(window->row, &window->common)) {
		*window->outcome = window->common.outcome;
		return -1;
	}
	for (unsigned int i = 0; i < nr_copies(window->row->tasks); i++) {
		/*
		 * For a second, the kernel goes on flushing the TLB of any CPU that a process ran
		 * on.
		 */
		if (window->row->counting)
			cpus_pin(0, window->row->seats[i].cpu);
		window->pids[i] = fork();
		if (window->pids[i] < 0)
			return fail(window, "cannot start copy %u: %s (ulimit -u, pids.max)", i + 1,
				    strerror(errno));
		if (!window->pids[i]) {
			die_with_parent(parent, SIGKILL);
			copy_serve(window->row, i, window->memory, window->done[1]);
		}
	}
	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	signal(SIGCHLD, wake);
	return await_copies(window);
}

struct window *window_open(const struct placed_row *row, struct outcome *outcome)
{
	static struct window window;
	const size_t size =
		sizeof(struct window_memory) + row->tasks.count * sizeof(struct copy_state);

	window = (struct window){
		.row = row,
		.memory =
			mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.outcome = outcome,
		.pids = xcalloc(row->tasks.count, sizeof(pid_t)),
	};
	if (window.memory == MAP_FAILED || pipe2(window.done, O_CLOEXEC)) {
		fail(&window, "cannot connect the copies: %s", strerror(errno));
		return NULL;
	}
	return start_copies(&window) ? NULL : &window;
}

static int64_t stretched_length_ns(const struct window *window)
{
	double length_ns = (double)window->memory->request.length_ns;

	for (unsigned int i = 0; i < window->row->tasks.count; i++)
		length_ns =
			fmax(length_ns, MIN_OPS_PER_WINDOW * window->memory->copies[i].op_wall_ns);
	return (int64_t)length_ns;
}

/* False if a copy that pauses was not timed at all inside the window. */
static bool add_up(struct window *window, struct sample *total)
{
	for (unsigned int i = 0; i < window->row->tasks.count; i++) {
		const struct sample *inside = &window->memory->copies[i].inside;
		const double scale = pauses_in_window(window->row->bench)
					     ? total->elapsed_ns / inside->elapsed_ns
					     : 1;

		if (!isfinite(scale))
			return false;
		total->ops += scale * inside->ops;
		sharing_add_task(&window->sharing, scale * inside->ops, total->elapsed_ns);
		for (size_t j = 0; j < NR_COUNTERS; j++)
			total->counts[j] += scale * inside->counts[j];
	}
	return total->ops > 0;
}

/* Returns 1 if the window is not to be trusted. */
static int run_once(struct window *window, struct sample *total)
{
	struct window_memory *memory = window->memory;

	memory->start_ns = memory->end_ns = WINDOW_NOT_SET;
	memory->past_end = 0;
	TRY(command_copies(window));
	sharing_begin(&window->sharing, placed_row_cpus(window->row));

	const int64_t length_ns = stretched_length_ns(window);
	const int64_t start_ns = now_ns() + memory->request.settle_ns;

	memory->end_ns = start_ns + length_ns;
	memory->start_ns = start_ns;

	/* If this process lost the CPU just then, the copies have missed the opening. */
	const bool in_time = now_ns() < start_ns;

	/* The tasks stop soon after, and their CPUs go idle. */
	sleep_ns(memory->end_ns - now_ns());
	sharing_end(&window->sharing);
	TRY(await_copies(window));
	*total = (struct sample){ .elapsed_ns = (double)length_ns, .wall_ns = (double)length_ns };
	return in_time && add_up(window, total) ? 0 : 1;
}

json_t *window_measure(struct window *window, const struct window_request *request)
{
	struct sample total;

	window->memory->request = *request;
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		const int ret = run_once(window, &total);
		json_t *reply =
			ret ? NULL : sample_message(&total, &window->memory->copies[0].counters);

		if (reply)
			sharing_describe(&window->sharing, reply);
		if (ret <= 0)
			return reply;
		window->memory->request.settle_ns *= 2;
		window->memory->request.length_ns *= 2;
	}
	fail(window, "the machine is too busy for the tasks to share a window");
	return NULL;
}

json_t *window_count(struct window *window, const struct turns *turns)
{
	memcpy(&window->memory->turns, turns, sizeof(*turns));
	return command_copies(window) ? NULL
				      : json_loads(window->memory->copies->last_words, 0, NULL);
}

json_t *window_finish(struct window *window)
{
	struct notices notices = { 0 };
	json_t *reply = NULL;

	window->memory->finishing = true;
	if (command_copies(window))
		return NULL;
	for (unsigned int i = 0; i < window->row->tasks.count; i++) {
		json_decref(reply);
		reply = json_loads(window->memory->copies[i].last_words, 0, NULL);
		notices_read(&notices, reply);
	}
	json_object_update_missing(json_at(reply, "facts"), window->common.facts);
	notices_merge(&notices, &window->common.notices);
	notices_write(reply, &notices, NULL);
	notices_free(&notices);
	return reply;
}
