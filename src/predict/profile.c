#include "predict/profile.h"

#include <stdlib.h>
#include <string.h>

struct call_count *profile_find(const struct profile *profile, const char *name)
{
	for (size_t i = 0; i < profile->nr_calls; i++)
		if (!strcmp(profile->calls[i].name, name))
			return &profile->calls[i];
	return NULL;
}

double profile_total_calls(const struct profile *profile)
{
	double total = 0;

	for (size_t i = 0; i < profile->nr_calls; i++)
		total += profile->calls[i].count;
	return total;
}

void profile_free(struct profile *profile)
{
	free(profile->calls);
	words_free(&profile->warnings);
	*profile = EMPTY_PROFILE;
}
