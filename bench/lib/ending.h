/* Why a program that a benchmark ran has failed. */
#pragma once

#include <syscost/bench.h>

/* Fails with its wait status, and the line of its output that is most likely the cause. */
int fail_with_ending(struct bench_ctx *ctx, const char *program, int status, const char *output);
