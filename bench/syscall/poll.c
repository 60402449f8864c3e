/* Polling one pipe that is always readable. The poll/ sweeps vary the number of descriptors. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

PER_TASK int fds[2];
PER_TASK long epoll_fd;
PER_TASK struct pollfd watched = { .events = POLLIN };
static fd_set readable; /* stays as it is, since its one member is always ready */
PER_TASK struct epoll_event event = { .events = EPOLLIN };
PER_TASK long no_wait[2];

static int make_pipe(struct bench_ctx *ctx)
{
	TRY(fixture_pipe(ctx, fds));
	EXPECT(sys3(SYS_write, fds[1], "x", 1), 1);
	watched.fd = fds[0];
	return 0;
}

static int make_set(struct bench_ctx *ctx)
{
	TRY(make_pipe(ctx));
	FD_SET(fds[0], &readable);
	return 0;
}

static int make_epoll(struct bench_ctx *ctx)
{
	TRY(make_pipe(ctx));
	epoll_fd = CHECK(sys1(SYS_epoll_create1, 0));
	return (int)CHECK(sys4(SYS_epoll_ctl, epoll_fd, EPOLL_CTL_ADD, fds[0], &event));
}

SYSCALL(poll, "Poll one ready descriptor", EXPECT(sys3(SYS_poll, &watched, 1, 0), 1),
	.setup = make_pipe);
SYSCALL(ppoll, "Poll one ready descriptor",
	EXPECT(sys5(SYS_ppoll, &watched, 1, no_wait, NULL, 0), 1), .setup = make_pipe);
/* These two scan every lower descriptor, which would include other threads'. */
PROCESS_SYSCALL(select, "Select one ready descriptor",
		EXPECT(sys5(SYS_select, fds[0] + 1, &readable, NULL, NULL, no_wait), 1),
		.setup = make_set);
PROCESS_SYSCALL(pselect6, "Select one ready descriptor",
		EXPECT(sys6(SYS_pselect6, fds[0] + 1, &readable, NULL, NULL, no_wait, NULL), 1),
		.setup = make_set);

SYSCALL_WITH(epoll_create, "epoll_create close", "Create an epoll instance and close it",
	     AND_CLOSE(sys1(SYS_epoll_create, 1)));
SYSCALL_WITH(epoll_create1, "epoll_create1 close", "Create an epoll instance and close it",
	     AND_CLOSE(sys1(SYS_epoll_create1, 0)));
SYSCALL(epoll_ctl, "Change the events that a descriptor is watched for",
	event.events = IN_TURN(EPOLLIN | EPOLLPRI, EPOLLIN);
	CHECK(sys4(SYS_epoll_ctl, epoll_fd, EPOLL_CTL_MOD, fds[0], &event)), .setup = make_epoll);
SYSCALL(epoll_wait, "Take one ready event", EXPECT(sys4(SYS_epoll_wait, epoll_fd, &event, 1, 0), 1),
	.setup = make_epoll);
SYSCALL(epoll_pwait, "Take one ready event",
	EXPECT(sys6(SYS_epoll_pwait, epoll_fd, &event, 1, 0, NULL, 0), 1), .setup = make_epoll);
SYSCALL(epoll_pwait2, "Take one ready event",
	EXPECT(sys6(SYS_epoll_pwait2, epoll_fd, &event, 1, no_wait, NULL, 0), 1),
	.setup = make_epoll);
