#include "cli/cli.h"

int count_prepare(struct measurement *measurement, const struct options *options, struct pick *pick,
		  struct error *err)
{
	struct plan *plan = &measurement->plan;

	if (!option_given(options, OPT_KERNEL))
		return error_set(err, "count boots a kernel, and needs --kernel IMAGE");
	if (gate_check(options, &metrics[AT_COUNT], err) ||
	    sides_from_options(plan, options, true, err))
		return -1;
	if (plan->nr_sides < 2 && option_given(options, OPT_FAIL_ON))
		return error_set(err, "--fail-on needs two sides; repeat --kernel, or give a saved "
				      "count to 'syscost compare'");
	if (plan->nr_sides < 2 && option_given(options, OPT_SERIES))
		return error_set(err, "--series needs two sides or more; repeat --kernel");
	return format_check(option_format(options), &metrics[AT_COUNT], plan->nr_sides, err) ||
	       pick_from_operands(pick, options, plan->nr_sides > 1, err) ||
	       measurement_prepare(measurement, options, "core", err) ||
	       bisect_check(plan, options, err);
}

static int count(const struct options *options)
{
	AUTO_MEASUREMENT measurement = { .plan.counting = true,
					 .doc.series = option_given(options, OPT_SERIES),
					 .doc.threshold = option_number(options, OPT_THRESHOLD) };
	AUTO_PICK pick = { 0 };
	struct error err;

	if (count_prepare(&measurement, options, &pick, &err))
		return exit_with(EXIT_USAGE, &err);
	return measurement_conclude(&measurement, options, &pick, measurement_run(&measurement));
}

COMMAND(count, .name = "count", .operands = "--kernel IMAGE [PATTERN...]",
	.summary = "Count kernel instructions, by function",
	.details = "Boots the kernel under QEMU and counts the instructions of one\n"
		   "operation. That needs no KVM, root or quiet machine. Repeated options\n"
		   "make sides, as in ab, and then it names the causes of what changed,\n"
		   "with their lines if a vmlinux with debug information lies beside:\n\n"
		   "  syscost count --kernel old/bzImage --kernel new/bzImage syscalls\n"
		   "  syscost count --kernel bzImage --append pti=off --append pti=on\n"
		   "  syscost count --kernel bzImage --copies 2 scale\n\n"
		   "Counts are not time; ab measures that.",
	.order = 22,
	.options = { OPT_KERNEL,    OPT_APPEND,	   OPT_WITH,   OPT_SYMBOLS,  OPT_FAIL_ON,
		     OPT_IGNORE,    OPT_THRESHOLD, OPT_BISECT, OPT_BOOTS,    OPT_QUICK,
		     OPT_OUTPUT,    OPT_LABEL,	   OPT_SEED,   OPT_QEMU_CPU, OPT_MEMORY,
		     OPT_QEMU_ARGS, OPT_MODULES,   OPT_SETUP,  OPT_ACCEL,    OPT_DIR,
		     OPT_BENCH,	    OPT_COMMAND,   OPT_FORMAT, PICK_OPTIONS, COUNT_OPTIONS,
		     OPT_TIMEOUT,   OPT_COPIES,	   OPT_THREADS },
	.wordings = { COUNTED_TASKS,
		      { OPT_KERNEL, .help = "boot this bzImage under QEMU, and count inside it" },
		      { OPT_FAIL_ON,
			"exit with status 1 if the verdict of a row is more, by its instructions "
			"or its costly events, or if a row fails",
			.value = "more" },
		      { OPT_THRESHOLD, .help = "let a smaller rise in instructions pass --fail-on "
					       "and --bisect (default 0)" },
		      { OPT_BISECT, .help = "exit as 'git bisect run' expects: 0 not more, 1 more, "
					    "125 cannot tell, 128 error" },
		      { OPT_QUICK, .help = "stop a lone side after 2 boots" },
		      { OPT_QEMU_CPU, .help = "as for QEMU's -cpu, which decides the mitigations "
					      "(default Haswell)" },
		      { OPT_ACCEL, "the default, and the only one that can count", .value = "tcg" },
		      { OPT_DIR, .help = "where the guest's scratch disk lies" } },
	.formats = WITH_FORMAT(COMMIT) | WITH_FORMAT(GO) | COUNT_EXPORTS, .takes_patterns = true,
	.run = count);
