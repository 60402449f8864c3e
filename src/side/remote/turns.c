/* The boots of a reboots, one after another. */
#include "import/import.h"
#include "side/remote/pairs.h"
#include "side/remote/remote_run.h"
#include "util/spawn.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A connection that broke while the machine stayed up is worth another boot. */
#define ATTEMPTS 2

struct turn {
	const struct plan *plan;
	struct reboots *reboots;
	struct side *side;
	size_t pair;
	char *title;	  /* "boot 3 of 24" */
	const char *rows; /* under a budget: which of them */
};

struct reboots *reboots_of(const struct plan *plan)
{
	return ((struct reboot_settings *)plan->sides->settings)->reboots;
}

const char *reboots_side_name(const struct side *side)
{
	const char *append = json_text_at(side->description, "append");

	return side->label && *side->label ? side->label : *append ? append : "default";
}

static size_t nr_pairs(const struct plan *plan)
{
	return plan->nr_sides > 1 ? plan->pace.rounds : 1;
}

size_t reboots_length(const struct plan *plan)
{
	return nr_pairs(plan) * plan->nr_sides;
}

/* From here on, the machine has to be brought back even by a later syscost. */
static int go_away(struct reboots *reboots, struct error *err)
{
	if (reboots->machine.lasting)
		return 0;
	json_object_set_new(reboots->journal.state, "away", json_true());
	return journal_save(&reboots->journal, err) ?: machine_keep(&reboots->machine, err);
}

static int boot(const struct turn *turn, struct error *err)
{
	const struct reboot_settings *settings = turn->side->settings;
	struct reboots *reboots = turn->reboots;
	const struct boot_order order = { reboots_side_name(turn->side),
					  &reboots->kernels[settings->kernel], settings->append };
	const int ret = go_away(reboots, err) ?: boot_into(&reboots->rebooter, &order, err);

	turn->side->kernel_failed = ret == BOOT_KERNEL_FAILED;
	return ret ? SCHEDULE_BROKEN : 0;
}

/* Both sides of a pair get the same order of rows. */
static void write_remote_run(struct words *argv, const struct turn *turn)
{
	const struct reboot_settings *settings = turn->side->settings;
	AUTO_FREE char *description = json_dumps(turn->side->description, JSON_COMPACT);

	words_add(argv, "--side=%s", description);
	if (turn->side->label)
		words_add(argv, "--label=%s", turn->side->label);
	words_add(argv, "--seed=%" PRIu32, (uint32_t)(turn->plan->seed + turn->pair));
	words_add(argv, "--quiet=%g", turn->reboots->quiet_s);
	words_add(argv, "--all=%u", turn->plan->sides->nr_cpus);
	if (turn->rows)
		words_add(argv, "--rows=%s", turn->rows);
	words_append(argv, &settings->remote_run);
}

static int check_whole(const char *text, struct error *err)
{
	struct document doc;
	int ret = document_parse(&doc, text, strlen(text), err);

	if (!ret && doc.results[0].partial)
		ret = error_set(err, "the run there ended early");
	document_free(&doc);
	return ret;
}

static int measure(const struct turn *turn, const char *path, struct error *err)
{
	struct machine *machine = &turn->reboots->machine;
	AUTO_FREE char *prefix = xasprintf("%s: ", turn->title);
	struct progress progress;
	struct remote_run remote_run = { .patience_ns = remote_run_patience_ns(turn->plan, 1),
					 .progress = &progress,
					 .prefix = prefix };
	int ret = turn->reboots->quiet_s > 0 ? remote_run_await_services(machine, err) : 0;

	write_remote_run(&remote_run.argv, turn);
	progress_start(&progress, 0, 0, NULL);
	progress.terminal_only = true;
	ret = ret ?: remote_run_run(machine, &remote_run, err);
	ret = ret ?: check_whole(remote_run.answer, err);
	ret = ret ?: journal_save_boot(path, remote_run.answer, err);
	words_free(&remote_run.argv);
	free(remote_run.answer);
	return ret;
}

