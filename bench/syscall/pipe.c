/* Making pipes, and moving pages through them without copying. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/uio.h>

#define CHUNK_BYTES 64

PER_TASK int pipes[2][2];
PER_TASK _Alignas(CHUNK_BYTES) char chunk[CHUNK_BYTES];
PER_TASK struct iovec range;

/* The first holds a chunk, the second is empty. */
static int make_pipes(struct bench_ctx *ctx)
{
	range = (struct iovec){ chunk, CHUNK_BYTES };
	TRY(fixture_pipe(ctx, pipes[0]));
	TRY(fixture_pipe(ctx, pipes[1]));
	EXPECT(sys3(SYS_write, pipes[0][1], chunk, CHUNK_BYTES), CHUNK_BYTES);
	return 0;
}

SYS_INLINE int empty_second(struct bench_ctx *ctx)
{
	EXPECT(sys3(SYS_read, pipes[1][0], chunk, CHUNK_BYTES), CHUNK_BYTES);
	return 0;
}

SYSCALL_WITH(pipe, "pipe close*2", "Create a pipe and close both ends",
	     CHECK(sys1(SYS_pipe, pipes[0]));
	     TRY(close_both(ctx, pipes[0])), .flags = BENCH_DEFERRED);
SYSCALL_WITH(pipe2, "pipe2 close*2", "Create a pipe and close both ends",
	     CHECK(sys2(SYS_pipe2, pipes[0], O_CLOEXEC));
	     TRY(close_both(ctx, pipes[0])), .flags = BENCH_DEFERRED);
SYSCALL(splice, "Move 64 bytes from one pipe to another", const bool to = next_turn();
	EXPECT(sys6(SYS_splice, pipes[!to][0], NULL, pipes[to][1], NULL, CHUNK_BYTES, 0),
	       CHUNK_BYTES),
	.setup = make_pipes);
SYSCALL_WITH(tee, "tee read", "Duplicate 64 bytes into another pipe and read them",
	     EXPECT(sys4(SYS_tee, pipes[0][0], pipes[1][1], CHUNK_BYTES, 0), CHUNK_BYTES);
	     TRY(empty_second(ctx)), .setup = make_pipes);
SYSCALL_WITH(vmsplice, "vmsplice read", "Lend 64 bytes of memory to a pipe and read them",
	     EXPECT(sys4(SYS_vmsplice, pipes[1][1], &range, 1, 0), CHUNK_BYTES);
	     TRY(empty_second(ctx)), .setup = make_pipes);
