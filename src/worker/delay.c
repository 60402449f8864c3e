#include "worker/delay.h"

#include "util/clock.h"
#include "util/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

double thread_ran_ns(void)
{
	struct timespec time;

	return clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time)
		       ? NAN
		       : (double)(time.tv_sec * NS_PER_S + time.tv_nsec);
}

double thread_queued_ns(void)
{
	char *text = read_attribute("/proc/self/schedstat");
	const double ns = text ? strtod(text + strcspn(text, " "), NULL) : NAN;

	free(text);
	return ns;
}

long thread_sleeps(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

void delay_begin(struct delay *delay)
{
	/* Reading the file costs a tenth of a short batch, and most rows do not need it. */
	delay->queued_ns = delay->awake ? NAN : thread_queued_ns();
	delay->sleep_count = thread_sleeps();
	delay->ran_ns = thread_ran_ns();
	delay->start_ns = (double)now_ns();
}

void delay_end(struct delay *delay)
{
	const double served_ns = (double)now_ns() - delay->start_ns;
	/* Without a sleep, all the rest was delay, the hypervisor's included. */
	double delayed_ns = served_ns - (thread_ran_ns() - delay->ran_ns);

	delay->awake = thread_sleeps() == delay->sleep_count;
	if (!delay->awake)
		delayed_ns = thread_queued_ns() - delay->queued_ns;
	if (!isnan(delayed_ns)) {
		delay->served_ns += served_ns;
		delay->delayed_ns += delayed_ns;
	}
}

void delay_describe(const struct delay *delay, json_t *message)
{
	json_set_number(message, "served_ns", delay->served_ns);
	json_set_number(message, "delayed_ns", delay->delayed_ns);
	json_set_number(message, "ran_ns", thread_ran_ns());
}
