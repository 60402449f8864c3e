#include "cli/cli.h"
#include "side/remote/reboots.h"
#include "side/remote/remote_run.h"
#include "util/cpus.h"
#include "worker/scratch.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_OUTPUT "syscost-boots/"
#define ALL_SIDES SIZE_MAX

static bool would_reboot(const struct options *options)
{
	return option_given(options, OPT_HOST) && (option_with(options, FOR_BOOT | FOR_REBOOT) ||
						   text_is(options->command->name, "attribute"));
}

int hosts_check_options(const struct options *options, struct error *err)
{
	const size_t nr_hosts = option_given(options, OPT_HOST);
	const enum option_id misfit =
		option_with(options, nr_hosts ? FOR_GUEST : FOR_HOST | FOR_REBOOT);

	if (misfit)
		return error_set(
			err,
			nr_hosts ? "--%s is for a guest of this machine, and cannot go with --host"
				 : "--%s is for another machine, and needs --host DEST",
			option_table[misfit].name);
	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		if (option_table[id].traits & FOR_HOST && option_given(options, id) > 1 &&
		    option_given(options, id) != nr_hosts)
			return error_set(err, "give --%s once, or once for every --host",
					 option_table[id].name);
	if (nr_hosts > 1 && would_reboot(options))
		return error_set(err, "a run with reboots takes one --host");
	if (nr_hosts > 1 && option_given(options, OPT_PAIRS))
		return error_set(err, "machines take no turns, so there are no --pairs");
	return 0;
}

static int carry_commands(struct machine *machine, const struct options *options, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < option_given(options, OPT_COMMAND); i++) {
		AUTO_FREE char *path = own_local_program(options, i),
			       *name = xasprintf(CARRIED_COMMAND, i + 1);

		ret = path ? bundle_add_file(&machine->extras, path, name, err) : 0;
	}
	return ret;
}

static int init_machine(struct machine *machine, const struct options *options, size_t side,
			struct error *err)
{
	if (carry_commands(machine, options, err))
		return -1;
	return machine_init(machine, side_text(options, OPT_HOST, side),
			    side_text(options, OPT_SSH, side),
			    side_text(options, OPT_HOST_DIR, side), err);
}

/* Passes on what the syscost there has to know of one side, or of all. */
static void write_remote_run(struct words *argv, const struct options *options, size_t side)
{
	const unsigned int wanted = side == ALL_SIDES ? SENT | SENT_JOINTLY : SENT;

	for (const struct given_option *at = options->given;
	     at < options->given + options->nr_given; at++) {
		const struct option_entry *option = &option_table[at->id];
		const bool own = side != ALL_SIDES && option->traits & PER_SIDE;

		if (option->traits & wanted &&
		    (!own || at->text == side_text(options, at->id, side)))
			words_add(argv, at->text ? "--%s=%s" : "--%s", option->name, at->text);
	}
	words_add(argv, "--");
	words_append(argv, &options->operands);
}

static int make_reboots(struct plan *plan, const struct options *options, struct error *err)
{
	struct reboots *reboots = xcalloc(1, sizeof(*reboots));

	reboots->rebooter.machine = &reboots->machine;
	reboots->rebooter.command = option_text(options, OPT_BOOT_WITH);
	reboots->quiet_s = option_number(options, OPT_SETTLE);
	for (size_t i = 0; i < plan->nr_sides; i++) {
		struct side *side = &plan->sides[i];

		side->kernel = side_text(options, OPT_KERNEL, i);
		write_remote_run(
			&reboots_join(reboots, side, side_text(options, OPT_APPEND, i))->remote_run,
			options, i);
	}
	reboots->rebooter.timeout_ns =
		(int64_t)(option_number(options, OPT_BOOT_TIMEOUT) * NS_PER_S);
	return init_machine(&reboots->machine, options, 0, err);
}

static size_t nr_machines(const struct plan *plan)
{
	return plan->apart ? plan->nr_sides : 1;
}

int hosts_from_options(struct plan *plan, const struct options *options, struct error *err)
{
	/* For now, any number that tells "all" from 1. */
	plan->sides[0].nr_cpus = 2;
	if (would_reboot(options))
		return make_reboots(plan, options, err);
	for (size_t i = 0; i < nr_machines(plan); i++) {
		struct ssh_settings *settings = xcalloc(1, sizeof(*settings));

		plan->sides[i].kind = &ssh_side;
		plan->sides[i].settings = settings;
		if (init_machine(&settings->machine, options, i, err))
			return -1;
	}
	return 0;
}

int hosts_check_consent(const struct plan *plan, const struct options *options, struct error *err)
{
	struct words labels = { 0 };

	if (!would_reboot(options) || option_given(options, OPT_REBOOT))
		return 0;
	if (text_is(options->command->name, "attribute"))
		return error_set(err,
				 "this would reboot %s a dozen times or more for each of its "
				 "mitigations; add --reboot to allow that",
				 option_text(options, OPT_HOST));
	for (size_t i = 0; plan->nr_sides > 1 && i < plan->nr_sides; i++)
		words_add(&labels, "'%s'", plan->sides[i].label);

	AUTO_FREE char *list = words_take(&labels, " and ");
	AUTO_FREE char *often =
		plan->pace.budget_ns ? xasprintf("for up to %s s", option_text(options, OPT_BUDGET))
				     : xasprintf("%zu times", reboots_length(plan) + 1);

	error_format(err,
		     "this would reboot %s %s: %s%s, and then back; add --reboot to allow that",
		     option_text(options, OPT_HOST), often,
		     *list ? "by turns into " : "once to measure", list);
	return -1;
}

const char *hosts_output(const struct options *options)
{
	return option_text(options, OPT_OUTPUT) ?: would_reboot(options) ? DEFAULT_OUTPUT : NULL;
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

static int connect_machine(struct plan *plan, const struct options *options, size_t index,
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
	write_remote_run(&settings->remote_run, options, plan->apart ? index : ALL_SIDES);
	return reach(&settings->machine, err)
		       ?: check_there(side, &settings->machine, &settings->remote_run, err);
}

static int connect_reboots(struct measurement *measurement, const struct options *options,
			   struct error *err)
{
	struct plan *plan = &measurement->plan;
	struct reboots *reboots = reboots_of(plan);

	if (open_journal(&reboots->journal, measurement, options, err) ||
	    reboots_begin(reboots, err))
		return -1;
	for (size_t i = 0; i < plan->nr_sides; i++) {
		struct side *side = &plan->sides[i];
		const struct reboot_settings *settings = side->settings;

		if (reboots_choose_kernel(side, side_text(options, OPT_INITRD, i), err) ||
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

int hosts_connect(struct measurement *measurement, const struct options *options, struct error *err)
{
	int ret = 0;

	if (would_reboot(options))
		return connect_reboots(measurement, options, err)
			       ? mention_trial(reboots_of(&measurement->plan), err)
			       : 0;
	for (size_t i = 0; !ret && i < nr_machines(&measurement->plan); i++)
		ret = connect_machine(&measurement->plan, options, i, err);
	return ret;
}

json_t *hosts_describe(const struct options *options, size_t nth, struct error *err)
{
	struct machine machine = { 0 };
	AUTO_JSON *answer = NULL;

	if (!init_machine(&machine, options, nth, err) && !reach(&machine, err)) {
		answer = remote_run_check(&machine, &(struct words){ 0 }, err);
		if (!answer)
			machine_blame(&machine, err);
	}

	json_t *host = json_incref(json_at(answer, "host"));

	machine_free(&machine);
	return host;
}
