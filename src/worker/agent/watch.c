#include "worker/agent/watch.h"

#include "util/clock.h"

#include <math.h>
#include <sys/resource.h>

#define TICK_NS 1e7
/* The end of a task's exit is in nobody's CPU time. On Zen 5 that is about 6 us a task. */
#define EXIT_NS 8e3
#define MOST_IN_EXITS 0.6

static double cpu_time_ns(int who)
{
	struct rusage usage;

	getrusage(who, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
}

void watch_start(struct watch *watch, const struct cpus *cpus, bool never_idle)
{
	*watch = (struct watch){ .cpus = *cpus, .never_idle = never_idle };
	/* Some sandboxes show only zeros. */
	watch->has_ticks = host_read_ticks(NULL, cpus, &watch->ticks) && watch->ticks.busy;
	watch->children_ns = cpu_time_ns(RUSAGE_CHILDREN);
	watch->start_ns = (double)now_ns();
}

void watch_turn(struct watch *watch, bool begins)
{
	const double sign = begins ? -1 : 1;

	watch->turns_ns += sign * ((double)now_ns() - watch->start_ns);
	watch->own_ns += sign * cpu_time_ns(RUSAGE_SELF);
}

static double ticks_ns(unsigned long long now, unsigned long long before)
{
	return ((double)now - (double)before) * TICK_NS;
}

/*
 * Time in which none of the row's processes ran was either idle or another's. No one count tells
 * which for every kind of row, so this takes the largest of three, each of which errs low:
 * the worker's own delay, which is precise for a single process; /proc/stat, which is coarse but
 * also covers children and copies; and steal time.
 */
void watch_finish(const struct watch *watch, json_t *closed)
{
	const double nr_cpus = cpus_count(&watch->cpus), whole_ns = nr_cpus * watch->turns_ns;
	const double ran_ns = cpu_time_ns(RUSAGE_CHILDREN) - watch->children_ns;
	const double absent_ns = whole_ns - ran_ns - watch->own_ns;
	const double partners_ns = ran_ns - json_number_at(closed, "ran_ns");
	/* The worker's own delay, unless that was behind its partners. */
	const double delayed = (json_number_at(closed, "delayed_ns") - partners_ns) /
			       json_number_at(closed, "served_ns");
	double waiting = delayed > 0 ? delayed : 0;
	struct host_ticks now;

	if (watch->has_ticks && host_read_ticks(NULL, &watch->cpus, &now)) {
		const double round_ns = nr_cpus * ((double)now_ns() - watch->start_ns);
		/* Two readings can be a tick further apart than they look, or nearer. */
		const double slack_ns = nr_cpus * TICK_NS;
		const double idle_ns =
			ticks_ns(now.idle, watch->ticks.idle) + (watch->never_idle ? 0 : slack_ns);
		const double others_ns = ticks_ns(now.busy, watch->ticks.busy) + slack_ns - ran_ns;
		const double stolen_ns = ticks_ns(now.steal, watch->ticks.steal) - slack_ns;
		const double exits_ns = fmin(MOST_IN_EXITS * partners_ns,
					     (double)(now.forks - watch->ticks.forks) * EXIT_NS);

		waiting =
			fmax(waiting, (fmin(absent_ns - idle_ns, others_ns) - exits_ns) / whole_ns);
		waiting = fmax(waiting, stolen_ns / round_ns);
		json_set_number(closed, "busy", (double)(now.busy - watch->ticks.busy));
		json_set_number(closed, "stolen", (double)(now.steal - watch->ticks.steal));
	}
	json_set_number(closed, "waiting", rint(1000 * fmin(waiting, 1)) / 1000);
}
