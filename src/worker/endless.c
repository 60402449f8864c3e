#include "worker/own.h"
#include "worker/window.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"
#include "worker/copy.h"
#include "worker/sharing.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_NS (2 * NS_PER_MS)
#define EDGE_POLL_NS (NS_PER_MS / 5)
#define MOST_PARTNERS 16384
/* Some cases have tasks that only disturb the others, and never count. */
#define LAGGARDS_NS NS_PER_S
#define MOST_CLEANING_S 60

/* What the worker shares with the process that keeps the window, and that with the tasks. */
struct arena {
	struct context context; /* only its outcome and counters are used */
	struct sample total;
	struct sharing sharing;
	pid_t cleaner;
	unsigned int nr_silent; /* tasks that never counted */
	_Atomic unsigned int nr_partners;
	pid_t partners[MOST_PARTNERS]; /* 0 for one that has returned */
	struct {
		_Alignas(256) unsigned long long count;
	} tasks[];
};

/* A case's functions have no argument for these. */
static const struct placed_row *the_row;
static struct arena *arena;

#define FAIL(...) bench_fail(&arena->context.public, __VA_ARGS__)

void new_task(void *(*function)(void *), void *argument)
{
	const pid_t parent = getpid();
	pthread_t ignored;
	const pid_t pid = the_row->tasks.threaded
				  ? -pthread_create(&ignored, NULL, function, argument)
				  : fork();

	if (pid < 0) {
		FAIL("cannot start a task (ulimit -u, pids.max)");
		_exit(EXIT_FAILURE);
	}
	if (pid || the_row->tasks.threaded)
		return;
	die_with_parent(parent, SIGKILL);

	pid_t *note = &arena->partners[arena->nr_partners++ % MOST_PARTNERS];

	*note = getpid();
	function(argument);
	*note = 0;
	_exit(EXIT_SUCCESS);
}

static void *run_task(void *seat)
{
	const size_t task = (size_t)((const struct seat *)seat - the_row->seats);
	const struct cpus core = core_around("", the_row->seats[task].cpu, &the_row->allowed);

	/* As in will-it-scale it has its whole core, so its partners can run beside it. */
	if (cpus_pin(0, the_row->seats[task].cpu) || cpus_confine(0, &core))
		FAIL("cannot move to CPU %d", the_row->seats[task].cpu);
	else
		own_of(the_row->bench)->endless->loop(&arena->tasks[task].count, task);
	FAIL("its testcase() returned, and should loop for ever");
	_exit(EXIT_FAILURE);
}

/*
 * Leaves a process to clean up, when told to or when this one ends. It has a process group of its
 * own, and so outlives a worker that is killed.
 */
static void prepare_case(void)
{
	const struct endless_case *endless = own_of(the_row->bench)->endless;
	const pid_t parent = getpid();
	sigset_t wanted, usual;

	if (endless->prepare)
		endless->prepare(the_row->tasks.count);
	if (!endless->cleanup)
		return;
	sigemptyset(&wanted);
	sigaddset(&wanted, SIGTERM);
	sigprocmask(SIG_BLOCK, &wanted, &usual);

	const pid_t pid = fork();

	if (pid < 0) {
		FAIL("cannot start a process: %s", strerror(errno));
		endless->cleanup();
		_exit(EXIT_FAILURE);
	}
	if (pid) {
		arena->cleaner = pid;
		setpgid(pid, pid);
		sigprocmask(SIG_SETMASK, &usual, NULL);
		return;
	}
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() == parent)
		TEMP_FAILURE_RETRY(sigwaitinfo(&wanted, NULL));
	alarm(MOST_CLEANING_S);
	endless->cleanup();
	_exit(EXIT_SUCCESS);
}

