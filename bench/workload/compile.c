#include <stdlib.h>
#include <syscost/external.h>
#include <syscost/seeded.h>
#include <unistd.h>

#define FILES 32
#define FUNCTIONS 6 /* in each file */
#define HEADERS \
	"#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

static char jobs[16], expected[16];

/* Writes a function, and gives what it will make of x. */
static uint32_t write_function(FILE *file, int number, uint64_t *seed, uint32_t x)
{
	const uint32_t turns = 20 + seeded_next(seed) % 40, factor = seeded_next(seed) | 1;
	const uint32_t shift = 7 + seeded_next(seed) % 16, addend = seeded_next(seed);

	fprintf(file,
		"static uint32_t step%d(uint32_t x)\n{\n"
		"\tuint32_t i;\n\n"
		"\tfor (i = 0; i < %u; i++)\n"
		"\t\tx = x %% 3 ? (x ^ x >> %u) * %uu : x + %uu + i;\n"
		"\treturn x;\n}\n",
		number, turns, shift, factor, addend);
	for (uint32_t i = 0; i < turns; i++)
		x = x % 3 ? (x ^ x >> shift) * factor : x + addend + i;
	return x;
}

/* Each part passes its result to the next, so that what the last one prints depends on all. */
static int write_part(struct bench_ctx *ctx, int part, uint64_t *seed, uint32_t *x)
{
	char name[32];
	FILE *file;

	snprintf(name, sizeof(name), "part%d.c", part);
	TRY(external_create(ctx, name, &file));
	fprintf(file, HEADERS "void part%d(uint32_t x);\n", part + 1);
	for (int i = 0; i < FUNCTIONS; i++)
		*x = write_function(file, i, seed, *x);
	fprintf(file, "void part%d(uint32_t x)\n{\n", part);
	for (int i = 0; i < FUNCTIONS; i++)
		fprintf(file, "\tx = step%d(x);\n", i);
	if (part + 1 < FILES)
		fprintf(file, "\tpart%d(x);\n}\n", part + 1);
	else
		fputs("\tprintf(\"%u\\n\", x);\n}\n", file);
	if (!part)
		fputs("int main(int argc, char **argv)\n{\n\tpart0(argc);\n\treturn 0;\n}\n", file);
	return external_close(ctx, file);
}

static int write_makefile(struct bench_ctx *ctx)
{
	FILE *file;

	TRY(external_create(ctx, "Makefile", &file));
	fputs("objects =", file);
	for (int part = 0; part < FILES; part++)
		fprintf(file, " part%d.o", part);
	fputs("\nproject: $(objects)\n\tcc -o $@ $(objects)\n"
	      "%.o: %.c\n\tcc -O2 -c $<\n"
	      "clean:\n\trm project $(objects)\n",
	      file);
	return external_close(ctx, file);
}

static int allowed_cpus(struct bench_ctx *ctx)
{
	unsigned long mask[128] = { 0 };
	int count = 0;

	CHECK(sys3(SYS_sched_getaffinity, 0, sizeof(mask), mask));
	for (size_t i = 0; i < sizeof(mask) / sizeof(*mask); i++)
		count += __builtin_popcountl(mask[i]);
	return count;
}

static int setup(struct bench_ctx *ctx)
{
	const int cpus = (int)TRY(allowed_cpus(ctx));
	uint64_t seed = INPUT_SEED;
	uint32_t x = 1;

	/* Neither a make that started us nor a cache posing as cc may change the job. */
	EXPECT(unsetenv("MAKEFLAGS") || unsetenv("GNUMAKEFLAGS") || unsetenv("MAKEFILES"), 0);
	EXPECT(setenv("CCACHE_DISABLE", "1", 1), 0);
	TRY(external_version(ctx, ARGV("cc", "--version"), "gcc"));
	TRY(external_version(ctx, ARGV("make", "--version"), "make"));
	for (int part = 0; part < FILES; part++)
		TRY(write_part(ctx, part, &seed, &x));
	TRY(write_makefile(ctx));
	CHECK(sys2(SYS_chmod, "Makefile", 0700));
	if (access("Makefile", X_OK))
		return bench_skip(ctx,
				  "the directory is mounted noexec: choose another with --dir");
	snprintf(expected, sizeof(expected), "%u", x);
	snprintf(jobs, sizeof(jobs), "-j%d", cpus);
	bench_number(ctx, "jobs", cpus < FILES ? cpus : FILES);
	return 0;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	while (n--)
		TRY(external_run(ctx, ARGV("make", "-s", jobs), NULL));
	return 0;
}

static int check_and_clean(struct bench_ctx *ctx)
{
	TRY(external_run(ctx, ARGV("./project"), NULL));
	TRY(external_expect(ctx, "./project", expected));
	return external_run(ctx, ARGV("make", "-s", "clean"), NULL);
}

BENCH(compile, .name = "workload/compile",
      .summary = "Build a C project of 32 files with make and cc, a job per CPU", .calls = "...",
      .suites = "workloads", .flags = BENCH_DEFERRED | BENCH_FILES | BENCH_UNPINNED | BENCH_LONG,
      .setup = setup, .run = run, .reset = check_and_clean, .max_ops = 1, .unit = "files/s",
      .work = FILES);
