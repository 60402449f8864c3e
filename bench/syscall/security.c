/* Random numbers, keys and security modules. */
#define SYSCALL_THREADS
#include <syscost/syscall.h>

#include <linux/keyctl.h>

/* Newer than the headers that may be at hand. */
#define SECCOMP_ASK_ACTION 2
#define SECCOMP_ACTION_ALLOW 0x7fff0000U
#define LANDLOCK_READ_FILE 4
#define LANDLOCK_BENEATH 1
#define LSM_CURRENT 100

#define BUFFER_BYTES 1024

PER_TASK char *buffer;
PER_TASK uint32_t buffer_bytes;
PER_TASK long key, ruleset;
static const uint32_t action = SECCOMP_ACTION_ALLOW;
static const uint64_t rights = LANDLOCK_READ_FILE;
PER_TASK struct {
	uint64_t rights;
	int32_t directory;
} rule = { .rights = LANDLOCK_READ_FILE };

static int make_buffer(struct bench_ctx *ctx)
{
	return fixture_buffer(ctx, BUFFER_BYTES, &buffer);
}

/* The process's keyring goes away with it. */
static int make_key(struct bench_ctx *ctx)
{
	TRY(make_buffer(ctx));
	key = NEED(sys5(SYS_add_key, "user", "syscost", buffer, 16, KEY_SPEC_PROCESS_KEYRING),
		   "room for two keys in kernel.keys.maxkeys");
	return 0;
}

static int make_ruleset(struct bench_ctx *ctx)
{
	rule.directory = (int32_t)CHECK(sys2(SYS_open, "/", O_PATH));
	ruleset = CHECK(sys3(SYS_landlock_create_ruleset, &rights, sizeof(rights), 0));
	return 0;
}

SYSCALL(getrandom, "Get 16 random bytes, without the vDSO",
	EXPECT(sys3(SYS_getrandom, buffer, 16, 0), 16), .setup = make_buffer);
PROCESS_SYSCALL(add_key, "Replace the 16 bytes of a key",
		EXPECT(sys5(SYS_add_key, "user", "syscost", buffer, 16, KEY_SPEC_PROCESS_KEYRING),
		       key),
		.setup = make_key, .flags = BENCH_DEFERRED, EXTRA);
PROCESS_SYSCALL(request_key, "Find a key in the process's keyring",
		EXPECT(sys4(SYS_request_key, "user", "syscost", NULL, 0), key), .setup = make_key);
PROCESS_SYSCALL(keyctl, "Read the 16 bytes of a key",
		EXPECT(sys4(SYS_keyctl, KEYCTL_READ, key, buffer, 16), 16), .setup = make_key);
SYSCALL(seccomp, "Ask whether a filter action is available",
	NEED(sys3(SYS_seccomp, SECCOMP_ASK_ACTION, 0, &action), "seccomp of Linux 4.14"));
SYSCALL_WITH(landlock_create_ruleset, "landlock_create_ruleset close",
	     "Create a Landlock ruleset and close it",
	     AND_CLOSE(sys3(SYS_landlock_create_ruleset, &rights, sizeof(rights), 0)));
SYSCALL(landlock_add_rule, "Merge a rule into the one that a ruleset has for a directory",
	CHECK(sys4(SYS_landlock_add_rule, ruleset, LANDLOCK_BENEATH, &rule, 0)),
	.setup = make_ruleset);
SYSCALL(lsm_list_modules, "List the active security modules", buffer_bytes = BUFFER_BYTES;
	CHECK(sys3(SYS_lsm_list_modules, buffer, &buffer_bytes, 0)), .setup = make_buffer);
SYSCALL(lsm_get_self_attr, "Get the caller's security context", buffer_bytes = BUFFER_BYTES;
	CHECK(sys4(SYS_lsm_get_self_attr, LSM_CURRENT, buffer, &buffer_bytes, 0)),
	.setup = make_buffer);
