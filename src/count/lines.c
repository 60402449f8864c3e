/* A count keeps its addresses until all boots are over, and then has them named at once. */
#include "count/places.h"
#include "result/code.h"

#include <string.h>

/* An instruction, or with a callee the site of a call. */
struct spent {
	uint64_t address;
	const char *callee;
	double calls, instructions;
	size_t place;
};

json_t *sample_addresses(const struct sample_head *sample, const struct symbols *symbols,
			 double ops)
{
	const struct sample_node *nodes = sample_nodes(sample);
	AUTO_FREE double *inclusive = xcalloc(sample->nr_nodes + 1, sizeof(*inclusive));
	AUTO_FREE struct spent *all =
		xcalloc(sample->nr_entries + sample->nr_nodes + 1, sizeof(*all));
	size_t count = 0;

	for (size_t i = 0; i < sample->nr_entries; i++)
		if (sample->entries[i].kind != KIND_NOP)
			all[count++] =
				(struct spent){ sample->entries[i].address,
						.instructions =
							(double)sample->entries[i].runs / ops };
	for (size_t i = 1; i < sample->nr_nodes; i++) {
		uint64_t own = 0;

		for (enum kind kind = 0; kind < NR_KINDS; kind++)
			own += nodes[i].runs[kind];
		for (size_t at = i; at; at = nodes[at].parent)
			inclusive[at] += (double)own;
	}
	for (size_t i = 1; i < sample->nr_nodes; i++) {
		const char *name = span_name(symbols, nodes[i].span);

		if (nodes[i].site && inclusive[i] > 0 &&
		    !text_is(name, span_name(symbols, nodes[nodes[i].parent].span)))
			all[count++] =
				(struct spent){ nodes[i].site, name, (double)nodes[i].calls / ops,
						.instructions = inclusive[i] / ops };
	}
	return json_stringn_nocheck((const char *)all, count * sizeof(*all));
}

/* A new array. */
static struct spent *spent_in(const json_t *count, size_t *length)
{
	const json_t *pieces = json_at(count, COUNT_ADDRESSES);
	struct spent *all = xmalloc(sizeof(*all));

	*length = 0;
	for (size_t i = 0; i < json_array_size(pieces); i++) {
		const json_t *piece = json_array_get(pieces, i);
		const size_t more = json_string_length(piece) / sizeof(*all);

		all = xrealloc(all, (*length + more + 1) * sizeof(*all));
		memcpy(all + *length, json_string_value(piece), more * sizeof(*all));
		*length += more;
	}
	return all;
}

static int by_place(const void *a, const void *b)
{
	const struct spent *left = a, *right = b;

	return (left->place > right->place) - (left->place < right->place)
		       ?: strcmp(left->callee ?: "", right->callee ?: "");
}

static void add_lines(json_t *count, struct places *places)
{
	json_t *lines = json_array(), *sites = json_array();
	size_t length;
	AUTO_FREE struct spent *all = spent_in(count, &length);

	for (size_t i = 0; i < length; i++)
		all[i].place = places_at(places, all[i].address);
	qsort(all, length, sizeof(*all), by_place);
	for (struct spent *at = all; at < all + length; at++) {
		json_t *list = at->callee ? sites : lines;

		if (at + 1 < all + length && !by_place(at, at + 1)) {
			at[1].calls += at->calls;
			at[1].instructions += at->instructions;
		} else if (at->place) {
			json_array_append_new(list, json_number((double)at->place));
			if (at->callee) {
				json_array_append_new(
					list, json_number((double)places_name(places, at->callee)));
				json_array_append_new(list,
						      json_number(per_operation(at->calls, 1)));
			}
			json_array_append_new(list,
					      json_number(per_operation(at->instructions, 1)));
		}
	}
	json_object_set_new(count, COUNT_LINES, lines);
	json_object_set_new(count, COUNT_SITES, sites);
}

int vmlinux_check(const struct counted_kernel *kernel, const json_t *host, struct error *err)
{
	const char *booted = json_text_at(host, "kernel.build_id");

	if (booted && kernel->vmlinux_id && !text_is(booted, kernel->vmlinux_id))
		return error_set(err,
				 "its vmlinux is from another build than the kernel that booted");
	if (!kernel->symbols_given && (!booted || !kernel->vmlinux_id))
		return error_set(err, "no build ID shows that the vmlinux beside the image is this "
				      "kernel's; give it with --symbols");
	return 0;
}

static int add_source(struct result *result, const struct counted_kernel *kernel, struct side *side,
		      struct places *places, struct error *err)
{
	for (size_t i = 0; i < result->nr_rows; i++) {
		size_t length;
		AUTO_FREE struct spent *all = spent_in(result->rows[i].count, &length);

		for (size_t j = 0; j < length; j++)
			*PUSH(places->addresses, places->nr_addresses) = all[j].address;
	}
	if (!places->nr_addresses)
		return 0;
	shared_add_sites(places, result);
	places_start(places, result->code);
	if (vmlinux_check(kernel, result->host, err) || places_find(places, kernel, side, err))
		return -1;
	for (size_t i = 0; i < result->nr_rows; i++)
		if (json_at(result->rows[i].count, COUNT_ADDRESSES))
			add_lines(result->rows[i].count, places);
	json_object_set(result->code, "names", places->names);
	json_object_set(result->code, "places", places->list);
	return 0;
}

static json_t *sizes_of(const struct result *result, const struct symbols *symbols)
{
	AUTO_JSON *ran = json_object();
	json_t *sizes = json_object();

	for (size_t i = 0; i < result->nr_rows; i++)
		json_object_update(ran, json_at(result->rows[i].count, COUNT_FUNCTIONS));
	for (const struct symbol *at = symbols->at; at < symbols->at + symbols->count; at++)
		if (json_object_get(ran, at->name))
			totals_add(sizes, at->name, (double)(at->to - at->from));
	return sizes;
}

void code_describe(struct result *result, const struct counted_kernel *kernel, struct side *side)
{
	AUTO_PLACES places = { 0 };
	struct error err;

	/* It has some if its counts began with those of an earlier run. */
	result->code = result->code ?: json_pack("{s{} sn sn}", "sizes", "names", "places");
	json_object_update_new(json_at(result->code, "sizes"), sizes_of(result, &kernel->symbols));
	if (add_source(result, kernel, side, &places, &err))
		notices_add(&result->notices, NOTICE_NO_LINES,
			    "there are no files and lines, since %s", err.text);
	for (size_t i = 0; i < result->nr_rows; i++)
		json_object_del(result->rows[i].count, COUNT_ADDRESSES);
	shared_describe_sites(result, &places, kernel, side);
}
