/*
 * Things that many benchmarks set up. Call each under TRY: it gives its own reason on failure.
 * What they make lasts until the process ends.
 */
#pragma once

#include <netinet/in.h>
#include <stddef.h>
#include <syscost/bench.h>

#define PAGE_BYTES 4096L

/* A new file of so many non-zero bytes, in the page cache. Gives a descriptor at offset 0. */
int fixture_file(struct bench_ctx *ctx, const char *name, size_t bytes);
/* A new directory. Gives a descriptor. */
int fixture_directory(struct bench_ctx *ctx, const char *name);
/* Makes sure that so many more descriptors can be opened, or skips. */
int fixture_descriptors(struct bench_ctx *ctx, unsigned int count);

/* Reading end first. */
int fixture_pipe(struct bench_ctx *ctx, int fds[2]);
/* Connected Unix sockets of a type such as SOCK_STREAM. */
int fixture_socketpair(struct bench_ctx *ctx, int type, int fds[2]);
/* A socket on a free port of 127.0.0.1, listening if it is a stream. Gives the descriptor. */
int fixture_loopback(struct bench_ctx *ctx, int type, struct sockaddr_in *address);
/* Connected TCP (without Nagle's delay) or UDP sockets on 127.0.0.1. */
int fixture_loopback_pair(struct bench_ctx *ctx, int type, int fds[2]);

/*
 * Anonymous read-write memory, untouched and never in huge pages. An inaccessible page on either
 * side keeps the kernel from merging it with a neighbour, whatever the layout.
 */
int fixture_mapping(struct bench_ctx *ctx, size_t bytes, char **memory);
/* The same, with every page present and filled with non-zero bytes. */
int fixture_buffer(struct bench_ctx *ctx, size_t bytes, char **memory);

/* For .share: zeroed memory in which copies see each other's writes, as threads do in any. */
int fixture_shared_memory(struct bench_ctx *ctx, size_t bytes, void **memory);

/* A copy of this process that is asleep for good. Gives its pid. */
int fixture_idle_child(struct bench_ctx *ctx);

struct owner {
	long uid, gid;
};

/* This process's user and group. Skips in a user namespace that has no mapping for them. */
int fixture_owner(struct bench_ctx *ctx, struct owner *owner);
