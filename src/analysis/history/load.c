#include "analysis/history/history.h"
#include "import/import.h"
#include "util/file.h"

#include <errno.h>
#include <string.h>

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
	document_split_runs(&doc);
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
		return directory_results(history->label, MAX_HISTORY_RUNS, files, err);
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
	AUTO_WORDS files = { 0 };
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
	return ret;
}
