/* Sending and receiving datagrams of 64 bytes. Each side is timed alone. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/socket.h>

#define DATAGRAM_BYTES 64
#define MAX_QUEUED 64 /* well within the default socket buffers */
#define GROUP 4

PER_TASK int fds[2];
PER_TASK _Alignas(32) char datagram[DATAGRAM_BYTES];
PER_TASK struct iovec range;
PER_TASK struct mmsghdr messages[GROUP];
PER_TASK unsigned int queued;

static int make_udp_pair(struct bench_ctx *ctx)
{
	return fixture_loopback_pair(ctx, SOCK_DGRAM, fds);
}

static int make_unix_pair(struct bench_ctx *ctx)
{
	range = (struct iovec){ datagram, DATAGRAM_BYTES };
	for (int i = 0; i < GROUP; i++)
		messages[i].msg_hdr = (struct msghdr){ .msg_iov = &range, .msg_iovlen = 1 };
	return fixture_socketpair(ctx, SOCK_DGRAM, fds);
}

static int send_singles(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		EXPECT(sys3(SYS_write, fds[1], datagram, DATAGRAM_BYTES), DATAGRAM_BYTES);
	return 0;
}

static int send_groups(struct bench_ctx *ctx, uint64_t n)
{
	return send_singles(ctx, n * GROUP);
}

static int drain(struct bench_ctx *ctx)
{
	for (; queued; queued--)
		EXPECT(sys3(SYS_read, fds[0], datagram, DATAGRAM_BYTES), DATAGRAM_BYTES);
	return 0;
}

SYSCALL(sendto, "Send 64 bytes by connected UDP over loopback",
	EXPECT(sys6(SYS_sendto, fds[1], datagram, DATAGRAM_BYTES, 0, NULL, 0), DATAGRAM_BYTES);
	queued++, .setup = make_udp_pair, .reset = drain, .max_ops = MAX_QUEUED);
SYSCALL(recvfrom, "Receive a waiting UDP datagram of 64 bytes",
	EXPECT(sys6(SYS_recvfrom, fds[0], datagram, DATAGRAM_BYTES, 0, NULL, NULL), DATAGRAM_BYTES),
	.setup = make_udp_pair, .prepare = send_singles, .max_ops = MAX_QUEUED);
SYSCALL(sendmsg, "Send a Unix datagram of 64 bytes",
	EXPECT(sys3(SYS_sendmsg, fds[1], &messages->msg_hdr, 0), DATAGRAM_BYTES);
	queued++, .setup = make_unix_pair, .reset = drain, .max_ops = MAX_QUEUED);
SYSCALL(recvmsg, "Receive a waiting Unix datagram of 64 bytes",
	EXPECT(sys3(SYS_recvmsg, fds[0], &messages->msg_hdr, 0), DATAGRAM_BYTES),
	.setup = make_unix_pair, .prepare = send_singles, .max_ops = MAX_QUEUED);
SYSCALL(sendmmsg, "Send 4 Unix datagrams of 64 bytes",
	EXPECT(sys4(SYS_sendmmsg, fds[1], messages, GROUP, 0), GROUP);
	queued += GROUP, .setup = make_unix_pair, .reset = drain, .max_ops = MAX_QUEUED / GROUP);
SYSCALL(recvmmsg, "Receive 4 waiting Unix datagrams of 64 bytes",
	EXPECT(sys5(SYS_recvmmsg, fds[0], messages, GROUP, 0, NULL), GROUP),
	.setup = make_unix_pair, .prepare = send_groups, .max_ops = MAX_QUEUED / GROUP);
