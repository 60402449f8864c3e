#include "worker/worker.h"

#include "stats/stats.h"
#include "util/clock.h"
#include "worker/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define MAX_SIGHTINGS 20000

struct profile {
	struct sampler *samplers;
	size_t nr_samplers;
	json_t *addresses; /* one for each sample in the kernel */
	double user, masked, idle;
	double elapsed_ns;
	double *gaps_ns; /* between the samples of one run on one CPU */
	size_t nr_gaps;
};

static void collect(struct profile *profile, struct sampler *sampler, const struct sample *run)
{
	struct sighting seen;

	for (int64_t last_ns = 0; sampler_next(sampler, &seen);) {
		if (seen.time_ns < run->start_ns || seen.time_ns > run->end_ns)
			continue;
		if (last_ns)
			*PUSH(profile->gaps_ns, profile->nr_gaps) =
				(double)(seen.time_ns - last_ns);
		last_ns = seen.time_ns;
		if (!seen.pid)
			profile->idle++;
		else if (seen.in_kernel)
			json_array_append_new(profile->addresses,
					      json_integer((json_int_t)seen.address));
		else if (seen.just_returned && sampler->by_clock)
			profile->masked++;
		else
			profile->user++;
	}
}

static int sample_runs(struct profile *profile, struct context *context, const json_t *request)
{
	const uint64_t ops = (uint64_t)message_count(request, "ops", INT32_MAX) ?: 1;
	const uint64_t n = MIN(ops, context->bench->max_ops ?: ops);
	const int64_t end_ns = now_ns() + message_count(request, "length_ns", NS_PER_S);

	do {
		struct sample run = { 0 };

		TRY(time_run(context, n, &run));
		profile->elapsed_ns += run.elapsed_ns;
		for (size_t i = 0; i < profile->nr_samplers; i++)
			collect(profile, &profile->samplers[i], &run);
		TRY(context_reset(context));
	} while (now_ns() < end_ns && json_array_size(profile->addresses) < MAX_SIGHTINGS);
	return drain(context, true);
}

static json_t *profile_message(struct profile *profile)
{
	const bool by_clock = profile->samplers->by_clock;
	const double busy = (double)json_array_size(profile->addresses) + profile->user;
	const double due = (double)profile->nr_samplers * profile->elapsed_ns /
			   median(profile->gaps_ns, profile->nr_gaps);

	/* A halted CPU has no cycles to count, so its samples are those that are missing. */
	if (!by_clock && due > 1.1 * (busy + profile->idle)) {
		for (size_t i = 0; i < profile->nr_samplers; i++)
			if (profile->samplers[i].has_gaps)
				return REPLY(WIRE_PROFILE, "ss", "missing",
					     "the kernel lost or throttled samples, which would "
					     "pass for "
					     "idle time; see kernel.perf_event_max_sample_rate");
		profile->idle = rint(due - busy);
	}
	return REPLY(WIRE_PROFILE, "ss si sO s{so so so}", "event",
		     by_clock ? "cpu-clock" : "cycles", "cpus", (int)profile->nr_samplers,
		     "addresses", profile->addresses, "samples", PROFILE_USER,
		     json_number(profile->user), PROFILE_MASKED("user space"),
		     json_number(profile->masked), PROFILE_IDLE, json_number(profile->idle));
}

json_t *profile_take(const struct placed_row *row, struct context *context, const json_t *request)
{
	const int64_t period_ns = message_count(request, "period_ns", NS_PER_S);
	const struct cpus cpus = placed_row_cpus(row);
	struct profile profile = { .addresses = json_array() };
	struct sample warm_up;
	json_t *reply = NULL;
	struct error err;

	for (int cpu = 0; !reply && (cpu = cpus_next(&cpus, cpu)) >= 0; cpu++)
		if (sampler_open(PUSH(profile.samplers, profile.nr_samplers), cpu, period_ns, &err))
			reply = REPLY(WIRE_PROFILE, "so", "missing", json_text(err.text));
	if (!reply && profile.samplers &&
	    !time_batch(context, (uint64_t)message_count(request, "warm", INT32_MAX), &warm_up)) {
		/* The warm-up's samples would leave the ring no room. */
		for (size_t i = 0; i < profile.nr_samplers; i++) {
			collect(&profile, &profile.samplers[i], &(struct sample){ 0 });
			profile.samplers[i].has_gaps = false;
		}
		reply = sample_runs(&profile, context, request) ? NULL : profile_message(&profile);
	}
	for (size_t i = 0; i < profile.nr_samplers; i++)
		sampler_close(&profile.samplers[i]);
	free(profile.samplers);
	free(profile.gaps_ns);
	json_decref(profile.addresses);
	return reply;
}
