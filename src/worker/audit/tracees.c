#include "worker/audit/tracees.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <syscost/sys.h>
#include <unistd.h>

#define OPTIONS                                                                                   \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)
#define CALL_SIGNAL (SIGTRAP | 0x80)
#define MAX_ERRNO 4095
#define FIRST_RESTART_CODE 512
#define DEADLINE_S 60
/* A partner that is still busy after this much will never fall asleep. */
#define SETTLE_STOPS 2000
#define SETTLE_NS (2 * NS_PER_S)

/* PTRACE_GET_SYSCALL_INFO, which is newer than some headers. */
#define GET_CALL_INFO 0x420e
#define ARCH_IA32 0x40000003
enum {
	CALL_ENTRY = 1,
	CALL_EXIT
};
struct call_info {
	uint8_t op;
	uint32_t arch;
	uint64_t ip, sp;
	union {
		uint64_t number;
		int64_t result;
	};
};

static long request(long what, pid_t id, long data)
{
	return sys4(SYS_ptrace, what, id, 0, data);
}

static struct tracee *task_for(struct tracees *tracees, pid_t id)
{
	for (size_t i = 0; i < tracees->count; i++)
		if (tracees->at[i].id == id)
			return &tracees->at[i];

	struct tracee *task = PUSH(tracees->at, tracees->count);

	*task = (struct tracee){ .id = id };
	return task;
}

static void release(const struct tracees *tracees, pid_t id, int signal)
{
	request(tracees->see_calls ? PTRACE_SYSCALL : PTRACE_CONT, id, signal);
}

/* Under ptrace even an ignored signal interrupts a call, which then enters a second time. */
static void on_entry(const struct tracees *tracees, struct tracee *task,
		     const struct call_info *info)
{
	const bool restarted = task->interrupted && (info->number == task->number ||
						     info->number == SYS_restart_syscall);

	task->interrupted = false;
	if (restarted)
		return;
	task->number = info->number;
	task->ia32 = info->arch == ARCH_IA32;
	if (tracees->tally)
		tally_call(tracees->tally, task->ia32, task->number);
}

static void on_exit_from_call(const struct tracees *tracees, struct tracee *task, int64_t result)
{
	/* rt_sigreturn gives back whatever the interrupted code had in that register. */
	if (result >= 0 || result < -MAX_ERRNO || task->number == SYS_rt_sigreturn)
		return;
	task->interrupted = -result >= FIRST_RESTART_CODE && -result <= FIRST_RESTART_CODE + 4;
	if (tracees->tally && !task->interrupted)
		tally_error(tracees->tally, task->ia32, task->number, (int)-result,
			    task->id == tracees->leader);
}

static void on_call(const struct tracees *tracees, struct tracee *task)
{
	struct call_info info = { 0 };

	sys4(SYS_ptrace, GET_CALL_INFO, task->id, sizeof(info), &info);
	if (info.op == CALL_ENTRY)
		on_entry(tracees, task, &info);
	else if (info.op == CALL_EXIT)
		on_exit_from_call(tracees, task, info.result);
}

static enum stop on_status(struct tracees *tracees, pid_t id, int status)
{
	struct tracee *task = task_for(tracees, id);
	const int event = status >> 16, signal = WSTOPSIG(status);

	if (!WIFSTOPPED(status)) {
		*task = tracees->at[--tracees->count];
		if (id != tracees->leader)
			return STOP_NONE;
		tracees->status = status;
		return STOP_ENDED;
	}
	if (id == tracees->leader && !event && signal == SIGTRAP)
		return STOP_BREAKPOINT;
	task->suspended = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
	if (task->suspended) {
		request(PTRACE_LISTEN, id, 0);
		return STOP_NONE;
	}
	if (signal == CALL_SIGNAL)
		on_call(tracees, task);
	/* A newborn is waited for from now, and not only from its first stop. */
	if (event >= PTRACE_EVENT_FORK && event <= PTRACE_EVENT_CLONE) {
		unsigned long child = 0;

		if (!request(PTRACE_GETEVENTMSG, id, (long)&child))
			task_for(tracees, (pid_t)child);
	}
	release(tracees, id, event || signal == CALL_SIGNAL ? 0 : signal);
	return tracees->tally && tracees->tally->limit &&
			       tracees->tally->total >= tracees->tally->limit
		       ? STOP_LIMIT
		       : STOP_NONE;
}

