/* The operands of a command as a history. */
#pragma once

#include "cli/command.h"
#include "report/history.h"

/* --recent and --accept */
extern const struct cli_option history_options[];
/* --against */
extern const struct cli_option history_plot_options[];

/* Whether they are one directory, or more files than can be sides. */
bool operands_are_series(const struct args *args);
/* Fails if any of those options was given, for a command that has found no series. */
int refuse_history_options(const struct args *args, struct error *err);
/* Judges a history that is loaded, and picks its rows. Whatever is returned, close it. */
int history_open(struct history *history, struct history_view *view, const struct args *args,
		 struct error *err);
void history_close(struct history *history, struct history_view *view);
