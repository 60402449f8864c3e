#include "run/pace.h"

#include "compare/counts.h"
#include "result/profiles.h"
#include "stats/stats.h"

#include <sys/param.h>

#define SMALL_TABLE 24
#define FEWEST_ROUNDS 6

/* Rough times, good enough to share out a budget. */
#define START_NS (2 * NS_PER_MS)
#define ROUND_START_NS (5 * NS_PER_MS)
#define DRAIN_NS (15 * NS_PER_MS)
#define LONG_NS (500 * NS_PER_MS)

struct budget {
	int64_t total_ns;
	size_t fewest, most; /* rounds */
};

static int64_t visit_ns(const struct plan *plan, const struct planned_row *row)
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

static size_t affordable(int64_t budget_ns, int64_t round_ns, size_t fewest, size_t most)
{
	const size_t rounds = budget_ns > 0 ? (size_t)(budget_ns / round_ns) : 0;

	return rounds < fewest ? fewest : rounds > most ? most : rounds;
}

/* A slow row gets twice the time of another, and still far fewer rounds. */
static void share_out(struct plan *plan, const struct budget *budget)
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
			sides * (START_NS + visit_ns(plan, &plan->rows[i]) + metrics_ns);
		nr_slow += slow;
	}

	pace->slow_rounds = budget->fewest;
	if (nr_slow)
		pace->slow_rounds = affordable(budget->total_ns * 2 * nr_slow /
						       ((int64_t)plan->nr_rows + nr_slow),
					       slow_ns, budget->fewest, budget->most);
	pace->rounds = affordable(budget->total_ns - (int64_t)pace->slow_rounds * slow_ns, fast_ns,
				  pace->slow_rounds, budget->most);
	if ((size_t)nr_slow == plan->nr_rows)
		pace->rounds = pace->slow_rounds;
}

static struct budget one_side(struct plan *plan, bool quick)
{
	plan->pace.turns = quick ? 3 : plan->nr_rows <= SMALL_TABLE ? 15 : 5;
	plan->pace.batch_ns /= quick ? 5 : plan->nr_rows > SMALL_TABLE ? 2 : 1;
	if (quick || plan->profile || plan->sides[0].launcher->boots)
		return (struct budget){ 0, FEWEST_ROUNDS, FEWEST_ROUNDS };
	return (struct budget){ 6 * NS_PER_S, FEWEST_ROUNDS + 1, 21 };
}

static struct budget comparison(struct plan *plan, bool quick)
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
	if (plan->sides[0].launcher->boots) {
		pace->turns = quick || plan->nr_rows > SMALL_TABLE ? 12 : 30;
		pace->slow_turns = quick ? 1 : 2;
		return (struct budget){ 0, fewest + (quick ? 0 : 3), fewest + 3 };
	}
	/*
	 * The closer together the sides' turns are, the more of the noise they share, and the fewer
	 * batches an interrupt falls in. A large table needs many pairs above all.
	 */
	const bool brief = quick || plan->nr_rows > SMALL_TABLE;

	pace->batch_ns /= brief ? 10 : 2;
	pace->turns = brief ? 7 : 12;
	if (quick)
		return (struct budget){ 0, fewest + 2, fewest + 2 };
	return (struct budget){ wanted_ns < most_ns ? wanted_ns : most_ns, fewest + 3,
				brief ? 150 : 100 };
}

void plan_choose_pace(struct plan *plan, bool quick)
{
	if (plan->counting) {
		const size_t boots = boots_needed(plan->nr_rows * MAX(plan->nr_sides - 1, 1));

		/* A lone side may be compared later, when it is too late to boot it again. */
		plan->pace = (struct pace){ .rounds = quick || plan->nr_sides > 1 ? 2 : boots,
					    .extra_rounds = boots };
		return;
	}
	plan->pace = (struct pace){
		.slow_turns = 1,
		.batch_ns = NS_PER_MS,
		.deferred_ns = (quick ? 8 : 30) * NS_PER_MS,
	};

	const struct budget budget = plan->nr_sides > 1 && !plan->apart ? comparison(plan, quick)
									: one_side(plan, quick);

	share_out(plan, &budget);
}
