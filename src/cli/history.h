/* A directory of runs as a history, for the commands that show one. */
#pragma once

#include "cli/command.h"
#include "report/history.h"

/* Loads and judges the only operand, and picks its rows. Leaves nothing to free when it fails. */
int history_open(struct history *history, struct history_view *view, const struct args *args,
		 struct error *err);
void history_close(struct history *history, struct history_view *view);
