/* The lines that a patch changes, and the functions that they are in. */
#include "result/patch.h"
#include "count/count.h"
#include "result/shared.h"
#include "side/image/image.h"
#include "tree/tree.h"
#include "util/file.h"
#include "util/spawn.h"

#include <string.h>

#define MOST_CONFIG_BYTES ((size_t)16 << 20)

/* "-12,3" or "+7". Gives how many lines that is. */
static long add_range(json_t *lines, const char *file, const char *range)
{
	char *end;
	const long first = strtol(range + 1, &end, 10),
		   count = *end == ',' ? strtol(end + 1, NULL, 10) : 1;

	if (count && !json_object_get(lines, file))
		json_object_set_new(lines, file, json_array());
	for (long i = 0; i < count; i++)
		json_array_append_new(json_object_get(lines, file), json_integer(first + i));
	return count;
}

/* After a hunk's ranges, git gives the line that opens what it lies in. */
static void add_structure(json_t *structures, const char *hunk)
{
	const char *opening = strstr(hunk + strlen("@@"), "@@ ");
	const char *name = opening ? strstr(opening, "struct ") ?: strstr(opening, "union ") : NULL;
	AUTO_FREE char *whole = name && !strpbrk(name, "(=;") && strchr(name, '{')
					? xstrndup(name, strcspn(name, "{") - 1)
					: NULL;

	if (whole)
		names_add(structures, whole);
}

/* {"file": [line, ...]} for the old and the new side, of the files that can hold kernel code. */
static int patch_lines(json_t *lines[2], json_t *structures, const char *dir, const char *from,
		       const char *to, struct error *err)
{
	AUTO_FREE char *diff = git_in(dir,
				      WORDS("diff-tree", "-r", "-p", "-U0", "-M", "--no-prefix",
					    from, to, "--", "*.[chS]", "*.rs", ":^tools",
					    ":^scripts", ":^samples", ":^Documentation"),
				      err);
	const char *files[2] = { "", "" };
	long left = 0;

	for (char *rest = diff, *line; (line = strsep(&rest, "\n"));) {
		if (left) {
			left -= *line != '\\';
		} else if (text_starts(line, "--- ") || text_starts(line, "+++ ")) {
			line[strcspn(line, "\t")] = '\0';
			files[*line == '+'] = line + strlen("--- ");
		} else if (text_starts(line, "@@ -") && strchr(line, '+')) {
			left = add_range(lines[0], files[0], strchr(line, '-')) +
			       add_range(lines[1], files[1], strchr(line, '+'));
			add_structure(structures, line);
		}
	}
	return diff ? 0 : -1;
}

static json_t *entry_for(json_t *entries, const char *kind, const char *file, const char *function,
			 const char *option)
{
	AUTO_FREE char *key = xasprintf("%s %s %s %s", kind, file, function ?: "", option ?: "");

	if (!json_object_get(entries, key))
		json_object_set_new(entries, key,
				    json_pack("{so so ss s[] s[] so s{}}", "function",
					      json_text(function), "file", json_text(file), "kind",
					      kind, "lines", "removed_lines", "needs",
					      json_text(option), "symbols"));
	return json_object_get(entries, key);
}

struct side_of_patch {
	const char *dir, *commit, *config;
	const char *key; /* in an entry */
};

/* Lines that follow each other are under the same conditions, unless one of them is a directive. */
static void add_file(json_t *entries, const struct side_of_patch *side, const char *file,
		     const json_t *lines, const json_t *code)
{
	AUTO_FREE char *option = NULL;
	json_int_t last = -1;

	for (size_t i = 0; i < json_array_size(lines); i++) {
		json_t *line = json_array_get(lines, i), *entry;
		AUTO_FREE char *number = xasprintf("%lld", json_integer_value(line));
		json_t *found = json_object_get(code, number);

		if (found) {
			entry = entry_for(entries, REACH_CODE, file,
					  json_text_at(found, "function"), NULL);
			json_object_update(json_at(entry, "symbols"), json_at(found, "symbols"));
		} else {
			if (json_integer_value(line) != last + 1) {
				free(option);
				option = kbuild_obstacle(side->dir, side->commit, side->config,
							 file, (long)json_integer_value(line));
			}
			last = json_integer_value(line);
			entry = entry_for(entries, option ? REACH_NOT_BUILT : REACH_NO_CODE, file,
					  NULL, option);
		}
		json_array_append(json_at(entry, side->key), line);
	}
}

