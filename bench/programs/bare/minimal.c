/*
 * Forks and execs on request; see syscost/minimal.h. Its arguments say what it is for:
 *
 *   none     say that all is well, and serve requests
 *   "exit"   exit at once
 *   a count  exec itself that many more times, then as with none
 */
#include <syscost/minimal.h>

#include <stddef.h>

#define COUNT_DIGITS 16

static const char *self;

__attribute__((noreturn)) static void leave(int status)
{
	for (;;)
		sys1(SYS_exit_group, status);
}

static void reply(long error, const char *call)
{
	struct minimal_reply message = { .error = error };

	for (size_t i = 0; call[i] && i < sizeof(message.call) - 1; i++)
		message.call[i] = call[i];
	if (sys3(SYS_write, 1, &message, sizeof(message)) != sizeof(message))
		leave(1);
}

/* What execl(self, self, argument, NULL) does. */
static long exec_self(const char *argument)
{
	const char *const argv[] = { self, argument, NULL };

	return sys3(SYS_execve, self, argv, argv + 2);
}

/* The count has a fixed width and letters for digits, so every exec copies the same. */
static void exec_chain(uint64_t n)
{
	char count[COUNT_DIGITS + 1];

	if (!n) {
		reply(0, "");
		return;
	}
	for (int i = 0; i < COUNT_DIGITS; i++)
		count[i] = (char)('A' + ((n - 1) >> 4 * i & 15));
	count[COUNT_DIGITS] = '\0';
	reply(exec_self(count), "execve");
}

static uint64_t parse_count(const char *count)
{
	uint64_t n = 0;

	for (int i = 0; i < COUNT_DIGITS && count[i]; i++)
		n |= (uint64_t)(count[i] - 'A') << 4 * i;
	return n;
}

static void fork_and_wait(uint64_t n, bool exec)
{
	while (n--) {
		int status = 0;
		const long pid = sys0(SYS_fork);

		if (!pid)
			leave(exec ? (int)-exec_self("exit") : 0);

		const long ret = pid < 0 ? pid : sys4(SYS_wait4, pid, &status, 0, NULL);

		if (ret < 0 || status) {
			reply(ret < 0 ? ret : status, pid < 0 ? "fork" : "wait4");
			return;
		}
	}
	reply(0, "");
}

__attribute__((used, noreturn)) static void start(const char *const *argv)
{
	struct minimal_request request = { 0 };

	self = argv[0];
	if (argv[1] && argv[1][0] == 'e')
		leave(0);
	exec_chain(argv[1] ? parse_count(argv[1]) : 0);
	while (sys3(SYS_read, 0, &request, sizeof(request)) == sizeof(request)) {
		if (request.op == MINIMAL_EXEC)
			exec_chain(request.n);
		else
			fork_and_wait(request.n, request.op == MINIMAL_FORK_EXEC);
	}
	leave(0);
}

/* The kernel leaves argc on top of the stack, and argv after it. */
__asm__(".text\n"
	".globl _start\n"
	"_start: lea 8(%rsp), %rdi\n"
	"call start");
