#include "host/probe.h"

#include "host/mitigations.h"
#include "util/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIRECTORY "vulnerabilities/"
#define LSCPU_PREFIX "Vulnerability "
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define MAX_WIDTH 512
#define MAX_GAP 4   /* lines that are not understood, within a list of vulnerabilities */
#define MAX_WRAPS 3 /* that a mailer makes in one line */

struct page {
	struct words lines;
	size_t width;	 /* at which lscpu broke lines, even inside words; 0 if it did not */
	bool in_section; /* under lscpu's heading "Vulnerabilities:" */
	size_t heading_indent, indent; /* of that, and of its entries */
};

static void split_lines(struct words *lines, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");
		char *line = xstrndup(text, length);

		text += length + !!text[length];
		for (char *fence = line; (fence = strchr(fence, '`'));)
			*fence = ' ';
		while (length && line[length - 1] == ' ')
			line[--length] = '\0';
		words_give(lines, line);
	}
}

static const char *unindented(const char *line)
{
	return line + strspn(line, " ");
}

static const char *line_at(const struct page *page, size_t at)
{
	return at < page->lines.count ? page->lines.at[at] : "";
}

/* What follows the first colon, and the line number of grep -n. */
static const char *value_of(const char *line)
{
	const char *value = strchrnul(line, ':');

	value += !!*value;
	return unindented(text_starts(value, "1:") ? value + 2 : value);
}

static bool is_state(const char *text)
{
	static const char *const openings[] = {
		"Not affected", "Vulnerable", "Mitigation",
		"Unknown",	"KVM: ",      "Processor vulnerable"
	};

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (text_starts(text, openings[i]))
			return true;
	return false;
}

/* How many of the next lines are indented as far as this one's value. */
static size_t count_hanging(const struct page *page, size_t at)
{
	const char *line = line_at(page, at), *value = value_of(line);
	size_t count = 0;

	while (*value && strspn(line_at(page, at + count + 1), " ") >= (size_t)(value - line))
		count++;
	return count;
}

/* A line that is broken at a space is one short, once the space is gone. A few may be edited. */
static size_t find_width(const struct page *page)
{
	size_t counts[MAX_WIDTH] = { 0 }, total = 0, width = 0, best = 0;

	for (size_t at = 0; at < page->lines.count; at++) {
		for (size_t left = count_hanging(page, at); left; left--, total++) {
			const size_t length = strlen(line_at(page, at++));

			counts[length < MAX_WIDTH ? length : 0]++;
		}
	}
	for (size_t length = 2; length < MAX_WIDTH; length++) {
		if (counts[length] && counts[length] + counts[length - 1] > best) {
			best = counts[length] + counts[length - 1];
			width = length;
		}
	}
	return 5 * best >= 4 * total ? width : 0;
}

/* The end of a path, or lscpu's "Spec store bypass", as a file's name. NULL if it is neither. */
static char *file_name(const char *start, const char *end)
{
	const char *slash = memrchr(start, '/', (size_t)(end - start));

	start = slash ? slash + 1 : start;
	while (end > start && end[-1] == ' ')
		end--;

	char *name = xstrndup(start, (size_t)(end - start));

	for (char *at = name; *at; at++)
		*at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
	if (*name && !name[strspn(name, NAME_LETTERS)])
		return name;
	free(name);
	return NULL;
}

/* Of "NAME: STATE", as lscpu and grep print it. */
static char *named_before_colon(const struct page *page, const char *line)
{
	const char *key = unindented(line), *colon = strchr(key, ':');

	if (!colon || !is_state(value_of(key)) || is_state(key))
		return NULL;
	if (text_starts(key, LSCPU_PREFIX))
		return file_name(key + strlen(LSCPU_PREFIX), colon);

	const bool has_path = memmem(key, (size_t)(colon - key), DIRECTORY, strlen(DIRECTORY)) ||
			      text_starts(key, "./");
	char *name = file_name(key, colon);

	/* Not prose, nor the kernel's log, which words its lines differently. */
	if (has_path || page->in_section ||
	    (name && text_starts(key, name) && (colon[1] != ' ' || mitigation_file_is_known(name))))
		return name;
	free(name);
	return NULL;
}

/* Of "==> NAME <==" from head and tail, or of a command that prints one file. */
static char *named_above(const char *line)
{
	const char *start = unindented(line), *end = strstr(line, " <==");
	const char *path = strstr(line, DIRECTORY);

	if (text_starts(start, "==> ") && end && end > start + 4)
		return file_name(start + 4, end);
	return path && !strpbrk(path + strlen(DIRECTORY), " /")
		       ? file_name(path, strchr(path, '\0'))
		       : NULL;
}

