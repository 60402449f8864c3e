/* Looking at a file. Paths have one component, which is in the dentry cache. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#define BASIC_STATUS 0x7ff /* STATX_BASIC_STATS */

PER_TASK long fd;
PER_TASK _Alignas(32) struct stat status;
PER_TASK _Alignas(32) struct statfs file_system;
PER_TASK _Alignas(8) char buffer[256]; /* as large as struct statx */
PER_TASK struct {
	unsigned int bytes;
	int type;
	char data[MAX_HANDLE_SZ];
} handle;
PER_TASK int mount_id;

static int make_file(struct bench_ctx *ctx)
{
	fd = TRY(fixture_file(ctx, "file", 1));
	return 0;
}

static int make_link(struct bench_ctx *ctx)
{
	return (int)CHECK(sys2(SYS_symlink, "file", "link"));
}

#define ON_FILE .setup = make_file, .flags = BENCH_FILES
#define ON_LINK .setup = make_link, .flags = BENCH_FILES

SYSCALL(stat, "Get a file's status by name", CHECK(sys2(SYS_stat, "file", &status)), ON_FILE);
SYSCALL(lstat, "Get a symbolic link's status", CHECK(sys2(SYS_lstat, "link", &status)), ON_LINK);
SYSCALL(fstat, "Get an open file's status", CHECK(sys2(SYS_fstat, fd, &status)), ON_FILE);
SYSCALL(newfstatat, "Get a file's status by name",
	CHECK(sys4(SYS_newfstatat, AT_FDCWD, "file", &status, 0)), ON_FILE);
SYSCALL(statx, "Get a file's basic status by name",
	CHECK(sys5(SYS_statx, AT_FDCWD, "file", 0, BASIC_STATUS, buffer)), ON_FILE);
SYSCALL(access, "Check that a file may be read", CHECK(sys2(SYS_access, "file", R_OK)), ON_FILE);
SYSCALL(faccessat, "Check that a file may be read",
	CHECK(sys3(SYS_faccessat, AT_FDCWD, "file", R_OK)), ON_FILE);
SYSCALL(faccessat2, "Check that the effective user may read a file",
	CHECK(sys4(SYS_faccessat2, AT_FDCWD, "file", R_OK, AT_EACCESS)), ON_FILE);
SYSCALL(statfs, "Get a file system's status by a file's name",
	CHECK(sys2(SYS_statfs, "file", &file_system)), ON_FILE);
SYSCALL(fstatfs, "Get the status of an open file's file system",
	CHECK(sys2(SYS_fstatfs, fd, &file_system)), ON_FILE);
SYSCALL(readlink, "Read a short symbolic link",
	EXPECT(sys3(SYS_readlink, "link", buffer, sizeof(buffer)), 4), ON_LINK);
SYSCALL(readlinkat, "Read a short symbolic link",
	EXPECT(sys4(SYS_readlinkat, AT_FDCWD, "link", buffer, sizeof(buffer)), 4), ON_LINK);
SYSCALL(name_to_handle_at, "Get a file's handle", handle.bytes = sizeof(handle.data);
	CHECK(sys5(SYS_name_to_handle_at, AT_FDCWD, "file", &handle, &mount_id, 0)), ON_FILE);
