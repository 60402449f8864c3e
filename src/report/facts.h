/* The long forms of the conditions: every fact about a host, and those in which sides differ. */
#pragma once

#include "report/format.h"
#include "result/conditions.h"

/* As a table, Markdown, HTML or CSV. hosts is one host, or an array that makes the columns. */
void host_print(FILE *out, json_t *hosts, enum format format);

/* [{"name": "KPTI", "values": ["off", "on"]}, ...]; the boot is no difference. */
json_t *differences_json(const struct result *const *results, size_t count);
/* Those, with a column for each title, and then an empty line; nothing if there are none. */
void differences_print(FILE *out, const json_t *differences, const struct words *titles,
		       enum format format);
