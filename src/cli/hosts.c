#include "cli/hosts.h"

#include "cli/guests.h"
#include "cli/own.h"
#include "cli/resume.h"
#include "cli/sides.h"
#include "side/remote/reboots.h"
#include "side/remote/ssh_side.h"
#include "util/cpus.h"
#include "worker/scratch.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_BOOT_TIMEOUT_S 600
#define DEFAULT_QUIET_S 5
#define DEFAULT_OUTPUT "syscost-boots/"
#define ALL_SIDES SIZE_MAX

const struct cli_option host_options[] = {
	{ "host", "DEST", "do it on this machine, over ssh; repeat it for several", 0 },
	{ "ssh", "CMD", "the command that reaches it (default ssh)", 0 },
	{ "host-dir", "DIR",
	  "where syscost lies there meanwhile (default " DEFAULT_SCRATCH_PARENT ")", 0 },
	{ 0 },
};

const struct cli_option reboot_options[] = {
	{ "reboot", NULL, "allow --host to be rebooted, for --kernel and --append", 0 },
	{ "initrd", "FILE", "boot with this (default: the machine's own; '' for none)", 0 },
	{ "boot-with", "CMD", "reboot by this shell command, run here, and not by kexec", 0 },
	{ "boot-timeout", "SECONDS", "how long a reboot may take (default 600)", 0 },
	{ "settle", "SECONDS", "how long it has to be idle after a boot (default 5)", 0 },
	{ "resume", NULL, "go on with the same command's run that broke off", 0 },
	{ 0 },
};

static const char *first_given(const struct args *args, const struct cli_option *options)
{
	while (options->name && !arg_count(args, options->name))
		options++;
	return options->name;
}

static bool would_reboot(const struct args *args)
{
	return arg_count(args, "host") &&
	       (arg_count(args, "kernel") || arg_count(args, "append") ||
		first_given(args, reboot_options) || text_is(args->command->name, "attribute"));
}

int hosts_check_options(const struct args *args, struct error *err)
{
	const char *ours = first_given(args, host_options) ?: first_given(args, reboot_options);

	if (!arg_count(args, "host"))
		return ours ? error_set(err, "--%s is for another machine, and needs --host DEST",
					ours)
			    : 0;
	for (const struct cli_option *at = guest_options; at->name; at++)
		if (arg_count(args, at->name) && !text_lists("kernel append", at->name))
			return error_set(
				err,
				"--%s is for a guest of this machine, and cannot go with --host",
				at->name);
	for (const struct cli_option *at = host_options + 1; at->name; at++)
		if (arg_count(args, at->name) > 1 &&
		    arg_count(args, at->name) != arg_count(args, "host"))
			return error_set(err, "give --%s once, or once for every --host", at->name);
	if (arg_count(args, "host") > 1 && would_reboot(args))
		return error_set(err, "a run with reboots takes one --host");
	if (arg_count(args, "host") > 1 && arg_count(args, "pairs"))
		return error_set(err, "machines take no turns, so there are no --pairs");
	return 0;
}

static int carry_commands(struct machine *machine, const struct args *args, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < arg_count(args, "command"); i++) {
		char *path = own_local_program(args, i), *name = xasprintf(CARRIED_COMMAND, i + 1);

		ret = path ? bundle_add_file(&machine->extras, path, name, err) : 0;
		free(name);
		free(path);
	}
	return ret;
}

static int init_machine(struct machine *machine, const struct args *args, size_t side,
			struct error *err)
{
	if (carry_commands(machine, args, err))
		return -1;
	return machine_init(machine, side_value(args, "host", side),
			    side_value(args, "ssh", side) ?: "ssh",
			    side_value(args, "host-dir", side) ?: DEFAULT_SCRATCH_PARENT, err);
}

/* Passes on what the syscost there has to know of one side, or of all. */
static void write_remote_run(struct words *argv, const struct args *args, size_t side)
{
	for (size_t i = 0; i < args->nr_given; i++) {
		const struct given_option *option = &args->given[i];

		if (text_lists("quick latency counters profile", option->name))
			words_add(argv, "--%s", option->name);
		else if (text_lists("timeout copies threads rounds command", option->name) ||
			 (side == ALL_SIDES &&
			  text_lists("wrap with dir cpu label pairs budget threshold",
				     option->name)))
			words_add(argv, "--%s=%s", option->name, option->value);
	}
	for (const struct cli_option *at = side_options; side != ALL_SIDES && at->name; at++)
		if (arg_count(args, at->name))
			words_add(argv, "--%s=%s", at->name, side_value(args, at->name, side));
	words_add(argv, "--");
	words_append(argv, &args->operands);
}

static int make_reboots(struct plan *plan, const struct args *args, struct error *err)
{
	struct reboots *reboots = xcalloc(1, sizeof(*reboots));
	double timeout_s = DEFAULT_BOOT_TIMEOUT_S;

	reboots->rebooter.machine = &reboots->machine;
	reboots->rebooter.command = arg_value(args, "boot-with");
	reboots->quiet_s = DEFAULT_QUIET_S;
	for (size_t i = 0; i < plan->nr_sides; i++) {
		struct side *side = &plan->sides[i];

		side->kernel = side_value(args, "kernel", i);
		write_remote_run(&reboots_join(reboots, side, side_value(args, "append", i) ?: "")
					  ->remote_run,
				 args, i);
	}
	if (arg_real(args, "boot-timeout", 1, 86400, &timeout_s, err) ||
	    arg_real(args, "settle", 0, 3600, &reboots->quiet_s, err))
		return -1;
	reboots->rebooter.timeout_ns = (int64_t)(timeout_s * NS_PER_S);
	return init_machine(&reboots->machine, args, 0, err);
}

