#include "result/columns.h"

#include "result/runs.h"
#include "result/store.h"
#include "result/unixbench/compare.h"
#include "result/unixbench/split.h"
#include "util/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The copy that is returned shares the results, which stay where they are as documents move. */
static int load_runs(struct columns *columns, const char *path, struct document *loaded,
		     struct error *err)
{
	struct document split = { 0 };

	if (document_load(loaded, path, err))
		return -1;
	if (!loaded->paired)
		ub_split(&split, &loaded->results[0]);
	if (split.nr_results) {
		document_free(loaded);
		*loaded = split;
	}
	*PUSH(columns->docs, columns->nr_docs) = *loaded;
	return 0;
}

static void add_run(struct column *column, const struct result *run)
{
	*PUSH(column->runs, column->nr_runs) = run;
}

static char *side_label(const char *file, const struct result *side)
{
	char *runs = ub_side_name(side), *label = xasprintf("%s %s", file, runs);

	free(runs);
	return label;
}

static int add_file(struct columns *columns, const char *path, struct error *err)
{
	const char *name = strcmp(path, "-") ? path : "stdin";
	struct document doc;

	if (load_runs(columns, path, &doc, err))
		return -1;
	for (size_t i = 0; i < doc.nr_results; i++) {
		const struct result *result = &doc.results[i];
		const bool labelled = result->label && *result->label;
		struct column *column = PUSH(columns->at, columns->count);

		column->result = result;
		add_run(column, result);
		if (doc.paired)
			column->label = result_side_label(result, i);
		else if (doc.nr_results > 1)
			column->label = side_label(labelled ? result->label : name, result);
		else
			column->label = xstrdup(labelled ? result->label : name);
	}
	return 0;
}

static bool is_json_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcasecmp(dot, ".json");
}

/* The *.json files or, where there are none, all files: imported reports have any name. */
static int list_files(const char *dir, struct words *paths, struct error *err)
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
	if (paths->count > MAX_DIRECTORY_RUNS)
		return error_set(err, "%s holds more than the limit of %d results", dir,
				 MAX_DIRECTORY_RUNS);
	return 0;
}

struct seen {
	uint64_t *fingerprints;
	size_t count;
};

static bool is_new(struct seen *seen, const struct result *run)
{
	const uint64_t fingerprint = run_fingerprint(run);

	for (size_t i = 0; i < seen->count; i++)
		if (seen->fingerprints[i] == fingerprint)
			return false;
	*PUSH(seen->fingerprints, seen->count) = fingerprint;
	return true;
}

static int add_repeat(struct columns *columns, struct column *column, const char *path,
		      struct seen *seen, struct error *err)
{
	struct document doc;

	if (load_runs(columns, path, &doc, err)) {
		if (is_json_name(path))
			return -1;
		words_add(&columns->warnings, "left out: %s", err->text);
		return 0;
	}
	if (doc.paired)
		return error_set(err,
				 "%s: it holds the sides of an `ab`, not a repeat of one run; "
				 "name it on its own",
				 path);
	if (doc.nr_results > 1)
		words_add(&columns->warnings,
			  "%s holds several runs, which count as repeats here; if they are a "
			  "before and an after, name it on its own",
			  path);
	for (size_t i = 0; i < doc.nr_results; i++) {
		if (is_new(seen, &doc.results[i]))
			add_run(column, &doc.results[i]);
		else
			words_add(&columns->warnings,
				  "%s is a copy of another run, and is not counted again", path);
	}
	return 0;
}

static const char *start_of(const struct result *run)
{
	return run->started ? run->started : "";
}

/* By insertion, which keeps the order of the names among runs that do not say when they began. */
static void sort_runs(struct column *column)
{
	for (size_t i = 1; i < column->nr_runs; i++) {
		const struct result *run = column->runs[i];
		size_t at = i;

		for (; at && strcmp(start_of(column->runs[at - 1]), start_of(run)) > 0; at--)
			column->runs[at] = column->runs[at - 1];
		column->runs[at] = run;
	}
}

static int add_directory(struct columns *columns, const char *path, struct error *err)
{
	struct column *column = PUSH(columns->at, columns->count);
	struct words files = { 0 };
	struct seen seen = { 0 };
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	column->label = xstrndup(path, length);
	column->is_directory = true;

	int ret = list_files(column->label, &files, err);

	for (size_t i = 0; !ret && i < files.count; i++)
		ret = add_repeat(columns, column, files.at[i], &seen, err);
	if (!ret && !column->nr_runs)
		ret = error_set(err, "%s: the directory holds no result", path);
	sort_runs(column);
	words_free(&files);
	free(seen.fingerprints);
	return ret;
}

