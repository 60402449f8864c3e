#include "analysis/predict/predict.h"

#include <stdlib.h>
#include <string.h>

struct call_total *activity_find(const struct activity *activity, const char *name)
{
	for (size_t i = 0; i < activity->nr_calls; i++)
		if (!strcmp(activity->calls[i].name, name))
			return &activity->calls[i];
	return NULL;
}

double activity_total_calls(const struct activity *activity)
{
	double total = 0;

	for (size_t i = 0; i < activity->nr_calls; i++)
		total += activity->calls[i].count;
	return total;
}

void activity_free(struct activity *activity)
{
	free(activity->calls);
	words_free(&activity->warnings);
	*activity = EMPTY_ACTIVITY;
}
