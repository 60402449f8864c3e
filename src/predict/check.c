/* Reasons to doubt a prediction. */
#include "predict/model.h"

#include <stdlib.h>
#include <string.h>

/* Calls in a tight loop are as cheap as they get, but the machines may differ somewhat. */
#define IMPOSSIBLE 2

static void check_result(struct words *warnings, const struct result *result)
{
	if (result->emulated)
		words_add_once(warnings, "the prices were measured under emulation: they show "
					 "direction only, and so does this prediction");
	if (result->partial)
		words_add_once(warnings, "a result is partial: its run was interrupted");
	for (size_t i = 0; i < result->warnings.count; i++)
		words_add_once(warnings, result->warnings.at[i]);
	json_words_at(result->host, "warnings", warnings);
}

static void check_row(struct words *warnings, const struct row *row)
{
	for (size_t i = 0; i < row->warnings.count; i++) {
		char *text = xasprintf("%s: %s", row->name, row->warnings.at[i]);

		words_add_once(warnings, text);
		free(text);
	}
}

void prediction_check_price(struct prediction *prediction, const struct price *price)
{
	check_row(&prediction->warnings, price->row);
	check_row(&prediction->warnings, price->b_row);
}

void prediction_check(struct prediction *prediction)
{
	const struct prices *prices = prediction->prices;
	const struct profile *profile = prediction->profile;
	const char *a_cpu = json_text_at(prices->a->host, "cpu.name");
	const char *b_cpu = json_text_at(prices->b->host, "cpu.name");
	const double entering_s = prediction->calls * prices->entry->row->ns_per_op / 1e9;
	struct words *warnings = &prediction->warnings;

	for (size_t i = 0; i < profile->warnings.count; i++)
		words_add_once(warnings, profile->warnings.at[i]);
	check_result(warnings, prices->a);
	check_result(warnings, prices->b);
	prediction_check_price(prediction, prices->entry);
	for (size_t i = 0; i < prediction->nr_terms; i++)
		prediction_check_price(prediction, prices_find(prices, prediction->terms[i].row));
	if (a_cpu && b_cpu && strcmp(a_cpu, b_cpu))
		words_add(warnings, "A and B are different CPUs, and the program's own work is "
				    "taken to be as fast on both");
	if (a_cpu && profile->cpu_name && strcmp(a_cpu, profile->cpu_name))
		words_add(warnings, "the command was timed on %s, but A was measured on %s",
			  profile->cpu_name, a_cpu);
	if (entering_s > IMPOSSIBLE * profile->elapsed_s * prediction->cpus ||
	    prediction->ratio.value <= 0)
		words_add(warnings,
			  "at A's prices so many calls do not fit in so short a time: the "
			  "counts and the time cannot be of the same work");
}
