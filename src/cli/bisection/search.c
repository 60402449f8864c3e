/*
 * Only a commit that descends from the baseline is set against it. Any other lacks what the
 * baseline gained after their fork, and would be blamed for that.
 */
#include "cli/bisection/bisection.h"
#include "util/file.h"
#include "util/spawn.h"

#include <string.h>

#define MOST_NAMED 10
#define MOST_TEXT_BYTES ((size_t)1 << 20)
#define NOWHERE SIZE_MAX

static const char *commit_at(const struct bisection *bisection, size_t place)
{
	return bisection->commits.at[place].commit;
}

/* Its place in the list of commits, or NOWHERE. */
static size_t look_at(struct bisection *bisection, const char *name, struct error *err)
{
	return name && !revisions_add(&bisection->commits, name, err) ? bisection->commits.count - 1
								      : NOWHERE;
}

/* Those that are still in question, besides the bad one. The first halves them best. */
static int list_candidates(struct words *candidates, const struct bisection *bisection,
			   const struct words *cleared, size_t bad, struct error *err)
{
	AUTO_WORDS argv = { 0 };

	words_add_all(&argv, WORDS("rev-list", "--bisect-all", "--ancestry-path",
				   commit_at(bisection, bad), "--not"));
	words_append(&argv, cleared);

	AUTO_FREE char *list = git_in(bisection->commits.top, (const char *const *)argv.at, err);

	for (char *rest = list, *line; (line = strsep(&rest, "\n"));)
		if (*line && !text_starts(line, commit_at(bisection, bad)))
			words_add(candidates, "%.*s", (int)strcspn(line, " "), line);
	return list ? 0 : -1;
}

static int say_open(const struct bisection *bisection, const struct words *candidates, size_t bad,
		    struct error *err)
{
	struct words names = { 0 };

	words_add(&names, "%.12s", commit_at(bisection, bad));
	for (size_t i = 0; i < candidates->count; i++)
		words_add(&names, "%.12s", candidates->at[i]);

	AUTO_FREE char *list = words_take_some(&names, MOST_NAMED);

	return error_set(err, "steps had to be skipped, so it is one of %s", list);
}

/* Moves *bad back to the first such descendant of good. */
static int narrow(struct bisection *bisection, size_t good, size_t *bad, struct error *err)
{
	AUTO_WORDS cleared = { 0 }, skipped = { 0 };

	words_add(&cleared, "%s", commit_at(bisection, good));
	for (;;) {
		AUTO_WORDS candidates = { 0 };
		size_t next = 0;

		if (list_candidates(&candidates, bisection, &cleared, *bad, err))
			return -1;
		while (next < candidates.count && words_have(&skipped, candidates.at[next]))
			next++;
		if (next == candidates.count)
			return next ? say_open(bisection, &candidates, *bad, err) : 0;

		const size_t place = look_at(bisection, candidates.at[next], err);

		if (place == NOWHERE)
			return -1;
		say("%zu commits are in question", candidates.count + 1);

		const enum outcome outcome = bisection_step(bisection, good, place);

		if (outcome == OUTCOME_ABORT)
			return error_set(err, "a step was broken off");
		say("%s is %s", bisection->commits.at[place].label,
		    outcome == OUTCOME_SKIP ? "skipped"
		    : outcome		    ? "bad"
					    : "good");
		if (outcome == OUTCOME_BAD)
			*bad = place;
		else
			words_add(outcome == OUTCOME_GOOD ? &cleared : &skipped, "%s",
				  candidates.at[next]);
	}
}

/* If a branch that forked before *good is bad against its own start, those become the ends. */
static int enter_branch(struct bisection *bisection, const struct words *parents, size_t *good,
			size_t *bad, struct error *err)
{
	for (size_t i = 0; i < parents->count; i++) {
		AUTO_FREE char *fork =
			git_descends(bisection->commits.top, parents->at[i],
				     commit_at(bisection, *good))
				? NULL
				: git_in(bisection->commits.top,
					 WORDS("merge-base", commit_at(bisection, *good),
					       parents->at[i]),
					 err);

		if (!fork || text_is(fork, parents->at[i]))
			continue;

		const size_t start = look_at(bisection, fork, err),
			     end = look_at(bisection, parents->at[i], err);

		if (start == NOWHERE || end == NOWHERE)
			return -1;
		say("%s merges a branch that forked earlier, which is set against its own start",
		    bisection->commits.at[*bad].label);

		const enum outcome outcome = bisection_step(bisection, start, end);

		if (outcome == OUTCOME_BAD) {
			*good = start;
			*bad = end;
			return 0;
		}
		if (outcome != OUTCOME_GOOD)
			return error_set(
				err,
				"it came in with the merge %s, whose branch could not be judged",
				bisection->commits.at[*bad].label);
	}
	return 0;
}

static int confirm(struct bisection *bisection, const struct words *parents, size_t good,
		   size_t bad, struct error *err)
{
	size_t nth = 0;

	while (nth + 1 < parents->count &&
	       !git_descends(bisection->commits.top, parents->at[nth], commit_at(bisection, good)))
		nth++;

	const size_t parent = look_at(bisection, parents->at[nth], err);

	if (parent == NOWHERE)
		return -1;
	say("confirming %s against its parent", bisection->commits.at[bad].label);

	const enum outcome outcome = bisection_step(bisection, parent, bad);
	const struct revision *found = &bisection->commits.at[bad];

	if (outcome != OUTCOME_BAD)
		return error_set(err,
				 outcome == OUTCOME_GOOD
					 ? "%s is the first to be bad against the baseline, but is "
					   "not against its parent; several commits may add up"
					 : "%s is the first to be bad against the baseline, but "
					   "could not be judged against its parent",
				 found->label);

	AUTO_FREE char *path = xasprintf("%s.txt", bisection->stem);
	AUTO_FREE char *answer = read_file(path, MOST_TEXT_BYTES, NULL);

	printf("%s\nThe first %s commit is %s %s\n", answer ?: "",
	       bisection->counts ? "costly" : "slow", found->label, found->subject);
	return 0;
}

static int search(struct bisection *bisection, size_t good, size_t bad, struct error *err)
{
	while (!narrow(bisection, good, &bad, err)) {
		AUTO_FREE char *name = xasprintf("%s^@", commit_at(bisection, bad));
		AUTO_FREE char *list =
			git_in(bisection->commits.top, WORDS("rev-parse", name), err);
		AUTO_WORDS parents = { 0 };
		const size_t found = bad;

		words_split(&parents, list ?: "", "\n");
		if (!parents.count || enter_branch(bisection, &parents, &good, &bad, err))
			break;
		if (bad == found)
			return confirm(bisection, &parents, good, bad, err);
	}
	return -1;
}

int bisection_search(struct bisection *bisection, size_t good, size_t bad)
{
	struct error err = { "" };

	if (!search(bisection, good, bad, &err))
		return EXIT_DONE;
	say("the bisection did not single out a commit: %s", err.text);
	return EXIT_FAILED;
}
