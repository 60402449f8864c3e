#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <syscost/fixture.h>

int fixture_pipe(struct bench_ctx *ctx, int fds[2])
{
	CHECK(sys1(SYS_pipe, fds));
	return 0;
}

int fixture_socketpair(struct bench_ctx *ctx, int type, int fds[2])
{
	CHECK(sys4(SYS_socketpair, AF_UNIX, type, 0, fds));
	return 0;
}

/* A new network namespace has a loopback interface, but it is down. */
static int check_loopback(struct bench_ctx *ctx, const char *call, long ret)
{
	if (ret == -EADDRNOTAVAIL || ret == -ENETUNREACH)
		return bench_skip(ctx,
				  "the loopback interface is down: 'ip link set lo up' raises it");
	return ret < 0 ? bench_error(ctx, call, ret) : 0;
}

static int connect_to(struct bench_ctx *ctx, int fd, const struct sockaddr_in *address)
{
	return check_loopback(ctx, "connect", sys3(SYS_connect, fd, address, sizeof(*address)));
}

int fixture_loopback(struct bench_ctx *ctx, int type, struct sockaddr_in *address)
{
	const long fd = CHECK(sys3(SYS_socket, AF_INET, type, 0));
	socklen_t length = sizeof(*address);

	*address = (struct sockaddr_in){ .sin_family = AF_INET,
					 .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	TRY(check_loopback(ctx, "bind", sys3(SYS_bind, fd, address, length)));
	CHECK(sys3(SYS_getsockname, fd, address, &length));
	if (type == SOCK_STREAM)
		CHECK(sys2(SYS_listen, fd, SOMAXCONN));
	return (int)fd;
}

static int tcp_pair(struct bench_ctx *ctx, int fds[2])
{
	struct sockaddr_in address;
	const long listener = TRY(fixture_loopback(ctx, SOCK_STREAM, &address));
	const int on = 1;

	fds[1] = (int)CHECK(sys3(SYS_socket, AF_INET, SOCK_STREAM, 0));
	TRY(connect_to(ctx, fds[1], &address));
	fds[0] = (int)CHECK(sys3(SYS_accept, listener, NULL, NULL));
	CHECK(sys1(SYS_close, listener));
	for (int i = 0; i < 2; i++)
		CHECK(sys5(SYS_setsockopt, fds[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
	return 0;
}

int fixture_loopback_pair(struct bench_ctx *ctx, int type, int fds[2])
{
	struct sockaddr_in addresses[2];

	if (type == SOCK_STREAM)
		return tcp_pair(ctx, fds);
	for (int i = 0; i < 2; i++)
		fds[i] = (int)TRY(fixture_loopback(ctx, type, &addresses[i]));
	for (int i = 0; i < 2; i++)
		TRY(connect_to(ctx, fds[i], &addresses[1 - i]));
	return 0;
}