static void check_kernels(struct columns *columns, const struct column *column)
{
	bool mixed = false;

	for (size_t i = 0; i < column->nr_runs; i++) {
		mixed |= !runs_share_kernel(column->runs[0], column->runs[i]);
		if (!columns->by_boot &&
		    !runs_share_kernel(columns->at[0].runs[0], column->runs[i])) {
			columns->by_boot = true;
			columns->other_kernel = (size_t)(column - columns->at);
		}
	}
	if (mixed)
		words_add(&columns->warnings,
			  "%s mixes runs with different kernels, boot parameters or mitigations",
			  column->label);
}

static void note_value(struct words *values, const char *value)
{
	if (value)
		words_add_once(values, value);
}

/* Empties the list. */
static void warn_if_mixed(struct columns *columns, const struct column *column, const char *what,
			  struct words *values)
{
	char *list = words_join(values, ", ");

	if (values->count > 1)
		words_add(&columns->warnings, "%s mixes runs with different %s: %s", column->label,
			  what, list);
	free(list);
	words_free(values);
}

/* A directory is shown under its first run's head, which must not hide what the others say. */
static void check_conditions(struct columns *columns, const struct column *column)
{
	struct words filesystems = { 0 }, instances = { 0 }, settings = { 0 }, wrappers = { 0 };

	for (size_t i = 0; i < column->nr_runs; i++) {
		const struct result *run = column->runs[i];

		note_value(&filesystems, json_text_at(run->filesystem, "type"));
		note_value(&instances, json_text_at(run->host, "platform.instance_type"));
		note_value(&settings, json_text_at(run->side, "with") ?: "none");
		note_value(&wrappers, json_text_at(run->side, "wrap") ?: "none");
	}
	warn_if_mixed(columns, column, "file systems", &filesystems);
	warn_if_mixed(columns, column, "instance types", &instances);
	warn_if_mixed(columns, column, "--with settings", &settings);
	warn_if_mixed(columns, column, "--wrap commands", &wrappers);
}

static void merge_directory(struct columns *columns, struct column *column)
{
	struct result *merged = document_add_result(PUSH(columns->docs, columns->nr_docs));

	check_conditions(columns, column);
	runs_merge(merged, column->runs, column->nr_runs, columns->by_boot);
	free(merged->label);
	merged->label = xstrdup(column->label);
	column->result = merged;
}

static void tell_labels_apart(struct columns *columns)
{
	struct words labels = { 0 };

	for (size_t i = 0; i < columns->count; i++)
		words_add(&labels, "%s", columns->at[i].label);
	labels_make_distinct(&labels);
	for (size_t i = 0; i < columns->count; i++) {
		free(columns->at[i].label);
		columns->at[i].label = xstrdup(labels.at[i]);
	}
	words_free(&labels);
}

static int add_operands(struct columns *columns, const struct words *paths, struct error *err)
{
	size_t from_stdin = 0;

	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->at[i];
		const bool is_stdin = !strcmp(path, "-");

		if (is_stdin && from_stdin++)
			return error_set(err, "standard input can be read only once");
		if (!is_stdin && is_directory(path) ? add_directory(columns, path, err)
						    : add_file(columns, path, err))
			return -1;
		if (columns->count > MAX_RESULT_SIDES)
			return error_set(err, "%s: that makes more than the limit of %d columns",
					 path, MAX_RESULT_SIDES);
	}
	return columns->count ? 0 : error_set(err, "name a result file, or - for standard input");
}

int columns_load(struct columns *columns, const struct words *paths, struct error *err)
{
	*columns = (struct columns){ 0 };
	if (add_operands(columns, paths, err)) {
		columns_free(columns);
		return -1;
	}
	ub_match_copies(columns->docs, columns->nr_docs, &columns->warnings);
	for (size_t i = 0; i < columns->count; i++)
		check_kernels(columns, &columns->at[i]);
	for (size_t i = 0; i < columns->count; i++)
		if (columns->at[i].is_directory)
			merge_directory(columns, &columns->at[i]);
	tell_labels_apart(columns);
	if (columns->nr_docs == 1 && columns->docs[0].paired)
		columns->paired = &columns->docs[0];
	return 0;
}

void columns_free(struct columns *columns)
{
	for (size_t i = 0; i < columns->count; i++) {
		free(columns->at[i].label);
		free(columns->at[i].runs);
	}
	for (size_t i = 0; i < columns->nr_docs; i++)
		document_free(&columns->docs[i]);
	free(columns->at);
	free(columns->docs);
	words_free(&columns->warnings);
	*columns = (struct columns){ 0 };
}
