/* One boot of a guest, from starting QEMU to killing it. */
#include "count/count.h"
#include "side/guest/guest.h"
#include "util/capture.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"
#include "worker/own.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#define EXIT_PATIENCE_NS (5 * NS_PER_S)
#define THREADS_PATIENCE_NS (2 * NS_PER_S)
#define LAST_LINES 30
#define OOPS_MARK " [#1]"
#define LINES_BEFORE_MARK 5
#define OOPS_LINES 40
#define PANIC "Kernel panic - not syncing: "

static int make_initramfs(const struct side *side, const char *no_disk, struct error *err)
{
	const struct guest *guest = side->settings;
	AUTO_JSON *orders = json_pack("{so so sb sb}", "with", json_text(side->with), "no_disk",
				      json_text(no_disk), "send_symbols",
				      guest->plugin && !guest->counted->symbols.count, "wide",
				      guest->plugin && guest->vcpus > 1);

	json_object_update(orders, guest->preparation);

	return initramfs_create(&guest->programs, orders, err);
}

/* Each vCPU then finds the features of the core that it will stay on, and memory near that. */
static void pin_for_boot(const struct side *side)
{
	const int64_t deadline_ns = now_ns() + THREADS_PATIENCE_NS;

	while (!vcpus_pin(side->pid, side->settings) && now_ns() < deadline_ns &&
	       !spawn_ended(side->pid, NS_PER_MS))
		;
}

static int start_qemu(struct side *side, int initramfs, int disk, struct error *err)
{
	const struct guest *guest = side->settings;
	int files[5] = { guest->image.fd, initramfs, disk };
	size_t nr_files = disk < 0 ? 2 : 3;
	AUTO_WORDS argv = { 0 };
	struct cpus home;
	int port[2];

	vcpus_home(&home, guest);
	if (guest->plugin) {
		files[nr_files++] = guest->plugin->code_fd;
		files[nr_files++] = guest->plugin->ledger_fd;
	}
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, port))
		return error_set(err, "cannot connect to QEMU: %s", strerror(errno));
	side->channel = (struct channel){ .in = port[0], .out = port[0] };
	if (!qemu_command(&argv, side, initramfs, disk, err)) {
		const struct spawn how = {
			.argv = argv.at,
			.in = port[1],
			.out = port[1],
			.err = guest->console,
			.kept = files,
			.nr_kept = nr_files,
			/* Counting guests work at once, and their speed does not matter. */
			.cpus = guest->plugin ? NULL : &home,
			.own_group = true,
			.death_signal = SIGKILL,
		};

		side->pid = spawn_start(&how, err);
	}
	if (side->pid > 0 && !side->emulated)
		pin_for_boot(side);
	close(port[1]);
	return side->pid > 0 ? 0 : -1;
}

static void carry_programs(struct guest *guest, const struct bench *bench)
{
	AUTO_WORDS names = { 0 };

	words_split(&names, bench->programs ?: "", " ");
	if (own_of(bench))
		words_append(&names, &own_of(bench)->command);
	bundle_add_command(&guest->programs, &names);
}

static int start(struct side *side, const struct plan *plan, struct error *err)
{
	struct guest *guest = side->settings;
	struct error no_disk = { "the guest was given no disk" };
	/* A count must not depend on the other rows, and sysinfo goes through the disks. */
	bool wants_disk = guest->plugin;

	for (size_t i = 0; i < plan->nr_rows; i++) {
		wants_disk |= !!(plan->rows[i].bench->flags & BENCH_FILES);
		carry_programs(guest, plan->rows[i].bench);
	}
	guest->placed = false;
	guest->console = capture_create();
	if (guest->console < 0)
		return error_set(err, "cannot make a console log: %s", strerror(errno));
	if (guest->plugin && plugin_agree_version(guest->plugin, qemu_load_plugin, err))
		return -1;

	const int disk = wants_disk ? disk_create(side->dir, &no_disk) : -1;

	if (guest->plugin && disk < 0)
		return error_set(err, "%s", no_disk.text);

	const int initramfs = make_initramfs(side, disk < 0 ? no_disk.text : NULL, err);
	const int ret = initramfs < 0 ? -1 : start_qemu(side, initramfs, disk, err);

	if (initramfs >= 0)
		close(initramfs);
	if (disk >= 0)
		close(disk);
	return ret;
}

/*
 * Guests share their host CPUs, and an idle kernel is not idle: it has timers, and with idle=poll
 * it spins. So a guest is stopped whenever it is not its turn. Emulated ones boot slowly,
 * and so are pinned only afterwards.
 */
static void give_turn(struct side *side, bool its_turn)
{
	struct guest *guest = side->settings;

	if (!its_turn && !guest->placed) {
		guest->unpinned |= !vcpus_pin(side->pid, guest);
		guest->placed = true;
	}
	kill(-side->pid, its_turn ? SIGCONT : SIGSTOP);
}

/* A guest holds nothing worth a shutdown. Only one that is already exiting is waited for. */
static int stop(struct side *side, bool by_force)
{
	struct guest *guest = side->settings;

	(void)by_force;
	if (side->failure == CHANNEL_CLOSED)
		spawn_ended(side->pid, EXIT_PATIENCE_NS);
	guest->status = spawn_kill(side->pid);
	return guest->status;
}

