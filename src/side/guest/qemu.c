#include "side/guest/guest.h"

#include "count/count.h"
#include "side/guest/init.h"
#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KVM_DEVICE "/dev/kvm"
#define RED_HATS_QEMU "qemu-kvm"

/*
 * An oops becomes a panic, and a panic a reset, at which QEMU exits. The timer check fails on a
 * busy host, and the self-tests of the ciphers are the slowest part of a boot.
 */
#define BOOT_ARGUMENTS                                                              \
	"console=ttyS0,115200 earlyprintk=serial,ttyS0,115200 panic=-1 oops=panic " \
	"no_timer_check cryptomgr.notests rdinit=" GUEST_INIT

/*
 * One boot's symbols have to serve the next, and a lone CPU must keep its LOCK prefixes. Where a
 * mapping lies decides how many page tables it needs, and which page of its slab an object lies in
 * decides how many steps it takes to find that slab.
 */
#define COUNT_ARGUMENTS "nokaslr noreplace-smp norandmaps slub_max_order=0 "

/* The guest's init starts the second CPU. */
#define WIDE_ARGUMENTS "maxcpus=1 "

/*
 * With it the guest's clock follows its instructions, whatever else the host is doing. At 8 ns for
 * each, ticks are still rare, and the delays of a boot are soon over.
 */
#define ICOUNT "-icount shift=3"

static char *find_qemu(void)
{
	return find_program(QEMU)	   ?:
	       find_program(RED_HATS_QEMU) ?:
					     find_program("/usr/libexec/" RED_HATS_QEMU);
}

/* The user's arguments come last, where they win. */
static char *kernel_command_line(const struct side *side)
{
	const struct guest *guest = side->settings;

	if (!side->emulated)
		return xasprintf(BOOT_ARGUMENTS " %s", guest->append);
	/* The emulated TSC is the host's. Any other clock is a device, and takes microseconds. */
	return xasprintf(BOOT_ARGUMENTS " tsc=reliable tsc_early_khz=%u %s%s%s", guest->tsc_khz,
			 guest->counted ? COUNT_ARGUMENTS : "",
			 guest->counted && guest->vcpus > 1 ? WIDE_ARGUMENTS : "", guest->append);
}

static int check_length(const struct side *side, struct error *err)
{
	const struct guest *guest = side->settings;
	char *line = kernel_command_line(side);
	const size_t length = strlen(line);

	free(line);
	if (length <= guest->image.longest_command_line)
		return 0;
	return error_set(err, "--append is %zu bytes too long for this kernel's command line",
			 length - guest->image.longest_command_line);
}

int qemu_check_kvm(struct error *err)
{
	if (!access(KVM_DEVICE, R_OK | W_OK))
		return 0;
	return error_set(err,
			 "%s. --accel tcg emulates the CPU instead, and its times show direction "
			 "only",
			 errno == ENOENT ? "there is no " KVM_DEVICE ", so KVM cannot be used"
					 : "you may not use " KVM_DEVICE "; joining the group kvm "
					   "usually allows it");
}

static int add_users_arguments(struct words *argv, const struct guest *guest, struct error *err)
{
	if (guest->qemu_args && words_split_shell(argv, guest->qemu_args, err))
		return error_set(err, "--qemu-args: %s", err->text);
	return 0;
}

static int check_installed(struct error *err)
{
	AUTO_FREE char *program = find_qemu();

	if (program)
		return 0;
	return error_set(err,
			 "a guest needs %s, which is not in PATH; install qemu-system-x86 or %s",
			 QEMU, RED_HATS_QEMU);
}

int qemu_check(const struct side *side, struct error *err)
{
	AUTO_WORDS argv = { 0 };
	int ret = add_users_arguments(&argv, side->settings, err) ?: check_length(side, err) ?: check_installed(err);

	if (!ret && !side->emulated)
		ret = qemu_check_kvm(err);
	return ret;
}

/*
 * So that a guest can be migrated, QEMU hides each feature of the host that it has no name for.
 * Without those the guest's kernel chooses other mitigations. TCG lacks some features of every real
 * model, and would list them in each log.
 */
static char *cpu_argument(const struct side *side)
{
	const struct guest *guest = side->settings;
	const char *model = guest->cpu_model;
	const int name = (int)strcspn(model, ",");
	const bool hosts = text_is(model, "host") || text_starts(model, "host,");

	return xasprintf("%.*s%s%s%s", name, model, hosts ? ",migratable=off" : "", model + name,
			 side->emulated ? ",check=off" : "");
}

