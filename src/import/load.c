#include "import/import.h"

#include "import/unixbench/unixbench.h"
#include "util/file.h"
#include "util/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r\n"

struct nesting {
	long deepest;
	long open_at_end;
};

static struct nesting measure_nesting(const char *text)
{
	struct nesting nesting = { 0, 0 };
	bool quoted = false;

	for (; *text; text++) {
		if (quoted && *text == '\\' && text[1])
			text++;
		else if (*text == '"')
			quoted = !quoted;
		else if (!quoted)
			nesting.open_at_end +=
				(*text == '{' || *text == '[') - (*text == '}' || *text == ']');
		if (nesting.open_at_end > nesting.deepest)
			nesting.deepest = nesting.open_at_end;
	}
	return nesting;
}

/* Jansson stops at the start or the end of the token that the file ends in. */
static bool stopped_at_end(const char *text, size_t length, const json_error_t *problem)
{
	size_t at = (size_t)problem->position;

	while (at < length && (strchr(BLANKS, text[at]) || text[at] & 0x80))
		at++;
	return at >= length;
}

static int read_tree(struct document *doc, json_t *root, struct outline *outline, struct error *err)
{
	result_upgrade(root);

	const int ret = document_from_json(doc, root, outline, err);

	json_decref(root);
	return ret;
}

static int parse_json(struct document *doc, const char *text, size_t length, struct error *err)
{
	const struct nesting nesting = measure_nesting(text);
	json_error_t problem;

	if (nesting.deepest > MAX_RESULT_DEPTH)
		return error_set(err, "it is nested deeper than the limit of %d levels",
				 MAX_RESULT_DEPTH);

	struct outline outline = { .text = text, .length = length };
	json_t *root = outline_load(&outline);
	const int ret = root ? read_tree(doc, root, &outline, err) : -1;

	if (!outline.broken)
		return ret;
	root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
	if (!root && nesting.open_at_end > 0 && stopped_at_end(text, length, &problem))
		return error_set(err, "it is truncated: the JSON breaks off in line %d",
				 problem.line);
	if (!root)
		return error_set(err, "it is not valid JSON: line %d, column %d: %s", problem.line,
				 problem.column, problem.text);
	return read_tree(doc, root, NULL, err);
}

static int parse_text(struct document *doc, const char *text, size_t length, struct error *err)
{
	const size_t start = strspn(text, BLANKS);

	if (start == length)
		return error_set(err, "it is empty");
	if (text[start] == '{' && text[start + 1 + strspn(text + start + 1, BLANKS)] == '"')
		return parse_json(doc, text, length, err);

	/* A report can start with a bracket too: a prompt, a subject, a log's time stamp. */
	const int ret = ub_import(doc, text, length, err);

	if (ret != UB_NO_REPORT)
		return ret;
	if (foreign_refuse(text, err))
		return -1;
	if (text[start] == '{' || text[start] == '[')
		return parse_json(doc, text, length, err);
	return error_set(err, "it is not JSON, so it is not a syscost result, and %s", err->text);
}

int document_parse(struct document *doc, const char *bytes, size_t length, struct error *err)
{
	AUTO_FREE char *text = text_decode(bytes, length, &length, err);

	*doc = (struct document){ 0 };
	return text ? parse_text(doc, text, length, err) : -1;
}

int document_load(struct document *doc, const char *path, struct error *err)
{
	size_t length;
	AUTO_FREE char *text = text_load(path, MAX_RESULT_MIB, &length, err);

	*doc = (struct document){ 0 };
	if (!text)
		return -1;
	return parse_text(doc, text, length, err) ? text_blame(path, text, length, err) : 0;
}

void document_split_runs(struct document *loaded)
{
	struct document split = { 0 };

	if (!loaded->paired)
		ub_split(&split, &loaded->results[0]);
	if (split.nr_results) {
		document_free(loaded);
		*loaded = split;
	}
}