static void explain_kernel(const struct side *side, struct error *err)
{
	const struct guest *guest = side->settings;
	const char *when = side->answered ? "while measuring" : "while booting";
	AUTO_FREE char *log = capture_text(guest->console);
	const char *panic = strstr(log, PANIC);

	if (panic)
		error_format(err, "the guest's kernel panicked %s: %.*s", when,
			     (int)strcspn(panic + strlen(PANIC), "\r\n"), panic + strlen(PANIC));
	else if (side->failure == CHANNEL_TIMEOUT)
		error_format(err, "the guest hung %s (--timeout gives it longer)", when);
	else
		error_format(err, "the guest reset or powered off %s", when);
	if (!side->last_words.count)
		error_format(err,
			     "%s, and its console is empty: does the kernel have "
			     "CONFIG_SERIAL_8250_CONSOLE, and is --memory enough?",
			     err->text);
}

static bool shows_registers(const char *line)
{
	for (const char *const *name = WORDS("Code: ", "RSP: ", "RAX: ", "RDX: ", "RBP: ", "R10: ",
					     "R13: ", "FS:  ", "CS:  ", "CR2: ");
	     *name; name++)
		if (strstr(line, *name))
			return true;
	return false;
}

/* An oops starts with its cause, and is far longer than a screen. */
static void keep_last_words(struct words *kept, int console)
{
	AUTO_WORDS lines = { 0 };
	size_t mark = 0;

	capture_tail(console, SIZE_MAX, &lines);
	while (mark < lines.count && !strstr(lines.at[mark], OOPS_MARK))
		mark++;
	if (mark == lines.count)
		capture_tail(console, LAST_LINES, kept);
	for (size_t i = mark - MIN(mark, LINES_BEFORE_MARK);
	     mark < lines.count && i < lines.count && kept->count < OOPS_LINES; i++)
		if (!shows_registers(lines.at[i]))
			words_add(kept, "%s", lines.at[i]);
}

static void explain(struct side *side, struct error *err)
{
	struct guest *guest = side->settings;

	if (interrupted())
		return;
	keep_last_words(&side->last_words, guest->console);
	if (side->failure == CHANNEL_GARBAGE) {
		error_format(err, "something other than syscost wrote to the guest's second serial "
				  "port; keep consoles off ttyS1, and QEMU off stdio");
	} else if (side->failure == CHANNEL_CLOSED && guest->status) {
		error_format(err, "QEMU %s", wait_status_text(guest->status));
		if (guest->plugin)
			plugin_explain(guest->plugin, err);
	} else {
		side->kernel_failed = true;
		explain_kernel(side, err);
	}
	side_blame(side, err);
}

static void release(struct side *side)
{
	const struct guest *guest = side->settings;

	if (guest->console >= 0)
		close(guest->console);
}

/* The guest's own list names no variables without CONFIG_KALLSYMS_ALL. */
static void find_variables(struct counted_kernel *kernel, const json_t *host)
{
	AUTO_FREE char *path = xasprintf(FD_PATH, kernel->vmlinux_fd);
	struct symbols functions = { .variables = &kernel->variables };
	struct error ignored;

	if (!kernel->variables.count && kernel->vmlinux_fd >= 0 &&
	    !vmlinux_check(kernel, host, &ignored))
		image_symbols(&functions, path, &ignored);
	symbols_free(&functions);
}

static int prove(struct side *side, const json_t *host, int64_t timeout_ns, struct error *err)
{
	const struct guest *guest = side->settings;

	if (proof_demand(guest->plugin, side, host, timeout_ns, err))
		return -1;
	if (guest->vcpus > 1)
		find_variables(guest->counted, host);
	return 0;
}

static int ready_count(struct side *side, struct error *err)
{
	const struct guest *guest = side->settings;

	return plugin_ready(guest->plugin, err);
}

static json_t *take_count(struct side *side, double ops, bool deferred, struct error *err)
{
	const struct guest *guest = side->settings;
	const struct sample_head *sample = plugin_sample(guest->plugin, err);

	return sample ? sample_count(sample, guest->counted, ops, deferred) : NULL;
}

static json_t *take_shared(struct side *side)
{
	const struct guest *guest = side->settings;

	return samples_shared(guest->plugin->ledger, guest->counted);
}

static void finish_count(struct side *side, struct result *result)
{
	const struct guest *guest = side->settings;

	code_describe(result, guest->counted, side);
}

static const struct launcher in_turns = { start, stop, give_turn, explain, release, "guest" };
static const struct launcher at_once = { start, stop, NULL, explain, release, "guest" };
static const struct count_hooks counting = { prove, ready_count, take_count, take_shared,
					     finish_count };

#define GUEST \
	.review = guest_review, .derive = guest_derive, .free_settings = guest_free, .boots = true

const struct side_kind kvm_guest = { GUEST, .launcher = &in_turns, .patience = 3 };
const struct side_kind tcg_guest = { GUEST, .launcher = &in_turns, .patience = 6 };
const struct side_kind counted_guest = { GUEST, .launcher = &at_once, .counting = &counting,
					 .patience = 12 };
