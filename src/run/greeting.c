#include "run/round.h"

#include "result/conditions.h"
#include "util/clock.h"
#include "util/cpus.h"
#include "worker/agent/setting.h"

#include <stdlib.h>

/* Rounds, where it is not known which will be the last. */
#define DESCRIBED_EVERY 16

static json_t *object_at(const json_t *reply, const char *key)
{
	json_t *value = json_at(reply, key);

	return json_is_object(value) ? json_incref(value) : NULL;
}

static void record_description(struct result *result, const json_t *reply)
{
	const struct result *const both[] = { result,
					      &(struct result){ .host = json_at(reply, "host") } };
	const double more_cpus = json_number_at(reply, "host.cpu.online") -
				 json_number_at(result->host, "cpu.online");

	/* A count has guests of two sizes, and is described by the smaller. */
	if (result->counted && more_cpus < 0) {
		json_decref(result->host);
		result->host = object_at(reply, "host");
	} else if (!result->host && !result->tool && !result->filesystem) {
		result->host = object_at(reply, "host");
		result->tool = object_at(reply, "tool");
		result->filesystem = object_at(reply, "filesystem");
		result_note_emulation(result);
	} else if (!(result->counted && more_cpus > 0) && results_differ(both, 2, OTHER_KERNEL)) {
		notices_add(&result->notices, "unsteady-kernel",
			    "the kernel's settings or mitigations were not the same in every "
			    "round; those of the first are shown");
	}
}

static int check_baseline(const struct plan *plan, const json_t *reply, struct error *err)
{
	AUTO_WORDS inherited = { 0 };
	int ret = 0;

	json_words_at(reply, "inherited", &inherited);
	for (size_t i = 1; !ret && i < plan->nr_sides; i++) {
		const char *with = plan->sides[i].with;
		const char *effect = with ? setting_effect(with) : NULL;

		if (effect && !text_is(with, plan->sides->with) && words_have(&inherited, effect))
			ret = error_set(err, "--with %s: the baseline has %s in force already",
					with, effect);
	}
	return ret;
}

int64_t start_timeout_ns(const struct plan *plan, size_t side)
{
	/* Sides that are timed start together, and compete for the CPUs while they do. */
	const int64_t together = plan->counting ? 2 : (int64_t)plan->nr_sides;

	return plan->timeout_ns * plan->sides[side].kind->patience * (together + 1) / 3;
}

int greet_side(struct schedule *schedule, struct side *side, size_t index, size_t round,
	       struct error *err)
{
	const struct plan *plan = schedule->plan;
	const int64_t timeout_ns = start_timeout_ns(plan, index);
	const bool describe = !round || round == plan->pace.rounds - 1 ||
			      (plan->pace.adaptive && round % DESCRIBED_EVERY == 0) ||
			      plan->sides[index].kind->boots;
	json_t *reply = side_ask(side, NULL, WIRE_READY, timeout_ns, err);

	if (!reply)
		return SCHEDULE_BROKEN;

	const bool understood = json_number_at(reply, "protocol") == PROTOCOL_VERSION;

	json_decref(reply);
	if (!understood) {
		error_format(err, "the agent is from another version of syscost");
		return side_blame(side, err);
	}
	reply = side_ask(side, REQUEST(WIRE_HELLO, "sb", "describe", describe), WIRE_HELLO,
			 timeout_ns, err);
	if (!reply)
		return SCHEDULE_BROKEN;

	const char *reason = json_text_at(reply, "reason");
	int ret = reason ? error_set(err, "%s", reason) : 0;

	if (!ret && !index) {
		schedule->home_cpu = (int)message_count(reply, "cpu", MAX_CPUS - 1);
		ret = check_baseline(plan, reply, err);
	}
	if (!ret)
		record_description(&schedule->doc->results[index], reply);
	json_decref(reply);
	return ret ? SCHEDULE_REFUSED : 0;
}

int greet_sides(struct schedule *schedule, size_t round, struct error *err)
{
	const struct plan *plan = schedule->plan;
	AUTO_FREE size_t *order = xcalloc(plan->nr_sides, sizeof(*order));
	int ret = 0;

	/* Even the order of starting is shuffled, so that no side is always the newer process. */
	rng_order(&schedule->rng, order, plan->nr_sides);
	for (size_t i = 0; !ret && i < plan->nr_sides; i++)
		ret = side_start(&plan->sides[order[i]], plan, err);
	for (size_t i = 0; !ret && i < plan->nr_sides; i++)
		ret = greet_side(schedule, &plan->sides[order[i]], order[i], round, err);
	return ret;
}
