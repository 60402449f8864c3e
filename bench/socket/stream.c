/* Each end of a Unix stream on its own: the other end's work is done between batches. */
#include <errno.h>
#include <sys/socket.h>
#include <syscost/fixture.h>

PER_TASK char *buffer;
PER_TASK int ends[2];
PER_TASK uint64_t queued;

static int setup(struct bench_ctx *ctx)
{
	TRY(fixture_socketpair(ctx, SOCK_STREAM | SOCK_NONBLOCK, ends));
	return fixture_buffer(ctx, (size_t)ctx->arg, &buffer);
}

static int not_sent(struct bench_ctx *ctx, long ret)
{
	if (ret >= 0 || ret == -EAGAIN)
		return bench_skip(ctx, "a socket's buffer is too small (net.core.wmem_default)");
	return bench_error(ctx, "sendto", ret);
}

static int send_messages(struct bench_ctx *ctx, uint64_t n)
{
	const long bytes = ctx->arg;

	for (queued += n; n; n--) {
		const long ret = sys4(SYS_sendto, ends[1], buffer, bytes, 0);

		if (ret != bytes)
			return not_sent(ctx, ret);
	}
	return 0;
}

static int receive_messages(struct bench_ctx *ctx, uint64_t n)
{
	const long bytes = ctx->arg;

	for (queued -= n; n; n--)
		EXPECT(sys4(SYS_recvfrom, ends[0], buffer, bytes, 0), bytes);
	return 0;
}

static int drain(struct bench_ctx *ctx)
{
	return receive_messages(ctx, queued);
}

#define ROW(verb, bytes, most, ...)                                                               \
	BENCH(verb##_##bytes, .name = "socket/" #verb "/size=" #bytes, .suites = "sweeps",        \
	      .arg = (bytes), .max_ops = (most), .setup = setup, .reset = drain, .threads = true, \
	      __VA_ARGS__)

/* So many messages fit the usual buffer of 208 kB, with the kernel's overhead for each. */
#define SIZE(bytes, most)                                                                \
	ROW(send, bytes, most, .summary = "Send on a Unix stream, with nobody waiting",  \
	    .calls = "sendto", .run = send_messages);                                    \
	ROW(recv, bytes, most, .summary = "Receive what already waits on a Unix stream", \
	    .calls = "recvfrom", .prepare = send_messages, .run = receive_messages)

SIZE(1, 64);
SIZE(256, 64);
SIZE(4096, 16);
SIZE(96000, 1);
