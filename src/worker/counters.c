#include "worker/counters.h"

#include "util/clock.h"
#include "worker/placement.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <string.h>
#include <syscost/sys.h>
#include <unistd.h>

#define MAX_READING_SHARE 0.03

static const struct {
	const char *name;
	unsigned int type;
	unsigned long long config;
} events[NR_COUNTERS] = {
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "dtlb_misses", PERF_TYPE_HW_CACHE,
	  PERF_COUNT_HW_CACHE_DTLB | PERF_COUNT_HW_CACHE_OP_READ << 8 |
		  PERF_COUNT_HW_CACHE_RESULT_MISS << 16 },
	{ "page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "context_switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
};

static double time_reading(const struct counters *counters)
{
	struct counter_readings readings;
	double quickest_ns = INFINITY;

	for (int i = 0; i < 3; i++) {
		const int64_t start_ns = now_ns();

		counters_read(counters, &readings);
		quickest_ns = fmin(quickest_ns, (double)(now_ns() - start_ns));
	}
	return quickest_ns;
}

void counters_open(struct counters *counters, size_t wanted, int cpu)
{
	const unsigned long long pmu = wanted ? pmu_of_cpu("", cpu) : 0;

	counters->wanted = wanted;
	for (size_t i = 0; i < wanted; i++) {
		/* Never exclude_kernel: the user-space part of a system call is not its cost. */
		const struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = events[i].type,
			.config =
				events[i].config | (events[i].type == PERF_TYPE_SOFTWARE ? 0 : pmu),
			.read_format =
				PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
			.inherit = 1,
		};

		counters->fd[i] = (int)sys5(SYS_perf_event_open, &attr, 0, -1, -1, 0);
		if (counters->fd[i] >= 0)
			fcntl(counters->fd[i], F_SETFD, FD_CLOEXEC);
	}
	counters->reading_ns = time_reading(counters);
}

void counters_read(const struct counters *counters, struct counter_readings *readings)
{
	for (size_t i = 0; i < counters->wanted; i++)
		if (counters->fd[i] < 0 ||
		    read(counters->fd[i], &readings->at[i], sizeof(readings->at[i])) <= 0)
			memset(&readings->at[i], 0, sizeof(readings->at[i]));
}

void counters_add_since(const struct counters *counters, const struct counter_readings *before,
			double elapsed_ns, double totals[NR_COUNTERS])
{
	const bool too_short = counters->reading_ns > MAX_READING_SHARE * elapsed_ns;
	struct counter_readings now;

	counters_read(counters, &now);
	for (size_t i = 0; i < counters->wanted; i++) {
		const double enabled_ns = (double)(now.at[i].enabled_ns - before->at[i].enabled_ns);
		const double running_ns = (double)(now.at[i].running_ns - before->at[i].running_ns);
		const bool whole = now.at[i].running_ns && running_ns >= 0.99 * enabled_ns;
		const bool clean = !too_short || events[i].type == PERF_TYPE_SOFTWARE;

		totals[i] += whole && clean ? (double)(now.at[i].value - before->at[i].value) : NAN;
	}
}

static const char *why_missing(int fd)
{
	switch (fd) {
	case -ENOENT:
	case -ENODEV:
	case -EINVAL:
	case -EOPNOTSUPP:
		return "this CPU or hypervisor offers no such counter";
	case -EACCES:
	case -EPERM:
		return "counting in the kernel needs root or perf_event_paranoid of 1 or less";
	case -ENOSYS:
		return "this kernel has no perf events";
	default:
		return fd < 0 ? strerror(-fd)
			      : "the counter was multiplexed, or reading it cost too much beside "
				"such short runs";
	}
}

void counters_describe(const struct counters *counters, const double totals[NR_COUNTERS],
		       json_t *message)
{
	if (!counters->wanted)
		return;

	json_t *known = json_object(), *missing = json_object();

	for (size_t i = 0; i < counters->wanted; i++) {
		/* Some hypervisors accept the events and count nothing. */
		if (i <= COUNTER_INSTRUCTIONS && totals[i] == 0)
			json_set_text(missing, events[i].name, "the counter does not count");
		else if (isnan(totals[i]))
			json_set_text(missing, events[i].name, why_missing(counters->fd[i]));
		else
			json_set_number(known, events[i].name, totals[i]);
	}
	json_object_set_new(message, "counters", known);
	json_object_set_new(message, "counters_missing", missing);
}
