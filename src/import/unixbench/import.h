/* UnixBench's text reports as results. */
#pragma once

#include "import/unixbench/parse.h"

#define UB_MAX_BYTES ((size_t)16 << 20)

/*
 * Adds one result, whose rows say which run they belong to. Returns 0, UB_NO_REPORT, or -1 for a
 * report that is of no use; then it adds nothing.
 */
int ub_import(struct document *doc, const char *text, size_t length, struct error *err);

/* The host as far as these runs of result.imported agree on it. */
json_t *ub_host(const json_t *runs);
