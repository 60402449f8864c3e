/* Numbers by name, in a JSON object: {"do_syscall_64": 31}. A name that it lacks has 0. */
#pragma once

#include "util/json.h"

double totals_at(const json_t *totals, const char *name);
double totals_sum(json_t *totals);
void totals_add(json_t *totals, const char *name, double amount);
void totals_merge(json_t *totals, json_t *more);
/* Adds the names, the largest in size first. */
void totals_names(struct words *names, json_t *totals);
