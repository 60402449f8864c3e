/* The steps of a history, for people and for programs. */
#pragma once

#include "analysis/history/history.h"
#include "report/format.h"

/* What a picture's runs are set against. */
enum history_axis {
	HISTORY_BY_EITHER, /* releases if they differ */
	HISTORY_BY_DATE,
	HISTORY_BY_RELEASE,
};

struct history_view {
	const struct history *history;
	const struct track **tracks; /* those to show, in order */
	size_t nr_tracks;
	bool uncut; /* they are not cut to a screen or a page */
	enum history_axis axis;
};

#define AUTO_HISTORY_VIEW AUTO(history_view_free) struct history_view

void history_view_free(struct history_view *view);
/* Fills the view of its history with the rows that are picked, and those that stepped first. */
void history_pick(struct history_view *view, const struct pick *pick);
/* Adds a sentence on the runs, and one on the steps. */
void history_tally(struct words *lines, const struct history *history);

/* Of a struct history_view, like the two functions. */
extern const struct report history_report;
void history_records(struct table *table, const void *subject);
json_t *history_json(const void *subject);
/* Its blocks without the banners. The caveat may be NULL. */
void add_history(struct blocks *blocks, const struct history_view *view, const char *caveat);
/* Its own, and those of its last run. */
void history_notices(struct notices *all, const struct history_view *view);
/* A new array of the steps of the view's tracks, in the history's order. */
const struct step **history_view_steps(const struct history_view *view, size_t *count);

/* NULL for STEP_HARMLESS. */
const char *step_status_name(enum step_status status);
/* Adds the names of what changed, with "kernel" for every fact about the kernel itself. */
void step_changes(struct words *names, const struct step *step);
