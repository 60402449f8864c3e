/* Every descriptor is a Unix socket with a byte to read, so no call waits or changes anything. */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <syscost/fixture.h>

/* An fd_set would be too small if the process had inherited a few descriptors. */
#define SET_BITS 4096

PER_TASK struct pollfd *fds;
PER_TASK char *events;
PER_TASK long epoll;
static uint64_t set[SET_BITS / 64];
static long set_end;

static int make_sockets(struct bench_ctx *ctx)
{
	int pair[2] = { 0 };
	char *memory;

	TRY(fixture_buffer(ctx, (size_t)ctx->arg * sizeof(*fds), &memory));
	fds = (struct pollfd *)memory;
	TRY(fixture_descriptors(ctx, (unsigned int)ctx->arg));
	for (long i = 0; i < ctx->arg; i++) {
		if (i % 2 == 0)
			TRY(fixture_socketpair(ctx, SOCK_STREAM, pair));
		fds[i] = (struct pollfd){ .fd = pair[i % 2], .events = POLLIN };
		EXPECT(sys3(SYS_write, pair[1 - i % 2], "x", 1), 1);
	}
	return 0;
}

static int setup_select(struct bench_ctx *ctx)
{
	TRY(make_sockets(ctx));
	set_end = fds[ctx->arg - 1].fd + 1;
	if (set_end > SET_BITS)
		return bench_skip(ctx, "too many descriptors were already open");
	for (long i = 0; i < ctx->arg; i++)
		set[fds[i].fd / 64] |= 1UL << fds[i].fd % 64;
	return 0;
}

static int run_select(struct bench_ctx *ctx, uint64_t n)
{
	struct timeval no_wait = { 0 };

	while (n--)
		EXPECT(sys5(SYS_select, set_end, set, NULL, NULL, &no_wait), ctx->arg);
	return 0;
}

static int run_poll(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_poll, fds, ctx->arg, 0), ctx->arg);
	return 0;
}

static int setup_epoll(struct bench_ctx *ctx)
{
	const struct epoll_event readable = { .events = EPOLLIN };

	TRY(make_sockets(ctx));
	TRY(fixture_buffer(ctx, (size_t)ctx->arg * sizeof(readable), &events));
	epoll = CHECK(sys1(SYS_epoll_create1, 0));
	for (long i = 0; i < ctx->arg; i++)
		CHECK(sys4(SYS_epoll_ctl, epoll, EPOLL_CTL_ADD, fds[i].fd, &readable));
	return 0;
}

static int run_epoll(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys4(SYS_epoll_wait, epoll, events, ctx->arg, 0), ctx->arg);
	return 0;
}

#define ROW(way, call, count, first, threaded)                                             \
	BENCH(way##_##count, .name = "poll/" #way "/fds=" #count,                          \
	      .summary = "One " call " that finds every socket readable", .calls = (call), \
	      .suites = "sweeps", .arg = (count), .part = "descriptor", .parts = (count),  \
	      .setup = (first), .run = run_##way, .threads = (threaded))

/* select scans every lower descriptor, which would include other threads'. */
#define COUNT(count)                                       \
	ROW(select, "select", count, setup_select, false); \
	ROW(poll, "poll", count, make_sockets, true);      \
	ROW(epoll, "epoll_wait", count, setup_epoll, true)

COUNT(10);
COUNT(30);
COUNT(100);
COUNT(300);
COUNT(1000);
