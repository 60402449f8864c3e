/* What else than the difference between the sides could have moved a ratio. */
#include "compare/runs.h"
#include "compare/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Without an interval, a control has to move this far before it is worth a warning. */
#define CONTROL_SLACK 0.02

static bool known_to_differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b);
}

static bool same_cpu(const struct result *a, const struct result *b)
{
	static const char *const numbers[] = { "cpu.family", "cpu.model" };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (islessgreater(json_number_at(a->host, numbers[i]),
				  json_number_at(b->host, numbers[i])))
			return false;
	return !known_to_differ(json_text_at(a->host, "cpu.name"),
				json_text_at(b->host, "cpu.name"));
}

static void check_side(struct comparison *comparison, size_t side)
{
	const struct result *base = comparison->results[0], *other = comparison->results[side];
	const char *first = comparison->labels.at[0], *second = comparison->labels.at[side];
	struct words *warnings = &comparison->warnings;

	if (!same_cpu(base, other))
		words_add(warnings,
			  "the CPUs differ between %s and %s, so the ratios compare machines, not "
			  "only kernels",
			  first, second);
	if (base->emulated != other->emulated)
		words_add(warnings,
			  "only one of %s and %s was emulated, so the ratios mean nothing", first,
			  second);
	if (known_to_differ(json_text_at(base->tool, "version"),
			    json_text_at(other->tool, "version")))
		words_add(warnings, "%s and %s were measured by different versions of syscost",
			  first, second);
	for (size_t row = 0; row < comparison->nr_rows; row++) {
		const struct change *change = comparison_at(comparison, row, side);

		if (change->verdict != VERDICT_NONE &&
		    known_to_differ(change->baseline->cpus, change->row->cpus)) {
			words_add(warnings, "%s ran on CPUs %s in %s, but on %s in %s",
				  change->name, change->baseline->cpus, first, change->row->cpus,
				  second);
			break;
		}
	}
}

static bool control_moved(const struct comparison *comparison, const struct change *change)
{
	if (change->verdict == VERDICT_NONE || !change->row->control)
		return false;
	if (isnan(change->ratio.low))
		return fabs(change->ratio.value - 1) > fmax(comparison->threshold, CONTROL_SLACK);
	return change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER;
}

void comparison_check(struct comparison *comparison)
{
	for (size_t side = 1; side < comparison->nr_sides; side++)
		check_side(comparison, side);
	for (size_t i = 0; i < comparison->nr_changes; i++) {
		const struct change *change = &comparison->changes[i];

		if (control_moved(comparison, change))
			words_add(&comparison->warnings,
				  "the control %s moved by %+.1f%% in %s. It never enters the "
				  "kernel, so other rows may have moved for the same reason",
				  change->name, 100 * (change->ratio.value - 1),
				  comparison->labels.at[change->side]);
	}
	if (!comparison->nr_compared)
		words_add(&comparison->warnings, "no row was measured on both sides");
}

/* How many stretches of one side the runs form in time; 0 if that is not known. */
static size_t count_blocks(const struct saved_side *a, const struct saved_side *b)
{
	size_t i = 0, j = 0, blocks = 0;
	bool on_a = false;

	/* Runs without a time come first. */
	if (!a->runs[0]->started || !b->runs[0]->started)
		return 0;
	while (i < a->nr_runs || j < b->nr_runs) {
		const int order = i == a->nr_runs ? 1
				  : j == b->nr_runs
					  ? -1
					  : strcmp(a->runs[i]->started, b->runs[j]->started);
		/* Runs that began in the same second get the benefit of the doubt. */
		const bool next_on_a = order ? order < 0 : !on_a;

		blocks += !blocks || next_on_a != on_a;
		on_a = next_on_a;
		++*(on_a ? &i : &j);
	}
	return blocks;
}

static size_t count_shared(const struct saved_side *a, const struct saved_side *b)
{
	uint64_t *fingerprints = xcalloc(a->nr_runs, sizeof(*fingerprints));
	size_t shared = 0;

	for (size_t i = 0; i < a->nr_runs; i++)
		fingerprints[i] = run_fingerprint(a->runs[i]);
	for (size_t j = 0; j < b->nr_runs; j++) {
		const uint64_t fingerprint = run_fingerprint(b->runs[j]);

		for (size_t i = 0; i < a->nr_runs; i++)
			shared += fingerprints[i] == fingerprint;
	}
	free(fingerprints);
	return shared;
}

