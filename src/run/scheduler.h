/* The one scheduler: rounds of fresh processes, rows in shuffled order, sides taking turns. */
#pragma once

#include "run/plan.h"
#include "run/round.h"

/*
 * Carries out the plan, and returns 0 or a schedule_failure. Whatever happens, doc holds the rounds
 * that finished, marked partial unless all did. An interruption is not a failure.
 */
int schedule_run(const struct plan *plan, struct document *doc, struct error *err);
/* After the last run or survey of a plan, whatever came of it. */
int schedule_finish(const struct plan *plan, bool complete, struct error *err);
/* Says the error, and the last words of the side that caused it. */
void schedule_say_failure(const struct plan *plan, const struct error *err);
/* Starts the sides once, measures nothing, and leaves in doc what each says it is. */
int schedule_survey(const struct plan *plan, struct document *doc, struct error *err);

/* Finding out, by booting, which mitigations a side has and what switches each off. */

/*
 * Takes a plan whose one side can be derived from, and adds the sides that analysis/attribution.h
 * describes. Says why if it fails, and returns a failure of schedule_run().
 */
int survey_mitigations(struct plan *plan);

/* For any side that boots a kernel. */

/* Adds a notice where the side's kernel or arguments seem to have had no effect. */
void review_arguments(const struct plan *plan, struct document *doc, size_t index);
