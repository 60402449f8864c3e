#include "remote/boot.h"

#include "remote/arguments.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/spawn.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_COMMAND_LINE 2047
#define RETRY_NS (NS_PER_S / 2)
/* A command that ends the boot may never return. One that fails does so sooner than this. */
#define LAST_COMMAND_NS (2 * NS_PER_S)
#define SSH_LOST_CONNECTION 255
#define KILLED 128

int boot_check_machine(struct rebooter *rebooter, struct error *err)
{
	struct machine *machine = rebooter->machine;
	char *own = read_attribute("/proc/sys/kernel/random/boot_id");
	const bool may_be_ours = !own || text_is(machine->now.boot, own);

	free(own);
	if (may_be_ours)
		return error_set(err, "it is the machine that syscost is running on, and will not "
				      "be rebooted; run syscost on another");
	return !rebooter->command && shell_run(&machine->shell, NULL, WORDS("check_kexec"), err)
		       ? -1
		       : 0;
}

static char *command_line(const struct rebooter *rebooter, const struct boot_order *order)
{
	const char *own = rebooter->first.command_line;

	return order->label ? arguments_for_trial(own, order->append) : xstrdup(own);
}

int boot_check_order(struct rebooter *rebooter, const struct boot_order *order, struct error *err)
{
	char *line = command_line(rebooter, order);
	const size_t length = strlen(line);

	free(line);
	arguments_names(&rebooter->varied, order->append);
	if (length > LONGEST_COMMAND_LINE)
		return error_set(err, "--append is %zu bytes too long for a kernel's command line",
				 length - LONGEST_COMMAND_LINE);
	if (strchr(order->append, '\n'))
		return error_set(err, "--append cannot hold a line break");
	if (!order->kernel->image.path && !rebooter->command)
		return error_set(err,
				 "no image in its /boot is that of the running kernel, %s; name "
				 "one with --kernel",
				 rebooter->first.release);
	return 0;
}

/* A login that hangs was begun too early, or is slow; only the time so far tells which. */
static int await_machine(struct rebooter *rebooter, struct error *err)
{
	struct machine *machine = rebooter->machine;
	char *old = xstrdup(rebooter->under_way ? machine->now.boot : NULL);
	const int64_t start_ns = now_ns();
	bool answered = false;

	for (int64_t waited_ns = 0;
	     !machine->shell.pid && waited_ns < rebooter->timeout_ns && !interrupt_pending();
	     waited_ns = now_ns() - start_ns) {
		answered = !machine_connect(machine,
					    NS_PER_S + 3 * machine->login_ns + waited_ns / 20, err);
		if (old && text_is(machine->now.boot, old))
			shell_close(&machine->shell, 0);
		if (!machine->shell.pid)
			sleep_ns(RETRY_NS);
	}
	free(old);
	if (!machine->shell.pid && interrupt_pending())
		return error_set(err, "interrupted");
	rebooter->loaded &= !machine->shell.pid || !rebooter->under_way;
	rebooter->under_way &= !answered;
	rebooter->lost = !answered;
	if (machine->shell.pid)
		return 0;
	if (answered)
		return error_set(err, "it did not reboot within %g s (--boot-timeout)",
				 (double)rebooter->timeout_ns / NS_PER_S);
	return error_set(err, "it did not answer within %g s (--boot-timeout); at the last try, %s",
			 (double)rebooter->timeout_ns / NS_PER_S, err->text);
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
	const int status = shell_run(&rebooter->machine->shell, &exchange, WORDS(function), err);

	free(exchange.output);
	if (status > 0 && status < KILLED)
		return error_set(err, "it would not reboot: %s", err->text);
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
	if (!kernel->image.path)
		return error_set(err, "the image of that kernel is not in its /boot");
	if (shell_run(&rebooter->machine->shell, NULL,
		      WORDS("load_kernel", kernel->image.path, kernel->initrd.path ?: "", line),
		      err))
		return error_set(err,
				 "kexec cannot load the kernel: %s. --boot-with takes another "
				 "way to boot",
				 err->text);
	return 0;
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
	struct words argv = { 0 };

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
		&(struct spawn){ .argv = argv.at, .out = STDERR_FILENO, .ignores_ctrl_c = true },
		err);

	words_free(&argv);
	if (pid < 0)
		return -1;

	const bool ended = spawn_ended(pid, rebooter->timeout_ns);
	const int status = spawn_kill(pid);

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
	struct words names = { 0 };

	if (!kernel_is_running(order->kernel, now))
		return error_set(err, "with another kernel, %s %s", now->release, now->build);

	char *line = command_line(rebooter, order);

	words_append(&names, &rebooter->varied);
	if (!rebooter->command || !order->label) {
		arguments_names(&names, line);
		words_add(&names, "panic");
	}

	const int ret = arguments_check(line, now->command_line, &names, err);

	words_free(&names);
	free(line);
	return ret;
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
	char *line = command_line(rebooter, order);
	const int ret = rebooter->command ? start_by_command(rebooter, order, line, err)
					  : start_by_kexec(rebooter, order, line, err);

	free(line);
	if (ret)
		return BOOT_NOT_TRIED;
	if (boot_reach(rebooter, err))
		return rebooter->lost ? BOOT_KERNEL_FAILED : BOOT_NOT_TRIED;
	if (!check_arrival(rebooter, order, err))
		return 0;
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
	return boot_into(rebooter, &order, err) ? -1 : 0;
}