/* After the connection broke: true if the boot has outlived it. */
static bool is_still_up(const struct turn *turn, bool measuring, struct error *err)
{
	struct reboots *reboots = turn->reboots;
	AUTO_FREE char *before = xstrdup(reboots->machine.now.boot);
	struct error silence;

	say("%s: %s; waiting for it", reboots->machine.destination, err->text);

	const bool reached = !boot_reach(&reboots->rebooter, &silence);
	const bool same = reached && text_is(reboots->machine.now.boot, before);

	if (!measuring)
		return reached;
	turn->side->kernel_failed = reached ? !same : reboots->rebooter.lost;
	if (!reached)
		error_format(err, "it fell silent while measuring, and %s", silence.text);
	else if (!same)
		error_format(err, "it reset while measuring; the kernel may have panicked");
	return same;
}

static int blame(const struct turn *turn, int ret, struct error *err)
{
	if (ret)
		error_format(err, "%s, %s (%s): %s", turn->reboots->machine.destination,
			     turn->title, reboots_side_name(turn->side), err->text);
	return ret;
}

static int take_turn(const struct turn *turn, const char *path, struct error *err)
{
	for (int attempt = 1;; attempt++) {
		const bool booted = !boot(turn, err);
		const int ret = booted ? measure(turn, path, err) : SCHEDULE_BROKEN;
		const bool dropped = ret && !interrupted() && !turn->side->kernel_failed &&
				     turn->reboots->machine.shell.dropped &&
				     !turn->reboots->rebooter.lost;

		if (!dropped || !is_still_up(turn, booted, err) || attempt == ATTEMPTS)
			return blame(turn, ret, err);
	}
}

/* A series as far as this syscost has taken it. */
struct course {
	const struct plan *plan;
	struct effort effort;
	struct pairs pairs;
	struct rng rng;
	size_t saved, made; /* boots before it, and by it */
	int64_t start_ns, spent_before_ns;
};

static size_t count_saved(const struct plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < reboots_length(plan); i++)
		count += pairs_have(plan, i % plan->nr_sides, i / plan->nr_sides);
	return count;
}

static int64_t spent_ns(const struct course *course)
{
	return course->spent_before_ns + now_ns() - course->start_ns;
}

static void say_turn(const struct course *course, const struct turn *turn)
{
	const struct plan *plan = course->plan;
	const char *name = reboots_side_name(turn->side);
	const double each_s =
		(double)(now_ns() - course->start_ns) / NS_PER_S / (double)(course->made ?: 1);
	/* One more brings the machine back. */
	const size_t left = reboots_length(plan) - course->saved - course->made + 1;
	const double left_s =
		turn->rows ? (double)effort_left_ns(&course->effort, 0, spent_ns(course)) / NS_PER_S
			   : each_s * (double)left;
	const double shown = left_s < 100 ? left_s : left_s / 60;
	const char *unit = left_s < 100 ? "s" : "min";
	size_t chosen = 0;

	for (size_t i = 0; i < plan->nr_rows; i++)
		chosen += course->effort.rows[i].chosen;
	if (turn->rows)
		say("%s: %s; %zu of %zu rows, at most %.0f %s left", turn->title, name, chosen,
		    plan->nr_rows, shown, unit);
	else if (course->made)
		say("%s: %s; %.0f s each, so about %.0f %s left", turn->title, name, each_s, shown,
		    unit);
	else
		say("%s: %s", turn->title, name);
}

static int make_boot(struct course *course, size_t side, size_t pair, const char *rows,
		     struct error *err)
{
	const struct plan *plan = course->plan;
	struct reboots *reboots = reboots_of(plan);
	const size_t number = course->saved + course->made + 1;
	AUTO_FREE char *title = rows ? xasprintf("boot %zu", number)
				     : xasprintf("boot %zu of %zu", number, reboots_length(plan));
	const struct turn turn = { plan, reboots, &plan->sides[side], pair, title, rows };
	AUTO_FREE char *path = pairs_path(plan, side, pair);

	say_turn(course, &turn);

	int ret = take_turn(&turn, path, err);