/* What is known of one kernel of a series. */
struct built {
	json_t *gained,
		*lost;	    /* the lines that it got from the patch before, and loses to the next */
	json_t *structures; /* that the first of those changes */
	json_t *code;	    /* as code_at_lines() gives it; NULL if that is not known */
	char *config;
	struct error err;
};

static json_t *both_of(json_t *gained, json_t *lost)
{
	json_t *all = json_deep_copy(gained) ?: json_object(), *numbers;
	const char *file;

	json_object_foreach(lost, file, numbers)
		if (json_array_extend(json_object_get(all, file), numbers))
			json_object_set(all, file, numbers);
	return all;
}

static void look_into(struct built *built, const char *kernel)
{
	AUTO_JSON *lines = both_of(built->gained, built->lost);

	if (!json_object_size(lines))
		return;

	AUTO_FREE char *image = xasprintf("%s/bzImage", kernel),
		       *vmlinux = xasprintf("%s/vmlinux", kernel),
		       *path = xasprintf("%s/.config", kernel);
	struct counted_kernel *code = counted_kernel_create();

	code->symbols.variables = NULL;
	built->config = read_file(path, MOST_CONFIG_BYTES, NULL);
	code->vmlinux_fd = image_debug_file(image, NULL, &code->vmlinux_id);
	if (code->vmlinux_fd < 0)
		error_format(&built->err, "its build left no vmlinux with debug information");
	else if (!image_symbols(&code->symbols, vmlinux, &built->err))
		built->code = code_at_lines(code, lines, &built->err);
	counted_kernel_free(code);
}

static json_t *describe(const char *dir, const struct revision revisions[2],
			const struct built built[2])
{
	AUTO_JSON *entries = json_object(), *list = json_array();
	json_t *entry, *numbers;
	const char *key, *file;

	for (size_t nth = 2; nth--;) {
		const struct side_of_patch side = { dir, revisions[nth].commit,
						    built[nth].config ?: "",
						    nth ? "lines" : "removed_lines" };
		json_t *lines = nth ? built[nth].gained : built[nth].lost;

		if (json_object_size(lines) && !built[nth].code) {
			say_warning("it is not known which rows run %s: %s", revisions[1].label,
				    built[nth].err.text);
			return json_null();
		}
		json_object_foreach(lines, file, numbers)
			add_file(entries, &side, file, numbers,
				 json_object_get(built[nth].code, file));
	}
	json_object_foreach(entries, key, entry) {
		AUTO_WORDS symbols = { 0 };

		totals_names(&symbols, json_at(entry, "symbols"));
		json_object_set_new(entry, "symbols", json_words(&symbols));
		json_array_append(list, entry);
	}
	return json_pack("{sO sO}", "changes", list, "structures", built[1].structures);
}

json_t *patches_describe(const struct workspace *workspace, const struct revisions *revisions,
			 const struct words *kernels, struct error *err)
{
	AUTO_FREE struct built *built = xcalloc(revisions->count, sizeof(*built));
	AUTO_JSON *patches = json_pack("[n]");
	int ret = 0;

	for (size_t i = 1; !ret && i < revisions->count; i++) {
		json_t *lines[] = { built[i - 1].lost = json_object(),
				    built[i].gained = json_object() };

		built[i].structures = json_array();
		ret = patch_lines(lines, built[i].structures, workspace->source,
				  revisions->at[i - 1].commit, revisions->at[i].commit, err);
	}
	for (size_t i = 0; !ret && i < revisions->count; i++) {
		look_into(&built[i], kernels->at[i]);
		if (interrupted())
			ret = error_set(err, "interrupted");
		else if (i)
			json_array_append_new(
				patches,
				describe(workspace->source, &revisions->at[i - 1], &built[i - 1]));
	}
	for (struct built *at = built; at < built + revisions->count; at++) {
		json_decref(at->gained);
		json_decref(at->lost);
		json_decref(at->structures);
		json_decref(at->code);
		free(at->config);
	}
	return ret ? NULL : json_incref(patches);
}
