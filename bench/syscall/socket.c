/* Making, connecting and asking about sockets. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#define MAX_SOCKETS 32

PER_TASK long fd;
PER_TASK int fds[2], option;
PER_TASK struct sockaddr_in addresses[2];
static struct sockaddr_un name = { .sun_family = AF_UNIX, .sun_path = "socket" };
PER_TASK socklen_t length;
static const int off_and_on[] = { 0, 1 };

/* Sockets that a batch uses up, and all that reset has to close. */
PER_TASK int waiting[MAX_SOCKETS], opened[2 * MAX_SOCKETS];
PER_TASK unsigned int nr_waiting, nr_opened;

static int make_tcp_pair(struct bench_ctx *ctx)
{
	return fixture_loopback_pair(ctx, SOCK_STREAM, fds);
}

static int make_udp_ports(struct bench_ctx *ctx)
{
	TRY(fixture_loopback(ctx, SOCK_DGRAM, &addresses[0]));
	TRY(fixture_loopback(ctx, SOCK_DGRAM, &addresses[1]));
	return fixture_loopback_pair(ctx, SOCK_DGRAM, fds);
}

static int make_listener(struct bench_ctx *ctx)
{
	fd = CHECK(sys3(SYS_socket, AF_UNIX, SOCK_STREAM, 0));
	CHECK(sys3(SYS_bind, fd, &name, sizeof(name)));
	return (int)CHECK(sys2(SYS_listen, fd, MAX_SOCKETS));
}

static int choose_any_port(struct bench_ctx *ctx)
{
	const long made = TRY(fixture_loopback(ctx, SOCK_DGRAM, addresses));

	CHECK(sys1(SYS_close, made));
	addresses->sin_port = 0;
	return 0;
}

SYS_INLINE void close_later(long made)
{
	opened[nr_opened++] = (int)made;
}

static int add_socket(struct bench_ctx *ctx, int family, int type)
{
	const int made = (int)CHECK(sys3(SYS_socket, family, type, 0));

	close_later(made);
	waiting[nr_waiting++] = made;
	return made;
}

static int add_unbound(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(add_socket(ctx, AF_INET, SOCK_DGRAM));
	return 0;
}

static int add_bound(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long made = TRY(add_socket(ctx, AF_INET, SOCK_STREAM));

		CHECK(sys3(SYS_bind, made, addresses, sizeof(*addresses)));
	}
	return 0;
}

static int add_clients(struct bench_ctx *ctx, uint64_t n)
{
	while (n--) {
		const long client = TRY(add_socket(ctx, AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK));

		CHECK(sys3(SYS_connect, client, &name, sizeof(name)));
	}
	return 0;
}

static int add_pairs(struct bench_ctx *ctx, uint64_t n)
{
	for (; n--; nr_opened += 2) {
		TRY(fixture_socketpair(ctx, SOCK_STREAM, &opened[nr_opened]));
		waiting[nr_waiting++] = opened[nr_opened];
	}
	return 0;
}

static int close_all(struct bench_ctx *ctx)
{
	nr_waiting = 0;
	while (nr_opened)
		CHECK(sys1(SYS_close, opened[--nr_opened]));
	return 0;
}

#define NEXT waiting[--nr_waiting]
#define USES(add) .prepare = (add), .reset = close_all, .max_ops = MAX_SOCKETS

SYSCALL_WITH(socket, "socket close", "Create a TCP socket and close it",
	     AND_CLOSE(sys3(SYS_socket, AF_INET, SOCK_STREAM, 0)), .flags = BENCH_DEFERRED);
SYSCALL_WITH(socketpair, "socketpair close*2", "Create a pair of Unix sockets and close both",
	     CHECK(sys4(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, fds));
	     TRY(close_both(ctx, fds)), .flags = BENCH_DEFERRED);
SYSCALL(bind, "Bind a new UDP socket to any loopback port",
	CHECK(sys3(SYS_bind, NEXT, addresses, sizeof(*addresses))), .setup = choose_any_port,
	USES(add_unbound));
SYSCALL(listen, "Start listening on a bound TCP socket", CHECK(sys2(SYS_listen, NEXT, 1)),
	.setup = choose_any_port, USES(add_bound));
SYSCALL(connect, "Connect a UDP socket to another loopback port",
	CHECK(sys3(SYS_connect, fds[0], &addresses[next_turn()], sizeof(*addresses))),
	.setup = make_udp_ports);
SYSCALL(accept, "Accept a waiting Unix connection",
	close_later(CHECK(sys3(SYS_accept, fd, NULL, NULL))), .setup = make_listener,
	.flags = BENCH_FILES, USES(add_clients));
SYSCALL(accept4, "Accept a waiting Unix connection",
	close_later(CHECK(sys4(SYS_accept4, fd, NULL, NULL, SOCK_CLOEXEC))), .setup = make_listener,
	.flags = BENCH_FILES, USES(add_clients));
SYSCALL(shutdown, "Shut down a connected Unix socket", CHECK(sys2(SYS_shutdown, NEXT, SHUT_RDWR)),
	USES(add_pairs));

SYSCALL(getsockname, "Get a TCP socket's address", length = sizeof(*addresses);
	CHECK(sys3(SYS_getsockname, fds[0], addresses, &length)), .setup = make_tcp_pair);
SYSCALL(getpeername, "Get the address of a TCP socket's peer", length = sizeof(*addresses);
	CHECK(sys3(SYS_getpeername, fds[0], addresses, &length)), .setup = make_tcp_pair);
SYSCALL(getsockopt, "Get a TCP socket's pending error", length = sizeof(option);
	CHECK(sys5(SYS_getsockopt, fds[0], SOL_SOCKET, SO_ERROR, &option, &length)),
	.setup = make_tcp_pair);
SYSCALL(setsockopt, "Change a socket's TCP_NODELAY option",
	CHECK(sys5(SYS_setsockopt, fds[0], IPPROTO_TCP, TCP_NODELAY, &off_and_on[!next_turn()],
		   sizeof(int))),
	.setup = make_tcp_pair);
