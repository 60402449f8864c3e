/*
 * Forks and execs on request; see syscost/minimal.h. Its arguments say what it is for:
 *
 *   none     say that all is well, and serve requests
 *   "exit"   exit at once
 *   a count  exec itself that many more times, then as with none; by execveat if it ends in '@'
 */
#include <syscost/marks.h>
#include <syscost/minimal.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <stddef.h>
#include <sys/mman.h>
#include <syscost/child.h>
#include <syscost/fixture.h>

#define COUNT_DIGITS 16
/* As pthread_create() has them, less the thread-local storage. */
#define THREAD_FLAGS                                                                        \
	(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | \
	 CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)

static const char *self;

__attribute__((noreturn)) static void leave(int status)
{
	for (;;)
		sys1(SYS_exit_group, status);
}

static void reply(long error, const char *call)
{
	struct minimal_reply message = { .error = error };

	MARK(MARK_DONE);
	for (size_t i = 0; call[i] && i < sizeof(message.call) - 1; i++)
		message.call[i] = call[i];
	if (sys3(SYS_write, 1, &message, sizeof(message)) != sizeof(message))
		leave(1);
}

/* What execl(self, self, argument, NULL) does. */
static long exec_self(const char *argument, bool at)
{
	const char *const argv[] = { self, argument, NULL };

	if (at)
		return sys5(SYS_execveat, AT_FDCWD, self, argv, argv + 2, 0);
	return sys3(SYS_execve, self, argv, argv + 2);
}

/* The count has a fixed width and letters for digits, so every exec copies the same. */
static void exec_chain(uint64_t n, bool at)
{
	char count[COUNT_DIGITS + 2];

	if (!n) {
		reply(0, "");
		return;
	}
	for (int i = 0; i < COUNT_DIGITS; i++)
		count[i] = (char)('A' + ((n - 1) >> 4 * i & 15));
	count[COUNT_DIGITS] = at ? '@' : '\0';
	count[COUNT_DIGITS + 1] = '\0';
	MARK(MARK_OPERATION);
	reply(exec_self(count, at), at ? "execveat" : "execve");
}

static uint64_t parse_count(const char *count)
{
	uint64_t n = 0;

	for (int i = 0; i < COUNT_DIGITS && count[i]; i++)
		n |= (uint64_t)(count[i] - 'A') << 4 * i;
	return n;
}

static void fork_and_wait(uint64_t n, long op)
{
	while (n--) {
		MARK(MARK_OPERATION);

		int status = 0;
		const long pid = op == MINIMAL_VFORK ? vfork_and_leave() : sys0(SYS_fork);

		if (!pid)
			leave(op == MINIMAL_FORK_EXEC ? (int)-exec_self("exit", false) : 0);

		const long ret = pid < 0 ? pid : sys4(SYS_wait4, pid, &status, 0, NULL);

		if (ret < 0 || status) {
			reply(ret < 0 ? ret : status, pid < 0 ? "fork" : "wait4");
			return;
		}
	}
	reply(0, "");
}

/* The kernel writes the thread's id at the address, and clears it when the thread has ended. */
static long start_thread(long id_address, bool by_clone3)
{
	/* struct clone_args as Linux 5.3 has it: flags, pidfd, child_tid, parent_tid, ... */
	const long args[8] = { THREAD_FLAGS, 0, id_address, id_address };

	if (by_clone3)
		return spawn_and_leave(SYS_clone3, (long)args, sizeof(args), 0, 0, SYS_exit);
	return spawn_and_leave(SYS_clone, THREAD_FLAGS, 0, id_address, id_address, SYS_exit);
}

static long join_thread(const volatile int *id)
{
	for (int seen; (seen = *id);) {
		const long ret = sys4(SYS_futex, id, FUTEX_WAIT, seen, NULL);

		if (ret < 0 && ret != -EAGAIN)
			return ret;
	}
	return 0;
}

static void start_and_join(uint64_t n, long threads, bool by_clone3)
{
	static int ids[MINIMAL_MAX_THREADS];
	long ret = 0;

	while (n-- && ret >= 0) {
		MARK(MARK_OPERATION);
		for (long i = 0; i < threads && ret >= 0; i++)
			ret = start_thread((long)&ids[i], by_clone3);
		if (ret < 0) {
			reply(ret, by_clone3 ? "clone3" : "clone");
			return;
		}
		for (long i = 0; i < threads && ret >= 0; i++)
			ret = join_thread(&ids[i]);
	}
	reply(ret, "futex");
}

static long map(uint64_t pages, long sharing)
{
	return sys6(SYS_mmap, NULL, pages * PAGE_BYTES, PROT_READ | PROT_WRITE,
		    sharing | MAP_ANONYMOUS, -1, 0);
}

/* Shared ones, which the kernel cannot merge. */
static void add_mappings(uint64_t n)
{
	long ret = 0;

	while (n-- && ret >= 0)
		ret = map(1, MAP_SHARED);
	reply(ret < 0 ? ret : 0, "mmap");
}

static void add_pages(uint64_t n)
{
	const long address = n ? map(n, MAP_PRIVATE) : 0;

	/* It fails only where the kernel has no huge pages. */
	if (address > 0)
		sys3(SYS_madvise, address, n * PAGE_BYTES, MADV_NOHUGEPAGE);
	while (address > 0 && n--)
		((volatile char *)address)[n * PAGE_BYTES] = 1;
	reply(address < 0 ? address : 0, "mmap");
}

static void serve(const struct minimal_request *request)
{
	const long op = request->op;

	if (op == MINIMAL_EXEC || op == MINIMAL_EXECVEAT)
		exec_chain(request->n, op == MINIMAL_EXECVEAT);
	else if (op == MINIMAL_CLONE || op == MINIMAL_CLONE3)
		start_and_join(request->n, request->arg, op == MINIMAL_CLONE3);
	else if (op == MINIMAL_ADD_MAPPINGS)
		add_mappings(request->n);
	else if (op == MINIMAL_ADD_PAGES)
		add_pages(request->n);
	else
		fork_and_wait(request->n, op);
}

__attribute__((used, noreturn)) static void start(const char *const *argv)
{
	struct minimal_request request = { 0 };

	self = argv[0];
	if (argv[1] && argv[1][0] == 'e')
		leave(0);
	exec_chain(argv[1] ? parse_count(argv[1]) : 0, argv[1] && argv[1][COUNT_DIGITS]);
	while (sys3(SYS_read, 0, &request, sizeof(request)) == sizeof(request))
		serve(&request);
	leave(0);
}

/* The kernel leaves argc on top of the stack, and argv after it. */
__asm__(".text\n"
	".globl _start\n"
	"_start: lea 8(%rsp), %rdi\n"
	"call start");
