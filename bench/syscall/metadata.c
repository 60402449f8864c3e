/* Changing a file's mode, owner, times and attributes. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#define NO_DUMP 0x80 /* FS_XFLAG_NODUMP */

PER_TASK long fd;
PER_TASK struct owner me;
/* Each call reads what it needs of these as an access and a modification time. */
static const long moments[2][4] = { { 1, 1, 1, 1 }, { 2, 2, 2, 2 } };
PER_TASK uint64_t attributes[3]; /* struct file_attr, which starts with its flags */

static int make_file(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", 1));
	return 0;
}

static int own_file(struct bench_ctx *ctx)
{
	TRY(fixture_owner(ctx, &me));
	return make_file(ctx);
}

static int get_attributes(struct bench_ctx *ctx)
{
	TRY(make_file(ctx));
	return (int)NEED(
		sys5(SYS_file_getattr, AT_FDCWD, "file", attributes, sizeof(attributes), 0),
		"a file system with inode attributes");
}

#define MODE IN_TURN(0640, 0600)
#define TIMES moments[next_turn()]
#define ON_FILE .setup = make_file, .flags = BENCH_FILES
#define ON_OWN_FILE .setup = own_file, .flags = BENCH_FILES

SYSCALL(chmod, "Change a file's mode", CHECK(sys2(SYS_chmod, "file", MODE)), ON_FILE);
SYSCALL(fchmod, "Change an open file's mode", CHECK(sys2(SYS_fchmod, fd, MODE)), ON_FILE);
SYSCALL(fchmodat, "Change a file's mode", CHECK(sys3(SYS_fchmodat, AT_FDCWD, "file", MODE)),
	ON_FILE);
SYSCALL(fchmodat2, "Change a file's mode", CHECK(sys4(SYS_fchmodat2, AT_FDCWD, "file", MODE, 0)),
	ON_FILE);

SYSCALL(chown, "Give a file the owner that it has, updating the inode",
	CHECK(sys3(SYS_chown, "file", me.uid, me.gid)), ON_OWN_FILE);
SYSCALL(lchown, "Give a file the owner that it has, updating the inode",
	CHECK(sys3(SYS_lchown, "file", me.uid, me.gid)), ON_OWN_FILE);
SYSCALL(fchown, "Give an open file the owner that it has, updating the inode",
	CHECK(sys3(SYS_fchown, fd, me.uid, me.gid)), ON_OWN_FILE);
SYSCALL(fchownat, "Give a file the owner that it has, updating the inode",
	CHECK(sys5(SYS_fchownat, AT_FDCWD, "file", me.uid, me.gid, 0)), ON_OWN_FILE);

SYSCALL(utime, "Change a file's times", CHECK(sys2(SYS_utime, "file", TIMES)), ON_FILE);
SYSCALL(utimes, "Change a file's times", CHECK(sys2(SYS_utimes, "file", TIMES)), ON_FILE);
SYSCALL(futimesat, "Change a file's times", CHECK(sys3(SYS_futimesat, AT_FDCWD, "file", TIMES)),
	ON_FILE);
SYSCALL(utimensat, "Change a file's times", CHECK(sys4(SYS_utimensat, AT_FDCWD, "file", TIMES, 0)),
	ON_FILE);

SYSCALL(file_getattr, "Get a file's inode attributes",
	CHECK(sys5(SYS_file_getattr, AT_FDCWD, "file", attributes, sizeof(attributes), 0)),
	.setup = get_attributes, .flags = BENCH_FILES);
SYSCALL(file_setattr, "Change a file's no-dump attribute", attributes[0] ^= NO_DUMP;
	CHECK(sys5(SYS_file_setattr, AT_FDCWD, "file", attributes, sizeof(attributes), 0)),
	.setup = get_attributes, .flags = BENCH_FILES);
