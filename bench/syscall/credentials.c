/* Without privilege, a process can only take the IDs that it already has. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/capability.h>

PER_TASK struct owner me;
static struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
PER_TASK struct __user_cap_data_struct capabilities[_LINUX_CAPABILITY_U32S_3];

static int get_ids(struct bench_ctx *ctx)
{
	return fixture_owner(ctx, &me);
}

static int get_capabilities(struct bench_ctx *ctx)
{
	return (int)CHECK(sys2(SYS_capget, &header, capabilities));
}

SYSCALL(setuid, "Commit new credentials with the same user ID", CHECK(sys1(SYS_setuid, me.uid)),
	.setup = get_ids, .flags = BENCH_DEFERRED);
SYSCALL(setgid, "Commit new credentials with the same group ID", CHECK(sys1(SYS_setgid, me.gid)),
	.setup = get_ids, .flags = BENCH_DEFERRED);
SYSCALL(setreuid, "Commit new credentials with the same two user IDs",
	CHECK(sys2(SYS_setreuid, me.uid, me.uid)), .setup = get_ids, .flags = BENCH_DEFERRED,
	EXTRA);
SYSCALL(setregid, "Commit new credentials with the same two group IDs",
	CHECK(sys2(SYS_setregid, me.gid, me.gid)), .setup = get_ids, .flags = BENCH_DEFERRED,
	EXTRA);
SYSCALL(setresuid, "Set the user IDs as they are (new kernels take a shortcut)",
	CHECK(sys3(SYS_setresuid, me.uid, me.uid, me.uid)), .setup = get_ids);
SYSCALL(setresgid, "Set the group IDs as they are (new kernels take a shortcut)",
	CHECK(sys3(SYS_setresgid, me.gid, me.gid, me.gid)), .setup = get_ids);
SYSCALL(setfsuid, "Set the file user ID as it is (nothing is committed)",
	EXPECT(sys1(SYS_setfsuid, me.uid), me.uid), .setup = get_ids, .flags = BENCH_DEFERRED,
	EXTRA);
SYSCALL(setfsgid, "Set the file group ID as it is (nothing is committed)",
	EXPECT(sys1(SYS_setfsgid, me.gid), me.gid), .setup = get_ids, .flags = BENCH_DEFERRED,
	EXTRA);
SYSCALL(capget, "Get the caller's capabilities", CHECK(sys2(SYS_capget, &header, capabilities)));
SYSCALL(capset, "Commit new credentials with the same capabilities",
	CHECK(sys2(SYS_capset, &header, capabilities)), .setup = get_capabilities,
	.flags = BENCH_DEFERRED, EXTRA);
