/* Rows that a machine cannot give honestly must be skipped, with the reason. */
#include "unit.h"

#include "util/spawn.h"
#include "worker/context.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static bool clock_is_ours, clock_enters_kernel;

/* In place of libc's: a vDSO that works, or one whose clock source forces the real call. */
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
	static int (*usual)(clockid_t, struct timespec *);

	if (!usual)
		*(void **)&usual = dlsym(RTLD_NEXT, "clock_gettime");
	if (!clock_is_ours)
		return usual(clock_id, tp);
	*tp = (struct timespec){ 0 };
	return clock_enters_kernel && sys2(SYS_clock_gettime, clock_id, tp) ? -1 : 0;
}

static int leave_alone(void)
{
	return 0;
}

static int force_real_clock(void)
{
	clock_enters_kernel = true;
	return 0;
}

static int filter_calls(uint32_t field, uint32_t value, uint32_t action)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, field),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog filter = { ARRAY_SIZE(code), code };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static int make_int80_fatal(void)
{
	return filter_calls(offsetof(struct seccomp_data, arch), AUDIT_ARCH_I386, SECCOMP_RET_KILL);
}

static int remove_io_uring(void)
{
	return filter_calls(offsetof(struct seccomp_data, nr), SYS_io_uring_setup,
			    SECCOMP_RET_ERRNO | ENOSYS);
}

static int forbid_huge_pages(void)
{
	return prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

/* Sets a row up in a child that has been restricted first. */
static struct outcome outcome_of(const char *name, int (*restrict_child)(void))
{
	const struct bench *bench = registry_find(name);
	struct context *context = mmap(NULL, sizeof(*context), PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	assert_non_null(bench);
	assert_true(context != MAP_FAILED);

	const pid_t pid = fork();

	if (!pid) {
		if (restrict_child())
			_exit(77);
		context_init(context, bench, NULL, as_copies(1));
		context_setup(context);
		_exit(0);
	}

	const int status = spawn_wait(pid);
	const struct outcome outcome = context->outcome;

	munmap(context, sizeof(*context));
	if (status == 77 << 8)
		skip();
	assert_int_equal(status, 0);
	return outcome;
}

static void assert_skipped(const char *name, int (*restrict_child)(void), const char *reason)
{
	const struct outcome outcome = outcome_of(name, restrict_child);

	assert_true(outcome.skipped);
	assert_contains(outcome.reason, reason);
}

static void int80_that_kills_is_skipped(void **state)
{
	(void)state;
	assert_skipped("entry/int80", make_int80_fatal, "no IA32 emulation");
}

static void vdso_that_enters_the_kernel_is_skipped(void **state)
{
	(void)state;
	if (prctl(PR_GET_SECCOMP) < 0)
		skip();
	assert_skipped("entry/clock-vdso", force_real_clock, "makes a real call");

	const struct outcome outcome = outcome_of("entry/clock-vdso", leave_alone);

	assert_string_equal(outcome.reason, "");
}

static void missing_io_uring_is_skipped(void **state)
{
	(void)state;
	assert_skipped("entry/io_uring/batch=32", remove_io_uring,
		       "io_uring_setup is not available");
}

static void small_pages_never_pass_for_huge(void **state)
{
	(void)state;
	assert_skipped("tlb/getpid/pages=2m/size=4194304", forbid_huge_pages,
		       "got 0 of 2 huge pages");
}

static void assert_found_as(const char *call, const char *name)
{
	const struct bench *bench = registry_covering(call);

	assert_string_equal(bench ? bench->name : "nothing", name);
}

static void exits_are_found_with_their_partners(void **state)
{
	(void)state;
	assert_found_as("exit", "syscall/clone");
	assert_found_as("exit_group", "syscall/fork");
}

UNIT("entry")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(int80_that_kills_is_skipped),
		cmocka_unit_test(vdso_that_enters_the_kernel_is_skipped),
		cmocka_unit_test(missing_io_uring_is_skipped),
		cmocka_unit_test(small_pages_never_pass_for_huge),
		cmocka_unit_test(exits_are_found_with_their_partners),
	};

	clock_is_ours = true;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
