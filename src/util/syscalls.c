#include "util/syscalls.h"

#include "util/words.h"

#include <syscost/numbers.h>

#define CALL(name) [SYS_##name] = #name

/* clang-format off */
static const char *const names[] = {
	CALL(read), CALL(write), CALL(open), CALL(close), CALL(stat), CALL(fstat), CALL(lstat),
	CALL(poll), CALL(lseek), CALL(mmap), CALL(mprotect), CALL(munmap), CALL(brk),
	CALL(rt_sigaction), CALL(rt_sigprocmask), CALL(rt_sigreturn), CALL(ioctl), CALL(pread64),
	CALL(pwrite64), CALL(readv), CALL(writev), CALL(access), CALL(pipe), CALL(select),
	CALL(sched_yield), CALL(mremap), CALL(msync), CALL(mincore), CALL(madvise), CALL(shmget),
	CALL(shmat), CALL(shmctl), CALL(dup), CALL(dup2), CALL(pause), CALL(nanosleep),
	CALL(getitimer), CALL(alarm), CALL(setitimer), CALL(getpid), CALL(sendfile), CALL(socket),
	CALL(connect), CALL(accept), CALL(sendto), CALL(recvfrom), CALL(sendmsg), CALL(recvmsg),
	CALL(shutdown), CALL(bind), CALL(listen), CALL(getsockname), CALL(getpeername),
	CALL(socketpair), CALL(setsockopt), CALL(getsockopt), CALL(clone), CALL(fork), CALL(vfork),
	CALL(execve), CALL(exit), CALL(wait4), CALL(kill), CALL(uname), CALL(semget), CALL(semop),
	CALL(semctl), CALL(shmdt), CALL(msgget), CALL(msgsnd), CALL(msgrcv), CALL(msgctl),
	CALL(fcntl), CALL(flock), CALL(fsync), CALL(fdatasync), CALL(truncate), CALL(ftruncate),
	CALL(getdents), CALL(getcwd), CALL(chdir), CALL(fchdir), CALL(rename), CALL(mkdir),
	CALL(rmdir), CALL(creat), CALL(link), CALL(unlink), CALL(symlink), CALL(readlink),
	CALL(chmod), CALL(fchmod), CALL(chown), CALL(fchown), CALL(lchown), CALL(umask),
	CALL(gettimeofday), CALL(getrlimit), CALL(getrusage), CALL(sysinfo), CALL(times),
	CALL(ptrace), CALL(getuid), CALL(syslog), CALL(getgid), CALL(setuid), CALL(setgid),
	CALL(geteuid), CALL(getegid), CALL(setpgid), CALL(getppid), CALL(getpgrp), CALL(setsid),
	CALL(setreuid), CALL(setregid), CALL(getgroups), CALL(setgroups), CALL(setresuid),
	CALL(getresuid), CALL(setresgid), CALL(getresgid), CALL(getpgid), CALL(setfsuid),
	CALL(setfsgid), CALL(getsid), CALL(capget), CALL(capset), CALL(rt_sigpending),
	CALL(rt_sigtimedwait), CALL(rt_sigqueueinfo), CALL(rt_sigsuspend), CALL(sigaltstack),
	CALL(utime), CALL(mknod), CALL(uselib), CALL(personality), CALL(ustat), CALL(statfs),
	CALL(fstatfs), CALL(sysfs), CALL(getpriority), CALL(setpriority), CALL(sched_setparam),
	CALL(sched_getparam), CALL(sched_setscheduler), CALL(sched_getscheduler),
	CALL(sched_get_priority_max), CALL(sched_get_priority_min), CALL(sched_rr_get_interval),
	CALL(mlock), CALL(munlock), CALL(mlockall), CALL(munlockall), CALL(vhangup),
	CALL(modify_ldt), CALL(pivot_root), CALL(_sysctl), CALL(prctl), CALL(arch_prctl),
	CALL(adjtimex), CALL(setrlimit), CALL(chroot), CALL(sync), CALL(acct), CALL(settimeofday),
	CALL(mount), CALL(umount2), CALL(swapon), CALL(swapoff), CALL(reboot), CALL(sethostname),
	CALL(setdomainname), CALL(iopl), CALL(ioperm), CALL(create_module), CALL(init_module),
	CALL(delete_module), CALL(get_kernel_syms), CALL(query_module), CALL(quotactl),
	CALL(nfsservctl), CALL(getpmsg), CALL(putpmsg), CALL(afs_syscall), CALL(tuxcall),
	CALL(security), CALL(gettid), CALL(readahead), CALL(setxattr), CALL(lsetxattr),
	CALL(fsetxattr), CALL(getxattr), CALL(lgetxattr), CALL(fgetxattr), CALL(listxattr),
	CALL(llistxattr), CALL(flistxattr), CALL(removexattr), CALL(lremovexattr),
	CALL(fremovexattr), CALL(tkill), CALL(time), CALL(futex), CALL(sched_setaffinity),
	CALL(sched_getaffinity), CALL(set_thread_area), CALL(io_setup), CALL(io_destroy),
	CALL(io_getevents), CALL(io_submit), CALL(io_cancel), CALL(get_thread_area),
	CALL(lookup_dcookie), CALL(epoll_create), CALL(epoll_ctl_old), CALL(epoll_wait_old),
	CALL(remap_file_pages), CALL(getdents64), CALL(set_tid_address), CALL(restart_syscall),
	CALL(semtimedop), CALL(fadvise64), CALL(timer_create), CALL(timer_settime),
	CALL(timer_gettime), CALL(timer_getoverrun), CALL(timer_delete), CALL(clock_settime),
	CALL(clock_gettime), CALL(clock_getres), CALL(clock_nanosleep), CALL(exit_group),
	CALL(epoll_wait), CALL(epoll_ctl), CALL(tgkill), CALL(utimes), CALL(vserver), CALL(mbind),
	CALL(set_mempolicy), CALL(get_mempolicy), CALL(mq_open), CALL(mq_unlink),
	CALL(mq_timedsend), CALL(mq_timedreceive), CALL(mq_notify), CALL(mq_getsetattr),
	CALL(kexec_load), CALL(waitid), CALL(add_key), CALL(request_key), CALL(keyctl),
	CALL(ioprio_set), CALL(ioprio_get), CALL(inotify_init), CALL(inotify_add_watch),
	CALL(inotify_rm_watch), CALL(migrate_pages), CALL(openat), CALL(mkdirat), CALL(mknodat),
	CALL(fchownat), CALL(futimesat), CALL(newfstatat), CALL(unlinkat), CALL(renameat),
	CALL(linkat), CALL(symlinkat), CALL(readlinkat), CALL(fchmodat), CALL(faccessat),
	CALL(pselect6), CALL(ppoll), CALL(unshare), CALL(set_robust_list), CALL(get_robust_list),
	CALL(splice), CALL(tee), CALL(sync_file_range), CALL(vmsplice), CALL(move_pages),
	CALL(utimensat), CALL(epoll_pwait), CALL(signalfd), CALL(timerfd_create), CALL(eventfd),
	CALL(fallocate), CALL(timerfd_settime), CALL(timerfd_gettime), CALL(accept4),
	CALL(signalfd4), CALL(eventfd2), CALL(epoll_create1), CALL(dup3), CALL(pipe2),
	CALL(inotify_init1), CALL(preadv), CALL(pwritev), CALL(rt_tgsigqueueinfo),
	CALL(perf_event_open), CALL(recvmmsg), CALL(fanotify_init), CALL(fanotify_mark),
	CALL(prlimit64), CALL(name_to_handle_at), CALL(open_by_handle_at), CALL(clock_adjtime),
	CALL(syncfs), CALL(sendmmsg), CALL(setns), CALL(getcpu), CALL(process_vm_readv),
	CALL(process_vm_writev), CALL(kcmp), CALL(finit_module), CALL(sched_setattr),
	CALL(sched_getattr), CALL(renameat2), CALL(seccomp), CALL(getrandom), CALL(memfd_create),
	CALL(kexec_file_load), CALL(bpf), CALL(execveat), CALL(userfaultfd), CALL(membarrier),
	CALL(mlock2), CALL(copy_file_range), CALL(preadv2), CALL(pwritev2), CALL(pkey_mprotect),
	CALL(pkey_alloc), CALL(pkey_free), CALL(statx), CALL(io_pgetevents), CALL(rseq),
	CALL(uretprobe), CALL(uprobe), CALL(pidfd_send_signal), CALL(io_uring_setup),
	CALL(io_uring_enter), CALL(io_uring_register), CALL(open_tree), CALL(move_mount),
	CALL(fsopen), CALL(fsconfig), CALL(fsmount), CALL(fspick), CALL(pidfd_open), CALL(clone3),
	CALL(close_range), CALL(openat2), CALL(pidfd_getfd), CALL(faccessat2),
	CALL(process_madvise), CALL(epoll_pwait2), CALL(mount_setattr), CALL(quotactl_fd),
	CALL(landlock_create_ruleset), CALL(landlock_add_rule), CALL(landlock_restrict_self),
	CALL(memfd_secret), CALL(process_mrelease), CALL(futex_waitv),
	CALL(set_mempolicy_home_node), CALL(cachestat), CALL(fchmodat2), CALL(map_shadow_stack),
	CALL(futex_wake), CALL(futex_wait), CALL(futex_requeue), CALL(statmount), CALL(listmount),
	CALL(lsm_get_self_attr), CALL(lsm_set_self_attr), CALL(lsm_list_modules), CALL(mseal),
	CALL(setxattrat), CALL(getxattrat), CALL(listxattrat), CALL(removexattrat),
	CALL(open_tree_attr), CALL(file_getattr), CALL(file_setattr), CALL(listns),
	CALL(rseq_slice_yield), CALL(fchroot),
};
/* clang-format on */

