#include "util/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void totals_add(json_t *totals, const char *name, double amount)
{
	json_set_number(totals, name, totals_at(totals, name) + amount);
}

static int by_size(const void *a, const void *b, void *totals)
{
	const char *left = *(char *const *)a, *right = *(char *const *)b;
	const double larger = fabs(totals_at(totals, left)) - fabs(totals_at(totals, right));

	return larger > 0 ? -1 : larger < 0 ? 1 : strcmp(left, right);
}

void totals_names(struct words *names, json_t *totals)
{
	const char *name;
	json_t *value;

	json_object_foreach(totals, name, value)
		words_add(names, "%s", name);
	if (names->count)
		qsort_r(names->at, names->count, sizeof(*names->at), by_size, totals);
}

double totals_at(const json_t *totals, const char *name)
{
	return json_number_value(json_object_get(totals, name));
}

double totals_sum(json_t *totals)
{
	const char *name;
	json_t *value;
	double sum = 0;

	json_object_foreach(totals, name, value)
		sum += json_number_value(value);
	return sum;
}

void totals_merge(json_t *totals, json_t *more)
{
	const char *name;
	json_t *value;

	json_object_foreach(more, name, value)
		totals_add(totals, name, json_number_value(value));
}
