/* Modules and a set-up program: what a guest loads and runs before it measures. */
#pragma once

#include "side/image/bundle.h"
#include "util/json.h"

/*
 * On the host. Either text may be NULL. Adds the files to the bundle, what to do with them to the
 * orders, and their names to the side's description.
 */
int preparation_plan(const char *modules, const char *setup, struct bundle *bundle, json_t *orders,
		     json_t *description, struct error *err);
/* In the guest. */
int preparation_carry_out(const json_t *orders, struct error *err);
