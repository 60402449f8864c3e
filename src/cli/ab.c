#include "cli/bisect.h"
#include "cli/conclude.h"
#include "cli/guests.h"
#include "cli/hosts.h"
#include "cli/output.h"
#include "cli/own.h"
#include "cli/pick.h"
#include "cli/rows.h"
#include "cli/sides.h"

static int ab(const struct args *args)
{
	struct measurement measurement = { 0 };
	struct ending ending = { 0 };
	struct error err;

	if (output_format(args, &ending.format, &err) ||
	    verdict_parse(args, &ending.policy, &err) ||
	    verdict_check(&ending.policy, false, &err) ||
	    sides_from_args(&measurement.plan, args, true, &err) ||
	    pick_from_operands(&ending.pick, args, "core", true, &err) ||
	    measurement_prepare(&measurement, args, "core", &err) ||
	    (arg_count(args, "bisect") && bisect_check(&measurement.plan, &err)))
		return conclude(&measurement, args, &ending, exit_with(EXIT_USAGE, &err));
	measurement.doc.threshold = ending.policy.threshold;
	return conclude(&measurement, args, &ending, measurement_run(&measurement));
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
	.options = { side_options, guest_options, host_options, reboot_options, verdict_options,
		     bisect_options, pair_options, budget_options, metric_options, measure_options,
		     comparison_format_options, pick_options, row_options, bench_options,
		     command_options, deadline_options },
	.run = ab);
