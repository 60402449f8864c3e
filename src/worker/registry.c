#include "worker/registry.h"

#include "util/calls.h"
#include "util/syscalls.h"
#include "worker/own.h"

#include <stdlib.h>
#include <string.h>

extern const struct bench *const __start_syscost_benches[];
extern const struct bench *const __stop_syscost_benches[];

static int by_name(const void *a, const void *b)
{
	return strverscmp((*(const struct bench *const *)a)->name ?: "",
			  (*(const struct bench *const *)b)->name ?: "");
}

static const struct bench *find_own(const char *name)
{
	for (size_t i = 0; own_at(i); i++)
		if (text_is(own_at(i)->bench.name, name))
			return &own_at(i)->bench;
	return NULL;
}

const struct selection *registry_all(void)
{
	static struct selection all;
	static size_t nr_own;

	if (all.count && !own_at(nr_own))
		return &all;
	selection_free(&all);
	for (nr_own = 0; own_at(nr_own); nr_own++)
		*PUSH(all.at, all.count) = &own_at(nr_own)->bench;
	for (const struct bench *const *at = __start_syscost_benches; at != __stop_syscost_benches;
	     at++)
		if (!find_own((*at)->name ?: ""))
			*PUSH(all.at, all.count) = *at;
	if (all.count)
		qsort(all.at, all.count, sizeof(const struct bench *), by_name);
	return &all;
}

const struct bench *registry_find(const char *name)
{
	if (find_own(name))
		return find_own(name);
	for (const struct bench *const *at = __start_syscost_benches; at != __stop_syscost_benches;
	     at++)
		if (text_is((*at)->name, name))
			return *at;
	return NULL;
}

void bench_suites(const struct bench *bench, struct words *suites)
{
	const char *own = bench->suites ? bench->suites : "";

	words_add(suites, "all");
	words_split(suites, own, " ");
	if ((name_in_group(bench->name, "syscall") || name_in_group(bench->name, "entry")) &&
	    strcmp(own, "extras"))
		words_add(suites, "syscalls");
}

bool bench_in_suite(const struct bench *bench, const char *suite)
{
	struct words suites = { 0 };

	bench_suites(bench, &suites);

	const bool member = words_have(&suites, suite);

	words_free(&suites);
	return member;
}

/* The fewer other calls it makes, the closer a benchmark comes to the cost of this one. */
static size_t company(const struct bench *bench, const char *call)
{
	struct calls calls;

	calls_parse(&calls, bench->calls);

	const size_t count = calls_find(&calls, call) ? calls.count : SIZE_MAX;

	calls_free(&calls);
	return count;
}

const struct bench *registry_covering(const char *call)
{
	const struct selection *all = registry_all();
	const struct bench *best = NULL;
	size_t fewest = SIZE_MAX;

	for (size_t i = 0; i < all->count; i++) {
		const struct bench *bench = all->at[i];

		if (!name_in_group(bench->name, CALL_PREFIX))
			continue;
		if (!strcmp(bench->name + strlen(CALL_PREFIX), call))
			return bench;

		const size_t count = company(bench, call);

		if (count < fewest) {
			fewest = count;
			best = bench;
		}
	}
	return best;
}

static void add_once(struct selection *selection, const struct bench *bench)
{
	for (size_t i = 0; i < selection->count; i++)
		if (selection->at[i] == bench)
			return;
	*PUSH(selection->at, selection->count) = bench;
}

void selection_names(struct words *names, const struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		words_add(names, "%s", selection->at[i]->name);
}

void registry_patterns(struct words *patterns)
{
	struct words names = { 0 };

	selection_names(&names, registry_all());
	patterns_of(patterns, &names);
	words_free(&names);
}

static int add_matches(struct selection *selection, const char *pattern, const struct words *names,
		       struct error *err)
{
	AUTO_WORDS matched = { 0 };
	const int ret =
		pattern_match(&matched, pattern, names, "benchmark", "; see 'syscost list'", err);

	for (size_t i = 0; i < matched.count; i++)
		add_once(selection, registry_find(matched.at[i]));
	return ret;
}

int selection_add(struct selection *selection, const char *pattern, struct error *err)
{
	AUTO_WORDS names = { 0 };

	selection_names(&names, registry_all());
	return add_matches(selection, pattern, &names, err);
}

/* Adds the source of each row that the pattern matches, if it matches only rows of files. */
static void note_narrowed(struct words *sources, const struct selection *matched)
{
	for (size_t i = 0; i < matched->count; i++)
		if (!own_is_linked(matched->at[i]))
			return;
	for (size_t i = 0; i < matched->count; i++)
		words_add_once(sources, own_of(matched->at[i])->source);
}

int selection_choose(struct selection *selection, const struct words *patterns,
		     const char *fallback, struct error *err)
{
	const struct selection *all = registry_all();
	AUTO_WORDS names = { 0 }, narrowed = { 0 };
	int ret = 0;

	selection_names(&names, all);
	for (size_t i = 0; !ret && i < patterns->count; i++) {
		AUTO_SELECTION matched = { 0 };

		ret = add_matches(&matched, patterns->at[i], &names, err);
		note_narrowed(&narrowed, &matched);
		for (size_t j = 0; j < matched.count; j++)
			add_once(selection, matched.at[j]);
	}
	for (size_t i = 0; i < all->count; i++) {
		const struct own_bench *own = own_of(all->at[i]);

		if (own && (own->command.count || !words_have(&narrowed, own->source)))
			add_once(selection, all->at[i]);
	}
	return ret ?: selection->count || !fallback ? 0 : selection_add(selection, fallback, err);
}

void selection_free(struct selection *selection)
{
	free(selection->at);
	*selection = (struct selection){ 0 };
}

int selection_check(const struct selection *all, struct error *err)
{
	for (size_t i = 0; i < all->count; i++) {
		const struct bench *bench = all->at[i];
		const struct bench *twin = bench->twin ? registry_find(bench->twin) : NULL;

		if (!bench->name || !*bench->name)
			return error_set(err, "a benchmark has no .name");
		if (i && !by_name(&all->at[i - 1], &all->at[i]))
			return error_set(err, "two benchmarks are named %s", bench->name);
		if (!(bench->run || (bench->flags & BENCH_ENDLESS)) || !bench->summary)
			return error_set(err, "the benchmark %s needs .run and .summary",
					 bench->name);
		if (bench->twin && !twin)
			return error_set(err, "the twin of %s, %s, is no benchmark", bench->name,
					 bench->twin);
		if (twin && twin->twin)
			return error_set(err, "the twin of %s, %s, has a twin itself", bench->name,
					 bench->twin);
	}
	return 0;
}
