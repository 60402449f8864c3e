#include "side/remote/boot.h"

#include "side/remote/arguments.h"
#include "util/spawn.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RETRY_NS (NS_PER_S / 2)
/* A firewall that allows six logins in 30 s would otherwise never let us in again. */
#define EAGER_NS (90 * NS_PER_S)
#define LATE_RETRY_NS (7 * NS_PER_S)
/* A command that ends the boot may never return. One that fails does so sooner than this. */
#define LAST_COMMAND_NS (2 * NS_PER_S)
#define SSH_LOST_CONNECTION 255

char *boot_command_line(const struct rebooter *rebooter, const struct boot_order *order)
{
	const char *own = rebooter->first.command_line;

	return order->label ? arguments_for_trial(own, order->append) : xstrdup(own);
}

static void pause_for(int64_t duration_ns)
{
	poll(&(struct pollfd){ interrupt_fd(), POLLIN, 0 }, 1, (int)(duration_ns / NS_PER_MS));
}

/* What one attempt to log in has found. */
enum sighting {
	SEEN_NOTHING,
	SEEN_ENDING,  /* the boot that has been told to end */
	SEEN_STAYING, /* that, and it has said that it will not */
	SEEN_WANTED,
};

/* A login that hangs was begun too early, or is slow; only the time so far tells which. */
static enum sighting look(struct rebooter *rebooter, const char *old, int64_t waited_ns,
			  struct error *err)
{
	struct machine *machine = rebooter->machine;
	struct exchange exchange = { .patience_ns =
					     NS_PER_S + 3 * machine->login_ns + waited_ns / 20 };

	if (machine_connect(machine, exchange.patience_ns, err))
		return SEEN_NOTHING;
	if (!old || !text_is(machine->now.boot, old))
		return SEEN_WANTED;

	const bool stays = shell_run(&machine->shell, &exchange, WORDS("check_ending"), err) > 0;

	free(exchange.output);
	shell_close(&machine->shell, 0);
	return stays ? SEEN_STAYING : SEEN_ENDING;
}

static int await_machine(struct rebooter *rebooter, struct error *err)
{
	AUTO_FREE char *old = xstrdup(rebooter->under_way ? rebooter->machine->now.boot : NULL);
	const double timeout_s = (double)rebooter->timeout_ns / NS_PER_S;
	const int64_t start_ns = now_ns();
	enum sighting seen = SEEN_NOTHING;

	for (int64_t waited_ns = 0;
	     seen < SEEN_STAYING && waited_ns < rebooter->timeout_ns && !interrupt_pending();
	     waited_ns = now_ns() - start_ns) {
		seen = look(rebooter, old, waited_ns, err);
		if (seen < SEEN_STAYING)
			pause_for(waited_ns < EAGER_NS ? RETRY_NS : LATE_RETRY_NS);
	}
	if (seen < SEEN_STAYING && interrupt_pending())
		return error_set(err, "interrupted");
	if (seen == SEEN_WANTED && rebooter->under_way)
		rebooter->loaded = false;
	rebooter->lost = seen == SEEN_NOTHING;
	rebooter->under_way &= rebooter->lost;
	if (seen == SEEN_ENDING)
		error_format(err, "it did not reboot within %g s (--boot-timeout)", timeout_s);
	if (seen == SEEN_NOTHING)
		error_format(err,
			     "it did not answer within %g s (--boot-timeout); at the last try, %s",
			     timeout_s, err->text);
	return seen == SEEN_WANTED ? 0 : -1;
}

int boot_reach(struct rebooter *rebooter, struct error *err)
{
	if (rebooter->machine->shell.pid)
		return 0;
	return await_machine(rebooter, err) ?: machine_claim(rebooter->machine, err);
}

static int end_boot(struct rebooter *rebooter, const char *function, struct error *err)
{
	struct exchange exchange = { .patience_ns = LAST_COMMAND_NS };
	const int status =
		shell_run(&rebooter->machine->shell, &exchange, WORDS("end_boot", function), err);

	free(exchange.output);
	if (status > 0)
		return -1;
	shell_close(&rebooter->machine->shell, 0);
	rebooter->under_way = true;
	return 0;
}

static void unload(struct rebooter *rebooter)
{
	struct error ignored;

	if (rebooter->loaded)
		shell_run(&rebooter->machine->shell, NULL, WORDS("unload_kernel"), &ignored);
	rebooter->loaded = false;
}

static int reset(struct rebooter *rebooter, struct error *err)
{
	unload(rebooter);
	return end_boot(rebooter, "reset_machine", err) ?: boot_reach(rebooter, err);
}

static int load(struct rebooter *rebooter, const struct kernel *kernel, const char *line,
		struct error *err)
{
	if (kernel_deliver(kernel, rebooter->machine, err))
		return -1;
	rebooter->loaded = true;

	const int status = shell_run(
		&rebooter->machine->shell, NULL,
		WORDS("load_kernel", kernel->image.path, kernel->initrd.path ?: "", line), err);

	if (status > 0)
		error_format(
			err,
			"kexec cannot load the kernel: %s. --boot-with takes another way to boot",
			err->text);
	return status ? -1 : 0;
}

static int start_by_kexec(struct rebooter *rebooter, const struct boot_order *order,
			  const char *line, struct error *err)
{
	int ret = load(rebooter, order->kernel, line, err);

	/* A kernel on trial may lack kexec, or forbid it. */
	if (ret && rebooter->machine->shell.pid && !boot_is_first(rebooter)) {
		ret = reset(rebooter, err);
		if (!ret && !order->label && boot_is_first(rebooter))
			return 0;
		ret = ret ?: load(rebooter, order->kernel, line, err);
	}
	return ret ?: end_boot(rebooter, "start_kernel", err);
}

