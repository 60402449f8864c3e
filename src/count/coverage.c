/*
 * Finds the code of a line. The table of lines that readelf prints only says where to look: it
 * lists lines that have no instruction of their own, and a count would never be seen to reach
 * those.
 */
#include "count/places.h"
#include "result/code.h"
#include "util/capture.h"
#include "util/file.h"

#include <signal.h>
#include <string.h>

#define MOST_OUTPUT ((size_t)1 << 30)
/*
 * A line that only calls something inlined need not be listed, but one near it in its function is.
 */
#define NEARBY_LINES 40
/* Beyond that, as for a header that is inlined everywhere, only the listed addresses are tried. */
#define MOST_BYTES_TRIED 200000

static bool is_near(json_t *lines, const char *name, long line)
{
	const char *file;
	json_t *numbers;

	json_object_foreach(lines, file, numbers)
		for (size_t i = 0;
		     text_is(basename(file), basename(name)) && i < json_array_size(numbers); i++)
			if (labs((long)json_integer_value(json_array_get(numbers, i)) - line) <=
			    NEARBY_LINES)
				return true;
	return false;
}

/* Lines of "FILE LINE ADDRESS". The whole table is hundreds of megabytes. */
static char *ask_readelf(const struct counted_kernel *kernel, json_t *lines, struct error *err)
{
	AUTO_WORDS argv = { 0 };
	const char *file;
	json_t *numbers;

	words_add_all(&argv,
		      WORDS("sh", "-c",
			    "readelf -W --debug-dump=decodedline \"$0\" | grep -F \"$@\" || :"));
	words_add(&argv, FD_PATH, kernel->vmlinux_fd);
	json_object_foreach(lines, file, numbers)
		words_add(&argv, "-e%s ", basename(file));

	struct child child = { .how = { .argv = argv.at,
					.kept = &kernel->vmlinux_fd,
					.nr_kept = 1,
					.death_signal = SIGKILL },
			       .name = "readelf",
			       .most_bytes = MOST_OUTPUT };

	return child_run(&child, err) ? NULL : child.output;
}

static void choose_addresses(struct places *places, const struct symbols *symbols, json_t *lines,
			     char *table)
{
	AUTO_FREE bool *holds = xcalloc(symbols->count, sizeof(*holds));
	uint64_t bytes = 0;

	for (char *row; (row = strsep(&table, "\n"));) {
		const char *name = strsep(&row, " ");
		const long line = row ? strtol(row, &row, 10) : 0;
		const uint64_t address = line ? strtoull(row, NULL, 16) : 0;
		const struct symbol *symbol = symbols_find(symbols, address);

		if (!symbol || !is_near(lines, name, line))
			continue;
		*PUSH(places->addresses, places->nr_addresses) = address;
		bytes += holds[symbol - symbols->at] ? 0 : symbol->to - symbol->from;
		holds[symbol - symbols->at] = true;
	}
	for (size_t i = 0; bytes <= MOST_BYTES_TRIED && i < symbols->count; i++)
		for (uint64_t address = symbols->at[i].from;
		     holds[i] && address < symbols->at[i].to; address++)
			*PUSH(places->addresses, places->nr_addresses) = address;
}

/*
 * A compiler gives some instructions the line of another function, so the most frequent name wins.
 */
static void add_place(json_t *found, const struct place *place, const char *symbol)
{
	AUTO_FREE char *number = xasprintf("%u", place->line);
	json_t *in_file = json_object_get(found, place->file);

	if (!in_file)
		return;
	if (!json_object_get(in_file, number))
		json_object_set_new(
			in_file, number,
			json_pack("{ss s{} s{}}", "function", place->function, "symbols", "votes"));

	json_t *line = json_object_get(in_file, number), *votes = json_at(line, "votes");

	totals_add(votes, place->function, 1);
	if (totals_at(votes, place->function) > totals_at(votes, json_text_at(line, "function")))
		json_set_text(line, "function", place->function);
	json_object_set_new(json_at(line, "symbols"), symbol, json_null());
}

json_t *code_at_lines(const struct counted_kernel *kernel, json_t *lines, struct error *err)
{
	AUTO_FREE char *table = ask_readelf(kernel, lines, err);
	AUTO_PLACES places = { 0 };

	if (!table)
		return NULL;
	choose_addresses(&places, &kernel->symbols, lines, table);
	if (places.nr_addresses && places_find(&places, kernel, &(struct side){ 0 }, err))
		return NULL;

	json_t *found = json_object(), *numbers;
	const char *file;

	json_object_foreach(lines, file, numbers)
		json_object_set_new(found, file, json_object());
	for (size_t i = 0; i < places.nr_addresses; i++) {
		struct place chain[MOST_INLINED];

		if (i && places.of_addresses[i] == places.of_addresses[i - 1])
			continue;

		const size_t length =
			place_chain(chain, places.names, places.list, places.of_addresses[i]);

		for (size_t depth = 0; depth < length; depth++)
			add_place(found, &chain[depth], chain->function);
	}
	return found;
}
