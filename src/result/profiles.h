/* A round's profile: {"event": "cpu-clock", "cpus": 1, "samples": {"do_syscall_64": 31, ...}} */
#pragma once

#include "result/reader.h"
#include "result/result.h"
#include "util/json.h"

/* Of each row of a comparison. */
#define MOST_COMPARED_FUNCTIONS 40

/* Adds the profiles of the row's rounds to one, which starts as NULL and stays so without any. */
void profile_pool(json_t **pool, const struct row *row);
/* The function's part of a time per operation, on all CPUs. NAN without a profile. */
double profile_ns(const json_t *profile, const char *function, double op_ns);
/* {"event", "samples", "functions": [{"name", "share", "ns"}]}, the largest first; or null. */
json_t *profile_summary(const struct result *result, const struct row *row);

/* profile may be NULL. */
void profile_check(struct reader *reader, const json_t *profile);
