/* The shortest-lived child there is. */
#pragma once

#include <syscost/sys.h>

/*
 * Makes a call of the fork family, and gives its result. The child leaves by the call last_nr
 * without touching memory, so it may share the caller's stack.
 */
SYS_INLINE long spawn_and_leave(long nr, long a, long b, long c, long d, long last_nr)
{
	register long r10 __asm__("r10") = d;

	__asm__ volatile("syscall\n"
			 "test %%rax, %%rax\n"
			 "jnz 1f\n"
			 "mov %[last], %%rax\n"
			 "xor %%edi, %%edi\n"
			 "syscall\n"
			 "1:"
			 : "+&a"(nr)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), [last] "r"(last_nr)
			 : "rcx", "r11", "memory", "cc");
	return nr;
}

SYS_INLINE long vfork_and_leave(void)
{
	return spawn_and_leave(SYS_vfork, 0, 0, 0, 0, SYS_exit_group);
}
