/* Asking who and where this process is. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/sysinfo.h>
#include <sys/utsname.h>

#define MAX_GROUPS 65536

PER_TASK unsigned int ids[3];
PER_TASK char *groups, *names;
PER_TASK struct sysinfo statistics;

static int make_groups(struct bench_ctx *ctx)
{
	return fixture_mapping(ctx, MAX_GROUPS * sizeof(unsigned int), &groups);
}

static int make_names(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, sizeof(struct utsname), &names);
}

SYSCALL(getppid, "Get the parent's process ID", CHECK(sys0(SYS_getppid)));
SYSCALL(gettid, "Get the thread ID", CHECK(sys0(SYS_gettid)));
SYSCALL(getpgrp, "Get the process group", CHECK(sys0(SYS_getpgrp)));
SYSCALL(getpgid, "Get the caller's process group", CHECK(sys1(SYS_getpgid, 0)));
SYSCALL(getsid, "Get the caller's session", CHECK(sys1(SYS_getsid, 0)));
SYSCALL(getuid, "Get the real user ID", CHECK(sys0(SYS_getuid)));
SYSCALL(geteuid, "Get the effective user ID", CHECK(sys0(SYS_geteuid)));
SYSCALL(getgid, "Get the real group ID", CHECK(sys0(SYS_getgid)));
SYSCALL(getegid, "Get the effective group ID", CHECK(sys0(SYS_getegid)));
SYSCALL(getresuid, "Get all three user IDs", CHECK(sys3(SYS_getresuid, ids, ids + 1, ids + 2)));
SYSCALL(getresgid, "Get all three group IDs", CHECK(sys3(SYS_getresgid, ids, ids + 1, ids + 2)));
SYSCALL(getgroups, "Get the user's supplementary groups",
	CHECK(sys2(SYS_getgroups, MAX_GROUPS, groups)), .setup = make_groups);
SYSCALL(getcpu, "Get the CPU and node, without the vDSO",
	CHECK(sys3(SYS_getcpu, ids, ids + 1, NULL)));
SYSCALL(uname, "Get the kernel's name and release", CHECK(sys1(SYS_uname, names)),
	.setup = make_names);
SYSCALL(sysinfo, "Get memory and load statistics", CHECK(sys1(SYS_sysinfo, &statistics)));
