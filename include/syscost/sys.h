/*
 * System calls as inline instructions, since libc caches, redirects and renames them.
 * Each returns what the kernel did: the result, or -errno.
 */
#pragma once

#include <syscost/numbers.h>

#define SYS_INLINE static inline __attribute__((always_inline))

SYS_INLINE long sys0(long nr)
{
	__asm__ volatile("syscall" : "+a"(nr) : : "rcx", "r11", "memory");
	return nr;
}

SYS_INLINE long sys_call3(long nr, long a, long b, long c)
{
	__asm__ volatile("syscall" : "+a"(nr) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
	return nr;
}

SYS_INLINE long sys_call6(long nr, long a, long b, long c, long d, long e, long f)
{
	register long r10 __asm__("r10") = d;
	register long r8 __asm__("r8") = e;
	register long r9 __asm__("r9") = f;

	__asm__ volatile("syscall"
			 : "+a"(nr)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return nr;
}

#define sys1(nr, a) sys3(nr, a, 0, 0)
#define sys2(nr, a, b) sys3(nr, a, b, 0)
#define sys3(nr, a, b, c) sys_call3(nr, (long)(a), (long)(b), (long)(c))
#define sys4(nr, a, b, c, d) sys6(nr, a, b, c, d, 0, 0)
#define sys5(nr, a, b, c, d, e) sys6(nr, a, b, c, d, e, 0)
#define sys6(nr, a, b, c, d, e, f) \
	sys_call6(nr, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
