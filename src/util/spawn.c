#include "util/spawn.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void children_list(struct words *pids)
{
	AUTO_FREE char *text = read_attribute("/proc/self/task/%d/children", getpid());

	words_split(pids, text ?: "", " ");
}

void die_with_parent(pid_t parent, int signal)
{
	prctl(PR_SET_PDEATHSIG, signal);
	if (getppid() != parent)
		_exit(EXIT_FAILURE);
}

/* Returns only on failure, with errno set. */
static void become(const struct spawn *how, pid_t parent)
{
	const int fds[] = { how->in, how->out, how->err };
	sigset_t none;

	if (how->own_group)
		setpgid(0, 0);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	if (how->ignores_ctrl_c)
		signal(SIGINT, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (how->death_signal)
		die_with_parent(parent, how->death_signal);
	if (how->cpus)
		cpus_confine(0, how->cpus);
	for (int fd = 0; fd < 3; fd++)
		if (fds[fd] && dup2(fds[fd], fd) < 0)
			return;
	for (size_t i = 0; i < how->nr_kept; i++)
		if (fcntl(how->kept[i], F_SETFD, 0))
			return;
	if (!how->dir || !chdir(how->dir))
		execvp(how->argv[0], how->argv);
}

/*
 * As posix_spawn(), which has no death signal and no CPUs. Copying an address space that is about
 * to be dropped would be a fifth of what a worker costs. Until it executes, the child only makes
 * calls.
 */
__attribute__((noinline)) static pid_t start_child(const struct spawn *how, volatile int *cause)
{
	const pid_t parent = getpid();
	/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */
	const pid_t pid = vfork(); /* NOLINT(bugprone-unsafe-functions, cert-msc*) */

	if (!pid) {
		become(how, parent);
		*cause = errno;
		_exit(127);
	}
	/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */
	if (pid < 0)
		*cause = errno;
	return pid;
}

pid_t spawn_start(const struct spawn *how, struct error *err)
{
	volatile int cause = 0;
	sigset_t all, before;

	/* No handler of ours may run in the child, which shares our memory. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);

	const pid_t pid = start_child(how, &cause);

	sigprocmask(SIG_SETMASK, &before, NULL);
	if (pid > 0 && cause)
		spawn_wait(pid);
	return cause ? error_set(err, "cannot run %s: %s", how->argv[0], strerror(cause)) : pid;
}

bool spawn_ended(pid_t pid, int64_t timeout_ns)
{
	const int64_t deadline_ns = now_ns() + timeout_ns;

	for (int64_t pause_ns = 50000;; pause_ns += pause_ns < 10 * NS_PER_MS ? pause_ns / 2 : 0) {
		siginfo_t info = { 0 };

		if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid)
			return true;
		if (now_ns() >= deadline_ns)
			return false;
		sleep_ns(pause_ns);
	}
}

void spawn_await(pid_t pid)
{
	while (!interrupted() && !spawn_ended(pid, NS_PER_S / 10))
		;
}

int spawn_wait(pid_t pid)
{
	int status = 0;

	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	return status;
}

int spawn_kill(pid_t pid)
{
	if (pid <= 1)
		return 0;
	/* Until the child is reaped its number is ours, as a pid and as a group. */
	kill(-pid, SIGKILL);
	/* One that has changed its user cannot be killed, and must not be waited for. */
	if (kill(pid, SIGKILL) && !spawn_ended(pid, 0))
		return W_EXITCODE(0, SIGKILL);
	return spawn_wait(pid);
}
