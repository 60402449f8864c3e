/*
 * Cases in the form of will-it-scale's, whose tasks loop for ever and advance a counter each. They
 * cannot pause, so every window has tasks of its own, which are killed when it closes.
 */
#pragma once

#include "worker/window.h"

/* Gives the reply, or NULL and an outcome in the context. */
json_t *endless_measure(const struct placed_row *row, const struct window_request *request,
			struct context *context);

/* Such a case may call this to start a partner: a thread if it is one itself, else a process. */
void new_task(void *(*function)(void *), void *argument);
