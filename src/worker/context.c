#include "worker/context.h"

#include "util/cpus.h"
#include "util/spawn.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_ERRNO 4095

/* The first reason is the cause; later ones are its consequences. */
VPRINTF(3) static int give_up(struct bench_ctx *ctx, bool skipped, const char *format, va_list args)
{
	struct outcome *outcome = &context_of(ctx)->outcome;

	if (!*outcome->reason) {
		outcome->skipped = skipped;
		vsnprintf(outcome->reason, sizeof(outcome->reason), format, args);
	}
	return -1;
}

int bench_skip(struct bench_ctx *ctx, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const int ret = give_up(ctx, true, format, args);
	va_end(args);
	return ret;
}

int bench_fail(struct bench_ctx *ctx, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const int ret = give_up(ctx, false, format, args);
	va_end(args);
	return ret;
}

int bench_error(struct bench_ctx *ctx, const char *call, long ret)
{
	const char *number = strstr(call, "SYS_");
	const char *name = number ? number + strlen("SYS_") : call;
	const int length = (int)strcspn(name, number ? ",)" : "(");

	if (ret >= 0 || ret < -MAX_ERRNO)
		return bench_fail(ctx, "%.*s unexpectedly returned %ld", length, name, ret);

	switch (-ret) {
	case ENOSYS:
	case EPERM:
	case EOPNOTSUPP:
	case EAFNOSUPPORT:
	case EPROTONOSUPPORT:
		return bench_skip(ctx, "%.*s is not available here: %s", length, name,
				  strerror((int)-ret));
	case EAGAIN:
		if (!strncmp(name, "fork", 4) || !strncmp(name, "clone", 5))
			return bench_fail(ctx, "%.*s: too many processes (ulimit -u, pids.max)",
					  length, name);
		break;
	default:
		break;
	}
	return bench_fail(ctx, "%.*s: %s", length, name, strerror((int)-ret));
}

void bench_fact(struct bench_ctx *ctx, const char *key, const char *format, ...)
{
	char *text = FORMAT_ARGUMENTS(format);

	json_set_text(context_of(ctx)->facts, key, text);
	free(text);
}

void bench_number(struct bench_ctx *ctx, const char *key, double value)
{
	json_set_number(context_of(ctx)->facts, key, value);
}

void bench_warn(struct bench_ctx *ctx, const char *format, ...)
{
	char *text = FORMAT_ARGUMENTS(format);

	notices_add(&context_of(ctx)->notices, "benchmark", "%s", text);
	free(text);
}

void bench_doubt_parts(struct bench_ctx *ctx, const char *why)
{
	notices_add(&context_of(ctx)->notices, NOTICE_PARTS, "%s", why);
}

int bench_fork(struct bench_ctx *ctx)
{
	const pid_t parent = getpid(), pid = fork();

	if (pid < 0)
		return bench_error(ctx, "fork", -errno);
	if (!pid)
		die_with_parent(parent, SIGKILL);
	return pid;
}

int bench_pin(struct bench_ctx *ctx, int pid, int cpu)
{
	const int ret = cpus_pin(pid, cpu);

	return ret ? bench_fail(ctx, "cannot move to CPU %d: %s", cpu, strerror(-ret)) : 0;
}

int context_check(struct context *context, int ret)
{
	if (!ret && !*context->outcome.reason)
		return 0;
	return bench_fail(&context->public, "the benchmark returned %d and gave no reason", ret);
}

void context_init(struct context *context, const struct bench *bench, const char *dir,
		  struct tasks tasks)
{
	*context = (struct context){
		.public = { bench->arg, bench->variant, -1, tasks.count, 0, tasks.threaded },
		.bench = bench,
		.body = bench,
		.dir = dir,
		.facts = json_object(),
	};
}

static int take_step(struct context *context, int (*step)(struct bench_ctx *))
{
	return step ? context_check(context, step(&context->public)) : 0;
}

int context_share(struct context *context)
{
	return take_step(context, context->bench->share);
}

int context_setup(struct context *context)
{
	return take_step(context, context->bench->setup);
}

int context_prepare(struct context *context, uint64_t n)
{
	const struct bench *bench = context->bench;

	return bench->prepare ? context_check(context, bench->prepare(&context->public, n)) : 0;
}

int context_reset(struct context *context)
{
	return take_step(context, context->bench->reset);
}

int context_finish(struct context *context)
{
	return take_step(context, context->bench->finish);
}

void context_free(struct context *context)
{
	json_decref(context->facts);
	free(context->own_dir);
	notices_free(&context->notices);
	words_free(&context->programs);
}