	course->made++;
	if (rows && !ret) {
		json_set_number(reboots->journal.state, "spent_ns", (double)spent_ns(course));
		ret = journal_save(&reboots->journal, err);
	}
	return ret;
}

static int make_pair(struct course *course, size_t pair, struct error *err)
{
	const struct plan *plan = course->plan;
	AUTO_FREE size_t *order = xcalloc(plan->nr_sides, sizeof(*order));
	AUTO_FREE char *rows = NULL;
	int ret = 0;

	rng_order(&course->rng, order, plan->nr_sides);
	if (plan->pace.budget_ns && pair >= pairs_count(plan))
		ret = pairs_choose_rows(&course->effort, &course->pairs, pair, spent_ns(course),
					&rows, err);
	for (size_t i = 0; !ret && i < plan->nr_sides && !course->effort.over && !interrupted();
	     i++)
		if (!pairs_have(plan, order[i], pair))
			ret = make_boot(course, order[i], pair, rows, err);
	return ret;
}

static void say_course(const struct course *course)
{
	const struct reboots *reboots = reboots_of(course->plan);
	const size_t left = reboots_length(course->plan) - course->saved;

	if (course->plan->pace.budget_ns)
		say("booting %s until the budget is over, and once to bring it back; each boot is "
		    "saved in %s",
		    reboots->machine.destination, reboots->journal.dir);
	else
		say("%zu boot%s of %s to go, and one to bring it back; each is saved in %s", left,
		    left == 1 ? "" : "s", reboots->machine.destination, reboots->journal.dir);
}

int reboots_measure(const struct plan *plan, struct document *doc, struct error *err)
{
	struct course course = {
		.plan = plan,
		.rng = { plan->seed },
		.saved = count_saved(plan),
		.start_ns = now_ns(),
		.spent_before_ns = message_count(reboots_of(plan)->journal.state, "spent_ns",
						 INT64_C(1) << 53),
	};
	int ret = 0;

	effort_start(&course.effort, plan);
	pairs_start(&course.pairs, plan, doc->threshold);
	say_course(&course);
	for (size_t pair = 0;
	     !ret && pair < nr_pairs(plan) && !course.effort.over && !interrupted(); pair++)
		ret = make_pair(&course, pair, err);

	const size_t pairs = pairs_count(plan);

	if (pairs_merge(doc, &course.pairs, pairs, err))
		ret = SCHEDULE_BROKEN;
	for (size_t side = 0; side < doc->nr_results; side++)
		doc->results[side].partial = pairs < nr_pairs(plan) && !course.effort.over;
	pairs_free(&course.pairs);
	effort_free(&course.effort);
	return ret;
}

static json_t *describe_boot(const struct turn *turn, struct error *err)
{
	const struct reboot_settings *settings = turn->side->settings;
	struct journal *journal = &turn->reboots->journal;
	json_t *surveys = json_at(journal->state, "surveys");
	AUTO_FREE char *key = xasprintf("%016" PRIx64, text_hash(0, settings->append));
	json_t *host = json_object_get(surveys, key), *answer = NULL;

	if (!host) {
		say("%s: %s", turn->title, reboots_side_name(turn->side));
		if (!boot(turn, err))
			answer = remote_run_check(&turn->reboots->machine, &settings->remote_run,
						  err);
		host = json_at(answer, "host");
		if (json_object_set(surveys, key, host) || journal_save(journal, err))
			host = NULL;
	}
	json_decref(answer);
	return json_incref(host);
}

int reboots_survey(const struct plan *plan, struct document *doc, struct error *err)
{
	char title[] = "a boot to see the mitigations";

	for (size_t i = 0; i < plan->nr_sides; i++) {
		const struct turn turn = {
			plan, reboots_of(plan), &plan->sides[i], 0, title, NULL
		};

		doc->results[i].host = interrupted() ? NULL : describe_boot(&turn, err);
		if (!doc->results[i].host)
			return interrupted() ? SCHEDULE_BROKEN : blame(&turn, SCHEDULE_BROKEN, err);
	}
	return 0;
}
