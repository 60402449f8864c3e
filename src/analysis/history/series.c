/*
 * Tells apart the series that alternate in one directory, such as two kernels or two machines.
 *
 * Runs that are alike form a kind. A kind that keeps returning after others has a series to itself
 * for as long as it lasts. Every other kind continues the free series that is most like it, so a
 * succession of kernels stays one series. This is done for ever finer kinds, since two branches
 * that are both built anew each night alternate only as branches.
 */
#include "analysis/history/history.h"
#include "result/conditions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A change that is tried and taken back twice is still a succession. */
#define LEAST_RETURNS 3
#define NONE SIZE_MAX

enum grain {
	BY_SETTING,
	BY_TREE,
	BY_BRANCH,
	BY_RELEASE,
	BY_BUILD,
	NR_GRAINS
};

struct kind {
	size_t first, last; /* members */
	size_t returns;
	size_t series; /* NONE until it has one */
};

/* The runs of one series, while that is being divided. */
struct division {
	struct history *history;
	struct member {
		size_t run, kind;
	} * members;
	size_t nr_members;
	struct kind *kinds;
	size_t nr_kinds;
	size_t *returning; /* kinds */
	size_t nr_returning;
	size_t *series;
	size_t nr_series;
};

static const char *release_of(const struct result *head)
{
	return json_text_at(head->host, "kernel.release") ?: "";
}

static enum grain grain_of(const struct fact *fact)
{
	if (text_is(fact->key, "host.kernel.release"))
		return BY_RELEASE;
	return fact->meaning != OTHER_KERNEL || text_is(fact->key, "side.append") ||
			       text_is(fact->key, "host.kernel.parameters")
		       ? BY_SETTING
		       : BY_BUILD;
}

/* The words of a release that name its tree, such as "next" or "rt". */
static uint64_t tree_key(const char *release)
{
	AUTO_WORDS words = { 0 };
	uint64_t key = 0;

	words_split(&words, release, "-.+_~");
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.at[i], *hash = word + (*word == 'g');
		const size_t length = strcspn(word, "0123456789");

		if (length && hash[strspn(hash, "0123456789abcdef")] && !text_starts(word, "rc") &&
		    !text_is(word, "dirty"))
			key = bytes_hash(key, word, length);
	}
	return key;
}

static void find_keys(uint64_t keys[NR_GRAINS], const struct result *head)
{
	AUTO_FREE char *branch = xstrdup(release_of(head));
	char *dot = strchr(branch, '.');
	AUTO_FACTS facts;

	if (dot)
		dot[1 + strspn(dot + 1, "0123456789")] = '\0';
	keys[BY_TREE] = tree_key(release_of(head));
	keys[BY_BRANCH] = text_hash(0, branch);
	facts_of(&facts, &head, NULL, 1);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++)
		if (fact->meaning & CAUSES)
			keys[grain_of(fact)] = text_hash(keys[grain_of(fact)] + 1, *fact->values);
	for (size_t grain = 1; grain < NR_GRAINS; grain++)
		keys[grain] += 3 * keys[grain - 1];
}

static void add_member(struct division *division, json_t *kinds_by_key, size_t run, uint64_t key)
{
	AUTO_FREE char *name = xasprintf("%" PRIx64, key);
	const size_t at = division->nr_members;

	if (!at || !json_object_get(kinds_by_key, name)) {
		json_set_number(kinds_by_key, name, (double)division->nr_kinds);
		*PUSH(division->kinds, division->nr_kinds) = (struct kind){ at, at, 0, NONE };
	}

	const size_t index = (size_t)json_number_at(kinds_by_key, name);
	struct kind *kind = &division->kinds[index];

	kind->returns += kind->last + 1 < at;
	kind->last = at;
	*PUSH(division->members, division->nr_members) = (struct member){ run, index };
}

/* Whether a returning kind holds that series, or with NONE any, while this kind lasts. */
static bool is_taken(const struct division *division, size_t series, const struct kind *kind)
{
	for (size_t i = 0; i < division->nr_returning; i++) {
		const struct kind *other = &division->kinds[division->returning[i]];

		if ((series == NONE || other->series == series) && other->first < kind->last &&
		    kind->first < other->last)
			return true;
	}
	return false;
}

static const struct kind *kind_at(const struct division *division, size_t member)
{
	return &division->kinds[division->members[member].kind];
}

/* The last member of the series before this one, or else the first after it. */
static size_t neighbour(const struct division *division, size_t series, size_t member)
{
	for (size_t at = member; at--;)
		if (kind_at(division, at)->series == series)
			return at;
	while (kind_at(division, member)->series != series)
		member++;
	return member;
}

#define NR_MEASURES 4

/* How badly the kind would continue the series. An earlier measure outweighs all later ones. */
static void measure_misfit(size_t misfit[NR_MEASURES], const struct division *division,
			   size_t series, const struct kind *kind)
{
	const size_t other = neighbour(division, series, kind->first);
	const size_t away = other < kind->first ? kind->first - other : other - kind->first;
	const struct history_run *runs = division->history->runs;
	const struct result *heads[] = { runs[division->members[other].run].head,
					 runs[division->members[kind->first].run].head };
	const char *release = release_of(heads[1]);
	AUTO_FACTS facts;

	facts_of(&facts, heads, NULL, 2);
	misfit[0] = 0;
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++)
		misfit[0] +=
			fact->differs && (fact->meaning & CAUSES) && grain_of(fact) == BY_SETTING;
	for (const char *at = release_of(heads[0]); *at && *at == *release; at++)
		release++;
	misfit[1] = strlen(release);
	misfit[2] = (kind->returns >= LEAST_RETURNS) !=
		    (kind_at(division, other)->returns >= LEAST_RETURNS);
	/* Best is the series whose turn it is. */
	misfit[3] = away <= division->nr_series ? division->nr_series - away : away;
}

