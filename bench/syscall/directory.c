/* Reading directories, and making, moving and removing the names in them. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <stdio.h>
#include <sys/stat.h>

#define ENTRIES 8
#define BUFFER_BYTES 4096
#define EXCHANGE 2 /* RENAME_EXCHANGE */

PER_TASK long fd;
PER_TASK char *buffer;
static const char *const names[] = { "file", "name" };

static int make_buffer(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, BUFFER_BYTES, &buffer);
}

static int make_file(struct bench_ctx *ctx)
{
	TRY(fixture_file(ctx, "file", 0));
	return 0;
}

static int make_two_files(struct bench_ctx *ctx)
{
	TRY(make_file(ctx));
	TRY(fixture_file(ctx, "name", 0));
	return (int)NEED(sys5(SYS_renameat2, AT_FDCWD, "file", AT_FDCWD, "name", EXCHANGE),
			 "a file system that can exchange names");
}

static int open_here(struct bench_ctx *ctx)
{
	fd = CHECK(sys2(SYS_open, ".", O_RDONLY | O_DIRECTORY));
	return 0;
}

static int fill_directory(struct bench_ctx *ctx)
{
	TRY(make_buffer(ctx));
	TRY(make_file(ctx));
	fd = TRY(fixture_directory(ctx, "directory"));
	for (char name[] = "0"; *name < '0' + ENTRIES; ++*name)
		CHECK(sys5(SYS_linkat, AT_FDCWD, "file", fd, name, 0));
	return 0;
}

SYS_INLINE int rewind_after(struct bench_ctx *ctx, long bytes)
{
	if (!bytes)
		return bench_fail(ctx, "the directory seems empty");
	return (int)CHECK(sys3(SYS_lseek, fd, 0, SEEK_SET));
}

#define CREATES (BENCH_FILES | BENCH_DEFERRED)

SYSCALL(getcwd, "Get the path of the working directory",
	CHECK(sys2(SYS_getcwd, buffer, BUFFER_BYTES)), .setup = make_buffer, .flags = BENCH_FILES);
SYSCALL(chdir, "Enter the working directory again, by name", CHECK(sys1(SYS_chdir, ".")),
	.flags = BENCH_FILES);
SYSCALL(fchdir, "Enter the working directory again, by descriptor", CHECK(sys1(SYS_fchdir, fd)),
	.setup = open_here, .flags = BENCH_FILES);
SYSCALL_WITH(getdents, "getdents lseek", "Read a directory of 8 files and rewind it",
	     TRY(rewind_after(ctx, CHECK(sys3(SYS_getdents, fd, buffer, BUFFER_BYTES)))),
	     .setup = fill_directory, .flags = BENCH_FILES);
SYSCALL_WITH(getdents64, "getdents64 lseek", "Read a directory of 8 files and rewind it",
	     TRY(rewind_after(ctx, CHECK(sys3(SYS_getdents64, fd, buffer, BUFFER_BYTES)))),
	     .setup = fill_directory, .flags = BENCH_FILES);

SYSCALL_WITH(creat, "creat close unlink", "Create an empty file, close it and remove it",
	     AND_CLOSE(sys2(SYS_creat, "name", 0600));
	     CHECK(sys1(SYS_unlink, "name")), .flags = CREATES);
SYSCALL_WITH(mkdir, "mkdir rmdir", "Create a directory and remove it",
	     CHECK(sys2(SYS_mkdir, "name", 0700));
	     CHECK(sys1(SYS_rmdir, "name")), .flags = CREATES);
SYSCALL_WITH(mkdirat, "mkdirat unlinkat", "Create a directory and remove it",
	     CHECK(sys3(SYS_mkdirat, AT_FDCWD, "name", 0700));
	     CHECK(sys3(SYS_unlinkat, AT_FDCWD, "name", AT_REMOVEDIR)), .flags = CREATES);
SYSCALL_WITH(mknod, "mknod unlink", "Create a FIFO and remove it",
	     CHECK(sys3(SYS_mknod, "name", S_IFIFO | 0600, 0));
	     CHECK(sys1(SYS_unlink, "name")), .flags = CREATES, EXTRA);
SYSCALL_WITH(mknodat, "mknodat unlinkat", "Create a FIFO and remove it",
	     CHECK(sys4(SYS_mknodat, AT_FDCWD, "name", S_IFIFO | 0600, 0));
	     CHECK(sys3(SYS_unlinkat, AT_FDCWD, "name", 0)), .flags = CREATES, EXTRA);
SYSCALL_WITH(symlink, "symlink unlink", "Create a symbolic link and remove it",
	     CHECK(sys2(SYS_symlink, "file", "name"));
	     CHECK(sys1(SYS_unlink, "name")), .flags = CREATES);
SYSCALL_WITH(symlinkat, "symlinkat unlinkat", "Create a symbolic link and remove it",
	     CHECK(sys3(SYS_symlinkat, "file", AT_FDCWD, "name"));
	     CHECK(sys3(SYS_unlinkat, AT_FDCWD, "name", 0)), .flags = CREATES, EXTRA);
SYSCALL_WITH(link, "link unlink", "Give a file a second name and remove that",
	     CHECK(sys2(SYS_link, "file", "name"));
	     CHECK(sys1(SYS_unlink, "name")), .setup = make_file, .flags = BENCH_FILES);
SYSCALL_WITH(linkat, "linkat unlinkat", "Give a file a second name and remove that",
	     CHECK(sys5(SYS_linkat, AT_FDCWD, "file", AT_FDCWD, "name", 0));
	     CHECK(sys3(SYS_unlinkat, AT_FDCWD, "name", 0)), .setup = make_file,
	     .flags = BENCH_FILES);

SYSCALL(rename, "Rename a file within its directory", const bool to = next_turn();
	CHECK(sys2(SYS_rename, names[!to], names[to])), .setup = make_file, .flags = BENCH_FILES);
SYSCALL(renameat, "Rename a file within its directory", const bool to = next_turn();
	CHECK(sys4(SYS_renameat, AT_FDCWD, names[!to], AT_FDCWD, names[to])), .setup = make_file,
	.flags = BENCH_FILES);
SYSCALL(renameat2, "Exchange the names of two files",
	CHECK(sys5(SYS_renameat2, AT_FDCWD, "file", AT_FDCWD, "name", EXCHANGE)),
	.setup = make_two_files, .flags = BENCH_FILES);
