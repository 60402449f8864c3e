/* Tables of what worker/catalogue.h describes. */
#pragma once

#include "report/format.h"
#include "util/json.h"

void benchmarks_print(FILE *out, const json_t *catalogue, enum format format);
void coverage_print(FILE *out, const json_t *catalogue, enum format format);
