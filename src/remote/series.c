/* The beginning and the end of a series, and its sides. turns.c has what lies between. */
#include "remote/series.h"

#include "remote/arguments.h"
#include "remote/errand.h"
#include "run/review.h"
#include "util/interrupt.h"

#include <stdlib.h>
#include <string.h>

struct reboot_settings *series_join(struct series *series, struct side *side, const char *append)
{
	struct reboot_settings *settings = xcalloc(1, sizeof(*settings));
	char *shown = arguments_public(append);

	settings->series = series;
	settings->append = xstrdup(append);
	series->nr_users++;
	side->launcher = &reboot_launcher;
	side->settings = settings;
	json_set_text(side->description, "append", shown);
	json_set_text(side->description, "rebooted",
		      series->rebooter.command ? "--boot-with" : "kexec");
	free(shown);
	return settings;
}

static int learn_first(struct series *series, struct error *err)
{
	struct rebooter *rebooter = &series->rebooter;
	struct journal *journal = &series->journal;

	if (!journal->resumed)
		journal_set_first(journal, &series->machine.now);
	journal_get_first(journal, &rebooter->first);
	if (kernel_of_boot(&rebooter->first_kernel, &series->machine, &rebooter->first, err))
		return -1;
	if (journal->resumed && !series->machine.lasting && !boot_is_first(rebooter))
		return error_set(err,
				 "cannot resume %s: the machine's own kernel or arguments have "
				 "changed since",
				 journal->dir);
	return boot_check_way_back(rebooter, err);
}

int series_begin(struct series *series, struct error *err)
{
	struct machine *machine = &series->machine;
	json_t *state = series->journal.state;

	if (journal_pin(&series->journal, "syscost itself, or a --bench file",
			bundle_hash(&machine->syscost), err) ||
	    journal_pin(&series->journal, "the program of a --command",
			bundle_hash(&machine->extras), err))
		return -1;
	if (series->journal.resumed) {
		free(machine->token);
		machine->token = xstrdup(json_text_at(state, "token"));
		series->rebooter.loaded = machine->lasting = json_true_at(state, "away");
		series->rebooter.loaded &= !series->rebooter.command;
	}
	json_set_text(state, "token", machine->token);
	if (machine_connect(machine, SHELL_PATIENCE_NS, err) ||
	    boot_check_machine(&series->rebooter, err) || machine_claim(machine, err) ||
	    learn_first(series, err))
		return machine_blame(machine, err);
	return 0;
}

static int check_order(const struct side *side, struct error *err)
{
	const struct reboot_settings *settings = side->settings;
	struct series *series = settings->series;
	const struct boot_order order = { "", &series->kernels[settings->kernel],
					  settings->append };

	return boot_check_order(&series->rebooter, &order, err);
}

static const char *origin(const struct boot_file *file)
{
	return file->source ?: file->path;
}

int series_choose_kernel(struct side *side, const char *initrd, struct error *err)
{
	struct reboot_settings *settings = side->settings;
	struct series *series = settings->series;
	struct kernel *kernel = PUSH(series->kernels, series->nr_kernels);

	settings->kernel = series->nr_kernels - 1;
	if (kernel_choose(kernel, &series->machine, side->kernel ?: "", initrd,
			  &series->rebooter.first_kernel, err) ||
	    check_order(side, err))
		return machine_blame(&series->machine, err);
	if (side->kernel && *side->kernel) {
		json_set_text(side->description, "kernel", basename(side->kernel));
		say("'%s' %s is Linux %s, and boots with %s", origin(&kernel->image),
		    kernel->image.source ? "here" : "there",
		    kernel->version ?: "of an unknown version",
		    origin(&kernel->initrd) ?: "no initrd");
	}

	char *what = xasprintf("the kernel or initrd of side %zu", series->nr_kernels);
	const int ret = journal_pin(&series->journal, what, kernel_hash(kernel), err);

	free(what);
	return ret;
}

static int derive(struct side *copy, const char *append, struct error *err)
{
	const struct reboot_settings *original = copy->settings;
	char *all = arguments_merge(original->append, append);
	struct reboot_settings *settings = series_join(original->series, copy, all);

	settings->kernel = original->kernel;
	words_append(&settings->errand, &original->errand);
	free(all);
	return check_order(copy, err);
}

/* A crash leaves scratch directories, which an errand sweeps. */
static void sweep(const struct plan *plan, struct machine *machine)
{
	struct error ignored;

	for (const struct side *side = plan->sides; side < plan->sides + plan->nr_sides; side++)
		if (side == plan->sides || !text_is(side->dir, side[-1].dir))
			json_decref(errand_check(
				machine, &((struct reboot_settings *)side->settings)->errand,
				&ignored));
}

static int put_back(const struct plan *plan, struct series *series, struct error *err)
{
	struct machine *machine = &series->machine;

	interrupt_rearm();
	if (!series->rebooter.lost || series->rebooter.command)
		say("bringing %s back to its first kernel%s", machine->destination,
		    interrupted() ? "; another Ctrl-C leaves it as it is" : "");
	if (boot_back(&series->rebooter, err))
		return -1;
	sweep(plan, machine);
	if (machine_leave(machine, err))
		return -1;
	machine->lasting = false;
	json_object_del(series->journal.state, "away");
	return 0;
}

static int put_back_despite_ctrl_c(const struct plan *plan, struct series *series,
				   struct error *err)
{
	const bool warned = interrupted();
	const int ret = put_back(plan, series, err);

	return ret && !warned && interrupt_pending() ? put_back(plan, series, err) : ret;
}

static int finish(const struct plan *plan, bool complete, struct error *err)
{
	struct series *series = series_of(plan);
	struct journal *journal = &series->journal;

	if (series->machine.lasting && put_back_despite_ctrl_c(plan, series, err))
		return error_set(
			err,
			"%s is not back on its first kernel: %s. Once it answers, the same "
			"command with --resume goes on; or reset it, and remove %s there",
			series->machine.destination, err->text, series->machine.dir);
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

static void series_free(struct series *series)
{
	for (size_t i = 0; i < series->nr_kernels; i++)
		kernel_free(&series->kernels[i]);
	free(series->kernels);
	kernel_free(&series->rebooter.first_kernel);
	identity_free(&series->rebooter.first);
	words_free(&series->rebooter.varied);
	journal_free(&series->journal);
	machine_free(&series->machine);
	free(series);
}

static void free_settings(void *own)
{
	struct reboot_settings *settings = own;

	if (!--settings->series->nr_users)
		series_free(settings->series);
	words_free(&settings->errand);
	free(settings->append);
	free(settings);
}

const struct launcher reboot_launcher = {
	.carry_out = series_measure,
	.survey = series_survey,
	.finish = finish,
	.review = review_arguments,
	.derive = derive,
	.free_settings = free_settings,
	.patience = 1,
	.boots = true,
};
