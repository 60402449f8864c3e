#include "cli/cli.h"

static int ab(const struct options *options)
{
	AUTO_MEASUREMENT measurement = { .doc.threshold = option_number(options, OPT_THRESHOLD) };
	AUTO_PICK pick = { 0 };
	struct error err;

	if (gate_check(options, &metrics[AT_TIME], &err) ||
	    sides_from_options(&measurement.plan, options, true, &err) ||
	    pick_from_operands(&pick, options, true, &err) ||
	    measurement_prepare(&measurement, options, "core", &err) ||
	    bisect_check(&measurement.plan, options, &err))
		return exit_with(EXIT_USAGE, &err);
	return measurement_conclude(&measurement, options, &pick, measurement_run(&measurement));
}

COMMAND(ab, .name = "ab", .operands = "[PATTERN...]",
	.summary = "Compare two or more sides that take turns",
	.details = "Compares sides whose workers are alive together and take turns. An\n"
		   "option given once holds for all sides. Repeated options make the sides,\n"
		   "matched by position, and the first is the baseline:\n\n"
		   "  syscost ab --with none --with seccomp-args syscall/getpid\n"
		   "  syscost ab --wrap env --wrap 'setpriv --no-new-privs' core\n"
		   "  syscost ab --kernel bzImage --append pti=off --append pti=on\n"
		   "  syscost ab --kernel old/bzImage --kernel new/bzImage\n"
		   "  syscost ab --host box --reboot --append pti=off --append pti=on\n\n"
		   "With none repeated, two identical sides show the noise floor.",
	.order = 20,
	.options = { SIDE_OPTIONS, GUEST_OPTIONS, HOST_OPTIONS, REBOOT_OPTIONS, OPT_THRESHOLD,
		     OPT_FAIL_ON, OPT_IGNORE, OPT_BISECT, OPT_PAIRS, OPT_BUDGET, METRIC_OPTIONS,
		     RESULT_OPTIONS, OPT_FORMAT, PICK_OPTIONS, ROW_OPTIONS, OPT_TIMEOUT },
	.formats = WITH_FORMAT(COMMIT), .takes_patterns = true, .run = ab);
