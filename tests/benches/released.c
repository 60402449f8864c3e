/*
 * Benchmarks as somebody wrote them against the headers of release 0d23776, with every field, flag,
 * macro and function of those. If this stops compiling, so do theirs: mend the header, not this.
 */
#include <syscost/bench.h>
#include <syscost/child.h>
#include <syscost/external.h>
#include <syscost/fixture.h>
#include <syscost/minimal.h>
#include <syscost/numbers.h>
#include <syscost/seeded.h>
#include <syscost/sys.h>
#include <syscost/uring.h>

#define STILL(claim) _Static_assert(claim, #claim)

STILL(BENCH_DEFERRED == 1 && BENCH_FILES == 2 && BENCH_DURABLE == 4 && BENCH_TWO_CPUS == 8);
STILL(BENCH_UNPINNED == 16 && BENCH_LONG == 32 && BENCH_REMOTE == 64 && BENCH_CYCLES == 128);
STILL((enum bench_flag)256 == BENCH_BATCHED);
STILL(MINIMAL_FORK == 0 && MINIMAL_EXEC == 1 && MINIMAL_FORK_EXEC == 2 && MINIMAL_VFORK == 3);
STILL(MINIMAL_EXECVEAT == 4 && MINIMAL_CLONE == 5 && MINIMAL_CLONE3 == 6);
STILL(MINIMAL_ADD_MAPPINGS == 7 && (enum minimal_op)8 == MINIMAL_ADD_PAGES);
STILL(MINIMAL_MAX_THREADS >= 64);
STILL(PAGE_BYTES == 4096);
STILL(INPUT_SEED == 2018);
STILL(URING_ENTER_GETEVENTS == 1);

BENCH_PRINTF(1) int released_printf(const char *format, ...);

SYS_INLINE int use_calls(struct bench_ctx *ctx)
{
	const long pid = CHECK(sys0(SYS_getpid));

	EXPECT(sys1(SYS_getpid, 1), pid);
	EXPECT(sys2(SYS_getpid, 1, "2"), pid);
	EXPECT(sys3(SYS_getpid, 1, "2", 3), pid);
	EXPECT(sys4(SYS_getpid, 1, "2", 3, 4), pid);
	EXPECT(sys5(SYS_getpid, 1, "2", 3, 4, 5), pid);
	EXPECT(sys6(SYS_getpid, 1, "2", 3, 4, 5, 6), pid);
	EXPECT(sys_call3(SYS_getpid, 1, 2, 3), pid);
	EXPECT(sys_call6(SYS_getpid, 1, 2, 3, 4, 5, 6), pid);
	CHECK(vfork_and_leave());
	CHECK(spawn_and_leave(SYS_fork, 0, 0, 0, 0, SYS_exit));
	return 0;
}

static int setup(struct bench_ctx *ctx)
{
	uint64_t state = INPUT_SEED;
	char *memory;
	int fds[2];

	TRY(use_calls(ctx));
	EXPECT(seeded_next(&state), 1242318996);
	EXPECT((long)(seeded_real(&state) * 1e6), 357820);
	TRY(fixture_descriptors(ctx, 8));
	TRY(fixture_file(ctx, "file", PAGE_BYTES));
	TRY(fixture_directory(ctx, "directory"));
	TRY(fixture_pipe(ctx, fds));
	TRY(fixture_socketpair(ctx, SOCK_STREAM, fds));
	TRY(fixture_mapping(ctx, PAGE_BYTES, &memory));
	TRY(fixture_buffer(ctx, PAGE_BYTES, &memory));
	TRY(fixture_idle_child(ctx));
	return 0;
}

static int prepare(struct bench_ctx *ctx, uint64_t n)
{
	return n <= 4096 ? 0 : bench_fail(ctx, "max_ops was ignored");
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		KEEP(CHECK(sys0(SYS_getpid)));
	return 0;
}

static int reset(struct bench_ctx *ctx)
{
	(void)ctx;
	return 0;
}

