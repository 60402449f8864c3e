#include <errno.h>
#include <syscost/fixture.h>

int fixture_owner(struct bench_ctx *ctx, struct owner *owner)
{
	owner->uid = CHECK(sys0(SYS_geteuid));
	owner->gid = CHECK(sys0(SYS_getegid));
	if (sys3(SYS_setresuid, -1, owner->uid, -1) == -EINVAL ||
	    sys3(SYS_setresgid, -1, owner->gid, -1) == -EINVAL)
		return bench_skip(ctx, "this user namespace does not map the caller's IDs");
	return 0;
}
