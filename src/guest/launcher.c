/* One boot of a guest, from starting QEMU to killing it. */
#include "guest/console.h"
#include "guest/disk.h"
#include "guest/initramfs.h"
#include "guest/qemu.h"
#include "guest/vcpus.h"
#include "util/clock.h"
#include "util/interrupt.h"
#include "util/spawn.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define EXIT_PATIENCE_NS (5 * NS_PER_S)
#define LAST_LINES 30

struct boot {
	int console;
	int status; /* QEMU's, once it has ended */
	bool placed;
};

static int make_initramfs(const struct side *side, const char *no_disk, struct error *err)
{
	const struct guest *guest = side->settings;
	json_t *orders =
		json_pack("{so so}", "with", json_text(side->with), "no_disk", json_text(no_disk));
	const int fd = initramfs_create(&guest->program, orders, err);

	json_decref(orders);
	return fd;
}

static int start_qemu(struct link *link, int initramfs, int disk, struct error *err)
{
	const struct guest *guest = link->side->settings;
	const struct boot *boot = link->state;
	const int files[] = { guest->image.fd, initramfs, disk };
	struct words argv = { 0 };
	int port[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, port))
		return error_set(err, "cannot connect to QEMU: %s", strerror(errno));
	link->channel = (struct channel){ .in = port[0], .out = port[0] };
	if (!qemu_command(&argv, link->side, initramfs, disk, err)) {
		const struct spawn how = {
			.argv = argv.at,
			.in = port[1],
			.out = port[1],
			.err = boot->console,
			.kept = files,
			.nr_kept = ARRAY_SIZE(files) - (disk < 0),
			.own_group = true,
			.death_signal = SIGKILL,
		};

		link->pid = spawn_start(&how, err);
	}
	if (link->pid > 0)
		cpus_confine(link->pid, &guest->host_cpus);
	close(port[1]);
	words_free(&argv);
	return link->pid > 0 ? 0 : -1;
}

static int start(struct link *link, struct error *err)
{
	const struct guest *guest = link->side->settings;
	struct boot *boot = link->state = xcalloc(1, sizeof(*boot));
	struct error no_disk = { "the guest was given no disk" };

	boot->console = console_create();
	if (boot->console < 0)
		return error_set(err, "cannot make a console log: %s", strerror(errno));

	const int disk = guest->wants_disk ? disk_create(link->side->dir, &no_disk) : -1;
	const int initramfs = make_initramfs(link->side, disk < 0 ? no_disk.text : NULL, err);
	const int ret = initramfs < 0 ? -1 : start_qemu(link, initramfs, disk, err);

	if (initramfs >= 0)
		close(initramfs);
	if (disk >= 0)
		close(disk);
	return ret;
}

/*
 * Guests share their host CPUs, and an idle kernel is not idle: it has timers, and with idle=poll
 * it spins. So a guest is stopped whenever it is not its turn. It boots unpinned, beside the
 * others.
 */
static void give_turn(struct link *link, bool its_turn)
{
	struct guest *guest = link->side->settings;
	struct boot *boot = link->state;

	if (!its_turn && !boot->placed) {
		guest->unpinned |= !vcpus_pin(link->pid, guest);
		boot->placed = true;
	}
	kill(-link->pid, its_turn ? SIGCONT : SIGSTOP);
}

/* A guest holds nothing worth a shutdown. Only one that is already exiting is waited for. */
static int stop(struct link *link, bool by_force)
{
	struct boot *boot = link->state;

	(void)by_force;
	if (link->failure == CHANNEL_CLOSED)
		spawn_ended(link->pid, EXIT_PATIENCE_NS);
	boot->status = spawn_kill(link->pid);
	return boot->status;
}

static void explain_kernel(const struct link *link, struct error *err)
{
	const struct guest *guest = link->side->settings;
	const struct boot *boot = link->state;
	const char *when = link->answered ? "while measuring" : "while booting";
	char *panic = console_panic(boot->console);

	if (panic)
		error_format(err, "the guest's kernel panicked %s: %s", when, panic);
	else if (link->failure == CHANNEL_TIMEOUT)
		error_format(err, "the guest hung %s (--timeout gives it longer)", when);
	else
		error_format(err, "the guest reset or powered off %s", when);
	if (!guest->last_words.count)
		error_format(err,
			     "%s, and its console is empty: does the kernel have "
			     "CONFIG_SERIAL_8250_CONSOLE, and is --memory enough?",
			     err->text);
	free(panic);
}

static void explain(struct link *link, struct error *err)
{
	struct guest *guest = link->side->settings;
	const struct boot *boot = link->state;

	if (interrupted())
		return;
	console_tail(boot->console, LAST_LINES, &guest->last_words);
	guest->fault = GUEST_QEMU_FAILED;
	if (link->failure == CHANNEL_GARBAGE) {
		error_format(err, "something other than syscost wrote to the guest's second serial "
				  "port; keep consoles off ttyS1, and QEMU off stdio");
	} else if (link->failure == CHANNEL_CLOSED && boot->status) {
		error_format(err, "QEMU %s", wait_status_text(boot->status));
	} else {
		guest->fault = GUEST_KERNEL_FAILED;
		explain_kernel(link, err);
	}
	side_blame(link->side, err);
}

static void release(struct link *link)
{
	struct boot *boot = link->state;

	if (boot->console >= 0)
		close(boot->console);
	free(boot);
	link->state = NULL;
}

#define GUEST_LAUNCHER(slowness)                                                          \
	{                                                                                 \
		.start = start, .give_turn = give_turn, .stop = stop, .explain = explain, \
		.release = release, .free_settings = guest_free, .noun = "guest",         \
		.patience = (slowness), .boots = true,                                    \
	}

const struct launcher kvm_launcher = GUEST_LAUNCHER(3);
const struct launcher tcg_launcher = GUEST_LAUNCHER(6);