static const struct omission omissions[] = {
	{ "destructive", "stops or replaces the kernel", "reboot kexec_load kexec_file_load" },
	{ "destructive", "changes the running kernel", "init_module finit_module delete_module" },
	{ "destructive", "sets the system's clock", "settimeofday clock_settime" },
	{ "destructive", "renames the system", "sethostname setdomainname" },
	{ "destructive", "changes a system-wide setting", "swapon swapoff acct" },
	{ "destructive", "hangs up the terminal", "vhangup" },
	{ "destructive", "acts on a process that is being killed", "process_mrelease" },

	{ "system-wide", "flushes other programs' files too", "sync syncfs" },
	{ "system-wide", "turns on scheduler hooks that would slow other rows", "perf_event_open" },

	{ "privileged", "needs CAP_SYS_ADMIN",
	  "mount umount2 pivot_root move_mount fsopen fsconfig fsmount fspick mount_setattr "
	  "setns" },
	{ "privileged", "needs CAP_SYS_ADMIN, or a file system with quotas",
	  "quotactl quotactl_fd" },
	{ "privileged", "needs CAP_SYS_CHROOT", "chroot fchroot" },
	{ "privileged", "needs CAP_SYS_RAWIO", "iopl ioperm" },
	{ "privileged", "needs CAP_SETGID", "setgroups" },
	{ "privileged", "needs CAP_DAC_READ_SEARCH", "open_by_handle_at" },
	{ "privileged", "most distributions restrict it", "bpf syslog" },

	{ "irreversible", "a process cannot undo it and do it again",
	  "setsid mseal landlock_restrict_self" },
	{ "irreversible", "without privilege, a process cannot undo it", "unshare" },
	{ "irreversible", "changes the process's security context", "lsm_set_self_attr" },

	{ "special", "returns only when interrupted", "pause" },
	{ "special", "only the kernel arranges for it to be called",
	  "restart_syscall uretprobe uprobe" },
	{ "special", "needs a request in flight, and then returns an error", "io_cancel" },
	{ "special", "does its work only in an extended time slice", "rseq_slice_yield" },
	{ "special", "does its work only with several NUMA nodes",
	  "migrate_pages set_mempolicy_home_node" },
	{ "special", "needs shadow stacks in the CPU and the kernel", "map_shadow_stack" },

	{ "obsolete", "is kept only for old programs", "ustat sysfs remap_file_pages modify_ldt" },

	{ "unimplemented", "exists only for 32-bit programs",
	  "set_thread_area get_thread_area uselib" },
	{ "unimplemented", "has been removed",
	  "_sysctl create_module get_kernel_syms query_module nfsservctl lookup_dcookie" },
	{ "unimplemented", "has only a reserved number",
	  "getpmsg putpmsg afs_syscall tuxcall security vserver epoll_ctl_old epoll_wait_old" },
};

size_t syscall_limit(void)
{
	return ARRAY_SIZE(names);
}

const char *syscall_name(size_t number)
{
	return number < ARRAY_SIZE(names) ? names[number] : NULL;
}

const struct omission *syscall_omission(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(omissions); i++) {
		AUTO_WORDS calls = { 0 };

		words_split(&calls, omissions[i].calls, " ");

		const bool found = words_have(&calls, name);

		if (found)
			return &omissions[i];
	}
	return NULL;
}
