#include "run/effort.h"

#include "analysis/comparison.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* The rest is for judging, saving and printing. */
#define USABLE_SHARE 0.98
/* A row gains one pair in a round, so a budget is spread over about this many. */
#define ROUNDS_OF_A_BUDGET 200
#define SPARE_PAIRS 3
/* Of all rows and sides. With more, the result might be too large to open. */
#define MOST_SAVED_ROUNDS 250000

void effort_start(struct effort *effort, const struct plan *plan)
{
	*effort = (struct effort){ plan, xcalloc(plan->nr_rows, sizeof(*effort->rows)),
				   .nr_open = plan->nr_rows };
}

void effort_free(struct effort *effort)
{
	free(effort->rows);
}

static size_t rounds_of(const struct document *doc, size_t index)
{
	size_t rounds = 0;

	for (size_t side = 0; side < doc->nr_results; side++)
		rounds = MAX(rounds, doc->results[side].rows[index].nr_rounds);
	return rounds;
}

static double urgency_at(const struct plan *plan, const struct document *doc, size_t index)
{
	double urgency = 0;

	for (size_t side = 1; side < doc->nr_results; side++)
		urgency = fmax(urgency, row_urgency(&doc->results[0].rows[index],
						    &doc->results[side].rows[index], doc->threshold,
						    plan_comparisons(plan, false)));
	return urgency;
}

/* Of the rows that the last round visited, or that have not been judged as they are. */
static void judge(struct effort *effort, const struct document *doc)
{
	const struct plan *plan = effort->plan;

	effort->nr_open = 0;
	for (size_t i = 0; i < plan->nr_rows; i++) {
		struct row_effort *row = &effort->rows[i];

		if (row->chosen || row->rounds != rounds_of(doc, i)) {
			row->rounds = rounds_of(doc, i);
			row->urgency = urgency_at(plan, doc, i);
		}
		effort->nr_open += row->urgency > 0;
	}
}

/* A twin is visited with its row, and not on its own. */
static double round_urgency(const struct effort *effort, size_t index)
{
	const struct planned_row *row = &effort->plan->rows[index];

	return row->follows ? 0
			    : fmax(effort->rows[index].urgency, effort->rows[row->twin].urgency);
}

static double round_cost_ns(const struct effort *effort, size_t index)
{
	return effort->rows[index].spent_ns / (double)MAX(effort->rows[index].rounds, 1);
}

static void choose(struct effort *effort, size_t index)
{
	effort->rows[index].chosen = effort->rows[effort->plan->rows[index].twin].chosen = true;
}

static size_t choose_due(struct effort *effort, size_t round)
{
	const struct plan *plan = effort->plan;
	size_t count = 0;

	for (size_t i = 0; i < plan->nr_rows; i++) {
		if (plan_takes_row(plan, &plan->rows[i], round) &&
		    (!round || !plan->pace.adaptive || round_urgency(effort, i) > 0)) {
			choose(effort, i);
			count++;
		}
	}
	return count;
}

/* Taking the highest first keeps the time spent on each row in proportion to its urgency. */
static double claim(const struct effort *effort, size_t index)
{
	return round_urgency(effort, index) /
	       (effort->rows[index].spent_ns + round_cost_ns(effort, index) + 1);
}

static int by_claim(const void *a, const void *b, void *effort)
{
	const size_t left = *(const size_t *)a, right = *(const size_t *)b;
	const double first = claim(effort, left), second = claim(effort, right);

	return first != second ? (first > second ? -1 : 1) : (left > right) - (left < right);
}

/* How long a round's rows may take. Starting its sides takes overhead_ns, which may be a boot. */
static double allowance_ns(const struct plan *plan, size_t round, double left_ns,
			   double overhead_ns)
{
	const size_t needed = running_pairs_needed(plan_comparisons(plan, false));
	const double owed = fmax((double)(needed + SPARE_PAIRS) - (double)round, 1);
	const double usual_ns =
		fmax((double)plan->pace.budget_ns / ROUNDS_OF_A_BUDGET, 4 * overhead_ns);

	return fmax(fmin(left_ns / owed - overhead_ns, usual_ns), overhead_ns / 4);
}

static void warn_of_few_boots(struct effort *effort, double possible)
{
	const size_t needed = running_pairs_needed(plan_comparisons(effort->plan, false));

	if (possible >= (double)needed || !effort->plan->sides[0].kind->boots || effort->warned)
		return;
	say_warning("the budget will be over after about %.0f of the %zu pairs of boots "
		    "that a verdict takes",
		    possible, needed);
	effort->warned = true;
}

static size_t choose_within_budget(struct effort *effort, size_t round, int64_t elapsed_ns)
{
	const struct plan *plan = effort->plan;
	const double left_ns = USABLE_SHARE * (double)plan->pace.budget_ns - (double)elapsed_ns;
	size_t *order = xcalloc(plan->nr_rows, sizeof(*order)), count = 0, saved = 0;
	double overhead_ns = (double)elapsed_ns, planned_ns = 0;

	for (size_t i = 0; i < plan->nr_rows; i++) {
		order[i] = i;
		overhead_ns -= effort->rows[i].spent_ns;
		saved += effort->rows[i].rounds * plan->nr_sides;
	}
	overhead_ns = fmax(overhead_ns / (double)round, 1);
	qsort_r(order, plan->nr_rows, sizeof(*order), by_claim, effort);
	warn_of_few_boots(effort, (double)round + floor(fmax(left_ns, 0) / overhead_ns));

	const double allowed_ns = allowance_ns(plan, round, fmax(left_ns, 0), overhead_ns);

	for (size_t i = 0; i < plan->nr_rows && planned_ns < allowed_ns; i++) {
		const double cost_ns = round_cost_ns(effort, order[i]);

		if (round_urgency(effort, order[i]) > 0 && saved < MOST_SAVED_ROUNDS &&
		    overhead_ns + planned_ns + cost_ns <= left_ns) {
			choose(effort, order[i]);
			planned_ns += cost_ns;
			count++;
		}
	}
	free(order);
	return count;
}

bool effort_choose(struct effort *effort, const struct document *doc, size_t *round,
		   int64_t elapsed_ns)
{
	const struct plan *plan = effort->plan;

	effort->over |=
		*round >= plan->pace.rounds || (*round && !document_has_row(doc, ROW_MEASURED));
	if (!effort->over && plan->pace.adaptive && *round)
		judge(effort, doc);
	for (size_t i = 0; i < plan->nr_rows; i++)
		effort->rows[i].chosen = false;
	if (!effort->over && plan->pace.budget_ns && *round)
		effort->over = !choose_within_budget(effort, *round, elapsed_ns);
	else
		while (!effort->over && !choose_due(effort, *round))
			effort->over = ++*round >= plan->pace.rounds;
	return !effort->over;
}

int64_t effort_left_ns(const struct effort *effort, size_t round, int64_t elapsed_ns)
{
	const struct plan *plan = effort->plan;
	const struct pace *pace = &plan->pace;
	double left_ns = 0;

	if (pace->budget_ns)
		return MAX(pace->budget_ns - elapsed_ns, 1);
	for (size_t i = 0; round && i < plan->nr_rows; i++) {
		const size_t rounds =
			row_is_slow(&plan->rows[i]) ? pace->slow_rounds : pace->rounds;

		if (round_urgency(effort, i) > 0)
			left_ns += round_cost_ns(effort, i) *
				   ((double)rounds - (double)effort->rows[i].rounds);
	}
	return (int64_t)left_ns;
}
