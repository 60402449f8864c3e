/*
 * Instructions that do nothing, by which a program in a guest tells `syscost count` what to count.
 * A benchmark needs them only if another process runs its loop (BENCH_REMOTE).
 */
#pragma once

enum mark {
	/* For that other process: before each operation, and after the last. */
	MARK_OPERATION,
	MARK_DONE,

	/* The rest are the harness's. A sample begins with one of the first two. */
	MARK_BEGIN,
	MARK_BEGIN_DEFERRED,
	MARK_RETURNED, /* the operation has, and its deferred work is awaited */
	MARK_END,
	NR_MARKS,
};

/* A mark is "nopl OFFSET(%rax)", with this plus its number for the offset. */
#define MARK_BASE 0x5c057000
#define MARK(mark)                                           \
	__asm__ volatile(".byte 0x0f, 0x1f, 0x80\n.long %c0" \
			 :                                   \
			 : "i"(MARK_BASE + (mark))           \
			 : "memor"                           \
			   "y")
