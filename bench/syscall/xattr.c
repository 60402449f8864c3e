/* A file with one extended attribute of 8 bytes. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#define NAME "user.syscost"
#define VALUE_BYTES 8
#define BUFFER_BYTES 1024

/* struct xattr_args */
struct value {
	const char *data;
	uint32_t bytes, flags;
};

PER_TASK long fd;
PER_TASK char *buffer;
static const struct value values[] = { { "original", VALUE_BYTES, 0 },
				       { "replaced", VALUE_BYTES, 0 } };
PER_TASK struct value into_buffer;

SYS_INLINE int add_attribute(struct bench_ctx *ctx)
{
	return (int)CHECK(sys5(SYS_fsetxattr, fd, NAME, values[0].data, VALUE_BYTES, 0));
}

static int make_file(struct bench_ctx *ctx)
{
	TRY(fixture_buffer(ctx, BUFFER_BYTES, &buffer));
	into_buffer = (struct value){ buffer, VALUE_BYTES, 0 };
	fd = TRY(fixture_file(ctx, "file", 0));
	return add_attribute(ctx);
}

#define NEXT (&values[next_turn()])
#define ON_FILE .setup = make_file, .flags = BENCH_FILES

SYSCALL(setxattr, "Change an extended attribute",
	CHECK(sys5(SYS_setxattr, "file", NAME, NEXT->data, VALUE_BYTES, 0)), ON_FILE);
SYSCALL(lsetxattr, "Change an extended attribute",
	CHECK(sys5(SYS_lsetxattr, "file", NAME, NEXT->data, VALUE_BYTES, 0)), ON_FILE);
SYSCALL(fsetxattr, "Change an extended attribute of an open file",
	CHECK(sys5(SYS_fsetxattr, fd, NAME, NEXT->data, VALUE_BYTES, 0)), ON_FILE);
SYSCALL(setxattrat, "Change an extended attribute",
	CHECK(sys6(SYS_setxattrat, AT_FDCWD, "file", 0, NAME, NEXT, sizeof(struct value))),
	ON_FILE);

SYSCALL(getxattr, "Read an extended attribute",
	EXPECT(sys4(SYS_getxattr, "file", NAME, buffer, VALUE_BYTES), VALUE_BYTES), ON_FILE);
SYSCALL(lgetxattr, "Read an extended attribute",
	EXPECT(sys4(SYS_lgetxattr, "file", NAME, buffer, VALUE_BYTES), VALUE_BYTES), ON_FILE);
SYSCALL(fgetxattr, "Read an extended attribute of an open file",
	EXPECT(sys4(SYS_fgetxattr, fd, NAME, buffer, VALUE_BYTES), VALUE_BYTES), ON_FILE);
SYSCALL(getxattrat, "Read an extended attribute",
	EXPECT(sys6(SYS_getxattrat, AT_FDCWD, "file", 0, NAME, &into_buffer, sizeof(into_buffer)),
	       VALUE_BYTES),
	ON_FILE);

SYSCALL(listxattr, "List a file's extended attributes",
	CHECK(sys3(SYS_listxattr, "file", buffer, BUFFER_BYTES)), ON_FILE);
SYSCALL(llistxattr, "List a file's extended attributes",
	CHECK(sys3(SYS_llistxattr, "file", buffer, BUFFER_BYTES)), ON_FILE);
SYSCALL(flistxattr, "List an open file's extended attributes",
	CHECK(sys3(SYS_flistxattr, fd, buffer, BUFFER_BYTES)), ON_FILE);
SYSCALL(listxattrat, "List a file's extended attributes",
	CHECK(sys5(SYS_listxattrat, AT_FDCWD, "file", 0, buffer, BUFFER_BYTES)), ON_FILE);

SYSCALL_WITH(removexattr, "removexattr fsetxattr", "Remove an extended attribute and add it again",
	     CHECK(sys2(SYS_removexattr, "file", NAME));
	     TRY(add_attribute(ctx)), ON_FILE);
SYSCALL_WITH(lremovexattr, "lremovexattr fsetxattr",
	     "Remove an extended attribute and add it again",
	     CHECK(sys2(SYS_lremovexattr, "file", NAME));
	     TRY(add_attribute(ctx)), ON_FILE);
SYSCALL_WITH(fremovexattr, "fremovexattr fsetxattr",
	     "Remove an open file's extended attribute and add it again",
	     CHECK(sys2(SYS_fremovexattr, fd, NAME));
	     TRY(add_attribute(ctx)), ON_FILE);
SYSCALL_WITH(removexattrat, "removexattrat fsetxattr",
	     "Remove an extended attribute and add it again",
	     CHECK(sys4(SYS_removexattrat, AT_FDCWD, "file", 0, NAME));
	     TRY(add_attribute(ctx)), ON_FILE);
