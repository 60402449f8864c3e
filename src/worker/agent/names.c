#include "worker/agent/agent.h"

#include "host/landmarks.h"
#include "util/file.h"
#include "util/json.h"
#include "worker/worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int read_symbols(struct symbols *symbols, struct error *err)
{
	char *text = read_file(KALLSYMS, (size_t)MAX_SYMBOLS_MIB << 20, NULL);
	const int ret = text ? symbols_parse(symbols, text, err)
			     : error_set(err, "%s",
					 errno == ENOENT ? "the kernel lacks CONFIG_KALLSYMS"
							 : strerror(errno));

	free(text);
	return ret ? error_set(err, KALLSYMS " gives no names: %s", err->text) : 0;
}

static int ascending(const void *a, const void *b)
{
	const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

	return (left > right) - (left < right);
}

/* Takes the addresses in the function of the first, and gives their number. */
static size_t add_function(json_t *samples, const struct symbols *symbols,
			   const uint64_t *addresses, size_t count, bool by_clock)
{
	const struct symbol *symbol = symbols_find(symbols, *addresses);
	size_t taken = 1, streak = 1, peak = 1;

	for (; symbol && taken < count && addresses[taken] < symbol->to; taken++) {
		streak = addresses[taken] == addresses[taken - 1] ? streak + 1 : 1;
		peak = streak > peak ? streak : peak;
	}

	const size_t masked =
		symbol && by_clock && function_roles(symbol->name, ROLE_UNMASKS) ? peak : 0;

	if (masked) {
		char *name = xasprintf(PROFILE_MASKED("%s"), symbol->name);

		totals_add(samples, name, (double)masked);
		free(name);
	}
	totals_add(samples, symbol ? symbol->name : GENERATED_CODE, (double)(taken - masked));
	return taken;
}

void name_samples(struct symbols *symbols, json_t *reply)
{
	const json_t *list = json_at(reply, "addresses");
	const size_t count = json_array_size(list);
	const bool by_clock = text_is(json_text_at(reply, "event"), "cpu-clock");
	uint64_t *addresses = xcalloc(count + 1, sizeof(*addresses));
	struct error err;

	for (size_t i = 0; i < count; i++)
		addresses[i] = (uint64_t)json_integer_value(json_array_get(list, i));
	qsort(addresses, count, sizeof(*addresses), ascending);
	if (list && !symbols->count && read_symbols(symbols, &err))
		json_set_text(reply, "missing", err.text);
	for (size_t i = 0; symbols->count && i < count;)
		i += add_function(json_at(reply, "samples"), symbols, addresses + i, count - i,
				  by_clock);
	json_object_del(reply, "addresses");
	free(addresses);
}
