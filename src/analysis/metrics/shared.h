/* Differences between shared lines, which go by what the data is. */
#pragma once

#include "analysis/metrics/rules.h"
#include "result/shared.h"

/*
 * A new object of arrays. The items in "new" and "gone" are always on one side and never on the
 * other. Those in "joined" and "left" have such bystanders, and list only them. The rest have
 * titles: "placed" of what differs only by where the linker put it, "doubtful" of what one side has
 * only sometimes, and "renamed" of new and gone items that may be the same.
 */
json_t *shared_difference(const json_t *before, const json_t *after);
enum verdict shared_verdict(const json_t *difference);
/* Adds the titles in one of those arrays, each once. */
void shared_titles(struct words *titles, const json_t *difference, const char *key);
/* A new string: "new: a, b; gone: c". */
char *shared_summary(const json_t *difference);

/* NULL unless both sides have shared lines. */
const struct change *change_of_shared(const struct change *change);

/*
 * Gathers items by their title: {"title": {"item": the first, with the functions of all if it has a
 * name, "rows": {"row": null}}}. The other adds the titles, those with the most rows first.
 */
void shared_gather(json_t *map, json_t *item, const char *name, struct tasks tasks);
void shared_by_rows(struct words *titles, json_t *map);
/* A new map of that kind, of the rows whose tasks have objects of their own, or of the others. */
json_t *shared_map(const struct row *const *rows, size_t count, bool own_objects);
