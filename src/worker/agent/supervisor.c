#include "worker/agent/supervisor.h"

#include "util/capture.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"
#include "worker/agent/agent.h"
#include "worker/agent/cgroup.h"
#include "worker/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Not even root can create a file there. */
#define NOWHERE "/proc"
#define CLEANING_NS (10 * NS_PER_S)
#define LAST_LINES 5
#define MOST_LOG_BYTES 65536

static bool is_empty(const char *path)
{
	DIR *dir = opendir(path);
	int entries = 0;

	if (!dir)
		return false;
	while (entries <= 2 && readdir(dir))
		entries++;
	closedir(dir);
	return entries <= 2;
}

int supervisor_stop(struct supervisor *supervisor)
{
	int status = 0;

	if (supervisor->pid > 0) {
		status = spawn_kill(supervisor->pid);
		/* Its orphans are ours now, and the next worker must not start while they die. */
		while (waitpid(-supervisor->pid, NULL, __WALL) > 0)
			;
		while (waitpid(-1, NULL, WNOHANG | __WALL) > 0)
			;
		if (supervisor->log)
			strays_end(&supervisor->elders, supervisor->cleans_up ? CLEANING_NS : 0);
		words_free(&supervisor->elders);
		channel_close(&supervisor->channel);
	}
	if (supervisor->dir && (supervisor->uses_files || !is_empty(supervisor->dir))) {
		scratch_remove(supervisor->dir);
		free(supervisor->dir);
		supervisor->dir = NULL;
	}
	if (supervisor->cgroup)
		cgroup_remove(supervisor->cgroup);
	supervisor->pid = 0;
	return status;
}

static json_t *obituary(int status)
{
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS)
		return message_refusal(true, "a seccomp filter forbids one of its system calls");
	return message_refusal(false, "the worker %s", wait_status_text(status));
}

static json_t *ask(struct supervisor *supervisor, json_t *request, int64_t timeout_ns)
{
	struct error err;
	json_t *reply;

	channel_send(&supervisor->channel, json_incref(request));

	const int ret = channel_receive(&supervisor->channel, &reply, timeout_ns,
					supervisor->watch_fd, &err);

	if (!ret && !reply_is_last(reply))
		return reply;

	const int status = supervisor_stop(supervisor);

	switch (ret) {
	case CHANNEL_CLOSED:
		return obituary(status);
	case CHANNEL_TIMEOUT:
		return message_refusal(false, "it hung: no answer within %.3g s (see --timeout)",
				       (double)timeout_ns / NS_PER_S);
	case CHANNEL_GARBAGE:
		return message_refusal(false, "the worker said '%s'", err.text);
	default:
		return reply;
	}
}

static void add_last_words(json_t *reply, int log)
{
	char *said = capture_last_words(log, LAST_LINES);
	char *reason = xasprintf("%s; it said: %s", json_text_at(reply, "reason") ?: "", said);

	if (*said)
		json_set_text(reply, "reason", reason);
	free(reason);
	free(said);
}

json_t *supervisor_ask(struct supervisor *supervisor, json_t *request, int64_t timeout_ns)
{
	json_t *reply = ask(supervisor, request, timeout_ns);

	if (supervisor->log && reply_is(reply, WIRE_FAILED))
		add_last_words(reply, supervisor->log);
	if (supervisor->log && lseek(supervisor->log, 0, SEEK_END) > MOST_LOG_BYTES)
		capture_clear(supervisor->log);
	if (supervisor->log && !supervisor->pid) {
		close(supervisor->log);
		supervisor->log = 0;
	}
	return reply;
}

static int start_worker(struct supervisor *supervisor, bool own, int cgroup, struct error *err)
{
	struct words argv = { 0 };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_set(err, "cannot connect a worker: %s", strerror(errno));
	words_add(&argv, "%s", supervisor->program);
	words_add(&argv, "worker");
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	const int home = own ? open("/proc/self/cwd", O_PATH | O_CLOEXEC) : -1;

	if (home >= 0) {
		const int log = capture_create();

		words_add(&argv, "--own=%d", home);
		children_list(&supervisor->elders);
		supervisor->log = MAX(0, log);
	}

	const int kept[] = { MAX(home, cgroup), MIN(home, cgroup) };
	const struct spawn how = {
		.argv = argv.at,
		.in = ends[1],
		.out = ends[1],
		.err = supervisor->log,
		.kept = kept,
		.nr_kept = (size_t)(home >= 0) + (cgroup >= 0),
		.dir = supervisor->dir ? supervisor->dir : NOWHERE,
		.own_group = true,
		.death_signal = SIGKILL,
	};

	supervisor->pid = spawn_start(&how, err);
	supervisor->channel = (struct channel){ .in = ends[0], .out = ends[0] };
	close(ends[1]);
	if (home >= 0)
		close(home);
	words_free(&argv);
	if (supervisor->pid < 0)
		channel_close(&supervisor->channel);
	return supervisor->pid < 0 ? -1 : 0;
}

json_t *supervisor_open(struct supervisor *supervisor, const struct placed_row *row,
			int64_t timeout_ns)
{
	struct placed_row placed = *row;
	struct error err;

	supervisor->uses_files = row->bench->flags & BENCH_FILES;
	supervisor->cleans_up = row->bench->flags & BENCH_ENDLESS;
	if (row->dir && !supervisor->dir) {
		if (!mkdir(row->dir, 0700))
			supervisor->dir = xstrdup(row->dir);
		else if (supervisor->uses_files)
			return message_refusal(false, "cannot make its directory: %s",
					       strerror(errno));
	}
	placed.dir = supervisor->dir;

	AUTO_CLOSE const int cgroup = supervisor->cgroup ? cgroup_make(supervisor->cgroup) : -1;
	const int ret = supervisor->cgroup && cgroup < 0
				? error_set(&err, "cannot make its cgroup: %s", strerror(errno))
				: start_worker(supervisor, own_of(row->bench), cgroup, &err);

	if (ret) {
		supervisor_stop(supervisor);
		return message_refusal(false, "%s", err.text);
	}

	AUTO_JSON *request = placed_row_to_json(&placed);

	if (cgroup >= 0)
		json_set_number(request, "cgroup_fd", cgroup);
	return supervisor_ask(supervisor, request, timeout_ns);
}
