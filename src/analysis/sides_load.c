/* From the paths of files and directories to sides. */
#include "analysis/runs.h"
#include "analysis/sides.h"
#include "import/import.h"
#include "import/unixbench/unixbench.h"
#include "util/file.h"

#include <string.h>

#define MAX_DIRECTORY_RUNS 1000

/* The copy that is returned shares the results, which stay where they are as documents move. */
static int load_runs(struct sides *sides, const char *path, struct document *loaded,
		     struct error *err)
{
	if (document_load(loaded, path, err))
		return -1;
	document_split_runs(loaded);
	*PUSH(sides->docs, sides->nr_docs) = *loaded;
	return 0;
}

static char *side_label(const char *file, const struct result *side)
{
	char *runs = ub_side_name(side), *label = xasprintf("%s %s", file, runs);

	free(runs);
	return label;
}

static int add_file(struct sides *sides, const char *path, struct error *err)
{
	const char *name = strcmp(path, "-") ? path : "stdin";
	struct document doc;

	if (load_runs(sides, path, &doc, err))
		return -1;
	for (size_t i = 0; i < doc.nr_results; i++) {
		const struct result *result = &doc.results[i];
		const char *own = result->label && *result->label ? result->label : name;

		sides_add(sides,
			  doc.paired	       ? result_side_label(result, i)
			  : doc.nr_results > 1 ? side_label(own, result)
					       : xstrdup(own),
			  result);
	}
	return 0;
}

static int add_repeat(struct sides *sides, struct saved_side *side, const char *path,
		      struct fingerprints *seen, struct error *err)
{
	struct document doc;

	if (load_runs(sides, path, &doc, err)) {
		if (is_json_name(path))
			return -1;
		notices_add(&sides->notices, "left-out", "left out: %s", err->text);
		return 0;
	}
	if (doc.paired)
		return error_set(err,
				 "%s: it holds the sides of an `ab`, not a repeat of one run; "
				 "name it on its own",
				 path);
	if (doc.nr_results > 1)
		notices_add(&sides->notices, "repeats",
			    "%s holds several runs, which count as repeats here; if they are a "
			    "before and an after, name it on its own",
			    path);
	for (size_t i = 0; i < doc.nr_results; i++) {
		run_condense(&doc.results[i]);
		if (fingerprints_add(seen, &doc.results[i]))
			*PUSH(side->runs, side->nr_runs) = &doc.results[i];
		else
			notices_add(&sides->notices, "copy",
				    "%s is a copy of another run, and is not counted again", path);
	}
	return 0;
}

static const char *start_of(const struct result *run)
{
	return run->started ? run->started : "";
}

/* By insertion, which keeps the order of the names among runs that do not say when they began. */
static void sort_runs(struct saved_side *side)
{
	for (size_t i = 1; i < side->nr_runs; i++) {
		const struct result *run = side->runs[i];
		size_t at = i;

		for (; at && strcmp(start_of(side->runs[at - 1]), start_of(run)) > 0; at--)
			side->runs[at] = side->runs[at - 1];
		side->runs[at] = run;
	}
}

static int add_directory(struct sides *sides, const char *path, struct error *err)
{
	struct saved_side *side = PUSH(sides->at, sides->count);
	AUTO_WORDS files = { 0 };
	struct fingerprints seen = { 0 };

	side->label = directory_label(path);
	side->is_directory = true;

	int ret = directory_results(side->label, MAX_DIRECTORY_RUNS, &files, err);

	for (size_t i = 0; !ret && i < files.count; i++)
		ret = add_repeat(sides, side, files.at[i], &seen, err);
	if (!ret && !side->nr_runs)
		ret = error_set(err, "%s: the directory holds no result", path);
	sort_runs(side);
	free(seen.at);
	return ret;
}

static int check_alike(const struct sides *sides, const char *path, struct error *err)
{
	for (size_t i = 0; i < sides->nr_docs; i++)
		if (sides->docs[i].results[0].counted != sides->docs[0].results[0].counted)
			return error_set(
				err, "%s: instruction counts and times cannot be set side by side",
				path);
	return 0;
}

/* A directory in which `ab -o DIR/` has saved once, and nothing else has, stands for that file. */
static bool add_lone_comparison(struct sides *sides, const char *dir)
{
	AUTO_WORDS files = { 0 };
	struct error ignored;
	const bool found = !directory_results(dir, MAX_DIRECTORY_RUNS, &files, &ignored) &&
			   files.count == 1 && !add_file(sides, files.at[0], &ignored) &&
			   sides->docs[0].paired;

	if (!found)
		sides_free(sides);
	return found;
}

bool is_lone_comparison(const char *dir)
{
	struct sides sides = { 0 };
	const bool found = add_lone_comparison(&sides, dir);

	sides_free(&sides);
	return found;
}

static int add_operands(struct sides *sides, const struct words *paths, struct error *err)
{
	size_t from_stdin = 0;

	if (paths->count == 1 && is_directory(paths->at[0]) &&
	    add_lone_comparison(sides, paths->at[0]))
		return 0;
	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->at[i];
		const bool is_stdin = !strcmp(path, "-");

		if (is_stdin && from_stdin++)
			return error_set(err, "standard input can be read only once");
		if (!is_stdin && is_directory(path) ? add_directory(sides, path, err)
						    : add_file(sides, path, err))
			return -1;
		if (check_alike(sides, path, err))
			return -1;
		if (sides->count > MAX_RESULT_SIDES)
			return error_set(err, "%s: that makes more than the limit of %d sides",
					 path, MAX_RESULT_SIDES);
	}
	return sides->count ? 0 : error_set(err, "name a result file, or - for standard input");
}

int sides_load(struct sides *sides, const struct words *paths, struct error *err)
{
	*sides = (struct sides){ 0 };
	if (add_operands(sides, paths, err)) {
		sides_free(sides);
		return -1;
	}
	ub_match_copies(sides->docs, sides->nr_docs, &sides->notices);
	sides_settle(sides);
	return 0;
}
