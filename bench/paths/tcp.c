/*
 * TCP over loopback, which delivers within the sender's call. Every connection ends with a reset,
 * so that none stays behind in TIME_WAIT.
 */
#include "paths.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#define BULK_BYTES 65536
#define MESSAGE_BYTES 100
#define IDLE_CONNECTIONS 127

PER_TASK int ends[2];
PER_TASK char *buffer;
PER_TASK long listener, poller, file;
PER_TASK struct sockaddr_in address;

static int reset_at_close(struct bench_ctx *ctx, long fd)
{
	const struct linger none = { 1, 0 };

	return (int)CHECK(sys5(SYS_setsockopt, fd, SOL_SOCKET, SO_LINGER, &none, sizeof(none)));
}

static int connect_ends(struct bench_ctx *ctx)
{
	TRY(fixture_loopback_pair(ctx, SOCK_STREAM, ends));
	TRY(reset_at_close(ctx, ends[0]));
	return reset_at_close(ctx, ends[1]);
}

static int setup(struct bench_ctx *ctx)
{
	TRY(fixture_buffer(ctx, BULK_BYTES, &buffer));
	return connect_ends(ctx);
}

static int send_to(struct bench_ctx *ctx, long fd, long bytes)
{
	const long ret = sys4(SYS_sendto, fd, buffer, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);

	if (ret == bytes)
		return 0;
	if (ret >= 0 || ret == -EAGAIN)
		return bench_skip(ctx, "a socket's buffer is too small (net.ipv4.tcp_wmem)");
	return bench_error(ctx, "sendto", ret);
}

static int receive_from(struct bench_ctx *ctx, long fd, long bytes)
{
	EXPECT(sys6(SYS_recvfrom, fd, buffer, bytes, MSG_WAITALL, NULL, NULL), bytes);
	return 0;
}

static int start_server(struct bench_ctx *ctx)
{
	TRY(setup(ctx));
	if (!TRY(bench_fork(ctx))) {
		while (!receive_from(ctx, ends[0], 1) && !send_to(ctx, ends[0], 1))
			;
		sys1(SYS_exit_group, 1);
	}
	return (int)CHECK(sys1(SYS_close, ends[0]));
}

static int ask(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		TRY(send_to(ctx, ends[1], 1));
		TRY(receive_from(ctx, ends[1], 1));
	}
	return 0;
}

PATH(request, "tcp-request", "Send a byte over TCP to another process on one CPU, and get one back",
     .calls = "sendto*2 recvfrom*2", .setup = start_server, .run = ask);

static int stream(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		TRY(send_to(ctx, ends[1], BULK_BYTES));
		TRY(receive_from(ctx, ends[0], BULK_BYTES));
	}
	return 0;
}

PATH(stream, "tcp-stream", "Send 64 KiB over TCP and receive them, in one task",
     .calls = "sendto recvfrom", .setup = setup, .run = stream, .threads = true, .unit = "MB/s",
     .work = BULK_BYTES / 1e6);

static int listen_anew(struct bench_ctx *ctx)
{
	listener = TRY(fixture_loopback(ctx, SOCK_STREAM, &address));
	return 0;
}

static int connect_and_close(struct bench_ctx *ctx, uint64_t n)
{
	char byte;

	while (n--) {
		const long client = CHECK(sys3(SYS_socket, AF_INET, SOCK_STREAM, 0));

		TRY(reset_at_close(ctx, client));
		CHECK(sys3(SYS_connect, client, &address, sizeof(address)));

		const long server = CHECK(sys4(SYS_accept4, listener, NULL, NULL, 0));

		CHECK(sys1(SYS_close, server));
		EXPECT(sys6(SYS_recvfrom, client, &byte, 1, 0, NULL, NULL), 0);
		CHECK(sys1(SYS_close, client));
	}
	return 0;
}

PATH(connect, "tcp-connect",
     "Connect over TCP, accept, close with a FIN, and answer that with a reset",
     .calls = "socket setsockopt connect accept4 close*2 recvfrom", .flags = BENCH_DEFERRED,
     .setup = listen_anew, .run = connect_and_close, .threads = true);

/* The last connection is the busy one. */
static int watch_connections(struct bench_ctx *ctx)
{
	TRY(fixture_descriptors(ctx, 2 * (IDLE_CONNECTIONS + 2)));
	TRY(fixture_buffer(ctx, 2 * PAGE_BYTES, &buffer));
	poller = CHECK(sys1(SYS_epoll_create1, 0));
	for (int i = 0; i <= IDLE_CONNECTIONS; i++) {
		TRY(connect_ends(ctx));

		struct epoll_event event = { EPOLLIN | EPOLLRDHUP | EPOLLET, { .fd = ends[0] } };

		CHECK(sys4(SYS_epoll_ctl, poller, EPOLL_CTL_ADD, ends[0], &event));
	}
	return 0;
}

static int take_request(struct bench_ctx *ctx)
{
	struct epoll_event event = { 0 };

	TRY(send_to(ctx, ends[1], MESSAGE_BYTES));
	EXPECT(sys4(SYS_epoll_wait, poller, &event, 1, -1), 1);
	return receive_from(ctx, event.data.fd, MESSAGE_BYTES);
}

static int serve(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		TRY(take_request(ctx));
		TRY(send_to(ctx, ends[0], MESSAGE_BYTES));
		TRY(receive_from(ctx, ends[1], MESSAGE_BYTES));
	}
	return 0;
}

PATH(server, "epoll-server",
     "Find the one TCP connection of 128 that has a request, and answer it; one task is both ends",
     .calls = "sendto*2 epoll_wait recvfrom*2", .setup = watch_connections, .run = serve,
     .threads = true);

static int make_page(struct bench_ctx *ctx)
{
	file = TRY(fixture_file(ctx, "page", PAGE_BYTES));
	return setup(ctx);
}

static int send_page(struct bench_ctx *ctx, uint64_t n)
{
	const struct iovec head = { buffer, MESSAGE_BYTES };

	while (n--) {
		long offset = 0;

		EXPECT(sys3(SYS_writev, ends[0], &head, 1), MESSAGE_BYTES);
		EXPECT(sys4(SYS_sendfile, ends[0], file, &offset, PAGE_BYTES), PAGE_BYTES);
		EXPECT(sys3(SYS_read, ends[1], buffer, BULK_BYTES), MESSAGE_BYTES + PAGE_BYTES);
	}
	return 0;
}

PATH(page, "tcp-sendfile",
     "Send a head and a cached 4 KiB file over TCP, as a web server does, and read them",
     .calls = "writev sendfile read", .flags = BENCH_FILES, .setup = make_page, .run = send_page,
     .threads = true);
