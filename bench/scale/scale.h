/*
 * Rows that look for contention, as --copies 1,all and as --threads 1,all. The two forms of a row
 * have one body, so they differ only in whether the tasks meet at an object. Threads have one
 * address space and one descriptor table in either form.
 */
#pragma once

#include <fcntl.h>
#include <stdio.h>
#include <syscost/fixture.h>

enum form {
	PRIVATE,
	SHARED
};

#define SCALE(id, what, text, ...) \
	BENCH(id, .name = "scale/" what, .summary = text, .suites = "scale", __VA_ARGS__)

/* Both forms. The summary of each is the operation, followed by what it is done to. */
#define SCALE_PAIR(id, what, operation, own, common, ...)                           \
	SCALE(id##_private, what "-private", operation " " own, .variant = PRIVATE, \
	      .threads = true, __VA_ARGS__);                                        \
	SCALE(id##_shared, what "-shared", operation " " common, .variant = SHARED, \
	      .threads = true, __VA_ARGS__)

static inline bool is_shared(const struct bench_ctx *ctx)
{
	return ctx->variant == SHARED;
}

/* All have one length, so that no name costs more than another. */
struct name {
	char text[sizeof("ffffffff")];
};

static inline struct name numbered_name(unsigned int number)
{
	struct name name;

	snprintf(name.text, sizeof(name.text), "%08x", number);
	return name;
}

#define FILE_NAME "file"

/* Makes a directory that holds FILE_NAME, of ctx->arg bytes. */
static inline int make_directory(struct bench_ctx *ctx, unsigned int number)
{
	const struct name name = numbered_name(number);
	char path[sizeof(name.text) + sizeof(FILE_NAME)];

	snprintf(path, sizeof(path), "%s/" FILE_NAME, name.text);
	CHECK(sys2(SYS_mkdir, name.text, 0700));

	const long fd = TRY(fixture_file(ctx, path, (size_t)ctx->arg));

	return (int)CHECK(sys1(SYS_close, fd));
}

static inline int share_directory(struct bench_ctx *ctx)
{
	return is_shared(ctx) ? make_directory(ctx, 0) : 0;
}

/* A private form has a .share too, or its threads would need unshare(), which containers forbid. */
#define IN_DIRECTORY .flags = BENCH_FILES, .share = share_directory

/* For TRY. Each task opens the directory itself, so as not to share an open file's count. */
static inline int open_directory(struct bench_ctx *ctx)
{
	const struct name name = numbered_name(is_shared(ctx) ? 0 : ctx->task);

	if (!is_shared(ctx))
		TRY(make_directory(ctx, ctx->task));
	return (int)CHECK(sys2(SYS_open, name.text, O_RDONLY | O_DIRECTORY));
}

/* For TRY: likewise the file in it. */
static inline int open_file(struct bench_ctx *ctx)
{
	const long dir = TRY(open_directory(ctx));
	const long fd = CHECK(sys3(SYS_openat, dir, FILE_NAME, O_RDWR));

	CHECK(sys1(SYS_close, dir));
	return (int)fd;
}
