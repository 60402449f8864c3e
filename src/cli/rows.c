#include "cli/cli.h"
#include "worker/row.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_COUNTED_TASKS 2

static unsigned int parse_copies(const char *word, unsigned int nr_cpus)
{
	char *end;

	if (!strcmp(word, "all"))
		return nr_cpus;

	const unsigned long copies = strtoul(word, &end, 10);

	return isdigit((unsigned char)*word) && !*end && copies <= MAX_COPIES ? (unsigned int)copies
									      : 0;
}

static int add_rows(struct plan *plan, const struct bench *bench, const char *list, bool threads,
		    struct error *err)
{
	const unsigned int nr_cpus = plan->counting ? MOST_COUNTED_TASKS : plan->sides[0].nr_cpus;
	AUTO_WORDS words = { 0 };
	unsigned int copies = 0;

	words_split(&words, list, ", ");
	for (size_t i = 0; i < words.count && (copies = parse_copies(words.at[i], nr_cpus)); i++) {
		if (plan->counting && copies > MOST_COUNTED_TASKS)
			return error_set(err,
					 "a count takes --%s 1 or 2, since two tasks show every "
					 "line that more would share; 'syscost ab' times more",
					 threads ? "threads" : "copies");
		plan_add_row(plan, bench, threads ? as_threads(copies) : as_copies(copies));
	}
	if (!copies)
		return error_set(err,
				 "--%s takes numbers from 1 to %d or 'all', as in 1,4,all; "
				 "not '%s'",
				 threads ? "threads" : "copies", MAX_COPIES, list);
	return 0;
}

int rows_from_options(struct plan *plan, const struct options *options, const char *fallback,
		      struct error *err)
{
	const char *copies = option_text(options, OPT_COPIES),
		   *threads = option_text(options, OPT_THREADS);
	AUTO_SELECTION selection = { 0 };
	int ret = selection_choose(&selection, &options->operands, fallback, err);

	if ((plan->loop_ns || plan->counting) && !copies && !threads)
		copies = "1";
	for (size_t i = 0; !ret && i < selection.count; i++) {
		const struct bench *bench = selection.at[i];

		if (copies || !threads)
			ret = add_rows(plan, bench, copies ?: bench->copies ?: "1", false, err);
		if (threads && !ret)
			ret = add_rows(plan, bench, threads, true, err);
	}
	return ret;
}
