#include "ending.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <syscost/external.h>
#include <unistd.h>

#define OUTPUT_BYTES 4096
#define HASH_DIGITS 40
#define CANNOT_EXECUTE 127

const char *external_path(void)
{
	return getenv("PATH") ?: "/usr/bin:/bin";
}

/* Valid until the next call. */
static const char *locate(const char *program)
{
	static char path[PATH_MAX];
	const char *const lists[] = { external_path(), "/usr/sbin:/sbin" };

	if (strchr(program, '/'))
		return access(program, X_OK) ? NULL : program;
	for (size_t i = 0; i < 2; i++) {
		for (const char *dir = lists[i]; *dir;) {
			const char *end = strchrnul(dir, ':');

			snprintf(path, sizeof(path), "%.*s/%s", (int)(end - dir), dir, program);
			/* A relative entry would mean the scratch directory. */
			if (*dir == '/' && !access(path, X_OK))
				return path;
			dir = *end ? end + 1 : end;
		}
	}
	return NULL;
}

static const char *output_name(const char *program)
{
	static char name[NAME_MAX];

	snprintf(name, sizeof(name), "%s.output", basename(program));
	return name;
}

const char *external_output(const char *program)
{
	static char text[OUTPUT_BYTES + 1];
	const int fd = open(output_name(program), O_RDONLY | O_CLOEXEC);
	ssize_t length = 0;

	if (fd >= 0) {
		const off_t size = lseek(fd, 0, SEEK_END);

		length = pread(fd, text, OUTPUT_BYTES,
			       size > OUTPUT_BYTES ? size - OUTPUT_BYTES : 0);
		close(fd);
	}
	while (length > 0 && isspace((unsigned char)text[length - 1]))
		length--;
	text[length > 0 ? length : 0] = '\0';
	return text + strspn(text, " \t\n");
}

static const char *last_line(const char *program)
{
	const char *text = external_output(program), *newline = strrchr(text, '\n');

	return newline ? newline + 1 : text;
}

int external_expect(struct bench_ctx *ctx, const char *program, const char *want)
{
	if (strcmp(last_line(program), want) != 0)
		return bench_fail(ctx, "wrong output from %s: '%.100s' in place of '%s'",
				  basename(program), last_line(program), want);
	return 0;
}

int external_need(struct bench_ctx *ctx, const char *program, const char *package)
{
	if (locate(program))
		return 0;
	if (!access(EXTERNAL_GUEST_MARK, F_OK))
		return bench_skip(ctx, "%s is missing: this guest was given no copy of it",
				  program);
	return bench_skip(ctx, "%s is missing: install the package %s", program, package);
}

__attribute__((noreturn)) static void become(const char *path, const char *const *argv, int in,
					     int out)
{
	char dir[PATH_MAX];
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
	    dup2(out, STDERR_FILENO) >= 0 && getcwd(dir, sizeof(dir)) &&
	    !setenv("TMPDIR", dir, 1) && !setenv("LC_ALL", "C", 1) &&
	    !setenv("PATH", external_path(), 0))
		errno = (int)-sys3(SYS_execve, path, argv, environ);
	dprintf(out, "cannot execute %s: %s\n", path, strerror(errno));
	_exit(CANNOT_EXECUTE);
}

int external_start(struct bench_ctx *ctx, const char *const *argv, const char *input)
{
	const char *path = locate(argv[0]);

	if (!path)
		return bench_fail(ctx, "cannot find or execute %s", argv[0]);

	const long in = CHECK(sys2(SYS_open, input ? input : "/dev/null", O_RDONLY | O_CLOEXEC));

	/*
	 * A new file: ext4 takes truncating an old one as a reason to flush it when it is closed.
	 */
	unlink(output_name(argv[0]));

	const long out =
		CHECK(sys3(SYS_open, output_name(argv[0]), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
	const int pid = bench_fork(ctx);

	if (!pid)
		become(path, argv, (int)in, (int)out);
	close((int)in);
	close((int)out);
	return pid;
}

static int ended(struct bench_ctx *ctx, const char *program, int status)
{
	return fail_with_ending(ctx, basename(program), status, external_output(program));
}

static int reap(struct bench_ctx *ctx, int pid, int options, int *status)
{
	const long ret = TEMP_FAILURE_RETRY(waitpid(pid, status, options));

	return ret < 0 ? bench_error(ctx, "waitpid", -errno) : (int)ret;
}

int external_wait(struct bench_ctx *ctx, const char *program, int pid)
{
	int status = 0;

	TRY(reap(ctx, pid, 0, &status));
	return status ? ended(ctx, program, status) : 0;
}

int external_alive(struct bench_ctx *ctx, const char *program, int pid)
{
	int status = 0;

	return TRY(reap(ctx, pid, WNOHANG, &status)) ? ended(ctx, program, status) : 0;
}

int external_run(struct bench_ctx *ctx, const char *const *argv, const char *input)
{
	return external_wait(ctx, argv[0], (int)TRY(external_start(ctx, argv, input)));
}

/* The first line, without a label before it, or a copyright or a commit's hash after it. */
static void record_version(struct bench_ctx *ctx, const char *program)
{
	char key[NAME_MAX], line[128];
	const char *text = external_output(program);

	snprintf(key, sizeof(key), "%s_version", basename(program));
	snprintf(line, sizeof(line), "%.*s", (int)strcspn(text, "\n"), text);

	char *label = strstr(line, "version: "), *copyright = strstr(line, " Copyright");

	if (copyright)
		*copyright = '\0';

	char *last_space = strrchr(line, ' ');

	if (last_space && strspn(last_space + 1, "0123456789abcdef") >= HASH_DIGITS)
		*last_space = '\0';
	bench_fact(ctx, key, "%s", label ? label + strlen("version: ") : line);
}

int external_version(struct bench_ctx *ctx, const char *const *argv, const char *package)
{
	int status = 0;

	TRY(external_need(ctx, argv[0], package));

	const int pid = (int)TRY(external_start(ctx, argv, NULL));

	TRY(reap(ctx, pid, 0, &status));
	/* Some, such as wrk, give their version and then exit with 1. */
	if (!WIFEXITED(status) || WEXITSTATUS(status) == CANNOT_EXECUTE)
		return ended(ctx, argv[0], status);
	record_version(ctx, argv[0]);
	return 0;
}

int external_create(struct bench_ctx *ctx, const char *name, FILE **file)
{
	*file = fopen(name, "we");
	if (*file)
		return 0;
	bench_fail(ctx, "cannot create %s: %s", name, strerror(errno));
	return -1;
}

int external_close(struct bench_ctx *ctx, FILE *file)
{
	const bool failed = ferror(file);

	if (fclose(file) || failed)
		return bench_fail(ctx, "cannot write the input: %s", strerror(errno));
	return 0;
}
