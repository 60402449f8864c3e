/* The benchmarks in this program, and the system calls that they cover, as JSON. */
#pragma once

#include "util/json.h"
#include "worker/registry.h"

/* {"benchmarks": [...]} */
json_t *catalogue_benchmarks(const struct selection *selection);
/*
 * {"coverage": [...]} for the calls that match any of the globs, or for all if there is none.
 * NULL if a glob matches nothing.
 */
json_t *catalogue_coverage(const struct words *globs, struct error *err);
