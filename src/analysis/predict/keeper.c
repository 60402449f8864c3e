/*
 * The command stays in our process group, where it has the terminal, Ctrl-C and Ctrl-Z. Its parent
 * is a keeper outside that group, which so sees it stop and go on, and which outlives us to end it.
 */
#include "analysis/predict/keeper.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/words.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_NS NS_PER_S
#define GIVE_UP_NS (5 * NS_PER_S) /* on one that has changed its user */

struct keeper_report {
	struct kept_run run;
	bool failed;
	struct error err;
};

/* Orphans become the keeper's children, so each pass reaches another generation. */
static void end_children(void)
{
	const int64_t start_ns = now_ns();
	AUTO_WORDS asked = { 0 };

	for (pid_t ended;
	     (ended = waitpid(-1, NULL, WNOHANG)) >= 0 && now_ns() - start_ns < GIVE_UP_NS;) {
		if (ended)
			continue;

		AUTO_WORDS children = { 0 };

		children_list(&children);
		for (size_t i = 0; i < children.count; i++) {
			const pid_t child = (pid_t)strtol(children.at[i], NULL, 10);

			if (child > 1 && now_ns() - start_ns > GRACE_NS)
				kill(child, SIGKILL);
			else if (child > 1 && !words_have(&asked, children.at[i]))
				kill(child, SIGTERM);
			words_add_once(&asked, children.at[i]);
		}
		sleep_ns(10 * NS_PER_MS);
	}
}

/* Waits for a signal, and does not return if the parent has gone. */
static void await_news(pid_t parent)
{
	sigset_t news;

	sigemptyset(&news);
	sigaddset(&news, SIGCHLD);
	sigaddset(&news, SIGTERM);
	sigwaitinfo(&news, NULL);
	if (getppid() == parent)
		return;
	end_children();
	_exit(EXIT_FAILURE);
}

static void watch(struct kept_run *run, pid_t command, pid_t parent, int64_t since_ns)
{
	for (bool stopped = false;;) {
		const pid_t pid =
			wait4(-1, &run->status, WNOHANG | WUNTRACED | WCONTINUED, &run->usage);
		const int64_t at_ns = now_ns();

		if (pid <= 0)
			await_news(parent);
		if (pid != command)
			continue;
		*(stopped ? &run->stopped_ns : &run->running_ns) += at_ns - since_ns;
		since_ns = at_ns;
		stopped = WIFSTOPPED(run->status);
		if (!stopped && !WIFCONTINUED(run->status))
			return;
	}
}

static _Noreturn void keep(const struct spawn *how, pid_t parent, int report_fd)
{
	struct keeper_report report = { 0 };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	signal(SIGCHLD, SIG_DFL);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	die_with_parent(parent, SIGTERM);

	const int64_t start_ns = now_ns();
	const pid_t command = spawn_start(how, &report.err);

	setpgid(0, 0);
	report.failed = command < 0;
	if (!report.failed)
		watch(&report.run, command, parent, start_ns);
	write_all(report_fd, &report, sizeof(report));
	close(report_fd);
	/* The signal that ended the command may be ending the parent too. */
	for (;;)
		await_news(parent);
}

int keeper_run(struct kept_run *run, const struct spawn *how, struct error *err)
{
	const pid_t parent = getpid();
	size_t length = 0;
	int ends[2], ret = 0;

	if (pipe2(ends, O_CLOEXEC))
		return error_set(err, "cannot run %s: %s", how->argv[0], strerror(errno));

	const pid_t keeper = fork();
	const int cause = errno;

	if (!keeper)
		keep(how, parent, ends[1]);
	close(ends[1]);

	AUTO_FREE struct keeper_report *report =
		(void *)read_all(ends[0], 2 * sizeof(*report), &length);

	close(ends[0]);
	spawn_kill(keeper);
	if (keeper < 0)
		ret = error_set(err, "cannot run %s: %s", how->argv[0], strerror(cause));
	else if (!report || length != sizeof(*report))
		ret = error_set(err, "the process that watched %s was killed", how->argv[0]);
	else if (report->failed)
		ret = error_set(err, "%s", report->err.text);
	else
		*run = report->run;
	return ret;
}
