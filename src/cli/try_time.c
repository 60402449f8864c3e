/* `try --time`: `ab` on the kernels that it has counted. */
#include "analysis/reach.h"
#include "cli/cli.h"
#include "report/export/export.h"
#include "side/guest/guest.h"
#include "util/file.h"

#include <math.h>
#include <strings.h>

#define MOST_ROWS 6

static const enum option_id of_time[] = { OPT_ACCEL, OPT_PAIRS, OPT_BUDGET, HOST_OPTIONS,
					  REBOOT_OPTIONS };

int try_check_time(const struct options *options, struct error *err)
{
	for (size_t i = 0; !option_given(options, OPT_TIME) && i < ARRAY_SIZE(of_time); i++)
		if (option_given(options, of_time[i]))
			return error_set(err, "--%s is for --time", option_table[of_time[i]].name);
	if (!option_given(options, OPT_TIME))
		return 0;
	if (option_given(options, OPT_EACH))
		return error_set(err, "--time takes two kernels; find the commit with --each, and "
				      "then time that one");
	if (option_number(options, OPT_PAIRS) < (double)pairs_needed(MOST_ROWS))
		return error_set(err,
				 "--time may have %d rows to time, which takes at least %zu pairs",
				 MOST_ROWS, pairs_needed(MOST_ROWS));
	if (option_given(options, OPT_PAIRS) && option_given(options, OPT_BUDGET))
		return error_set(err, BUDGET_OR_PAIRS);
	if (option_given(options, OPT_HOST))
		return option_given(options, OPT_REBOOT)
			       ? 0
			       : error_set(err,
					   "--time would reboot the --host, and so needs --reboot");
	return strcasecmp(option_text(options, OPT_ACCEL) ?: "kvm", "kvm") ? 0
									   : qemu_check_kvm(err);
}

/* Time can move where the work has not, so the rows that only run the change come next. */
static void choose_rows(struct words *rows, const struct view *view)
{
	AUTO_JSON *costs = json_object();
	AUTO_WORDS moved = { 0 }, met = { 0 };

	moved_rows(&moved, &view->all);
	for (size_t i = 0; i < view->all.count; i++)
		if (view->all.at[i]->verdict && change_meets_patch(view->all.at[i]))
			json_set_number(costs, view->all.at[i]->name,
					1 / (1 + view->all.at[i]->before));
	totals_names(&met, costs);
	words_append(&moved, &met);
	for (size_t i = 0; i < moved.count && rows->count < MOST_ROWS; i++)
		words_add_once(rows, moved.at[i]);
}

int try_time(struct measurement *counted, const struct options *given, const struct words *images,
	     const struct words *labels)
{
	AUTO(options_free) struct options options;
	AUTO_MEASUREMENT measurement = { .doc.threshold = NAN };
	AUTO_WORDS rows = { 0 };
	struct error err;

	choose_rows(&rows, &counted->view);
	if (!rows.count) {
		say_warning("--time has no row to time, since none moved or runs the change");
		return EXIT_DONE;
	}
	options_for_kernels(&options, "ab", given,
			    SHAPES_OUTPUT | (option_given(given, OPT_HOST) ? FOR_GUEST : 0), images,
			    labels, &rows);
	default_to_cgroup(&options);

	/* Otherwise they would be saved in the user's tree, and become part of the next patch. */
	AUTO_FREE char *boots = path_beside(images->at[images->count - 1], "boots/");

	if (option_given(given, OPT_HOST))
		*PUSH(options.given, options.nr_given) =
			(struct given_option){ OPT_OUTPUT, .text = boots };
	if (sides_from_options(&measurement.plan, &options, true, &err) ||
	    measurement_prepare(&measurement, &options, NULL, &err))
		return exit_with(EXIT_USAGE, &err);

	const int status = measurement_run(&measurement);

	if (measurement.view.sides) {
		view_say_notices(&measurement.view);
		counted->doc.timed = comparison_json(&measurement.view);
	}
	return status;
}