static bool fits_better(const size_t misfit[NR_MEASURES], const size_t best[NR_MEASURES])
{
	for (size_t i = 0; i < NR_MEASURES; i++)
		if (misfit[i] != best[i])
			return misfit[i] < best[i];
	return false;
}

static void place(struct division *division, struct kind *kind, size_t *nr_series)
{
	size_t best[NR_MEASURES] = { NONE }, misfit[NR_MEASURES], chosen = NONE;

	if (kind->series != NONE)
		return;
	for (size_t i = 0; i < division->nr_series; i++) {
		if (is_taken(division, division->series[i], kind))
			continue;
		measure_misfit(misfit, division, division->series[i], kind);
		if (fits_better(misfit, best)) {
			memcpy(best, misfit, sizeof(best));
			chosen = division->series[i];
		}
	}
	if (chosen == NONE) {
		chosen = division->nr_series
				 ? (*nr_series)++
				 : division->history->runs[division->members->run].series;
		*PUSH(division->series, division->nr_series) = chosen;
	}
	kind->series = chosen;
}

/* keys has NR_GRAINS for each run. */
static void divide(struct history *history, size_t series, const uint64_t *keys, size_t *nr_series)
{
	struct division division = { .history = history };
	AUTO_JSON *kinds_by_key = json_object();

	for (size_t run = 0; run < history->nr_runs; run++)
		if (history->runs[run].series == series)
			add_member(&division, kinds_by_key, run, keys[run * NR_GRAINS]);
	for (size_t i = 0; i < division.nr_kinds; i++) {
		if (division.kinds[i].returns >= LEAST_RETURNS) {
			place(&division, &division.kinds[i], nr_series);
			*PUSH(division.returning, division.nr_returning) = i;
		}
	}
	/* Those with least choice first, so that the rest find all series there. */
	for (size_t i = 0; i < division.nr_kinds; i++)
		if (is_taken(&division, NONE, &division.kinds[i]))
			place(&division, &division.kinds[i], nr_series);
	for (size_t i = 0; division.nr_returning && i < division.nr_kinds; i++)
		place(&division, &division.kinds[i], nr_series);
	for (size_t i = 0; division.nr_returning && i < division.nr_members; i++)
		history->runs[division.members[i].run].series = kind_at(&division, i)->series;
	free(division.members);
	free(division.kinds);
	free(division.returning);
	free(division.series);
}

static size_t count_distinct(const struct words *words)
{
	AUTO_WORDS distinct = { 0 };

	for (size_t i = 0; i < words->count; i++)
		words_add_once(&distinct, words->at[i]);
	return distinct.count;
}

/* By the facts that tell their last runs apart. */
static void label_series(struct history *history, size_t count)
{
	AUTO_FREE const struct result **heads = xcalloc(count, sizeof(const struct result *));
	struct words *labels = &history->series;
	AUTO_FACTS facts;

	for (size_t i = 0; i < history->nr_runs; i++)
		heads[history->runs[i].series] = history->runs[i].head;
	for (size_t i = 0; i < count; i++)
		words_add(labels, "%s", "");
	facts_of(&facts, heads, NULL, count);
	for (const struct fact *fact = facts.at; fact < facts.at + facts.count; fact++) {
		AUTO_WORDS longer = { 0 };

		for (size_t i = 0; (fact->meaning & CAUSES) && i < count; i++)
			words_add(&longer, "%s%s%s %.60s", labels->at[i],
				  *labels->at[i] ? ", " : "", fact->name,
				  fact->values[i] ?: "unknown");
		if (count_distinct(&longer) > count_distinct(labels)) {
			words_free(labels);
			words_append(labels, &longer);
		}
	}

	AUTO_FREE char *list = words_join(labels, "; ");

	history_notice(history, NULL, "series", "%zu series alternate, and are judged apart: %s",
		       count, list);
}

static void divide_tracks(struct history *history)
{
	AUTO_FREE struct track *whole = history->tracks;
	const size_t count = history->nr_tracks;

	history->tracks = NULL;
	history->nr_tracks = 0;
	for (struct track *track = whole; track < whole + count; track++) {
		for (size_t series = 0; series < history->series.count; series++) {
			struct track part = *track;

			part.points = NULL;
			part.nr_points = 0;
			for (size_t i = 0; i < track->nr_points; i++)
				if (history->runs[track->points[i].run].series == series)
					*PUSH(part.points, part.nr_points) = track->points[i];
			if (!part.nr_points)
				continue;
			part.series = history->series.at[series];
			part.reason = xstrdup(track->reason);
			*PUSH(history->tracks, history->nr_tracks) = part;
		}
		free(track->points);
		free(track->reason);
	}
}

void history_part_series(struct history *history)
{
	AUTO_FREE uint64_t *keys = xcalloc(history->nr_runs * NR_GRAINS, sizeof(*keys));
	AUTO_FREE size_t *lengths = xcalloc(history->nr_runs, sizeof(*lengths));
	struct history_run *const end = history->runs + history->nr_runs;
	size_t nr_series = 1;

	for (size_t i = 0; i < history->nr_runs; i++)
		find_keys(&keys[i * NR_GRAINS], history->runs[i].head);
	for (size_t grain = 0; grain < NR_GRAINS; grain++)
		for (size_t series = nr_series; series--;)
			divide(history, series, keys + grain, &nr_series);
	for (struct history_run *run = history->runs; run < end; run++)
		run->place = lengths[run->series]++;
	for (struct history_run *run = history->runs; run < end; run++)
		run->nr_later = lengths[run->series] - run->place - 1;
	if (nr_series > 1) {
		label_series(history, nr_series);
		divide_tracks(history);
	}
}
