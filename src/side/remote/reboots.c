/* The beginning and the end of a reboots, and its sides. turns.c has what lies between. */
#include "side/remote/reboots.h"

#include "run/scheduler.h"
#include "side/remote/arguments.h"
#include "side/remote/remote_run.h"
#include "util/spawn.h"

#include <stdlib.h>
#include <string.h>

struct reboot_settings *reboots_join(struct reboots *reboots, struct side *side, const char *append)
{
	struct reboot_settings *settings = xcalloc(1, sizeof(*settings));
	AUTO_FREE char *shown = arguments_public(append);

	settings->reboots = reboots;
	settings->append = xstrdup(append);
	reboots->nr_users++;
	side->kind = &reboot_side;
	side->settings = settings;
	json_set_text(side->description, "append", shown);
	json_set_text(side->description, "rebooted",
		      reboots->rebooter.command ? "--boot-with" : "kexec");
	return settings;
}

static int learn_first(struct reboots *reboots, struct error *err)
{
	struct rebooter *rebooter = &reboots->rebooter;
	struct journal *journal = &reboots->journal;

	if (!journal->resumed)
		journal_set_first(journal, &reboots->machine.now);
	journal_get_first(journal, &rebooter->first);
	if (kernel_of_boot(&rebooter->first_kernel, &reboots->machine, &rebooter->first, err))
		return -1;
	if (journal->resumed && !reboots->machine.lasting && !boot_is_first(rebooter))
		return error_set(err,
				 "cannot resume %s: the machine's own kernel or arguments have "
				 "changed since",
				 journal->dir);
	return boot_check_way_back(rebooter, err);
}

int reboots_begin(struct reboots *reboots, struct error *err)
{
	struct machine *machine = &reboots->machine;
	json_t *state = reboots->journal.state;

	if (journal_pin(&reboots->journal, "syscost itself, or a --bench file",
			bundle_hash(&machine->syscost), err) ||
	    journal_pin(&reboots->journal, "the program of a --command",
			bundle_hash(&machine->extras), err))
		return -1;
	if (reboots->journal.resumed) {
		free(machine->token);
		machine->token = xstrdup(json_text_at(state, "token"));
		reboots->rebooter.loaded = machine->lasting = json_true_at(state, "away");
		reboots->rebooter.loaded &= !reboots->rebooter.command;
	}
	json_set_text(state, "token", machine->token);
	if (machine_connect(machine, SHELL_PATIENCE_NS, err) ||
	    boot_check_machine(&reboots->rebooter, err) || machine_claim(machine, err) ||
	    learn_first(reboots, err))
		return machine_blame(machine, err);
	return 0;
}

static int check_order(const struct side *side, const char *append, struct error *err)
{
	const struct reboot_settings *settings = side->settings;
	struct reboots *reboots = settings->reboots;
	const struct boot_order order = { "", &reboots->kernels[settings->kernel], append };

	return boot_check_order(&reboots->rebooter, &order, err);
}

static const char *origin(const struct boot_file *file)
{
	return file->source ?: file->path;
}

int reboots_choose_kernel(struct side *side, const char *initrd, struct error *err)
{
	struct reboot_settings *settings = side->settings;
	struct reboots *reboots = settings->reboots;
	struct kernel *kernel = PUSH(reboots->kernels, reboots->nr_kernels);

	settings->kernel = reboots->nr_kernels - 1;
	if (kernel_choose(kernel, &reboots->machine, side->kernel ?: "", initrd,
			  &reboots->rebooter.first_kernel, err) ||
	    check_order(side, settings->append, err))
		return machine_blame(&reboots->machine, err);
	if (side->kernel && *side->kernel) {
		json_set_text(side->description, "kernel", basename(side->kernel));
		say("'%s' %s is Linux %s, and boots with %s", origin(&kernel->image),
		    kernel->image.source ? "here" : "there",
		    kernel->version ?: "of an unknown version",
		    origin(&kernel->initrd) ?: "no initrd");
	}

	AUTO_FREE char *what = xasprintf("the kernel or initrd of side %zu", reboots->nr_kernels);

	return journal_pin(&reboots->journal, what, kernel_hash(kernel), err);
}