static void add_machine(struct words *argv, const struct side *side)
{
	const struct guest *guest = side->settings;

	words_split(argv, "-nodefaults -no-user-config -display none -nic none -no-reboot", " ");
	/* The names of the threads are how the vCPUs are found, to pin them. */
	words_split(argv, "-name syscost,debug-threads=on -accel", " ");
	words_add(argv, "%s", side->emulated ? "tcg" : "kvm");
	words_add(argv, "-cpu");
	words_give(argv, cpu_argument(side));
	words_add(argv, "-smp");
	words_add(argv, "%u,sockets=1,cores=%u,threads=1", guest->vcpus, guest->vcpus);
	words_add(argv, "-m");
	words_add(argv, "%uM", guest->memory_mib);
}

static void add_ports(struct words *argv)
{
	words_add(argv, "-chardev");
	words_add(argv, "file,id=console,append=on,path=" FD_PATH, STDERR_FILENO);
	words_split(argv, "-chardev stdio,id=agent,signal=off", " ");
	words_split(argv, "-serial chardev:console -serial chardev:agent", " ");
}

static void add_disk(struct words *argv, int disk)
{
	static const char *const devices[] = { "nvme", "virtio-blk-pci" };
	const char *cache = disk_allows_direct_io(disk) ? "none" : "writeback";

	/* The guest uses one of them. Red Hat builds QEMU without the first. */
	for (size_t i = text_is(basename(argv->at[0]), RED_HATS_QEMU); i < ARRAY_SIZE(devices);
	     i++) {
		words_add(argv, "-drive");
		words_add(
			argv,
			"if=none,id=scratch%zu,format=raw,cache=%s,file.locking=off,file=" FD_PATH,
			i, cache, disk);
		words_add(argv, "-device");
		words_add(argv, "%s,drive=scratch%zu,serial=scratch", devices[i], i);
	}
}

static void add_plugin(struct words *argv, const struct plugin *plugin)
{
	words_add(argv, "-plugin");
	words_add(argv, FD_PATH ",ledger=%d", plugin->code_fd, plugin->ledger_fd);
}

void qemu_load_plugin(const struct plugin *plugin, struct error *said)
{
	const int files[] = { plugin->code_fd, plugin->ledger_fd };
	AUTO_WORDS argv = { 0 };

	words_give(&argv, find_qemu() ?: xstrdup(QEMU));
	words_split(&argv, "-nodefaults -no-user-config -display none -machine none -accel tcg",
		    " ");
	add_plugin(&argv, plugin);

	const struct spawn how = {
		.argv = argv.at,
		.kept = files,
		.nr_kept = ARRAY_SIZE(files),
		.death_signal = SIGKILL,
	};

	if (!child_run(&(struct child){ .how = how, .name = "it" }, said))
		error_format(said, "it ignores -plugin");
}

int qemu_check_counts(struct error *err)
{
	struct counted_kernel kernel = { 0 };
	struct plugin *plugin = check_installed(err) ? NULL : plugin_create(&kernel, false, err);
	const int ret = plugin ? plugin_agree_version(plugin, qemu_load_plugin, err) : -1;

	plugin_free(plugin);
	return ret;
}

json_t *qemu_version(void)
{
	static const char before[] = "version ";
	AUTO_WORDS argv = { 0 };

	words_give(&argv, find_qemu() ?: xstrdup(QEMU));

	AUTO_FREE char *text = program_version(&argv);
	const char *number = text ? strstr(text, before) : NULL;

	if (!number)
		return json_null();
	number += strlen(before);
	return json_stringn(number, strspn(number, "0123456789."));
}

int qemu_command(struct words *argv, const struct side *side, int initramfs, int disk,
		 struct error *err)
{
	const struct guest *guest = side->settings;
	AUTO_FREE char *program = find_qemu(), *line = kernel_command_line(side);

	words_add(argv, "%s", program ? program : QEMU);
	add_machine(argv, side);
	add_ports(argv);
	if (disk >= 0)
		add_disk(argv, disk);
	if (guest->plugin) {
		words_split(argv, ICOUNT, " ");
		add_plugin(argv, guest->plugin);
	}
	words_add(argv, "-kernel");
	words_add(argv, FD_PATH, guest->image.fd);
	words_add(argv, "-initrd");
	words_add(argv, FD_PATH, initramfs);
	words_add(argv, "-append");
	words_add(argv, "%s", line);
	return add_users_arguments(argv, guest, err);
}
