/* The lines that a patch changes, and the functions that they are in. */
#include "result/patch.h"
#include "count/count.h"
#include "side/image/image.h"
#include "tree/tree.h"
#include "util/file.h"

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

/* {"file": [line, ...]} for the old and the new side, of the files that can hold kernel code. */
static int patch_lines(json_t *lines[2], const char *dir, const char *from, const char *to,
		       struct error *err)
{
	AUTO_FREE char *diff = git_in(dir,
				      WORDS("diff-tree", "-r", "-p", "-U0", "-M", "--no-prefix",
					    from, to, "--", "*.[chS]", "*.rs", ":^tools",
					    ":^scripts", ":^samples", ":^Documentation"),
				      err);
	const char *files[2] = { "", "" };
	long left = 0;

	lines[0] = json_object();
	lines[1] = json_object();
	for (char *rest = diff, *line; (line = strsep(&rest, "\n"));) {
		if (left) {
			left -= *line != '\\';
		} else if (text_starts(line, "--- ") || text_starts(line, "+++ ")) {
			line[strcspn(line, "\t")] = '\0';
			files[*line == '+'] = line + strlen("--- ");
		} else if (text_starts(line, "@@ -") && strchr(line, '+')) {
			left = add_range(lines[0], files[0], strchr(line, '-')) +
			       add_range(lines[1], files[1], strchr(line, '+'));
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

static int add_side(json_t *entries, struct side_of_patch side, json_t *lines, const char *kernel,
		    struct error *err)
{
	AUTO_FREE char *image = xasprintf("%s/bzImage", kernel),
		       *vmlinux = xasprintf("%s/vmlinux", kernel),
		       *path = xasprintf("%s/.config", kernel);
	AUTO_FREE char *config = read_file(path, MOST_CONFIG_BYTES, NULL);
	struct counted_kernel *code = counted_kernel_create();
	const char *file;
	json_t *numbers;

	code->vmlinux_fd = image_debug_file(image, NULL, &code->vmlinux_id);

	const int ret = code->vmlinux_fd < 0
				? error_set(err, "its build left no vmlinux with debug information")
				: image_symbols(&code->symbols, vmlinux, err);
	AUTO_JSON *found = ret ? NULL : code_at_lines(code, lines, err);

	counted_kernel_free(code);
	side.config = config ?: "";
	json_object_foreach(found ? lines : NULL, file, numbers)
		add_file(entries, &side, file, numbers, json_object_get(found, file));
	return found ? 0 : -1;
}

json_t *patch_describe(const struct workspace *workspace, const struct revision revisions[2],
		       char *const kernels[2], struct error *err)
{
	AUTO_JSON *entries = json_object(), *list = json_array();
	json_t *lines[2], *entry;
	const char *key;
	int ret = patch_lines(lines, workspace->source, revisions[0].commit, revisions[1].commit,
			      err);

	for (size_t side = 2; side--; json_decref(lines[side]))
		if (!ret && json_object_size(lines[side]))
			ret = add_side(
				entries,
				(struct side_of_patch){ workspace->source, revisions[side].commit,
							.key = side ? "lines" : "removed_lines" },
				lines[side], kernels[side], err);
	json_object_foreach(entries, key, entry) {
		AUTO_WORDS symbols = { 0 };

		totals_names(&symbols, json_at(entry, "symbols"));
		json_object_set_new(entry, "symbols", json_words(&symbols));
		json_array_append(list, entry);
	}
	return ret ? NULL : json_pack("{sO}", "changes", list);
}