static bool names_a_file(const struct page *page, const char *line)
{
	AUTO_FREE char *name = named_before_colon(page, line);

	return name;
}

static bool breaks_off(const char *line, const char *next)
{
	const size_t length = strlen(line);

	return (length && strchr(",;:+/", line[length - 1])) || text_starts(next, "+ ") ||
	       text_starts(next, "/ ");
}

/* A mailer's wraps have no indentation. The next file, or punctuation, tells them from prose. */
static size_t count_wrapped(const struct page *page, size_t at)
{
	size_t sure = 0;

	for (size_t count = 0; count <= MAX_WRAPS; count++) {
		const char *next = unindented(line_at(page, at + count + 1));

		if (names_a_file(page, next))
			return count;
		if (!*next || strchr("#[.<", *next) || strpbrk(next, "$@") ||
		    strstr(next, DIRECTORY) || text_starts(next, "grep:") ||
		    text_starts(next, "Flags:") || strstr(next, ":  "))
			break;
		sure += sure == count && breaks_off(line_at(page, at + count), next);
	}
	return sure;
}

static char *joined(const struct page *page, size_t at, const char *value, size_t more)
{
	const size_t column = (size_t)(value - line_at(page, at));
	struct words parts = { 0 };

	words_add(&parts, "%s", value);
	for (size_t i = at; i < at + more; i++) {
		const char *next = line_at(page, i + 1);
		const bool in_word =
			strlen(line_at(page, i)) == page->width && strspn(next, " ") == column;

		words_add(&parts, "%s%s", in_word ? "" : " ", unindented(next));
	}
	return words_take(&parts, "");
}

/* lscpu turns the first colon of a mitigation into a semicolon, and drops the others. Frees it. */
static char *with_colons(char *state)
{
	static const char *const labels[] = {
		"; IBPB ", ", IBPB ", "; STIBP ", ", STIBP ", "; PBRSB-eIBRS ",	   ", PBRSB-eIBRS ",
		"; BHI ",  ", BHI ",  ", KVM ",	  "; VMX ",   "Clear CPU buffers "
	};

	if (!text_starts(state, "Mitigation;"))
		return state;
	state[strlen("Mitigation")] = ':';
	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		const char *label = strstr(state, labels[i]);

		if (!label)
			continue;

		const int length = (int)(label - state) + (int)strlen(labels[i]) - 1;
		char *longer = xasprintf("%.*s:%s", length, state, state + length);

		free(state);
		state = longer;
	}
	return state;
}

static bool same_but_for_colons(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, ": ");
		b += strspn(b, ": ");
		if (*a != *b || !*a)
			return *a == *b;
	}
}

/* Frees the value. */
static int note(json_t *object, const char *key, char *value, size_t at, struct error *err)
{
	const char *earlier = json_string_value(json_object_get(object, key));
	const bool differs = earlier && !same_but_for_colons(earlier, value);

	json_set_text(object, key, value);
	free(value);
	if (differs)
		return error_set(err,
				 "line %zu: %s differs from an earlier line; keep the output of "
				 "one machine and one boot",
				 at + 1, key);
	return 0;
}

static size_t count_flag_lines(const struct page *page, size_t at)
{
	for (size_t count = 0;; count++) {
		const char *next = line_at(page, at + count + 1);

		if (!*next || next[strspn(next, NAME_LETTERS " .")])
			return count;
	}
}

static int read_field(struct paste *paste, const struct page *page, size_t *at, struct error *err)
{
	/* What the value must begin with, since other tools print "Model:" and "Flags:" too. */
	static const char *const fields[][2] = {
		{ "Model name", "" },
		{ "Vendor ID", "" },
		{ "Hypervisor vendor", "" },
		{ "Flags", "fpu " },
		{ "CPU family", NULL },
		{ "Model", NULL },
		{ "Stepping", NULL },
		{ "Thread(s) per core", NULL },
		{ "On-line CPU(s) list", NULL },
	};
	const size_t first = *at;
	const char *key = unindented(line_at(page, first)), *value = value_of(key);

	for (size_t i = 0; *value && i < ARRAY_SIZE(fields); i++) {
		const char *name = fields[i][0], *start = fields[i][1];

		if (!text_starts(key, name) || key[strlen(name)] != ':' ||
		    !(start ? text_starts(value, start) : isdigit((unsigned char)*value)))
			continue;
		*at += text_is(name, "Flags") ? count_flag_lines(page, first)
					      : count_hanging(page, first);
		return note(paste->fields, name, joined(page, first, value, *at - first), first,
			    err);
	}
	return 0;
}