/* As in ps, or 0 if the task is gone. */
static char state_of(pid_t id)
{
	char *stat = read_attribute("/proc/%d/task/%d/stat", id, id);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	char state = 0;

	if (name_end)
		state = name_end[2];
	free(stat);
	return state;
}

static bool others_asleep(struct tracees *tracees)
{
	for (size_t i = tracees->count; i--;) {
		const struct tracee *task = &tracees->at[i];

		if (task->id == tracees->leader || task->suspended)
			continue;

		const char state = state_of(task->id);

		if (!state)
			tracees->at[i] = tracees->at[--tracees->count];
		else if (state != 'S' && state != 'Z')
			return false;
	}
	return true;
}

/* Two calm looks in a row, since one task may wake another in the middle of a look. */
enum stop tracees_settle(struct tracees *tracees)
{
	const int64_t deadline_ns = now_ns() + SETTLE_NS;

	for (int calm = 0, stops = 0; calm < 2 && stops < SETTLE_STOPS && now_ns() < deadline_ns;) {
		int status = 0;
		const pid_t id = waitpid(-1, &status, __WALL | WNOHANG);

		if (id > 0) {
			if (on_status(tracees, id, status) == STOP_ENDED)
				return STOP_ENDED;
			calm = 0;
			stops++;
		} else if (others_asleep(tracees)) {
			calm++;
		} else {
			calm = 0;
			sleep_ns(20000);
		}
	}
	return STOP_BREAKPOINT;
}

static volatile sig_atomic_t out_of_time;

static void on_alarm(int signal)
{
	out_of_time = signal;
}

enum stop tracees_run(struct tracees *tracees)
{
	enum stop stop = STOP_NONE;

	out_of_time = 0;
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm }, NULL);
	alarm(DEADLINE_S);
	while (!stop) {
		int status = 0;
		const pid_t id = waitpid(-1, &status, __WALL);

		stop = id < 0 || out_of_time ? STOP_HUNG : on_status(tracees, id, status);
	}
	alarm(0);
	signal(SIGALRM, SIG_DFL);
	return stop;
}

enum stop tracees_resume(struct tracees *tracees)
{
	release(tracees, tracees->leader, 0);
	return tracees_run(tracees);
}

/* The child has stopped itself, so nothing that it does escapes. */
static long seize(pid_t pid)
{
	struct call_info info;
	long ret = request(PTRACE_SEIZE, pid, OPTIONS);

	if (!ret && waitpid(pid, NULL, __WALL) != pid)
		ret = -errno;
	if (!ret)
		ret = sys4(SYS_ptrace, GET_CALL_INFO, pid, sizeof(info), &info);
	return ret;
}

pid_t tracees_fork(struct tracees *tracees)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	const pid_t pid = fork();

	if (pid < 0)
		return -errno;
	if (!pid) {
		raise(SIGSTOP);
		return 0;
	}
	tracees->leader = task_for(tracees, pid)->id;
	waitpid(pid, NULL, WUNTRACED);

	const long ret = seize(pid);

	if (ret < 0)
		return (pid_t)ret;
	kill(pid, SIGCONT);
	release(tracees, pid, 0);
	return pid;
}

void tracees_kill(struct tracees *tracees)
{
	int status = 0;

	for (size_t i = 0; i < tracees->count; i++)
		if (state_of(tracees->at[i].id))
			kill(tracees->at[i].id, SIGKILL);
	/* Any that were born in the meantime report here first. */
	for (pid_t id; (id = waitpid(-1, &status, __WALL)) > 0;)
		if (WIFSTOPPED(status))
			kill(id, SIGKILL);
	free(tracees->at);
	*tracees = (struct tracees){ 0 };
}
