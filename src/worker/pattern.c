#include "worker/registry.h"

#include "util/syscalls.h"

#include <fnmatch.h>
#include <string.h>

bool name_in_group(const char *name, const char *group)
{
	const size_t length = strlen(group);

	return length && !strncmp(name, group, length) &&
	       (name[length] == '/' || group[length - 1] == '/');
}

static bool is_member(const char *pattern, const char *name)
{
	if (name_in_group(name, pattern) || text_is(pattern, "all") || !fnmatch(pattern, name, 0))
		return true;

	const struct bench *bench = registry_find(name);

	return bench && bench_in_suite(bench, pattern);
}

static bool is_in_matching_group(const char *pattern, const char *name)
{
	return *pattern && !fnmatch(pattern, name, FNM_LEADING_DIR);
}

void patterns_of(struct words *patterns, const struct words *names)
{
	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->at[i];
		const struct bench *bench = registry_find(name);

		words_add(patterns, "%s", name);
		for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
			words_add(patterns, "%.*s", (int)(slash - name), name);
		if (bench)
			bench_suites(bench, patterns);
	}
}

static int no_match(const char *pattern, const struct words *names, const char *noun,
		    const char *advice, struct error *err)
{
	struct words patterns = { 0 };

	patterns_of(&patterns, names);

	const char *nearest = words_nearest(&patterns, pattern);
	AUTO_FREE char *glob = xasprintf("*%s*", pattern);
	const bool nearest_has_it = nearest && strstr(nearest, pattern);

	for (size_t i = 0; *pattern && !nearest_has_it && i < names->count; i++)
		if (strstr(names->at[i], pattern))
			nearest = glob;
	if (text_is(strrchr(pattern, '.'), ".c"))
		error_format(err, "'%s' is no %s; a file of benchmarks goes after --bench", pattern,
			     noun);
	else if (nearest)
		error_format(err, "no %s matches '%s'; did you mean '%s'?", noun, pattern, nearest);
	else
		error_format(err, "no %s matches '%s'%s", noun, pattern, advice);
	words_free(&patterns);
	return -1;
}

int pattern_match(struct words *matched, const char *pattern, const struct words *names,
		  const char *noun, const char *advice, struct error *err)
{
	/* The first reading that finds anything holds. */
	static bool (*const readings[])(const char *, const char *) = { text_is, is_member,
									is_in_matching_group };
	const size_t before = matched->count;

	for (size_t reading = 0; reading < ARRAY_SIZE(readings); reading++) {
		for (size_t i = 0; i < names->count; i++)
			if (readings[reading](pattern, names->at[i]))
				words_add(matched, "%s", names->at[i]);
		if (matched->count > before)
			return 0;
	}

	const bool is_call = text_starts(pattern, CALL_PREFIX);
	const char *call = pattern + (is_call ? strlen(CALL_PREFIX) : 0);
	const struct bench *covering = is_call ? registry_covering(call) : NULL;
	const struct omission *omission = is_call && !covering ? syscall_omission(call) : NULL;

	if (omission)
		return error_set(err, "%s has no benchmark (%s: %s)", call, omission->kind,
				 omission->reason);
	if (!covering || !words_have(names, covering->name))
		return no_match(pattern, names, noun, advice, err);
	words_add(matched, "%s", covering->name);
	return 0;
}