static int can_derive(const struct side *side, const char *append, struct error *err)
{
	const struct reboot_settings *settings = side->settings;
	AUTO_FREE char *all = arguments_merge(settings->append, append);

	return check_order(side, all, err);
}

static int derive(struct side *copy, const char *append, struct error *err)
{
	const struct reboot_settings *original = copy->settings;
	AUTO_FREE char *all = arguments_merge(original->append, append);
	struct reboot_settings *settings = reboots_join(original->reboots, copy, all);

	settings->kernel = original->kernel;
	words_append(&settings->remote_run, &original->remote_run);
	return check_order(copy, settings->append, err);
}

/* A crash leaves scratch directories, which a remote run sweeps. */
static void sweep(const struct plan *plan, struct machine *machine)
{
	struct error ignored;

	for (const struct side *side = plan->sides; side < plan->sides + plan->nr_sides; side++)
		if (side == plan->sides || !text_is(side->dir, side[-1].dir))
			json_decref(remote_run_check(
				machine, &((struct reboot_settings *)side->settings)->remote_run,
				&ignored));
}

static int put_back(const struct plan *plan, struct reboots *reboots, struct error *err)
{
	struct machine *machine = &reboots->machine;

	interrupt_rearm();
	if (!reboots->rebooter.lost || reboots->rebooter.command)
		say("bringing %s back to its first kernel%s", machine->destination,
		    interrupted() ? "; another Ctrl-C leaves it as it is" : "");
	if (boot_back(&reboots->rebooter, err))
		return -1;
	sweep(plan, machine);
	if (machine_leave(machine, err))
		return -1;
	machine->lasting = false;
	json_object_del(reboots->journal.state, "away");
	return 0;
}

static int put_back_despite_ctrl_c(const struct plan *plan, struct reboots *reboots,
				   struct error *err)
{
	const bool warned = interrupted();
	const int ret = put_back(plan, reboots, err);

	return ret && !warned && interrupt_pending() ? put_back(plan, reboots, err) : ret;
}

static int finish(const struct plan *plan, bool complete, struct error *err)
{
	struct reboots *reboots = reboots_of(plan);
	struct journal *journal = &reboots->journal;

	if (reboots->machine.lasting && put_back_despite_ctrl_c(plan, reboots, err))
		return error_set(
			err,
			"%s is not back on its first kernel: %s. Once it answers, the same "
			"command with --resume goes on; or reset it, and remove %s there",
			reboots->machine.destination, err->text, reboots->machine.dir);
	if (journal->lock < 0)
		return 0;
	if (complete) {
		journal_complete(journal);
		return 0;
	}
	if (journal_save(journal, err))
		return -1;
	say("the boots so far are in %s; the same command with --resume goes on", journal->dir);
	return 0;
}

static void reboots_free(struct reboots *reboots)
{
	for (size_t i = 0; i < reboots->nr_kernels; i++)
		kernel_free(&reboots->kernels[i]);
	free(reboots->kernels);
	words_free(&reboots->rebooter.automatic_ibrs);
	kernel_free(&reboots->rebooter.first_kernel);
	identity_free(&reboots->rebooter.first);
	words_free(&reboots->rebooter.varied);
	journal_free(&reboots->journal);
	machine_free(&reboots->machine);
	free(reboots);
}

static void free_settings(void *own)
{
	struct reboot_settings *settings = own;

	if (!--settings->reboots->nr_users)
		reboots_free(settings->reboots);
	words_free(&settings->remote_run);
	free(settings->append);
	free(settings);
}

static const struct delegate delegate = { reboots_measure, reboots_survey, finish };

const struct side_kind reboot_side = {
	.delegate = &delegate,
	.review = review_arguments,
	.derive = derive,
	.can_derive = can_derive,
	.free_settings = free_settings,
	.patience = 1,
	.boots = true,
};
