/*
 * refuse-call NUMBER ARGUMENT ERRNO COMMAND...: runs a program under a seccomp filter that answers
 * one call with an error, if its first argument is that one. With "any", it always does.
 */
#include "util/error.h"
#include "util/mem.h"
#include "util/words.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static unsigned int number(const char *text)
{
	return (unsigned int)strtoul(text, NULL, 0);
}

int main(int argc, char **argv)
{
	if (argc < 5) {
		say("usage: refuse-call NUMBER ARGUMENT|any ERRNO COMMAND...");
		return 2;
	}

	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number(argv[1]), 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number(argv[2]), 0, !text_is(argv[2], "any")),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | number(argv[3])),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		   &(struct sock_fprog){ ARRAY_SIZE(code), code }, 0, 0))
		execvp(argv[4], argv + 4);
	perror(argv[4]);
	return 1;
}
