/* POSIX message queues. They are kept tiny, since all copies share the user's 'ulimit -q'. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <mqueue.h>
#include <signal.h>
#include <stdio.h>

#define MESSAGE_BYTES 128
#define CREATE (O_RDWR | O_CREAT | O_EXCL | O_NONBLOCK)

PER_TASK long fd;
PER_TASK char name[32];
PER_TASK _Alignas(32) char message[MESSAGE_BYTES];
PER_TASK struct mq_attr attributes = { .mq_maxmsg = 1, .mq_msgsize = MESSAGE_BYTES };
static const struct sigevent silently = { .sigev_notify = SIGEV_NONE };

static int make_queue(struct bench_ctx *ctx)
{
	snprintf(name, sizeof(name), BENCH_QUEUE_NAME, (int)TRY(bench_ipc_key(ctx)));
	fd = NEED(sys4(SYS_mq_open, name, CREATE, 0600, &attributes), "room for a POSIX queue");
	return 0;
}

SYSCALL_WITH(mq_open, "mq_open close", "Open a queue that exists and close it",
	     AND_CLOSE(sys4(SYS_mq_open, name, O_RDWR, 0, NULL)), .setup = make_queue);
SYSCALL_WITH(mq_unlink, "mq_unlink mq_open close", "Remove a queue, create it again and close it",
	     CHECK(sys1(SYS_mq_unlink, name));
	     AND_CLOSE(sys4(SYS_mq_open, name, CREATE, 0600, &attributes)), .setup = make_queue,
	     .flags = BENCH_DEFERRED, EXTRA);
SYSCALL_WITH(mq_timedsend, "mq_timedsend mq_timedreceive",
	     "Queue a message of 128 bytes and take it",
	     CHECK(sys5(SYS_mq_timedsend, fd, message, MESSAGE_BYTES, 0, NULL));
	     EXPECT(sys5(SYS_mq_timedreceive, fd, message, MESSAGE_BYTES, NULL, NULL),
		    MESSAGE_BYTES),
	     .setup = make_queue);
SYSCALL(mq_notify, "Register for notification or unregister, in turn",
	CHECK(sys2(SYS_mq_notify, fd, IN_TURN(&silently, NULL))), .setup = make_queue);
SYSCALL(mq_getsetattr, "Get a queue's attributes",
	CHECK(sys3(SYS_mq_getsetattr, fd, NULL, &attributes)), .setup = make_queue);
