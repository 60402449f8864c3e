/* Native asynchronous I/O. Reads from the page cache are complete when io_submit returns. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/aio_abi.h>

#define MAX_EVENTS 64

PER_TASK aio_context_t queue;
PER_TASK _Alignas(32) char chunk[64];
PER_TASK struct iocb request = { .aio_lio_opcode = IOCB_CMD_PREAD, .aio_nbytes = sizeof(chunk) };
PER_TASK struct iocb *requests[1];
PER_TASK struct io_event event;

SYS_INLINE int open_queue(struct bench_ctx *ctx)
{
	queue = 0;

	const long ret = sys2(SYS_io_setup, MAX_EVENTS, &queue);

	if (ret == -EAGAIN)
		return bench_skip(ctx, "fs.aio-max-nr is used up");
	return ret ? bench_error(ctx, "io_setup", ret) : 0;
}

static int make_queue(struct bench_ctx *ctx)
{
	request.aio_fildes = (uint32_t)TRY(fixture_file(ctx, "file", sizeof(chunk)));
	request.aio_buf = (uintptr_t)chunk;
	requests[0] = &request;
	return open_queue(ctx);
}

static int submit(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_io_submit, queue, 1, requests), 1);
	return 0;
}

/* A read that failed would still give an event. */
static int check_events(struct bench_ctx *ctx)
{
	const long no_wait[2] = { 0 };

	while (CHECK(sys5(SYS_io_getevents, queue, 0, 1, &event, no_wait)))
		EXPECT(event.res, sizeof(chunk));
	return 0;
}

#define ON_QUEUE .setup = make_queue, .max_ops = MAX_EVENTS, .flags = BENCH_FILES

SYSCALL(io_submit, "Submit a read of 64 cached bytes",
	EXPECT(sys3(SYS_io_submit, queue, 1, requests), 1), ON_QUEUE, .reset = check_events, EXTRA);
SYSCALL(io_getevents, "Take the event of a finished read",
	EXPECT(sys5(SYS_io_getevents, queue, 1, 1, &event, NULL), 1), ON_QUEUE, .prepare = submit,
	EXTRA);
SYSCALL(io_pgetevents, "Take the event of a finished read",
	EXPECT(sys6(SYS_io_pgetevents, queue, 1, 1, &event, NULL, NULL), 1), ON_QUEUE,
	.prepare = submit, EXTRA);
SYSCALL_WITH(io_setup, "io_setup io_destroy", "Create a queue and destroy it, which waits for RCU",
	     TRY(open_queue(ctx));
	     CHECK(sys1(SYS_io_destroy, queue)), EXTRA);
