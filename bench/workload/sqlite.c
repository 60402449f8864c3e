#include <inttypes.h>
#include <syscost/external.h>
#include <syscost/seeded.h>

#define INSERTS 2500
/* An empty -init keeps the user's ~/.sqliterc out of it. */
#define SQLITE "sqlite3", "-batch", "-bail", "-init", "/dev/null", "data.db"

static char expected[64];

static int setup(struct bench_ctx *ctx)
{
	uint64_t seed = INPUT_SEED, sum = 0;
	FILE *script;

	TRY(external_version(ctx, ARGV("sqlite3", "-version"), "sqlite3 (Fedora: sqlite)"));
	TRY(external_create(ctx, "inserts.sql", &script));
	/* These are the defaults, but a distribution may build with others. */
	fputs("PRAGMA journal_mode = DELETE;\nPRAGMA synchronous = FULL;\n"
	      "CREATE TABLE orders (id INTEGER PRIMARY KEY, amount INTEGER, note TEXT);\n",
	      script);
	for (int id = 1; id <= INSERTS; id++) {
		const uint32_t amount = seeded_next(&seed);

		fprintf(script, "INSERT INTO orders VALUES (%d, %u, 'order %08x');\n", id, amount,
			seeded_next(&seed));
		sum += amount;
	}
	snprintf(expected, sizeof(expected), "%d|%" PRIu64, INSERTS, sum);
	return external_close(ctx, script);
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(external_run(ctx, ARGV(SQLITE), "inserts.sql"));
	return 0;
}

static int check_and_remove(struct bench_ctx *ctx)
{
	TRY(external_run(ctx, ARGV(SQLITE, "SELECT count(*), sum(amount) FROM orders"), NULL));
	TRY(external_expect(ctx, "sqlite3", expected));
	CHECK(sys1(SYS_unlink, "data.db"));
	return 0;
}

BENCH(sqlite, .name = "workload/sqlite",
      .summary = "2,500 INSERTs through sqlite3, each its own transaction", .calls = "...",
      .suites = "workloads", .flags = BENCH_DEFERRED | BENCH_FILES | BENCH_DURABLE | BENCH_LONG,
      .setup = setup, .run = run, .reset = check_and_remove, .max_ops = 1, .unit = "inserts/s",
      .work = INSERTS, .programs = "sqlite3");