/* Whether lscpu's section has a further entry within a few lines. */
static bool section_goes_on(const struct page *page, size_t at)
{
	for (size_t next = at + 1; page->in_section && next <= at + MAX_GAP; next++)
		if (strspn(line_at(page, next), " ") == page->indent &&
		    names_a_file(page, line_at(page, next)))
			return true;
	return false;
}

/* A line that is no entry, though it stands among them or begins as one. */
static bool is_stray(const struct page *page, size_t at)
{
	const char *line = line_at(page, at), *key = unindented(line),
		   *path = strstr(line, DIRECTORY);
	const bool is_pair = *value_of(line);

	return section_goes_on(page, at) ||
	       (page->in_section && is_pair && (size_t)(key - line) == page->indent &&
		page->indent > page->heading_indent) ||
	       (is_pair && text_starts(key, LSCPU_PREFIX) && strstr(key, ":  ")) ||
	       (*key == '/' && path &&
		path[strlen(DIRECTORY) + strspn(path + strlen(DIRECTORY), NAME_LETTERS)] == ':');
}

/* Leaves *at on the last line that it has used. */
static int read_entry(struct paste *paste, struct page *page, size_t *at, struct error *err)
{
	const size_t first = *at;
	const char *line = line_at(page, first), *next = unindented(line_at(page, first + 1));
	char *name = named_before_colon(page, line), *state = NULL;

	if (name) {
		page->indent = strspn(line, " ");
		*at += count_hanging(page, first) ?: count_wrapped(page, first);
		state = joined(page, first, value_of(line), *at - first);
	} else if (is_state(next) && (name = named_above(line))) {
		++*at;
		state = xstrdup(next);
	} else if (*line && is_stray(page, first)) {
		words_add(&paste->strays, "%zu", first + 1);
		return 0;
	} else {
		if (*line) {
			page->in_section = text_is(unindented(line), "Vulnerabilities:");
			page->heading_indent = strspn(line, " ");
			page->indent = strspn(line_at(page, first + 1), " ");
		}
		paste->has_lscpu |=
			text_starts(unindented(line), "Architecture") && strstr(line, " x86_64");
		return read_field(paste, page, at, err);
	}

	const int ret = note(paste->vulnerabilities, name, with_colons(state), first, err);

	free(name);
	return ret;
}

static int explain_nothing(const struct page *page, struct error *err)
{
	for (size_t at = 0; at < page->lines.count; at++)
		if (is_state(unindented(line_at(page, at))))
			return error_set(err,
					 "line %zu does not say which vulnerability it is about; "
					 "print the files with 'grep .', not 'cat'",
					 at + 1);
	return error_set(err, "it is not a directory, and holds no output of 'LC_ALL=C lscpu' or "
			      "'grep . /sys/devices/system/cpu/" DIRECTORY "*'");
}

/* The entries of 'lscpu -J', which may be nested, as the lines that it would have printed. */
static void add_entries(struct words *lines, json_t *list)
{
	AUTO_JSON *left = json_array();

	json_array_extend(left, list);
	for (size_t i = 0; i < json_array_size(left); i++) {
		json_t *entry = json_array_get(left, i), *child;
		const char *field = json_text_at(entry, "field") ?: "";
		size_t index;

		words_add(lines, "%s %s", field, json_text_at(entry, "data") ?: "");
		json_array_foreach(json_at(entry, "children"), index, child) {
			if (text_is(field, "Vulnerabilities:"))
				words_add(lines, LSCPU_PREFIX "%s %s",
					  json_text_at(child, "field") ?: "",
					  json_text_at(child, "data") ?: "");
			else
				json_array_append(left, child);
		}
	}
}

int paste_read(struct paste *paste, const char *text, struct error *err)
{
	const char *brace = strchrnul(text, '{');
	json_error_t broken;
	AUTO_JSON *as_json = json_loads(brace, JSON_DISABLE_EOF_CHECK, &broken);
	struct page page = { 0 };
	int ret = 0;

	*paste = (struct paste){ .fields = json_object(), .vulnerabilities = json_object() };
	if (!as_json && strstr(brace, "\"lscpu\""))
		return error_set(err, "its JSON from 'lscpu -J' is damaged or cut short: %s",
				 broken.text);
	if (json_at(as_json, "lscpu"))
		add_entries(&page.lines, json_at(as_json, "lscpu"));
	else
		split_lines(&page.lines, text);
	page.width = find_width(&page);
	for (size_t at = 0; !ret && at < page.lines.count; at++)
		ret = read_entry(paste, &page, &at, err);
	if (!ret && !json_object_size(paste->vulnerabilities) &&
	    !json_object_get(paste->fields, "Model name") &&
	    !json_object_get(paste->fields, "Vendor ID"))
		ret = explain_nothing(&page, err);
	words_free(&page.lines);
	return ret;
}
