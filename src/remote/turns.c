/* The boots of a series, one after another, and the result that they make. */
#include "compare/runs.h"
#include "import/load.h"
#include "remote/errand.h"
#include "remote/series.h"
#include "util/interrupt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A connection that broke while the machine stayed up is worth another boot. */
#define ATTEMPTS 2

struct turn {
	const struct plan *plan;
	struct series *series;
	struct side *side;
	size_t pair;
	char *title; /* "boot 3 of 24" */
};

struct series *series_of(const struct plan *plan)
{
	return ((struct reboot_settings *)plan->sides->settings)->series;
}

static const char *name_of(const struct side *side)
{
	const char *append = json_text_at(side->description, "append");

	return side->label && *side->label ? side->label : *append ? append : "default";
}

static size_t nr_pairs(const struct plan *plan)
{
	return plan->nr_sides > 1 ? plan->pace.rounds : 1;
}

size_t series_length(const struct plan *plan)
{
	return nr_pairs(plan) * plan->nr_sides;
}

/* From here on, the machine has to be brought back even by a later syscost. */
static int go_away(struct series *series, struct error *err)
{
	if (series->machine.lasting)
		return 0;
	json_object_set_new(series->journal.state, "away", json_true());
	return journal_save(&series->journal, err) ?: machine_keep(&series->machine, err);
}

static int boot(const struct turn *turn, struct error *err)
{
	const struct reboot_settings *settings = turn->side->settings;
	struct series *series = turn->series;
	const struct boot_order order = { name_of(turn->side), &series->kernels[settings->kernel],
					  settings->append };
	const int ret = go_away(series, err) ?: boot_into(&series->rebooter, &order, err);

	turn->side->kernel_failed = ret == BOOT_KERNEL_FAILED;
	return ret ? SCHEDULE_BROKEN : 0;
}

/* Both sides of a pair get the same order of rows. */
static void write_errand(struct words *argv, const struct turn *turn)
{
	const struct reboot_settings *settings = turn->side->settings;
	char *description = json_dumps(turn->side->description, JSON_COMPACT);

	words_add(argv, "--side=%s", description);
	if (turn->side->label)
		words_add(argv, "--label=%s", turn->side->label);
	words_add(argv, "--seed=%" PRIu32, (uint32_t)(turn->plan->seed + turn->pair));
	words_add(argv, "--quiet=%g", turn->series->quiet_s);
	words_add(argv, "--all=%u", turn->plan->sides->nr_cpus);
	words_append(argv, &settings->errand);
	free(description);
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
	struct machine *machine = &turn->series->machine;
	char *prefix = xasprintf("%s: ", turn->title);
	struct progress progress;
	struct errand errand = { .patience_ns = errand_patience_ns(turn->plan, 1),
				 .progress = &progress,
				 .prefix = prefix };
	int ret = turn->series->quiet_s > 0 ? errand_await_services(machine, err) : 0;

	write_errand(&errand.argv, turn);
	progress_start(&progress, 0, 0, NULL);
	ret = ret ?: errand_run(machine, &errand, err);
	ret = ret ?: check_whole(errand.answer, err);
	ret = ret ?: journal_save_boot(path, errand.answer, err);
	words_free(&errand.argv);
	free(errand.answer);
	free(prefix);
	return ret;
}

/* After the connection broke: true if the boot has outlived it. */
static bool is_still_up(const struct turn *turn, bool measuring, struct error *err)
{
	struct series *series = turn->series;
	char *before = xstrdup(series->machine.now.boot);
	struct error silence;

	say("%s: %s; waiting for it", series->machine.destination, err->text);

	const bool reached = !boot_reach(&series->rebooter, &silence);
	const bool same = reached && text_is(series->machine.now.boot, before);

	free(before);
	if (!measuring)
		return reached;
	turn->side->kernel_failed = reached ? !same : series->rebooter.lost;
	if (!reached)
		error_format(err, "it fell silent while measuring, and %s", silence.text);
	else if (!same)
		error_format(err, "it reset while measuring; the kernel may have panicked");
	return same;
}

static int blame(const struct turn *turn, int ret, struct error *err)
{
	if (ret)
		error_format(err, "%s, %s (%s): %s", turn->series->machine.destination, turn->title,
			     name_of(turn->side), err->text);
	return ret;
}

static int take_turn(const struct turn *turn, const char *path, struct error *err)
{
	for (int attempt = 1;; attempt++) {
		const bool booted = !boot(turn, err);
		const int ret = booted ? measure(turn, path, err) : SCHEDULE_BROKEN;
		const bool dropped = ret && !interrupted() && !turn->side->kernel_failed &&
				     turn->series->machine.shell.dropped &&
				     !turn->series->rebooter.lost;

		if (!dropped || !is_still_up(turn, booted, err) || attempt == ATTEMPTS)
			return blame(turn, ret, err);
	}
}

static char *boot_path(const struct plan *plan, size_t side, size_t pair)
{
	return journal_boot_path(&series_of(plan)->journal, side, name_of(&plan->sides[side]),
				 pair);
}

static bool is_saved(const struct plan *plan, size_t side, size_t pair)
{
	char *path = boot_path(plan, side, pair);
	const bool saved = !access(path, F_OK);

	free(path);
	return saved;
}