/* As in will-it-scale, they run in the process that prepared, whose first thread is idle. */
__attribute__((noreturn)) static void run_threads(void)
{
	allow_all_descriptors();
	prepare_case();
	for (unsigned int i = 0; i < the_row->tasks.count; i++)
		new_task(run_task, &the_row->seats[i]);
	for (;;)
		pause();
}

static int start_tasks(pid_t *pids)
{
	const pid_t parent = getpid();

	for (unsigned int i = 0; i < nr_copies(the_row->tasks); i++) {
		pids[i] = fork();
		if (pids[i] < 0)
			return FAIL("cannot start copy %u: %s (ulimit -u, pids.max)", i + 1,
				    strerror(errno));
		if (pids[i])
			continue;
		die_with_parent(parent, SIGKILL);
		if (the_row->tasks.threaded)
			run_threads();
		run_task(&the_row->seats[i]);
	}
	return 0;
}

/* They are the tasks' children, and stay as zombies since no task waits for them. */
static int check_partners(void)
{
	for (unsigned int i = 0; i < arena->nr_partners && i < MOST_PARTNERS; i++) {
		char *line = read_attribute("/proc/%d/stat", arena->partners[i]);
		const bool dead = line && text_starts(strrchr(line, ')'), ") Z");
		const int status = dead ? (int)strtol(strrchr(line, ' '), NULL, 10) : 0;

		free(line);
		if (dead && arena->partners[i])
			return FAIL("a task from new_task() %s", wait_status_text(status));
	}
	return 0;
}

/* Forgets a copy that has ended, whose pid may be another's by now. */
static int check_tasks(pid_t *pids)
{
	for (unsigned int i = 0; i < nr_copies(the_row->tasks); i++) {
		int status;

		if (waitpid(pids[i], &status, WNOHANG) <= 0)
			continue;
		pids[i] = 0;
		return FAIL("a task %s", wait_status_text(status));
	}
	return 0;
}

static unsigned long long count_of(unsigned int task)
{
	return __atomic_load_n(&arena->tasks[task].count, __ATOMIC_RELAXED);
}

/* A case sets itself up inside its loop function, and is under way when it first counts. */
static int await_progress(pid_t *pids, int64_t patience_ns)
{
	const int64_t start_ns = now_ns();
	int64_t first_ns = 0;

	for (;; sleep_ns(POLL_NS)) {
		const int64_t waited_ns = now_ns() - start_ns;
		unsigned int going = 0;

		TRY(check_tasks(pids));
		for (unsigned int i = 0; i < the_row->tasks.count; i++)
			going += count_of(i) > 0;
		first_ns = first_ns ?: going ? waited_ns : 0;
		if (going == the_row->tasks.count ||
		    (going && (waited_ns > 3 * first_ns + LAGGARDS_NS || waited_ns > patience_ns)))
			return 0;
		if (waited_ns > patience_ns)
			return FAIL("its counter did not advance within %.3g s (see --timeout)",
				    (double)patience_ns / NS_PER_S);
	}
}

/* A task's count at a moment when it had just advanced. */
struct edge {
	unsigned long long count;
	int64_t time_ns;
};

/* Between two such moments lies a whole number of steps, however long or large those are. */
static struct edge *find_edges(int64_t patience_ns)
{
	struct edge *edges = xcalloc(the_row->tasks.count, sizeof(*edges));
	const int64_t deadline_ns = now_ns() + patience_ns;

	for (unsigned int i = 0; i < the_row->tasks.count; i++)
		edges[i].count = count_of(i);
	for (unsigned int left = the_row->tasks.count; left;) {
		sleep_ns(EDGE_POLL_NS);
		for (unsigned int i = 0; i < the_row->tasks.count; i++) {
			const struct edge now = { count_of(i), now_ns() };

			if (edges[i].time_ns ||
			    (now.count && now.count == edges[i].count && now.time_ns < deadline_ns))
				continue;
			edges[i] = now;
			left--;
		}
	}
	return edges;
}

