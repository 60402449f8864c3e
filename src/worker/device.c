#include "worker/device.h"

#include "util/calls.h"
#include "util/file.h"
#include "worker/delay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

/* A wait must be the rule, and matched by requests. A rare long one, as for writeback, is not. */
#define FEWEST_SLEEPS 3
#define MOST_OPS_PER_SLEEP 10
#define MOST_SLEEPS_PER_REQUEST 2
#define LEAST_SHARE_ASLEEP 0.2

/* Whoever makes one of these means to wait: for a device, a timer or a partner. */
#define WAITING_CALLS                                                                       \
	"fsync fdatasync syncfs io_getevents io_pgetevents io_uring_enter nanosleep futex " \
	"clock_nanosleep poll ppoll select pselect6 epoll_wait epoll_pwait epoll_pwait2"

/* After a device's name: completed reads, writes, discards and flushes. */
#define REQUEST_COLUMNS (1U << 0 | 1U << 4 | 1U << 11 | 1U << 15)
#define COLUMNS 16

static bool is_watched(const struct bench *bench)
{
	struct calls calls;

	if ((bench->flags & (BENCH_FILES | BENCH_DURABLE)) != BENCH_FILES)
		return false;
	calls_parse(&calls, bench->calls);

	bool waits = calls.open_ended;

	for (size_t i = 0; i < calls.count; i++)
		waits |= text_lists(WAITING_CALLS, calls.at[i].name);
	calls_free(&calls);
	return !waits;
}

double device_requests(const char *diskstats, unsigned int major, unsigned int minor)
{
	double all = 0;

	for (const char *line = diskstats; *line; line += *line == '\n') {
		char *at;
		const unsigned long its_major = strtoul(line, &at, 10);
		const unsigned long its_minor = strtoul(at, &at, 10);
		double requests = 0;

		at += strspn(at, " ");
		at += strcspn(at, " \n");
		for (unsigned int column = 0; column < COLUMNS && *at == ' '; column++)
			requests += (double)strtoull(at, &at, 10) * (REQUEST_COLUMNS >> column & 1);
		if (its_major == major && its_minor == minor)
			return requests;
		all += requests;
		line = strchrnul(at, '\n');
	}
	return all;
}

/* The number of a btrfs or an overlay is that of no block device. */
static double requests_here(void)
{
	char *text = read_attribute("/proc/diskstats");
	struct stat st;
	const double requests = text && !stat(".", &st)
					? device_requests(text, major(st.st_dev), minor(st.st_dev))
					: NAN;

	free(text);
	return requests;
}

static void add_readings(struct device_watch *watch, double sign)
{
	struct device_account *account = &watch->watched;

	account->requests += sign * requests_here();
	account->ops += sign * watch->ops;
	account->timed_ns += sign * watch->timed_ns;
	account->queued_ns += sign * fmax(thread_queued_ns(), 0);
	account->ran_ns += sign * thread_ran_ns();
	account->sleeps += sign * (double)thread_sleeps();
}

void device_watch_begin(struct device_watch *watch, const struct bench *bench)
{
	if (is_watched(bench))
		add_readings(watch, -1);
}

void device_watch_end(struct device_watch *watch, const struct bench *bench)
{
	if (is_watched(bench))
		add_readings(watch, 1);
}

/* All the time awake is set against the timed runs, so sleep in untimed steps does not count. */
bool device_account_shows_wait(const struct device_account *account)
{
	const double own_ns = account->timed_ns - account->queued_ns;

	return account->sleeps >= fmin(FEWEST_SLEEPS, account->ops) &&
	       account->sleeps * MOST_OPS_PER_SLEEP >= account->ops &&
	       account->requests * MOST_SLEEPS_PER_REQUEST >= account->sleeps && own_ns > 0 &&
	       own_ns - account->ran_ns >= LEAST_SHARE_ASLEEP * own_ns;
}

static bool has_had_children(void)
{
	struct rusage usage = { 0 };
	siginfo_t info;

	getrusage(RUSAGE_CHILDREN, &usage);
	return usage.ru_nvcsw || !waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL);
}

bool device_was_awaited(const struct device_watch *watch)
{
	return device_account_shows_wait(&watch->watched) && !has_had_children();
}
