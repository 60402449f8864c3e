/* A job starts one shell and seven utilities on a small text; a driver shell starts the jobs. */
#include "looper.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syscost/external.h>
#include <syscost/fixture.h>
#include <unistd.h>

#define SHELL "/bin/sh"

/* UnixBench's input has this shape. */
#define INPUT_BYTES 8546
#define INPUT_LINES 362
#define MATCHING_LINES 35

#define QUOTE(text) #text
#define TEXT(macro) QUOTE(macro)

/* The checks use built-in commands only, so they start no process. */
static const char job[] =
	"set -e\n"
	"sort <input >$$.sorted\n"
	"od $$.sorted | sort -n >$$.dump\n"
	"grep the $$.sorted | tee $$.found | wc >$$.count\n"
	"read -r lines rest <$$.count\n"
	"test $lines = " TEXT(MATCHING_LINES) "\n"
					      "test -s $$.dump\n"
					      "rm $$.sorted $$.dump $$.found $$.count\n";

static const char driver[] = "left=$1 pids= status=0\n"
			     "until test $left = 0; do\n"
			     "	" SHELL " job &\n"
			     "	pids=\"$pids $!\" left=$((left - 1))\n"
			     "done\n"
			     "for pid in $pids; do wait $pid || status=$?; done\n"
			     "exit $status\n";

static const char *const coreutils[] = { "sort", "od", "tee", "wc", "rm" };

static unsigned int draw(unsigned int limit)
{
	static uint32_t state = 1;

	state = state * 1664525 + 1013904223;
	return (state >> 16) % limit;
}

static void make_line(char *line, size_t length, bool matching)
{
	static const char *const words[] = {
		"if ", "echo ", "case ", "$dir/", "for ",   "done ", "-n ",	"test ",
		"\t",  "$1 ",	"exit ", "log=",  "while ", "cat ",  "\"ok\" ", "fi "
	};

	for (size_t used = 0; used < length;)
		for (const char *at = matching && !used ? "# the " : words[draw(16)];
		     *at && used < length; at++)
			line[used++] = *at;
	line[length - 1] = '\n';
}

/* Lines of 7 to 40 bytes that look like a script to sort, the same on every machine. */
static void make_input(char *text)
{
	for (size_t line = 1, start = 0; line <= INPUT_LINES; line++) {
		const size_t even = INPUT_BYTES * line / INPUT_LINES;
		const size_t end = line < INPUT_LINES ? even - 8 + draw(17) : even;

		make_line(text + start, end - start,
			  line * MATCHING_LINES % INPUT_LINES < MATCHING_LINES);
		start = end;
	}
}

static int put(struct bench_ctx *ctx, const char *name, const char *text, size_t length)
{
	const long fd = TRY(fixture_file(ctx, name, 0));

	EXPECT(sys3(SYS_write, fd, text, length), length);
	CHECK(sys1(SYS_close, fd));
	return 0;
}

/* Either can move the result by tens of percent. */
static void record_facts(struct bench_ctx *ctx)
{
	locale_t locale = newlocale(LC_COLLATE_MASK, LOOPER_LOCALE, (locale_t)0);
	char path[PATH_MAX];

	bench_fact(ctx, "shell", "%s", basename(realpath(SHELL, path) ? path : SHELL));
	bench_fact(ctx, "locale", "%s", locale ? LOOPER_LOCALE : "C");
	if (locale)
		freelocale(locale);
}

static int setup(struct bench_ctx *ctx)
{
	char input[INPUT_BYTES], jobs[16];

	if (access(SHELL, X_OK))
		return bench_skip(ctx, "needs " SHELL);
	TRY(external_need(ctx, "grep", "grep"));
	for (size_t i = 0; i < sizeof(coreutils) / sizeof(*coreutils); i++)
		TRY(external_need(ctx, coreutils[i], "coreutils"));
	record_facts(ctx);
	make_input(input);
	TRY(put(ctx, "input", input, sizeof(input)));
	TRY(put(ctx, "job", job, strlen(job)));
	TRY(put(ctx, "driver", driver, strlen(driver)));
	snprintf(jobs, sizeof(jobs), "%ld", ctx->arg);
	return looper_start(ctx, (const char *[]){ "fork-looper", SHELL, "driver", jobs, NULL });
}

#define SHELL_SCRIPTS(jobs, what, more)                                                    \
	BENCH(shell##jobs, .name = "unixbench/shell" #jobs, .copies = "1,all",             \
	      .summary = "Run " what " of sort, od, grep, tee, wc, rm", .calls = "...",    \
	      .flags = LOOPER_FLAGS | BENCH_FILES | (more), .arg = (jobs), .setup = setup, \
	      .run = minimal_run, .programs = "sh sort od grep tee wc rm", .unit = "lpm",  \
	      .work = 60)

SHELL_SCRIPTS(1, "a shell script", 0);
SHELL_SCRIPTS(8, "8 concurrent scripts", 0);
SHELL_SCRIPTS(16, "16 concurrent scripts", BENCH_ASIDE);
