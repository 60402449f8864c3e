/* What would strand the machine, or give figures of another kernel than they claim. */
#include "side/remote/arguments.h"
#include "side/remote/boot.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_COMMAND_LINE 2047
#define USE_FIRMWARE "boot through the firmware, with --boot-with"

int boot_check_machine(struct rebooter *rebooter, struct error *err)
{
	struct machine *machine = rebooter->machine;
	AUTO_FREE char *own = read_attribute("/proc/sys/kernel/random/boot_id");
	const bool may_be_ours = !own || text_is(machine->now.boot, own);

	if (may_be_ours)
		return error_set(err, "it is the machine that syscost is running on, and will not "
				      "be rebooted; run syscost on another");
	return !rebooter->command && shell_run(&machine->shell, NULL, WORDS("check_kexec"), err)
		       ? -1
		       : 0;
}

/*
 * 1 or 0, or -1 if that cannot be asked. A kernel finds only a plain partition by itself, and only
 * with its drivers built in.
 */
static int needs_initrd(const struct rebooter *rebooter, struct error *err)
{
	static const char *const plain[] = { "root=PARTUUID=", "root=PARTLABEL=", "root=/dev/" };
	static const char *const assembled[] = { "root=/dev/md", "root=/dev/dm-" };
	AUTO_FREE char *root = arguments_find(rebooter->first.command_line, "root");
	AUTO_WORDS modules = { 0 };
	bool is_plain = false;

	for (size_t i = 0; i < ARRAY_SIZE(plain); i++)
		is_plain |= text_starts(root, plain[i]) && !strchr(root + strlen(plain[i]), '/');
	for (size_t i = 0; i < ARRAY_SIZE(assembled); i++)
		is_plain &= !text_starts(root, assembled[i]);
	if (!is_plain)
		return 1;
	if (machine_ask(rebooter->machine, "root_modules", &modules, err))
		return -1;
	return modules.count > 0;
}

int boot_check_way_back(struct rebooter *rebooter, struct error *err)
{
	const struct kernel *first = &rebooter->first_kernel;

	if (rebooter->command)
		return 0;
	if (!first->image.path)
		return error_set(
			err,
			"no image in its /boot is that of the running kernel, %s, so kexec "
			"could not bring that back; reboot it first, or use --boot-with",
			rebooter->first.release);

	const int lacks_initrd = first->initrd.path ? 0 : needs_initrd(rebooter, err);

	if (lacks_initrd > 0)
		return error_set(
			err,
			"its root takes an initrd, and its /boot has none for %s, so kexec "
			"could not bring that back; use --boot-with",
			rebooter->first.release);
	return lacks_initrd
		       ?: machine_ask(rebooter->machine, "automatic_ibrs",
				      &rebooter->automatic_ibrs, err);
}

/* A new string, or NULL if it is absent or asks for what its absence does. */
static char *choice_in(const char *line, const char *name)
{
	AUTO_FREE char *argument = arguments_find(line, name);
	const char *value = argument ? strchr(argument, '=') : NULL;

	return text_is(value, "=auto") || text_is(value, "=auto,nosmt") ? NULL : xstrdup(argument);
}

/* No kernel clears EFER.AUTOIBRS or unloads microcode. Only a reset does. */
static int check_lasting_state(const struct rebooter *rebooter, const char *line, struct error *err)
{
	static const struct {
		const char *argument;
		bool of_ibrs;
	} switches[] = { { "mitigations", true },
			 { "spectre_v2", true },
			 { "nospectre_v2", true },
			 { "dis_ucode_ldr", false } };

	for (size_t i = 0; !rebooter->command && i < ARRAY_SIZE(switches); i++) {
		AUTO_FREE char *ours = choice_in(line, switches[i].argument);
		AUTO_FREE char *own = choice_in(rebooter->first.command_line, switches[i].argument);

		if (!text_is(ours ?: "", own ?: "") &&
		    (!switches[i].of_ibrs || rebooter->automatic_ibrs.count))
			return error_set(
				err, "kexec cannot switch %s, since %s outlasts it; " USE_FIRMWARE,
				ours ?: own,
				switches[i].of_ibrs ? "this CPU's Automatic IBRS"
						    : "loaded microcode");
	}
	return 0;
}

/* A kernel can also lack it by its age or its configuration, which shows only once it runs. */
int boot_check_automatic_ibrs(const struct rebooter *rebooter, struct error *err)
{
	AUTO_WORDS now = { 0 };

	if (!rebooter->automatic_ibrs.count)
		return 0;
	if (machine_ask(rebooter->machine, "automatic_ibrs", &now, err))
		return -1;
	if (words_have(&now, "on") != words_have(&rebooter->automatic_ibrs, "on"))
		return error_set(err,
				 "this kernel differs from the machine's own in Automatic IBRS, "
				 "which outlasts kexec; " USE_FIRMWARE);
	return 0;
}

int boot_check_order(struct rebooter *rebooter, const struct boot_order *order, struct error *err)
{
	AUTO_FREE char *line = boot_command_line(rebooter, order);
	const size_t length = strlen(line);

	arguments_names(&rebooter->varied, order->append);
	if (length > LONGEST_COMMAND_LINE)
		return error_set(err, "--append is %zu bytes too long for a kernel's command line",
				 length - LONGEST_COMMAND_LINE);
	if (strchr(order->append, '\n'))
		return error_set(err, "--append cannot hold a line break");
	return check_lasting_state(rebooter, line, err);
}
