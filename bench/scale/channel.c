/*
 * A task writes one message and then reads one, though perhaps another's. There are thus never
 * fewer messages than readers, and a full channel has readers on their way, whoever has stopped.
 */
#include "scale.h"

#include <sys/eventfd.h>
#include <sys/socket.h>

enum kind {
	EVENTFD,
	PIPE,
	UNIX_SOCKET
};

struct channel {
	int fds[2]; /* reading end first */
};

static struct channel common;
PER_TASK struct channel channel;

static int make_channel(struct bench_ctx *ctx, int fds[2])
{
	if (ctx->arg == PIPE)
		return fixture_pipe(ctx, fds);
	/* Readers of a stream starve at its mutex when there are far more tasks than CPUs. */
	if (ctx->arg == UNIX_SOCKET)
		return fixture_socketpair(ctx, SOCK_DGRAM, fds);
	/* Otherwise one read would take the counts of all tasks. */
	fds[0] = fds[1] = (int)CHECK(sys2(SYS_eventfd2, 0, EFD_SEMAPHORE));
	return 0;
}

static int share(struct bench_ctx *ctx)
{
	return is_shared(ctx) ? make_channel(ctx, common.fds) : 0;
}

static int setup(struct bench_ctx *ctx)
{
	channel = common;
	return is_shared(ctx) ? 0 : make_channel(ctx, channel.fds);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	uint64_t message = 1;

	while (n--) {
		EXPECT(sys3(SYS_write, channel.fds[1], &message, sizeof(message)), sizeof(message));
		EXPECT(sys3(SYS_read, channel.fds[0], &message, sizeof(message)), sizeof(message));
	}
	return 0;
}

#define THROUGH(kind) \
	.calls = "write read", .arg = (kind), .share = share, .setup = setup, .run = run

SCALE_PAIR(eventfd, "eventfd", "Add one to and take one from", "a task's own eventfd",
	   "an eventfd that all tasks share", THROUGH(EVENTFD));
SCALE_PAIR(pipe, "pipe", "Write and read 8 bytes through", "a task's own pipe",
	   "a pipe that all tasks share", THROUGH(PIPE));
SCALE_PAIR(unix_socket, "unix", "Write and read 8 bytes through", "a task's own Unix datagram pair",
	   "a Unix datagram pair that all tasks share", THROUGH(UNIX_SOCKET));