static int watch_window(pid_t *pids, const struct window_request *request)
{
	struct sample *total = &arena->total;
	struct counter_readings readings;

	sleep_ns(request->settle_ns);

	struct edge *first = find_edges(request->patience_ns / 2);
	const int64_t start_ns = now_ns();

	counters_read(&arena->context.counters, &readings);
	sharing_begin(&arena->sharing, placed_row_cpus(the_row));
	sleep_ns(request->length_ns);

	struct edge *last = find_edges(request->patience_ns / 2);

	total->wall_ns = total->elapsed_ns = (double)(now_ns() - start_ns);
	counters_add_since(&arena->context.counters, &readings, total->elapsed_ns, total->counts);
	sharing_end(&arena->sharing);
	for (unsigned int i = 0; i < the_row->tasks.count; i++) {
		const double ops = (double)(last[i].count - first[i].count) * total->elapsed_ns /
				   (double)(last[i].time_ns - first[i].time_ns);

		total->ops += ops;
		arena->nr_silent += !first[i].count;
		sharing_add_task(&arena->sharing, ops, total->elapsed_ns);
	}
	free(first);
	free(last);
	TRY(check_tasks(pids));
	TRY(check_partners());
	return total->ops > 0 ? 0 : FAIL("its counter stood still for a whole window");
}

/* In a process of its own, since a case can be prepared only once. */
__attribute__((noreturn)) static void keep_window(const struct window_request *request)
{
	pid_t *pids = xcalloc(the_row->tasks.count, sizeof(*pids));

	/* To wait for a cleaner whose parent was that of the threads. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (!the_row->tasks.threaded)
		prepare_case();
	counters_open(&arena->context.counters, the_row->nr_counters, the_row->seats[0].cpu);
	if (!start_tasks(pids) && !await_progress(pids, request->patience_ns))
		watch_window(pids, request);
	for (unsigned int i = 0; i < nr_copies(the_row->tasks); i++)
		if (pids[i] > 0)
			kill(pids[i], SIGKILL);
	for (unsigned int i = 0; i < nr_copies(the_row->tasks); i++)
		if (pids[i] > 0)
			spawn_wait(pids[i]);

	const int status =
		arena->cleaner && !kill(arena->cleaner, SIGTERM) ? spawn_wait(arena->cleaner) : 0;

	if (status)
		FAIL("in its testcase_cleanup(), it %s", wait_status_text(status));
	_exit(EXIT_SUCCESS);
}

static json_t *run_window(const struct window_request *request)
{
	const pid_t keeper = fork();
	const int status = keeper > 0 ? spawn_wait(keeper) : 0;

	if (!keeper)
		keep_window(request);
	if (keeper < 0)
		FAIL("cannot start a process: %s", strerror(errno));
	if (status || !(arena->total.ops > 0))
		FAIL("in its testcase_prepare(), it %s", wait_status_text(status));
	if (*arena->context.outcome.reason)
		return NULL;

	json_t *reply = sample_message(&arena->total, &arena->context.counters);

	sharing_describe(&arena->sharing, reply);
	return reply;
}

static size_t arena_size(void)
{
	return sizeof(*arena) + the_row->tasks.count * sizeof(arena->tasks[0]);
}

int endless_attach(const struct placed_row *row)
{
	the_row = row;
	arena = mmap(NULL, arena_size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	return arena == MAP_FAILED ? -errno : 0;
}

json_t *endless_measure(const struct placed_row *row, const struct window_request *request,
			struct context *context)
{
	if (endless_attach(row))
		return message_refusal(false, "cannot connect the tasks: %s", strerror(errno));

	json_t *reply = run_window(request);

	context->outcome = arena->context.outcome;
	if (arena->nr_silent)
		bench_warn(&context->public,
			   "%u of its %u tasks had not begun to count when a window opened",
			   arena->nr_silent, row->tasks.count);
	munmap(arena, arena_size());
	return reply;
}
