#include "side/guest/init.h"

#include "count/qemu/ledger.h"
#include "host/symbols.h"
#include "side/guest/guest.h"
#include "util/file.h"
#include "util/json.h"
#include "util/spawn.h"
#include "worker/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define SYSLOG_ACTION_CONSOLE_LEVEL 8
#define ERRORS_ONLY 4
#define PIDS_OF_ONE_NODE 64
#define EARLY_FILES 512
#define CGROUPS "/sys/fs/cgroup"

bool is_guest_init(const char *argv0)
{
	return getpid() == 1 && argv0 && !strcmp(argv0, GUEST_INIT);
}

static int mount_kernel_views(struct error *err)
{
	if (mount("proc", "/proc", "proc", 0, NULL))
		return error_set(err, "cannot mount /proc (CONFIG_PROC_FS): %s", strerror(errno));
	if (mount("sysfs", "/sys", "sysfs", 0, NULL))
		return error_set(err, "cannot mount /sys (CONFIG_SYSFS): %s", strerror(errno));
	/* Without it there are the nodes from the initramfs, and no scratch disk. */
	mount("devtmpfs", "/dev", "devtmpfs", 0, NULL);
	mkdir("/dev/shm", 01777);
	return 0;
}

/* If this fails, the benchmarks that need it say so. */
static void raise_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK };
	const int fd = socket(AF_INET, SOCK_DGRAM, 0);

	if (fd < 0)
		return;
	ioctl(fd, SIOCSIFFLAGS, &request);
	close(fd);
}

static int open_port(struct error *err)
{
	const int fd = open(AGENT_PORT, O_RDWR | O_NOCTTY | O_CLOEXEC);
	struct termios mode;

	if (fd < 0 || tcgetattr(fd, &mode))
		return error_set(err,
				 "cannot open %s (CONFIG_SERIAL_8250_RUNTIME_UARTS must be at "
				 "least 2): %s",
				 AGENT_PORT, strerror(errno));
	cfmakeraw(&mode);
	cfsetspeed(&mode, B115200);
	mode.c_cflag |= CLOCAL;
	mode.c_iflag &= ~(tcflag_t)IXOFF;
	if (tcsetattr(fd, TCSANOW, &mode) || dup2(fd, STDIN_FILENO) < 0 ||
	    dup2(fd, STDOUT_FILENO) < 0)
		return error_set(err, "cannot set up %s: %s", AGENT_PORT, strerror(errno));
	close(fd);
	return 0;
}

/*
 * From Linux 6.10 on, a file system that has ever been watched takes another path in most calls on
 * its files. That is the usual state, and it must not depend on whether some row has had a watch.
 */
static void watch_scratch_once(void)
{
	const int fd = inotify_init1(IN_CLOEXEC);

	inotify_add_watch(fd, GUEST_SCRATCH, IN_ALL_EVENTS);
	close(fd);
}

/*
 * Reading the monotonic clock adds an offset to the time of day, and takes another step whenever
 * the nanoseconds carry. With an offset of almost whole seconds, they almost never do.
 */
static void align_clocks(void)
{
	struct timespec monotonic, real;

	clock_gettime(CLOCK_REALTIME, &real);
	clock_gettime(CLOCK_MONOTONIC, &monotonic);
	clock_settime(CLOCK_REALTIME, &(struct timespec){ real.tv_sec + 1, monotonic.tv_nsec });
}

/* Otherwise the tree of pids is a level less deep for the first few rows. */
static void use_up_first_pids(void)
{
	for (pid_t pid = 1; pid > 0 && pid < PIDS_OF_ONE_NODE; waitpid(pid, NULL, 0)) {
		/* NOLINTNEXTLINE(*.insecureAPI.vfork, bugprone-unsafe-functions, cert-msc*) */
		pid = vfork();
		if (!pid)
			_exit(0);
	}
}

/*
 * Before QEMU 8.1, the second CPU runs only while the first is idle or pauses. Up to Linux 6.4 the
 * first does neither as it waits for the second to start, so a child pauses for it. If this fails,
 * the rows that need that CPU say so.
 */
