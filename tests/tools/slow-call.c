/*
 * slow-call CALL COMMAND...: runs a program under a seccomp filter that reads an argument of that
 * call alone, so that the kernel answers all others from its cache. "none" gives the baseline.
 */
#include "util/error.h"
#include "util/mem.h"
#include "util/syscalls.h"
#include "util/words.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define NO_CALL 1000
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))

static long number_of(const char *name)
{
	for (size_t number = 0; number < syscall_limit(); number++)
		if (text_is(syscall_name(number), name))
			return (long)number;
	return text_is(name, "none") ? NO_CALL : -1;
}

int main(int argc, char **argv)
{
	const long number = argc < 3 ? -1 : number_of(argv[1]);
	struct sock_filter code[] = {
		LOAD(arch),    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 0, 3),
		LOAD(nr),      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (unsigned int)number, 0, 1),
		LOAD(args[0]), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };

	if (number < 0) {
		say("usage: slow-call CALL|none COMMAND...");
		return 2;
	}
	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0))
		execvp(argv[2], argv + 2);
	say("cannot run %s under the filter: %s", argv[2], strerror(errno));
	return 1;
}
