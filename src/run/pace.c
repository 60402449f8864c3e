#include "run/plan.h"

#include "analysis/metrics/instructions.h"
#include "result/profiles.h"
#include "stats/stats.h"

#include <sys/param.h>

#define SMALL_TABLE 24
#define FEWEST_ROUNDS 6
/* From here on, an interval leaves out the most extreme round at either end. */
#define ROUNDS_TO_SPARE_ONE 9
#define MOST_PAIRS_OF_BOOTS 500

/* Rough times, good enough to share out a run. */
#define START_NS (2 * NS_PER_MS)
#define ROUND_START_NS (5 * NS_PER_MS)
#define DRAIN_NS (15 * NS_PER_MS)
#define LONG_NS (500 * NS_PER_MS)

struct allotment {
	int64_t total_ns;
	size_t fewest, most; /* rounds */
	size_t fewest_fast;  /* of rows that are not slow, if that is more */
};

static int64_t round_ns(const struct plan *plan, const struct planned_row *row)
{
	const struct pace *pace = &plan->pace;
	const unsigned int flags = row->bench->flags;
	const int64_t drain_ns = (flags & BENCH_DEFERRED) && plan->nr_sides > 1 ? DRAIN_NS : 0;

	if (flags & BENCH_LONG)
		return LONG_NS;
	if (row->window)
		return pace->slow_turns * (row_window_ns(row) * 3 / 2 + drain_ns);
	if (flags & BENCH_DEFERRED)
		return pace->slow_turns * (DEFERRED_WARM_NS + pace->deferred_ns + drain_ns);
	return pace->turns * pace->batch_ns * 3 / 2;
}

static size_t affordable(int64_t total_ns, int64_t round_ns, size_t fewest, size_t most)
{
	const size_t rounds = total_ns > 0 ? (size_t)(total_ns / round_ns) : 0;

	return rounds < fewest ? fewest : rounds > most ? most : rounds;
}

/* A slow row gets twice the time of another, and still far fewer rounds. */
static void share_out(struct plan *plan, const struct allotment *allotment)
{
	const int64_t sides = (int64_t)plan->nr_sides;
	int64_t slow_ns = 0, fast_ns = sides * ROUND_START_NS, nr_slow = 0;
	const int64_t metrics_ns = sides > 1 ? plan->latency * LATENCY_NS +
						       plan->counters * ROUND_START_NS +
						       plan->profile * PROFILE_NS
					     : 0;
	struct pace *pace = &plan->pace;

	for (size_t i = 0; i < plan->nr_rows; i++) {
		const bool slow = row_is_slow(&plan->rows[i]);

		*(slow ? &slow_ns : &fast_ns) +=
			sides * (START_NS + round_ns(plan, &plan->rows[i]) + metrics_ns);
		nr_slow += slow;
	}

	pace->slow_rounds = allotment->fewest;
	if (nr_slow)
		pace->slow_rounds = affordable(allotment->total_ns * 2 * nr_slow /
						       ((int64_t)plan->nr_rows + nr_slow),
					       slow_ns, allotment->fewest, allotment->most);
	pace->rounds =
		affordable(allotment->total_ns - (int64_t)pace->slow_rounds * slow_ns, fast_ns,
			   MAX(pace->slow_rounds, allotment->fewest_fast), allotment->most);
	if ((size_t)nr_slow == plan->nr_rows)
		pace->rounds = pace->slow_rounds;
}

static struct allotment one_side(struct plan *plan, bool quick)
{
	plan->pace.turns = quick ? 3 : plan->nr_rows <= SMALL_TABLE ? 15 : 5;
	plan->pace.batch_ns /= quick ? 5 : plan->nr_rows > SMALL_TABLE ? 2 : 1;
	if (quick || plan->profile || plan->sides[0].kind->boots)
		return (struct allotment){ .fewest = FEWEST_ROUNDS, .most = FEWEST_ROUNDS };
	return (struct allotment){ 6 * NS_PER_S, FEWEST_ROUNDS + 1, 21, ROUNDS_TO_SPARE_ONE };
}