static size_t count_saved(const struct plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < series_length(plan); i++)
		count += is_saved(plan, i % plan->nr_sides, i / plan->nr_sides);
	return count;
}

static void say_turn(const struct turn *turn, size_t made, size_t left, int64_t spent_ns)
{
	const double each_s = made ? (double)spent_ns / NS_PER_S / (double)made : 0;
	/* One more brings the machine back. */
	const double left_s = each_s * (double)(left + 1);

	if (!made)
		say("%s: %s", turn->title, name_of(turn->side));
	else
		say("%s: %s; %.0f s each, so about %.0f %s left", turn->title, name_of(turn->side),
		    each_s, left_s < 100 ? left_s : left_s / 60, left_s < 100 ? "s" : "min");
}

static int take_turns(const struct plan *plan, struct error *err)
{
	const size_t length = series_length(plan), saved = count_saved(plan);
	size_t *order = xcalloc(plan->nr_sides, sizeof(*order)), made = 0;
	const int64_t start_ns = now_ns();
	struct series *series = series_of(plan);
	struct rng rng = { plan->seed };
	int ret = 0;

	say("%zu boot%s of %s to go, and one to bring it back; each is saved in %s", length - saved,
	    length - saved == 1 ? "" : "s", series->machine.destination, series->journal.dir);
	for (size_t i = 0; !ret && i < length && !interrupted(); i++) {
		if (i % plan->nr_sides == 0)
			rng_order(&rng, order, plan->nr_sides);

		const size_t side = order[i % plan->nr_sides], pair = i / plan->nr_sides;

		if (is_saved(plan, side, pair))
			continue;

		const struct turn turn = { plan, series, &plan->sides[side], pair,
					   xasprintf("boot %zu of %zu", saved + made + 1, length) };
		char *path = boot_path(plan, side, pair);

		say_turn(&turn, made, length - saved - made, now_ns() - start_ns);
		ret = take_turn(&turn, path, err);
		made++;
		free(path);
		free(turn.title);
	}
	free(order);
	return ret;
}

/* The pairs are whole up to the first boot that is missing. */
static size_t count_pairs(const struct plan *plan)
{
	for (size_t pair = 0; pair < nr_pairs(plan); pair++)
		for (size_t side = 0; side < plan->nr_sides; side++)
			if (!is_saved(plan, side, pair))
				return pair;
	return nr_pairs(plan);
}

static int add_result(struct document *doc, const struct plan *plan, size_t side, size_t pairs,
		      struct error *err)
{
	const struct result **runs = xcalloc(pairs, sizeof(const struct result *));
	struct document boots = { 0 }, one;
	int ret = 0;

	for (size_t pair = 0; !ret && pair < pairs; pair++) {
		char *path = boot_path(plan, side, pair);

		ret = document_load(&one, path, err);
		if (!ret)
			document_take_results(&boots, &one);
		free(path);
	}
	for (size_t pair = 0; !ret && pair < pairs; pair++)
		runs[pair] = &boots.results[pair];
	if (!ret && plan->nr_sides == 1) {
		document_take_results(doc, &boots);
	} else if (!ret) {
		struct result *result = document_add_result(doc);

		runs_merge_paired(result, runs, pairs, pairs);
		result->label = xstrdup(plan->sides[side].label);
		result->seed = (double)plan->seed;
	}
	document_free(&boots);
	free(runs);
	return ret;
}

int series_measure(const struct plan *plan, struct document *doc, struct error *err)
{
	int ret = take_turns(plan, err);
	const size_t pairs = count_pairs(plan);

	for (size_t side = 0; pairs && side < plan->nr_sides; side++)
		if (add_result(doc, plan, side, pairs, err))
			return SCHEDULE_BROKEN;
	for (size_t side = 0; side < doc->nr_results; side++)
		doc->results[side].partial = pairs < nr_pairs(plan);
	return ret;
}

static json_t *describe_boot(const struct turn *turn, struct error *err)
{
	const struct reboot_settings *settings = turn->side->settings;
	struct journal *journal = &turn->series->journal;
	json_t *surveys = json_at(journal->state, "surveys");
	char *key = xasprintf("%016" PRIx64, text_hash(0, settings->append));
	json_t *host = json_object_get(surveys, key), *answer = NULL;

	if (!host) {
		say("%s: %s", turn->title, name_of(turn->side));
		if (!boot(turn, err))
			answer = errand_check(&turn->series->machine, &settings->errand, err);
		host = json_at(answer, "host");
		if (json_object_set(surveys, key, host) || journal_save(journal, err))
			host = NULL;
	}
	json_decref(answer);
	free(key);
	return json_incref(host);
}

int series_survey(const struct plan *plan, struct document *doc, struct error *err)
{
	char title[] = "a boot to see the mitigations";

	for (size_t i = 0; i < plan->nr_sides; i++) {
		const struct turn turn = { plan, series_of(plan), &plan->sides[i], 0, title };

		doc->results[i].host = interrupted() ? NULL : describe_boot(&turn, err);
		if (!doc->results[i].host)
			return interrupted() ? SCHEDULE_BROKEN : blame(&turn, SCHEDULE_BROKEN, err);
	}
	return 0;
}
