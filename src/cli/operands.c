#include "cli/operands.h"

#include "analysis/runs.h"
#include "import/ahead.h"
#include "import/unixbench/copies.h"
#include "import/unixbench/split.h"
#include "util/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_DIRECTORY_RUNS 1000

static void split_runs(struct document *loaded)
{
	struct document split = { 0 };

	if (!loaded->paired)
		ub_split(&split, &loaded->results[0]);
	if (split.nr_results) {
		document_free(loaded);
		*loaded = split;
	}
}

/* The copy that is returned shares the results, which stay where they are as documents move. */
static int load_runs(struct sides *sides, const char *path, struct document *loaded,
		     struct error *err)
{
	if (document_load(loaded, path, err))
		return -1;
	split_runs(loaded);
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

static bool is_json_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcasecmp(dot, ".json");
}

/* The *.json files or, where there are none, all files: imported reports have any name. */
static int list_files(const char *dir, size_t limit, struct words *paths, struct error *err)
{
	struct dirent **entries;
	const int count = scandir(dir, &entries, NULL, versionsort);
	struct words others = { 0 };

	if (count < 0)
		return error_set(err, "cannot read %s: %s", dir, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		char *path = xasprintf("%s/%s", dir, name);
		struct stat st;

		if (name[0] != '.' && (stat(path, &st) || S_ISREG(st.st_mode)))
			words_add(is_json_name(name) ? paths : &others, "%s", path);
		free(path);
		free(entries[i]);
	}
	free(entries);
	if (paths->count)
		words_free(&others);
	else
		*paths = others;
	if (paths->count > limit)
		return error_set(err, "%s holds more than the limit of %zu results", dir, limit);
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

static char *directory_label(const char *path)
{
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	return xstrndup(path, length);
}

static int add_directory(struct sides *sides, const char *path, struct error *err)
{
	struct saved_side *side = PUSH(sides->at, sides->count);
	struct words files = { 0 };
	struct fingerprints seen = { 0 };

	side->label = directory_label(path);
	side->is_directory = true;

	int ret = list_files(side->label, MAX_DIRECTORY_RUNS, &files, err);

	for (size_t i = 0; !ret && i < files.count; i++)
		ret = add_repeat(sides, side, files.at[i], &seen, err);
	if (!ret && !side->nr_runs)
		ret = error_set(err, "%s: the directory holds no result", path);
	sort_runs(side);
	words_free(&files);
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
	struct words files = { 0 };
	struct error ignored;
	const bool found = !list_files(dir, MAX_DIRECTORY_RUNS, &files, &ignored) &&
			   files.count == 1 && !add_file(sides, files.at[0], &ignored) &&
			   sides->docs[0].paired;

	if (!found)
		sides_free(sides);
	words_free(&files);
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

/* One bad file among years of them must not stop a nightly job for good. */
static int add_to_history(struct history *history, struct ahead *files, struct error *err)
{
	const char *path = files->paths->at[files->taken];
	struct document doc;
	int ret = 0;

	if (ahead_take(files, &doc, err)) {
		history_leave_out(history, "%s", err->text);
		return 0;
	}
	split_runs(&doc);
	if (doc.paired)
		history_leave_out(history, "%s: it holds the sides of a comparison, not one run",
				  path);
	for (size_t i = 0; !ret && !doc.paired && i < doc.nr_results; i++)
		ret = history_add(history, path, &doc.results[i], err);
	document_free(&doc);
	return ret;
}

static int list_runs(struct history *history, const struct words *paths, struct words *files,
		     struct error *err)
{
	if (paths->count == 1) {
		history->label = directory_label(paths->at[0]);
		return list_files(history->label, MAX_HISTORY_RUNS, files, err);
	}
	history->label = xasprintf("%zu files", paths->count);
	if (paths->count > MAX_HISTORY_RUNS)
		return error_set(err, "that is more than the limit of %d results",
				 MAX_HISTORY_RUNS);
	for (size_t i = 0; i < paths->count; i++) {
		if (is_directory(paths->at[i]))
			return error_set(
				err, "a history is of one directory, or of files: name %s alone",
				paths->at[i]);
		if (access(paths->at[i], R_OK))
			return error_set(err, "cannot read %s: %s", paths->at[i], strerror(errno));
	}
	words_append(files, paths);
	return files->count ? 0 : error_set(err, "name a directory that 'run -o DIR/' has filled");
}

int history_load(struct history *history, const struct words *paths, struct error *err)
{
	struct words files = { 0 };
	struct ahead ahead = { .paths = &files };

	*history = (struct history){ 0 };

	int ret = list_runs(history, paths, &files, err);

	for (size_t i = 0; !ret && i < files.count; i++)
		ret = add_to_history(history, &ahead, err);
	ahead_free(&ahead);
	if (!ret && !history->nr_runs)
		ret = error_set(err, "there is no run in %s%s%s", history->label,
				history->notices.count ? "; " : "",
				history->notices.count ? history->notices.at->text : "");
	if (ret)
		history_free(history);
	else
		history_order(history);
	words_free(&files);
	return ret;
}
