#include "cli/bisect.h"
#include "cli/conclude.h"
#include "cli/output.h"
#include "cli/own.h"
#include "cli/pick.h"
#include "cli/sides.h"

#include <math.h>

static int prepare(struct measurement *measurement, const struct args *args, struct ending *ending,
		   struct error *err)
{
	struct verdict_policy *policy = &ending->policy;
	struct plan *plan = &measurement->plan;

	plan->counting = true;
	measurement->doc.threshold = NAN;
	if (!arg_count(args, "kernel"))
		return error_set(err, "count boots a kernel, and needs --kernel IMAGE");
	if (verdict_parse(args, policy, err) || verdict_check(policy, true, err) ||
	    sides_from_args(plan, args, true, err))
		return -1;
	if (plan->nr_sides < 2 && policy->fail_on)
		return error_set(err, "--fail-on needs two sides; repeat --kernel, or give a saved "
				      "count to 'syscost compare'");
	if (output_check_sides(ending->format, plan->nr_sides, err) ||
	    pick_from_operands(&ending->pick, args, "core", plan->nr_sides > 1, err) ||
	    measurement_prepare(measurement, args, "core", err))
		return -1;
	return arg_count(args, "bisect") ? bisect_check(plan, err) : 0;
}

static int count(const struct args *args)
{
	struct measurement measurement = { 0 };
	struct ending ending = { 0 };
	struct error err;

	if (output_format(args, &ending.format, &err) || output_check(ending.format, true, &err) ||
	    prepare(&measurement, args, &ending, &err))
		return conclude(&measurement, args, &ending, exit_with(EXIT_USAGE, &err));
	return conclude(&measurement, args, &ending, measurement_run(&measurement));
}

static const struct cli_option options[] = {
	{ "kernel", "IMAGE", "boot this bzImage under QEMU, and count inside it", 0 },
	{ "append", "ARGS", "its boot arguments, such as pti=off", 0 },
	{ "with", "SETTING", "none, seccomp, seccomp-args, ssbd or stibp", 0 },
	{ "symbols", "FILE", "its System.map or vmlinux, if it has no kallsyms", 0 },
	{ "fail-on", "more",
	  "exit with status 1 if the verdict of a row is more, by its instructions or its costly "
	  "events, or if a row fails",
	  0 },
	{ "bisect", NULL,
	  "exit as 'git bisect run' expects: 0 not more, 1 more, 125 cannot tell, 128 error", 0 },
	{ "boots", "N",
	  "how often to count every row (default: 2, and more for rows that differ; for a lone "
	  "side, as many as a later comparison takes)",
	  0 },
	{ "quick", NULL, "stop a lone side after 2 boots", 0 },
	{ "output", "FILE", "save the result; a directory gets a new file", 'o' },
	{ "label", "TEXT", "name the result, or each side", 0 },
	{ "seed", "N", "for the shuffled order (default: random; recorded)", 0 },
	{ "qemu-cpu", "MODEL",
	  "as for QEMU's -cpu, which decides the mitigations (default Haswell)", 0 },
	{ "memory", "SIZE", "the guest's memory, in MiB or as 2G (default 1G)", 0 },
	{ "qemu-args", "ARGS", "more arguments for QEMU, quoted as one", 0 },
	{ "modules", "LIST", "load these .ko files in the guest, each with any parameters", 0 },
	{ "setup", "CMD", "then run this in the guest, before measuring", 0 },
	{ "accel", "tcg", "the default, and the only one that can count", 0 },
	{ "dir", "DIR", "where the guest's scratch disk lies", 0 },
	{ 0 },
};

COMMAND(count, .name = "count", .operands = "--kernel IMAGE [PATTERN...]",
	.summary = "Count kernel instructions, by function",
	.details = "Boots the kernel under QEMU and counts the instructions of one\n"
		   "operation. That needs no KVM, root or quiet machine. Repeated options\n"
		   "make sides, as in ab, and then it lists the rows and functions that\n"
		   "changed:\n\n"
		   "  syscost count --kernel old/bzImage --kernel new/bzImage syscalls\n"
		   "  syscost count --kernel bzImage --append pti=off --append pti=on\n\n"
		   "Counts are not time; ab measures that.",
	.order = 22,
	.options = { options, bench_options, command_options, count_format_options, pick_options,
		     deadline_options },
	.run = count);