static int finish(struct bench_ctx *ctx)
{
	bench_number(ctx, "arg", (double)ctx->arg);
	bench_fact(ctx, "variant", "%ld", ctx->variant);
	bench_warn(ctx, "%u copy", ctx->copies);
	return 0;
}

#define FIELDS                                                                                     \
	.summary = "Uses every field", .calls = "getpid", .suites = "", .flags = BENCH_FILES,      \
	.arg = 3, .variant = 5, .setup = setup, .prepare = prepare, .run = run, .reset = reset,    \
	.finish = finish, .max_ops = 4096, .min_ops = 2, .unit = "B/s", .work = 2, .part = "half", \
	.parts = 2

BENCH(fields, .name = "test/released/fields", .twin = "test/released/twin", FIELDS);
BENCH(twin, .name = "test/released/twin", FIELDS);

static int use_programs(struct bench_ctx *ctx)
{
	FILE *file;

	TRY(external_need(ctx, "cat", "coreutils"));
	TRY(external_create(ctx, "input", &file));
	fputs("text\n", file);
	TRY(external_close(ctx, file));

	const int pid = (int)TRY(external_start(ctx, ARGV("cat"), NULL));

	TRY(external_wait(ctx, "cat", pid));
	TRY(external_run(ctx, ARGV("cat", "-"), "input"));
	TRY(external_expect(ctx, "cat", "text"));
	EXPECT(*external_output("cat") == 't', true);
	TRY(minimal_setup(ctx));
	return minimal_ask(ctx, MINIMAL_ADD_PAGES, 1);
}

BENCH(programs, .name = "test/released/programs", .summary = "Starts programs", .calls = "...",
      MINIMAL_WITH(MINIMAL_FORK, use_programs));
BENCH(minimal, .name = "test/released/minimal", .summary = "Forks", .calls = "...",
      MINIMAL(MINIMAL_FORK));

/* Compiled and linked, but never run: not every machine has what it takes. */
__attribute__((used)) static int use_the_rest(struct bench_ctx *ctx, const struct bench *bench)
{
	const struct minimal_request request = { .op = MINIMAL_EXEC, .arg = 1, .n = 1 };
	const struct minimal_reply reply = { .error = 0, .call = "execve" };
	const struct uring_params params = {
		.sq_entries = 1,
		.cq_entries = 1,
		.sq_offset = { .head = 1,
			       .tail = 1,
			       .mask = 1,
			       .entries = 1,
			       .flags = 1,
			       .dropped = 1,
			       .array = 1 },
		.cq_offset = { .head = 1,
			       .tail = 1,
			       .mask = 1,
			       .entries = 1,
			       .overflow = 1,
			       .completions = 1 },
	};
	const char *argv[] = { bench->name, NULL };
	struct sockaddr_in address;
	struct owner owner;
	struct uring ring;
	char queue[32];
	int fds[2];

	snprintf(queue, sizeof(queue), BENCH_QUEUE_NAME, (int)TRY(bench_ipc_key(ctx)));
	TRY(bench_fork(ctx));
	TRY(bench_pin(ctx, 0, ctx->peer_cpu));
	TRY(bench_program(ctx, "minimal", &argv[0]));
	TRY(minimal_start(ctx, argv, ARGV("A=b")));
	TRY(minimal_run(ctx, request.n));
	TRY(external_version(ctx, ARGV("cat", "--version"), "coreutils"));
	TRY(external_alive(ctx, "cat", 1));
	TRY(fixture_loopback(ctx, SOCK_STREAM, &address));
	TRY(fixture_loopback_pair(ctx, SOCK_DGRAM, fds));
	TRY(fixture_owner(ctx, &owner));
	TRY(uring_refused(ctx, -1));
	TRY(uring_open(ctx, &ring, params.sq_entries));
	TRY(uring_nops(ctx, &ring, *ring.sq_tail + *ring.cq_head + *ring.cq_tail));

	const struct uring_completion *done = &ring.completions[ring.cq_mask];

	if (done->user_data || done->result || done->flags)
		return bench_skip(ctx, "%ld %ld %ld", owner.uid, owner.gid, ring.fd);
	return bench_error(ctx, reply.call, reply.error);
}
