#include "report/pick.h"

#include <stdlib.h>
#include <sys/param.h>

static int by_rank(const void *a, const void *b)
{
	const struct view_row *left = a, *right = b;

	return rank_compare(left->rank, right->rank)
		       ?: (left->index > right->index) - (left->index < right->index);
}

bool pick_sorts(const struct pick *pick)
{
	return pick->sort || (pick->top && pick->top != TOP_ALL);
}

size_t pick_rows(const struct pick *pick, struct view_row *rows, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if ((!pick->only || json_object_get(pick->only, rows[i].name)) &&
		    (!pick->changed || rank_has_changed(rows[i].rank)))
			rows[kept++] = rows[i];
	if (kept && pick_sorts(pick))
		qsort(rows, kept, sizeof(*rows), by_rank);
	return pick->top ? MIN(kept, pick->top) : kept;
}

bool pick_is_active(const struct pick *pick)
{
	return pick->only || pick->changed || pick_sorts(pick);
}

void pick_free(struct pick *pick)
{
	json_decref(pick->only);
	json_decref(pick->ignored);
	*pick = (struct pick){ 0 };
}
