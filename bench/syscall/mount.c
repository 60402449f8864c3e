/* What mounts and namespaces allow without privilege: looking. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#define UNIQUE_MOUNT_ID 0x4000 /* STATX_MNT_ID_UNIQUE */
#define MOUNT_BASICS 3	       /* STATMOUNT_SB_BASIC | STATMOUNT_MNT_BASIC */
#define BUFFER_BYTES 1024

/* The first version of struct mnt_id_req. */
PER_TASK struct {
	uint32_t size, spare;
	uint64_t mount_id, what;
} request = { .size = sizeof(request), .mount_id = UINT64_MAX /* the root */ };

static const uint64_t any_namespace[4] = { sizeof(any_namespace) }; /* struct ns_id_req */
PER_TASK char *buffer;

static int make_buffer(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, BUFFER_BYTES, &buffer);
}

static int find_mount(struct bench_ctx *ctx)
{
	struct {
		uint32_t mask;
		char unused[140];
		uint64_t mount_id;
		char rest[104];
	} status = { 0 };

	CHECK(sys5(SYS_statx, AT_FDCWD, "/", 0, UNIQUE_MOUNT_ID, &status));
	if (!(status.mask & UNIQUE_MOUNT_ID))
		return bench_skip(ctx, "needs the unique mount IDs of Linux 6.8");
	request.mount_id = status.mount_id;
	request.what = MOUNT_BASICS;
	return make_buffer(ctx);
}

SYSCALL(statmount, "Get the basic facts of the root mount",
	CHECK(sys4(SYS_statmount, &request, buffer, BUFFER_BYTES, 0)), .setup = find_mount);
SYSCALL(listmount, "List the first mount", CHECK(sys4(SYS_listmount, &request, buffer, 1, 0)),
	.setup = make_buffer);
SYSCALL_WITH(open_tree, "open_tree close", "Open the root mount, without cloning, and close it",
	     AND_CLOSE(sys3(SYS_open_tree, AT_FDCWD, "/", 0)));
SYSCALL_WITH(open_tree_attr, "open_tree_attr close",
	     "Open the root mount, without cloning, and close it",
	     AND_CLOSE(sys5(SYS_open_tree_attr, AT_FDCWD, "/", 0, NULL, 0)));
SYSCALL(listns, "List the first namespace",
	EXPECT(sys4(SYS_listns, any_namespace, buffer, 1, 0), 1), .setup = make_buffer);
