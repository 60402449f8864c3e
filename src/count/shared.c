/* From the touches of samples to the data that two CPUs share. */
#include "result/shared.h"
#include "count/count.h"

#include <string.h>

/* The touches of one line in one sample. */
struct line {
	const struct sample_touch *first, *end;
	uint64_t written[2]; /* by each CPU, before the other came */
	const struct counted_kernel *kernel;
};

static int by_line(const void *a, const void *b)
{
	const struct sample_touch *left = a, *right = b;

	return (left->line > right->line) - (left->line < right->line)
		       ?: (left->site > right->site) - (left->site < right->site);
}

static const char *function_at(const struct line *line, uint64_t site)
{
	const struct symbol *symbol = symbols_find(&line->kernel->symbols, site);

	return symbol ? symbol->name : GENERATED_CODE;
}

static const struct symbol *variable_at(const struct line *line, uint64_t bytes)
{
	const struct symbols *variables = &line->kernel->variables;

	return variables->count ? symbols_find(variables,
					       line->first->line + (uint64_t)__builtin_ctzll(bytes))
				: NULL;
}

/* Those of these bytes that belong to the same variable as the first, or like it to none. */
static uint64_t first_variable(const struct line *line, uint64_t bytes)
{
	const struct symbol *variable = variable_at(line, bytes);
	uint64_t own = 0;

	for (uint64_t bit = 1; bit; bit <<= 1)
		own |= variable_at(line, bit) == variable ? bit : 0;
	return own;
}

/* What the function touches of the line, and what of that the other CPU has written. */
static uint64_t bytes_of(const struct line *line, const char *function, uint64_t *common)
{
	uint64_t bytes = 0;

	*common = 0;
	for (const struct sample_touch *at = line->first; at < line->end; at++) {
		if (at->is_cause || !text_is(function_at(line, at->site), function))
			continue;
		bytes |= at->bytes;
		*common |= at->bytes & line->written[!at->cpu];
	}
	return bytes;
}

static void add_role(json_t *item, const char *role, const struct line *line,
		     const struct sample_touch *touch)
{
	const char *function = function_at(line, touch->site);
	json_t *places = json_at(item, SHARED_PLACES);

	names_add(json_at(item, role), function);
	if (!json_object_get(places, function))
		json_object_set_new(places, function, json_integer((json_int_t)touch->site));
}

/* Gives the bytes that both CPUs use. */
static uint64_t add_writers(json_t *item, const struct line *line, uint64_t own)
{
	uint64_t common = 0;

	/* The other CPU's writes have only their first site, and serve where this one has none. */
	for (int causes = 0; causes < 2 && !json_array_size(json_at(item, SHARED_WRITERS));
	     causes++)
		for (const struct sample_touch *at = line->first; at < line->end; at++)
			if (at->is_cause == causes && at->writes && (at->bytes & own))
				add_role(item, SHARED_WRITERS, line, at);
	for (const struct sample_touch *at = line->first; at < line->end; at++) {
		const uint64_t bytes = at->is_cause ? 0 : at->bytes & own & line->written[!at->cpu];

		if (bytes &&
		    !names_have(json_at(item, SHARED_WRITERS), function_at(line, at->site)))
			add_role(item, SHARED_READERS, line, at);
		common |= bytes;
	}
	return common;
}

/* In the kernel's image, only a variable's own bytes are not there by the linker's choice. */
static void add_bystanders(json_t *item, const struct line *line, uint64_t own)
{
	const bool is_whole = line->first->line < FIRST_STATIC_ADDRESS || variable_at(line, own);
	uint64_t all = 0, common;

	for (const struct sample_touch *at = line->first; at < line->end; at++) {
		const char *function = function_at(line, at->site);

		if (at->is_cause || !bytes_of(line, function, &common) || common)
			continue;
		if (is_whole && (at->bytes & own)) {
			add_role(item, SHARED_BYSTANDERS, line, at);
			all |= at->bytes & own;
		} else {
			const struct symbol *other = variable_at(line, at->bytes);

			names_add(json_at(item, SHARED_NEIGHBOURS), other ? other->name : function);
		}
	}
	json_object_set_new(
		item, SHARED_BYTES,
		json_pack("[ii]", __builtin_popcountll(all), __builtin_popcountll(all)));
}

static json_t *item_of(const struct line *line, uint64_t own)
{
	const struct symbol *variable = variable_at(line, own);
	json_t *item = shared_item(line->first->line >= FIRST_STATIC_ADDRESS);
	const uint64_t common = add_writers(item, line, own);

	add_bystanders(item, line, own);
	json_object_set_new(item, "true_sharing", json_boolean(common));
	if (variable) {
		const uint64_t bytes = common ?: (line->written[0] | line->written[1]) & own;

		shared_name(item, variable->name,
			    line->first->line + (uint64_t)__builtin_ctzll(bytes) - variable->from,
			    variable->from % LINE_BYTES);
	}
	return item;
}

static void add_line(json_t *items, struct line *line)
{
	for (const struct sample_touch *at = line->first; at < line->end; at++)
		line->written[at->cpu] |= at->is_cause ? at->bytes : 0;

	const uint64_t all = line->written[0] | line->written[1];

	for (uint64_t left = all, own; left; left &= ~own) {
		own = line->first->line < FIRST_STATIC_ADDRESS ? ~UINT64_C(0)
							       : first_variable(line, left);
		shared_add(items, item_of(line, own), left == all);
	}
}

static json_t *shared_in(const struct sample_head *sample, const struct counted_kernel *kernel)
{
	const size_t size = sample->nr_touches * sizeof(struct sample_touch);
	AUTO_FREE struct sample_touch *touches =
		memcpy(xmalloc(size + 1), sample_touches(sample), size);
	const struct sample_touch *end = touches + sample->nr_touches;
	json_t *items = json_array();

	qsort(touches, sample->nr_touches, sizeof(*touches), by_line);
	for (struct line line = { .end = touches }; line.end < end; add_line(items, &line)) {
		line = (struct line){ line.end, line.end, .kernel = kernel };
		while (line.end < end && line.end->line == line.first->line)
			line.end++;
	}
	return json_pack("{so}", SHARED_AT, items);
}

/* The first sample has no turn before it. The two tasks need not do the same. */
json_t *samples_shared(const struct ledger *ledger, const struct counted_kernel *kernel)
{
	AUTO_JSON *turns = json_pack("[[][]]"), *tasks = json_array();

	for (const struct sample_head *at = samples_next(ledger, NULL);
	     at && (at = samples_next(ledger, at));)
		json_array_append_new(json_array_get(turns, at->cpu), shared_in(at, kernel));
	for (size_t cpu = 0; cpu < json_array_size(turns); cpu++)
		json_array_append_new(tasks, shared_merge(json_array_get(turns, cpu), OF_TURNS));
	return json_array_size(tasks) == json_array_size(turns) ? shared_merge(tasks, OF_TASKS)
								: NULL;
}