static int run_command(const struct rebooter *rebooter, const struct boot_order *order,
		       const char *line, struct error *err)
{
	AUTO_WORDS argv = { 0 };

	words_add(&argv, "env");
	words_add(&argv, "SYSCOST_HOST=%s", rebooter->machine->destination);
	words_add(&argv, "SYSCOST_SIDE=%s", order->label ?: "");
	words_add(&argv, "SYSCOST_KERNEL=%s", order->kernel->image.path ?: "");
	words_add(&argv, "SYSCOST_INITRD=%s", order->kernel->initrd.path ?: "");
	words_add(&argv, "SYSCOST_LOCAL_KERNEL=%s", order->kernel->image.source ?: "");
	words_add(&argv, "SYSCOST_APPEND=%s", order->append);
	words_add(&argv, "SYSCOST_CMDLINE=%s", line);
	words_split(&argv, "sh -c", " ");
	words_add(&argv, "%s", rebooter->command);

	const pid_t pid = spawn_start(
		&(struct spawn){ .argv = argv.at, .out = STDERR_FILENO, .own_group = true }, err);

	if (pid < 0)
		return -1;

	const int64_t deadline_ns = now_ns() + rebooter->timeout_ns;
	bool ended = false;

	while (!ended && now_ns() < deadline_ns && !interrupt_pending())
		ended = spawn_ended(pid, RETRY_NS);

	const int status = ended ? spawn_wait(pid) : spawn_kill(pid);

	if (!ended && interrupt_pending())
		return error_set(err, "interrupted");
	if (!ended)
		return error_set(err, "--boot-with did not return within --boot-timeout");
	if (status && status != W_EXITCODE(SSH_LOST_CONNECTION, 0))
		return error_set(err, "--boot-with %s", wait_status_text(status));
	return 0;
}

/* A lab's script may be able to revive a machine that does not answer. */
static int start_by_command(struct rebooter *rebooter, const struct boot_order *order,
			    const char *line, struct error *err)
{
	struct machine *machine = rebooter->machine;

	if (machine->shell.pid && kernel_deliver(order->kernel, machine, err))
		return -1;
	shell_close(&machine->shell, 0);
	if (run_command(rebooter, order, line, err))
		return -1;
	rebooter->under_way = true;
	return 0;
}

/* The user's command is held only to the arguments that some side sets. */
static int check_arrival(const struct rebooter *rebooter, const struct boot_order *order,
			 struct error *err)
{
	const struct identity *now = &rebooter->machine->now;
	AUTO_WORDS names = { 0 };

	if (!kernel_is_running(order->kernel, now))
		return error_set(err, "with another kernel, %s %s", now->release, now->build);

	AUTO_FREE char *line = boot_command_line(rebooter, order);

	words_append(&names, &rebooter->varied);
	if (!rebooter->command || !order->label) {
		arguments_names(&names, line);
		arguments_names(&names, "panic " TRIAL_MARK);
	}

	return arguments_check(line, now->command_line, &names, err);
}

static struct boot_order way_back(const struct rebooter *rebooter)
{
	return (struct boot_order){ NULL, &rebooter->first_kernel, "" };
}

bool boot_is_first(const struct rebooter *rebooter)
{
	const struct boot_order order = way_back(rebooter);
	struct error ignored;

	return !check_arrival(rebooter, &order, &ignored);
}

int boot_into(struct rebooter *rebooter, const struct boot_order *order, struct error *err)
{
	AUTO_FREE char *line = boot_command_line(rebooter, order);
	const int ret = rebooter->command ? start_by_command(rebooter, order, line, err)
					  : start_by_kexec(rebooter, order, line, err);

	if (ret)
		return BOOT_NOT_TRIED;
	if (boot_reach(rebooter, err))
		return rebooter->lost ? BOOT_KERNEL_FAILED : BOOT_NOT_TRIED;
	if (!check_arrival(rebooter, order, err))
		return order->label && boot_check_automatic_ibrs(rebooter, err) ? BOOT_NOT_TRIED
										: 0;
	error_format(err, "it came up %s; %s", err->text,
		     rebooter->command ? "--boot-with chose wrongly, or the kernel panicked"
				       : "the kernel may have panicked, and the machine reset");
	return BOOT_KERNEL_FAILED;
}

int boot_back(struct rebooter *rebooter, struct error *err)
{
	const struct boot_order order = way_back(rebooter);

	if (rebooter->lost && !rebooter->command)
		return error_set(err, "it does not answer");
	if (!rebooter->lost && boot_reach(rebooter, err) && !(rebooter->lost && rebooter->command))
		return -1;
	/* The user's command may have something to undo, such as an entry in a boot menu. */
	if (!rebooter->command && boot_is_first(rebooter)) {
		unload(rebooter);
		return 0;
	}

	const int ret = boot_into(rebooter, &order, err);
	struct error ignored;

	/* A command that does not work has not taken the machine anywhere. */
	if (ret == BOOT_NOT_TRIED && rebooter->command && !rebooter->lost &&
	    !boot_reach(rebooter, &ignored) &&
	    text_is(rebooter->machine->now.boot, rebooter->first.boot))
		return 0;
	return ret ? -1 : 0;
}