/* The side's boot if all its runs had the same, else NULL. */
static const char *only_boot(const struct saved_side *saved)
{
	for (size_t i = 1; i < saved->nr_runs; i++)
		if (known_to_differ(run_boot(saved->runs[0]), run_boot(saved->runs[i])))
			return NULL;
	return run_boot(saved->runs[0]);
}

/* The most samples behind any of the side's intervals; 0 if it has none. */
static size_t samples_judged(const struct comparison *comparison, size_t side)
{
	size_t samples = 0;

	for (size_t row = 0; row < comparison->nr_rows; row++)
		if (!isnan(comparison_at(comparison, row, side)->ratio.low))
			samples = MAX(samples, comparison_at(comparison, row, side)->samples);
	return samples;
}

static void check_order(struct comparison *comparison, const struct saved_side *base,
			const struct saved_side *other, size_t samples)
{
	const size_t blocks = count_blocks(base, other);

	if (!blocks) {
		words_add(&comparison->warnings,
			  "not every run says when it began, so it is unknown whether %s and %s "
			  "were measured in alternation",
			  base->label, other->label);
	} else if (blocks < samples) {
		comparison->in_blocks = true;
		words_add(&comparison->warnings,
			  "%s and %s were not measured in alternation, so drift in the machine can "
			  "pass for a change; alternate the sides",
			  base->label, other->label);
	}
	if (known_to_differ(only_boot(base), only_boot(other)))
		words_add(
			&comparison->warnings,
			"%s and %s each come from one boot, so what differs from boot to boot can "
			"pass for a change",
			base->label, other->label);
}

static void check_runs(struct comparison *comparison, const struct saved_side *saved)
{
	size_t unknown_boots = 0;
	bool mixed = false;

	for (size_t i = 0; i < saved->nr_runs; i++) {
		unknown_boots += !run_boot(saved->runs[i]);
		mixed |= !same_cpu(saved->runs[0], saved->runs[i]);
	}
	if (mixed)
		words_add(&comparison->warnings, "the CPUs differ among the runs in %s",
			  saved->label);
	if (comparison->sampling == SAMPLING_BOOTS && unknown_boots && saved->nr_runs > 1)
		words_add(&comparison->warnings,
			  "%zu of the runs in %s do not say which boot they come from, and do not "
			  "count as further boots",
			  unknown_boots, saved->label);
}

/* Such a run cannot be seen to differ in its kernel, so it is counted as if it did not. */
static bool has_unknown_kernel(const struct saved_side *saved)
{
	for (size_t i = 0; i < saved->nr_runs; i++) {
		const struct result *run = saved->runs[i];

		if (!json_text_at(run->host, "kernel.release") ||
		    (!run_boot(run) && !json_is_array(json_at(run->host, "kernel.parameters"))))
			return true;
	}
	return false;
}

static void check_independence(struct comparison *comparison, const struct saved_side *base,
			       const struct saved_side *other)
{
	if (comparison->sampling == SAMPLING_RUNS &&
	    (has_unknown_kernel(base) || has_unknown_kernel(other)))
		words_add(&comparison->warnings,
			  "not every run in %s and %s names its kernel, boot parameters and boot, "
			  "so the verdicts assume that each run is from a boot of its own, or that "
			  "all share one kernel and its parameters",
			  base->label, other->label);
}

void comparison_check_runs(struct comparison *comparison, const struct sides *sides)
{
	const struct saved_side *base = &sides->at[0];

	check_runs(comparison, base);
	for (size_t side = 1; side < sides->count; side++) {
		const struct saved_side *other = &sides->at[side];
		const size_t samples = samples_judged(comparison, side);

		check_runs(comparison, other);
		if (count_shared(base, other))
			words_add(&comparison->warnings, "the same run is in both %s and %s",
				  base->label, other->label);
		if (samples) {
			check_order(comparison, base, other, samples);
			check_independence(comparison, base, other);
		}
	}
}
