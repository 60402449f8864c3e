#include "count/places.h"

#include "result/code.h"
#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#define MOST_OUTPUT ((size_t)1 << 30)

struct frame {
	const char *function;
	char *path;
	long line;
};

static int by_address(const void *a, const void *b)
{
	const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

	return (left > right) - (left < right);
}

static void drop_repeats(struct places *places)
{
	size_t kept = 0;

	qsort(places->addresses, places->nr_addresses, sizeof(uint64_t), by_address);
	for (size_t i = 0; i < places->nr_addresses; i++)
		if (!kept || places->addresses[i] != places->addresses[kept - 1])
			places->addresses[kept++] = places->addresses[i];
	places->nr_addresses = kept;
}

static uint64_t first_function(const struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (text_is(symbols->at[i].name, FIRST_FUNCTION))
			return symbols->at[i].from;
	return 0;
}

/*
 * Runs a program on the vmlinux, with these addresses as its input. program is a descriptor, or -1.
 */
static char *ask(struct words *argv, int program, const uint64_t *first,
		 const struct places *places, const struct counted_kernel *kernel,
		 struct side *side, struct error *err)
{
	AUTO_CLOSE int input = anonymous_memory();
	AUTO_FREE char *text = NULL;
	const int kept[] = { kernel->vmlinux_fd, program };
	size_t length;
	FILE *list = xmemstream(&text, &length);

	if (first)
		fprintf(list, "%" PRIx64 "\n", *first);
	for (size_t i = 0; i < places->nr_addresses; i++)
		fprintf(list, "%" PRIx64 "\n", places->addresses[i]);
	fclose(list);
	if (input < 0 || pwrite(input, text, length, 0) != (ssize_t)length) {
		error_format(err, "cannot list the addresses: %s", strerror(errno));
		return NULL;
	}
	words_add(argv, FD_PATH, kernel->vmlinux_fd);

	struct child child = { .how = { .argv = argv->at,
					.in = input,
					.kept = kept,
					.nr_kept = program < 0 ? 1 : 2,
					.death_signal = SIGKILL },
			       .name = program < 0 ? argv->at[0] : "its reader of fields",
			       .most_bytes = MOST_OUTPUT };

	side_yield(side, true);
	if (child_run(&child, err) == CHILD_NOT_STARTED && program < 0)
		error_format(err, "%s; install binutils", err->text);
	side_yield(side, false);
	return child.output;
}

/* For the first function and each address: that, and then each frame as its name and FILE:LINE. */
static char *ask_addr2line(const struct places *places, const struct counted_kernel *kernel,
			   struct side *side, struct error *err)
{
	const uint64_t first = first_function(&kernel->symbols);
	AUTO_WORDS argv = { 0 };

	words_split(&argv, "addr2line -a -f -i -e", " ");
	return ask(&argv, -1, &first, places, kernel, side, err);
}

int fields_find(struct places *fields, const struct counted_kernel *kernel, struct side *side,
		struct error *err)
{
	const struct embedded *code = embedded_find("fields");
	AUTO_CLOSE int program = anonymous_memory();
	AUTO_WORDS argv = { 0 };

	if (!code)
		return error_set(err, "this syscost was built without libdw");
	if (program < 0 || write_all(program, code->start, (size_t)(code->end - code->start)))
		return error_set(err, "cannot unpack its reader of fields: %s", strerror(errno));
	drop_repeats(fields);
	words_add(&argv, FD_PATH, program);

	AUTO_FREE char *output = ask(&argv, program, NULL, fields, kernel, side, err);
	char *text = output;

	if (!output && strstr(err->text, "libdw.so"))
		return error_set(err,
				 "libdw is missing; install libdw1t64, libdw1 or elfutils-libs");
	if (!output)
		return -1;
	places_start(fields, NULL);
	fields->of_addresses = xcalloc(fields->nr_addresses, sizeof(size_t));
	for (size_t i = 0; text && i < fields->nr_addresses; i++) {
		const char *name = strsep(&text, "\n");

		fields->of_addresses[i] = *name ? 1 + places_name(fields, name) : 0;
	}
	return 0;
}

/*
 * Reads the frames of one address, the innermost first. Gives their number, or 0 if one is unknown.
 */
static size_t read_frames(struct frame frames[MOST_INLINED], char **text)
{
	size_t count = 0;
	bool known = true;

	strsep(text, "\n");
	while (*text && **text && !text_starts(*text, "0x")) {
		const char *function = strsep(text, "\n");
		char *path = strsep(text, "\n"), *colon = path ? strrchr(path, ':') : NULL;

		known &= colon && *path != '?' && count < MOST_INLINED;
		if (!known)
			continue;
		*colon = '\0';
		frames[count++] =
			(struct frame){ function, path, labs(strtol(colon + 1, NULL, 10)) };
	}
	return known ? count : 0;
}

