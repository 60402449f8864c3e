#include "import/import.h"

#include "util/cpus.h"

#include <sys/param.h>

static void *load(void *argument)
{
	struct loading *slot = argument;

	slot->ret = document_load(&slot->doc, slot->path, &slot->err);
	return NULL;
}

static void start_more(struct ahead *ahead)
{
	struct cpus allowed;

	if (!ahead->width)
		ahead->width =
			cpus_allowed(&allowed) ? 1 : MIN(cpus_count(&allowed) + 1, MOST_AHEAD);
	while (ahead->started < MIN(ahead->paths->count, ahead->taken + ahead->width)) {
		struct loading *slot = &ahead->slots[ahead->started % MOST_AHEAD];

		slot->path = ahead->paths->at[ahead->started++];
		slot->threaded = !pthread_create(&slot->thread, NULL, load, slot);
	}
}

static struct loading *finish_next(struct ahead *ahead)
{
	struct loading *slot = &ahead->slots[ahead->taken++ % MOST_AHEAD];

	if (slot->threaded)
		pthread_join(slot->thread, NULL);
	else
		load(slot);
	return slot;
}

int ahead_take(struct ahead *ahead, struct document *doc, struct error *err)
{
	start_more(ahead);

	const struct loading *slot = finish_next(ahead);

	*doc = slot->doc;
	*err = slot->err;
	return slot->ret;
}

void ahead_free(struct ahead *ahead)
{
	while (ahead->taken < ahead->started)
		document_free(&finish_next(ahead)->doc);
}