static struct allotment comparison(struct plan *plan, bool quick)
{
	const size_t comparisons = plan_comparisons(plan, true);
	const size_t functions =
		plan->profile * plan_comparisons(plan, false) * MOST_COMPARED_FUNCTIONS;
	const size_t fewest = pairs_needed(MAX(comparisons, functions));
	const int64_t wanted_ns = 2 * NS_PER_S + (int64_t)comparisons * 3 * NS_PER_S / 2;
	/* Hundreds of rows overrun it by nearly half, with their setups and resets. */
	const int64_t most_ns = 175 * NS_PER_S;
	struct pace *pace = &plan->pace;

	/* A pair costs its boots, so there are few pairs, and each is measured well. */
	if (plan->sides[0].kind->boots) {
		pace->turns = quick || plan->nr_rows > SMALL_TABLE ? 12 : 30;
		pace->slow_turns = quick ? 1 : 2;
		return (struct allotment){ .fewest = fewest + (quick ? 0 : 3), .most = fewest + 3 };
	}
	/*
	 * The closer together the sides' turns are, the more of the noise they share, and the fewer
	 * batches an interrupt falls in. A large table needs many pairs above all.
	 */
	const bool brief = quick || plan->nr_rows > SMALL_TABLE;

	pace->batch_ns /= brief ? 10 : 2;
	pace->turns = brief ? 7 : 12;
	if (quick)
		return (struct allotment){ .fewest = fewest + 2, .most = fewest + 2 };
	/* Whether a row is settled goes by its time, which says nothing of other metrics. */
	pace->adaptive = brief && !plan->latency && !plan->counters && !plan->profile;
	return (struct allotment){ wanted_ns < most_ns ? wanted_ns : most_ns, fewest + 3,
				   .most = brief ? 150 : 100 };
}

void plan_choose_pace(struct plan *plan, bool quick)
{
	if (plan->counting) {
		const size_t boots = boots_needed(plan->nr_rows * MAX(plan->nr_sides - 1, 1));

		/* A lone side may be compared later, when it is too late to boot it again. */
		plan->pace = (struct pace){ 0 };
		plan_fix_rounds(plan, quick || plan->nr_sides > 1 ? 2 : boots);
		return;
	}
	plan->pace = (struct pace){
		.slow_turns = 1,
		.batch_ns = NS_PER_MS,
		.deferred_ns = (quick ? 8 : 30) * NS_PER_MS,
	};

	const struct allotment allotment = plan->nr_sides > 1 && !plan->apart
						   ? comparison(plan, quick)
						   : one_side(plan, quick);

	share_out(plan, &allotment);
	/* Most rows settle within a third of these rounds, and leave the time to the others. */
	if (plan->pace.adaptive)
		plan->pace.rounds =
			MAX(plan->pace.rounds, MIN(2 * plan->pace.rounds, allotment.most));
}

void plan_fix_rounds(struct plan *plan, size_t rounds)
{
	plan->pace.rounds = plan->pace.slow_rounds = rounds;
	plan->pace.adaptive = false;
}

void plan_set_budget(struct plan *plan, int64_t budget_ns)
{
	plan_fix_rounds(plan, plan->sides[0].kind->boots ? MOST_PAIRS_OF_BOOTS : MAX_ROUNDS);
	plan->pace.adaptive = true;
	plan->pace.budget_ns = budget_ns;
}

double row_took_ns(const struct row *row)
{
	const int64_t untimed_ns = START_NS + (row->deferred ? DEFERRED_WARM_NS : 0);
	double took_ns = 0;

	for (size_t i = 0; i < row->nr_rounds; i++)
		took_ns += (double)untimed_ns + round_total(&row->rounds[i]).elapsed_ns * 3 / 2;
	return took_ns;
}