/* A new string without "." and "..". */
static char *plain_path(const char *path)
{
	AUTO_WORDS parts = { 0 }, kept = { 0 };

	words_split(&parts, path, "/");
	for (size_t i = 0; i < parts.count; i++) {
		if (text_is(parts.at[i], "..") && kept.count)
			free(kept.at[--kept.count]);
		else if (strspn(parts.at[i], ".") < strlen(parts.at[i]))
			words_add(&kept, "%s", parts.at[i]);
	}
	return words_take(&kept, "/");
}

static size_t number_in(json_t *numbers, const char *key, size_t next)
{
	const json_t *known = json_object_get(numbers, key);

	if (!known)
		json_object_set_new_nocheck(numbers, key, json_integer((json_int_t)next));
	return known ? (size_t)json_integer_value(known) : next;
}

size_t places_name(struct places *places, const char *name)
{
	const size_t number = number_in(places->name_numbers, name, json_array_size(places->names));

	if (number == json_array_size(places->names))
		json_array_append_new(places->names, json_text(name));
	return number;
}

/* Of a file outside the tree only the name is kept, since the rest may hold the user's. */
static size_t file_number(struct places *places, json_t *by_path, const char *path,
			  const char *tree)
{
	if (json_object_get(by_path, path))
		return number_in(by_path, path, 0);

	AUTO_FREE char *plain = plain_path(path);
	const bool inside = tree && text_starts(plain, tree) && (*tree || *path != '/');

	return number_in(by_path, path,
			 places_name(places, inside ? plain + strlen(tree) : basename(plain)));
}

static size_t add_place(struct places *places, const size_t place[PLACE_WIDTH])
{
	const size_t next = json_array_size(places->list) / PLACE_WIDTH + 1;
	AUTO_FREE char *key = xasprintf("%zx %zx %zx %zx", place[0], place[1], place[2], place[3]);
	const size_t number = number_in(places->place_numbers, key, next);

	for (size_t i = 0; number == next && i < PLACE_WIDTH; i++)
		json_array_append_new(places->list, json_integer((json_int_t)place[i]));
	return number;
}

void places_start(struct places *places, const json_t *code)
{
	const json_t *names = json_at(code, "names"), *list = json_at(code, "places");

	places->names = json_array();
	places->list = json_array();
	places->name_numbers = json_object();
	places->place_numbers = json_object();
	for (size_t i = 0; i < json_array_size(names); i++) {
		number_in(places->name_numbers, json_string_value(json_array_get(names, i)), i);
		json_array_append(places->names, json_array_get(names, i));
	}
	for (size_t at = 0; at < json_array_size(list); at += PLACE_WIDTH) {
		size_t place[PLACE_WIDTH];

		for (size_t i = 0; i < PLACE_WIDTH; i++)
			place[i] = (size_t)json_number_at_index(list, at + i);
		add_place(places, place);
	}
}

/* A new string with its final slash, or NULL. */
static char *find_tree(char **text)
{
	struct frame frames[MOST_INLINED];
	const size_t count = read_frames(frames, text);
	AUTO_FREE char *path = count ? plain_path(frames[count - 1].path) : NULL;
	const size_t length = path ? strlen(path) : 0;

	if (length < strlen(FIRST_FILE) || strcmp(path + length - strlen(FIRST_FILE), FIRST_FILE))
		return NULL;
	return xstrndup(path, length - strlen(FIRST_FILE));
}

int places_find(struct places *places, const struct counted_kernel *kernel, struct side *side,
		struct error *err)
{
	drop_repeats(places);

	AUTO_FREE char *output = ask_addr2line(places, kernel, side, err);
	char *text = output;

	if (!output)
		return -1;

	AUTO_FREE char *tree = find_tree(&text);
	AUTO_JSON *by_path = json_object();

	if (!places->names)
		places_start(places, NULL);
	places->of_addresses = xcalloc(places->nr_addresses, sizeof(size_t));
	for (size_t i = 0; i < places->nr_addresses; i++) {
		const struct symbol *symbol = symbols_find(&kernel->symbols, places->addresses[i]);
		size_t *place = &places->of_addresses[i];
		struct frame frames[MOST_INLINED];

		for (size_t at = read_frames(frames, &text); symbol && at--;) {
			const size_t function =
				places_name(places, *place ? frames[at].function : symbol->name);
			const size_t file = file_number(places, by_path, frames[at].path, tree);

			*place = add_place(places, (size_t[]){ *place, function, file,
							       (unsigned int)frames[at].line });
		}
	}
	return 0;
}

size_t places_at(const struct places *places, uint64_t address)
{
	const uint64_t *found = bsearch(&address, places->addresses, places->nr_addresses,
					sizeof(address), by_address);

	return found ? places->of_addresses[found - places->addresses] : 0;
}

void places_free(struct places *places)
{
	json_decref(places->names);
	json_decref(places->list);
	json_decref(places->name_numbers);
	json_decref(places->place_numbers);
	free(places->addresses);
	free(places->of_addresses);
}