static size_t nr_machines(const struct plan *plan)
{
	return plan->apart ? plan->nr_sides : 1;
}

int hosts_from_args(struct plan *plan, const struct args *args, struct error *err)
{
	/* For now, any number that tells "all" from 1. */
	plan->sides[0].nr_cpus = 2;
	if (would_reboot(args))
		return make_reboots(plan, args, err);
	for (size_t i = 0; i < nr_machines(plan); i++) {
		struct ssh_settings *settings = xcalloc(1, sizeof(*settings));

		plan->sides[i].kind = &ssh_side;
		plan->sides[i].settings = settings;
		if (init_machine(&settings->machine, args, i, err))
			return -1;
	}
	return 0;
}

int hosts_check_consent(const struct plan *plan, const struct args *args, struct error *err)
{
	struct words labels = { 0 };

	if (!would_reboot(args) || arg_count(args, "reboot"))
		return 0;
	if (text_is(args->command->name, "attribute"))
		return error_set(err,
				 "this would reboot %s a dozen times or more for each of its "
				 "mitigations; add --reboot to allow that",
				 arg_value(args, "host"));
	for (size_t i = 0; plan->nr_sides > 1 && i < plan->nr_sides; i++)
		words_add(&labels, "'%s'", plan->sides[i].label);

	char *list = words_take(&labels, " and ");
	char *often = plan->pace.budget_ns ? xasprintf("for up to %s s", arg_value(args, "budget"))
					   : xasprintf("%zu times", reboots_length(plan) + 1);

	error_format(
		err, "this would reboot %s %s: %s%s, and then back; add --reboot to allow that",
		arg_value(args, "host"), often, *list ? "by turns into " : "once to measure", list);
	free(often);
	free(list);
	return -1;
}

const char *hosts_output(const struct args *args)
{
	return arg_value(args, "output") ?: would_reboot(args) ? DEFAULT_OUTPUT : NULL;
}

static int reach(struct machine *machine, struct error *err)
{
	return machine_connect(machine, SHELL_PATIENCE_NS, err) || machine_claim(machine, err)
		       ? machine_blame(machine, err)
		       : 0;
}

static int check_there(struct side *side, struct machine *machine, const struct words *remote_run,
		       struct error *err)
{
	json_t *answer = remote_run_check(machine, remote_run, err);

	side->nr_cpus = (unsigned int)message_count(answer, "cpus", MAX_CPUS);
	json_decref(answer);
	return answer ? 0 : machine_blame(machine, err);
}

static int connect_machine(struct plan *plan, const struct args *args, size_t index,
			   struct error *err)
{
	struct side *side = &plan->sides[index];
	struct ssh_settings *settings = side->settings;

	words_add(&settings->remote_run, "--seed=%" PRIu64, plan->seed);
	if (plan->apart) {
		say("%s is %s", side->label, settings->machine.destination);
		words_add(&settings->remote_run, "--label=%s", side->label);
		words_add(&settings->remote_run, "--side={\"apart\":true}");
	} else if (plan->nr_sides > 1) {
		words_add(&settings->remote_run, "--compare");
	}
	write_remote_run(&settings->remote_run, args, plan->apart ? index : ALL_SIDES);
	return reach(&settings->machine, err)
		       ?: check_there(side, &settings->machine, &settings->remote_run, err);
}

static int connect_reboots(struct measurement *measurement, const struct args *args,
			   struct error *err)
{
	struct plan *plan = &measurement->plan;
	struct reboots *reboots = reboots_of(plan);

	if (open_journal(&reboots->journal, measurement, args, err) || reboots_begin(reboots, err))
		return -1;
	for (size_t i = 0; i < plan->nr_sides; i++) {
		struct side *side = &plan->sides[i];
		const struct reboot_settings *settings = side->settings;

		if (reboots_choose_kernel(side, side_value(args, "initrd", i), err) ||
		    check_there(side, &reboots->machine, &settings->remote_run, err))
			return -1;
	}
	/* The machine may be in a boot with fewer CPUs now. */
	if (reboots->journal.resumed)
		plan->sides[0].nr_cpus =
			(unsigned int)message_count(reboots->journal.state, "cpus", MAX_CPUS);
	json_set_number(reboots->journal.state, "cpus", plan->sides[0].nr_cpus);
	return 0;
}

static int mention_trial(const struct reboots *reboots, struct error *err)
{
	if (json_true_at(reboots->journal.state, "away"))
		error_format(err,
			     "%s. That run has not brought its machine back; to give it up, reboot "
			     "the machine and remove %s there",
			     err->text, reboots->machine.dir);
	return -1;
}

int hosts_connect(struct measurement *measurement, const struct args *args, struct error *err)
{
	int ret = 0;

	if (would_reboot(args))
		return connect_reboots(measurement, args, err)
			       ? mention_trial(reboots_of(&measurement->plan), err)
			       : 0;
	for (size_t i = 0; !ret && i < nr_machines(&measurement->plan); i++)
		ret = connect_machine(&measurement->plan, args, i, err);
	return ret;
}

json_t *hosts_describe(const struct args *args, size_t nth, struct error *err)
{
	struct machine machine = { 0 };
	json_t *answer = NULL;

	if (!init_machine(&machine, args, nth, err) && !reach(&machine, err)) {
		answer = remote_run_check(&machine, &(struct words){ 0 }, err);
		if (!answer)
			machine_blame(&machine, err);
	}

	json_t *host = json_incref(json_at(answer, "host"));

	json_decref(answer);
	machine_free(&machine);
	return host;
}
