/* System V shared memory, semaphores and message queues. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

#define CREATE (IPC_CREAT | IPC_EXCL | 0600)
#define TEXT_BYTES 64
#define MAX_QUEUED 64

PER_TASK long key, id, address;
PER_TASK struct shmid_ds segment_status;
PER_TASK struct msqid_ds queue_status;
static const struct sembuf up = { .sem_op = 1 }, down = { .sem_op = -1, .sem_flg = IPC_NOWAIT };
static const long second[2] = { 1, 0 };
PER_TASK _Alignas(32) struct {
	long type;
	char text[TEXT_BYTES];
} message = { .type = 1 };

static int make_segment(struct bench_ctx *ctx)
{
	key = TRY(bench_ipc_key(ctx));
	id = NEED(sys3(SYS_shmget, key, PAGE_BYTES, CREATE), "room for a shared memory segment");
	return 0;
}

static int make_semaphore(struct bench_ctx *ctx)
{
	key = TRY(bench_ipc_key(ctx));
	id = NEED(sys3(SYS_semget, key, 1, CREATE), "room for a semaphore");
	return 0;
}

static int make_queue(struct bench_ctx *ctx)
{
	key = TRY(bench_ipc_key(ctx));
	id = NEED(sys2(SYS_msgget, key, CREATE), "room for a message queue");
	return 0;
}

static int fill_queue(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		CHECK(sys4(SYS_msgsnd, id, &message, TEXT_BYTES, IPC_NOWAIT));
	return 0;
}

static int drain_queue(struct bench_ctx *ctx)
{
	long ret;

	do
		ret = sys5(SYS_msgrcv, id, &message, TEXT_BYTES, 0, IPC_NOWAIT);
	while (ret == TEXT_BYTES);
	return ret == -ENOMSG ? 0 : bench_error(ctx, "msgrcv", ret);
}

SYSCALL(shmget, "Find a shared memory segment by its key", EXPECT(sys3(SYS_shmget, key, 0, 0), id),
	.setup = make_segment);
SYSCALL_WITH(shmat, "shmat shmdt", "Attach a segment of one page and detach it untouched",
	     address = CHECK(sys3(SYS_shmat, id, NULL, 0));
	     CHECK(sys1(SYS_shmdt, address)), .setup = make_segment);
SYSCALL(shmctl, "Get a segment's status", CHECK(sys3(SYS_shmctl, id, IPC_STAT, &segment_status)),
	.setup = make_segment);

SYSCALL(semget, "Find a semaphore by its key", EXPECT(sys3(SYS_semget, key, 0, 0), id),
	.setup = make_semaphore);
SYSCALL(semop, "Raise or lower a semaphore, in turn",
	CHECK(sys3(SYS_semop, id, IN_TURN(&up, &down), 1)), .setup = make_semaphore);
SYSCALL(semtimedop, "Raise or lower a semaphore, in turn, with a timeout",
	CHECK(sys4(SYS_semtimedop, id, IN_TURN(&up, &down), 1, second)), .setup = make_semaphore);
SYSCALL(semctl, "Get a semaphore's value", CHECK(sys4(SYS_semctl, id, 0, GETVAL, 0)),
	.setup = make_semaphore);

SYSCALL(msgget, "Find a message queue by its key", EXPECT(sys2(SYS_msgget, key, 0), id),
	.setup = make_queue);
SYSCALL(msgsnd, "Queue a message of 64 bytes",
	CHECK(sys4(SYS_msgsnd, id, &message, TEXT_BYTES, IPC_NOWAIT)), .setup = make_queue,
	.reset = drain_queue, .max_ops = MAX_QUEUED);
SYSCALL(msgrcv, "Take a waiting message of 64 bytes",
	EXPECT(sys5(SYS_msgrcv, id, &message, TEXT_BYTES, 0, IPC_NOWAIT), TEXT_BYTES),
	.setup = make_queue, .prepare = fill_queue, .max_ops = MAX_QUEUED);
SYSCALL(msgctl, "Get a message queue's status",
	CHECK(sys3(SYS_msgctl, id, IPC_STAT, &queue_status)), .setup = make_queue);
