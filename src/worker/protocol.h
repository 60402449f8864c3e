/*
 * The messages between the scheduler, an agent and its worker. The agent speaks first; after that
 * each request gets one reply. Both ends must be the same version.
 */
#pragma once

#include "util/channel.h"

#define PROTOCOL_VERSION 1

/* A request says what to "do", and its reply "is" the same word, unless another is named here. */
#define WIRE_READY "ready" /* unasked: protocol */
#define WIRE_HELLO "hello" /* describe -> inherited, cpu; and host, tool, filesystem */
#define WIRE_PROVE "prove" /* step, as in worker.h; wide */
/* bench, command, copies, threaded, counters, window, counting -> cpus, nr_cpus */
#define WIRE_OPEN "open"
/* The rest go on to the worker. Each has timeout_ns, and twin if the twin is to run. */
#define WIRE_CALIBRATE "calibrate" /* -> a batch */
/*
 * ops, warm, drain_rcu -> ops, elapsed_ns, wall_ns, counters, counters_missing. Given reference_ns,
 * here or for a window, the agent first times getpid for that long, and adds getpid_ns.
 */
#define WIRE_BATCH "batch"
#define WIRE_WINDOW "window"   /* length_ns, settle_ns, drain_rcu -> a batch, sharing */
#define WIRE_LATENCY "latency" /* length_ns -> buckets, counts, max_ticks, timer_ticks, tsc_ghz */
/* ops, warm, length_ns, period_ns -> event, cpus, samples; or why they are missing */
#define WIRE_PROFILE "profile"
/* deferred, crowded, wide, ops -> ops, in each sample that the plugin now holds; involves_others */
#define WIRE_COUNT "count"
#define WIRE_CLOSE "close" /* -> closed */
/* facts, warnings, notices, tsc_ghz, and as in delay.h; the agent adds those of watch.h */
#define WIRE_CLOSED "closed"
/* Any reply can be one of these instead, with a reason. Like closed, they end the worker. */
#define WIRE_SKIPPED "skipped"
#define WIRE_FAILED "failed"

/* The rest is as for json_pack(), without the braces. */
#define REQUEST(kind, format, ...) json_pack("{ss" format "}", "do", kind, ##__VA_ARGS__)
#define REPLY(kind, format, ...) json_pack("{ss" format "}", "is", kind, ##__VA_ARGS__)

bool request_is(const json_t *request, const char *kind);
bool reply_is(const json_t *reply, const char *kind);
bool reply_is_last(const json_t *reply);
PRINTF(2) json_t *message_refusal(bool skipped, const char *format, ...);
/* A number from 0 to limit; anything else gives 0. */
int64_t message_count(const json_t *message, const char *key, int64_t limit);
