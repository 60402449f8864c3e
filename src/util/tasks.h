/*
 * How many run a benchmark at once, and as what. With a row's name, it tells the row from others.
 */
#pragma once

#include "util/json.h"

struct tasks {
	unsigned int count; /* 0 where an imported report does not say */
	bool threaded; /* threads of one process, and not copies; a lone one has an idle neighbour
			*/
};

static inline struct tasks as_copies(unsigned int count)
{
	return (struct tasks){ count, false };
}

static inline struct tasks as_threads(unsigned int count)
{
	return (struct tasks){ count, true };
}

/* One task of the same kind, against which several are set. */
static inline struct tasks one_of(struct tasks tasks)
{
	return (struct tasks){ 1, tasks.threaded };
}

static inline bool same_tasks(struct tasks a, struct tasks b)
{
	return a.count == b.count && a.threaded == b.threaded;
}

/* Files and tables have them as two numbers, of which at least one is 1, and the flag. */
static inline unsigned int nr_copies(struct tasks tasks)
{
	return tasks.threaded ? 1 : tasks.count;
}

static inline unsigned int nr_threads(struct tasks tasks)
{
	return tasks.threaded ? tasks.count : 1;
}

static inline void tasks_write(json_t *object, struct tasks tasks)
{
	json_object_set_new(object, "copies", json_size(nr_copies(tasks)));
	json_object_set_new(object, "threads", json_size(nr_threads(tasks)));
	json_object_set_new(object, "threaded", json_boolean(tasks.threaded));
}