static void start_second_cpu(void)
{
	const pid_t child = fork();

	if (!child)
		for (;;)
			__asm__ volatile("pause");
	write_attribute("1", "/sys/devices/system/cpu/cpu1/online");
	spawn_kill(child);
}

/* Only on a side that asks, since the first memory cgroup turns on accounting in many calls. */
static int offer_cgroups(struct error *err)
{
	mount("cgroup2", CGROUPS, "cgroup2", 0, NULL);
	if (write_attribute("+memory +cpu", CGROUPS "/cgroup.subtree_control"))
		return error_set(err, "--with cgroup: the guest's kernel lacks CONFIG_MEMCG or "
				      "CONFIG_FAIR_GROUP_SCHED, or has them disabled; merge "
				      "guest.config, or give --with none");
	return 0;
}

/*
 * In Linux 7.3, a slab from before the first memory cgroup keeps its accounts elsewhere, which
 * takes other instructions. A child holds what is free of those for files.
 */
static void use_up_early_slabs(void)
{
	if (mkdir(CGROUPS "/first", 0755))
		return;

	const pid_t child = fork();

	if (!child) {
		for (int i = 0; i < EARLY_FILES; i++)
			open("/", O_PATH);
		for (;;)
			raise(SIGSTOP);
	}
	waitpid(child, NULL, WUNTRACED);
}

static void send_symbols(void)
{
	const int fd = open(KALLSYMS, O_RDONLY | O_CLOEXEC);
	unsigned char bytes[4096];

	for (ssize_t got; (got = read(fd, bytes, sizeof(bytes))) > 0;)
		for (ssize_t i = 0; i < got; i++)
			ledger_send(bytes[i]);
	close(fd);
}

static int serve(void)
{
	AUTO_JSON *orders = json_load_file(GUEST_ORDERS, 0, NULL);
	struct agent_options options = {
		.dir = GUEST_SCRATCH,
		.no_disk = json_text_at(orders, "no_disk"),
		.with = json_text_at(orders, "with"),
		.worker = access(GUEST_WORKER, X_OK) ? NULL : GUEST_WORKER,
	};
	struct error why, unprepared;

	if (json_true_at(orders, "wide"))
		start_second_cpu();
	if (!options.no_disk) {
		options.disk_driver = guest_mount_disk(&why);
		options.no_disk = options.disk_driver ? NULL : why.text;
	}
	/* Where the kernel has no tmpfs, the directory is in its ramfs. */
	if (options.no_disk)
		mount("tmpfs", GUEST_SCRATCH, "tmpfs", 0, NULL);
	if (options.worker) {
		watch_scratch_once();
		use_up_first_pids();
	}
	raise_loopback();
	if (preparation_carry_out(orders, &unprepared) ||
	    (text_is(options.with, "cgroup") && offer_cgroups(&unprepared)))
		options.refusal = unprepared.text;
	if (options.worker && text_is(options.with, "cgroup"))
		use_up_early_slabs();
	if (json_true_at(orders, "send_symbols"))
		send_symbols();
	await_final_clock();
	if (options.worker)
		align_clocks();
	/* The serial console is slow, and is written with interrupts off. */
	klogctl(SYSLOG_ACTION_CONSOLE_LEVEL, NULL, ERRORS_ONLY);
	/* For the plugin that counts, if there is one: the boot is over. */
	MARK(MARK_END);
	return agent_serve(&options);
}

/* In a child, since init is immune to signals and inherits every orphan. */
static int run_agent(struct error *err)
{
	const pid_t agent = fork();
	int status = 0;

	if (agent < 0)
		return error_set(err, "cannot start the agent: %s", strerror(errno));
	if (!agent)
		_exit(serve());
	while (wait(&status) != agent)
		;
	return status ? error_set(err, "the agent %s", wait_status_text(status)) : 0;
}

void guest_init(void)
{
	struct error err;

	/* Unknown boot arguments arrive there, and would make exec dearer on one side. */
	clearenv();
	if (mount_kernel_views(&err) || open_port(&err) || run_agent(&err))
		say("%s", err.text);
	tcdrain(STDERR_FILENO);
	reboot(RB_AUTOBOOT);
	_exit(EXIT_FAILURE);
}
