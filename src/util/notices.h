/*
 * What the reader of a figure should know. Programs go by the code, and only people by the text.
 * The exception is import/upgrade.c, for files that have no codes.
 */
#pragma once

#include "util/json.h"

/* The codes that syscost itself acts on. docs/notices.md has them all. */
#define NOTICE_PARTIAL "partial"
#define NOTICE_EMULATED "emulated"
#define NOTICE_COUNTED "counted"
#define NOTICE_EMULATED_CPU "emulated-cpu"
#define NOTICE_NO_LINES "no-lines"
#define NOTICE_LOAD "load"
#define NOTICE_STEAL "steal"
#define NOTICE_CONTENTION "contention"
#define NOTICE_DEVICE "device"
#define NOTICE_NO_PROFILE "no-profile"
#define NOTICE_PARTS "parts"
#define NOTICE_COPIES_UNKNOWN "copies-unknown"
#define NOTICE_OTHER "other"

struct notice {
	char *code;
	char *text;
	/* These are set as notices are gathered from their owners. */
	char *scope; /* a row's name, or "host", "result", "files" or "comparison" */
	char *side;  /* its label, or NULL */
	bool of_row;
};

struct notices {
	struct notice *at;
	size_t count;
};

#define AUTO_NOTICES AUTO(notices_free) struct notices

/* Adds nothing if the list has that text already. */
PRINTF(3) void notices_add(struct notices *notices, const char *code, const char *format, ...);
/* Likewise. Where the text has another figure each time, as the load has, the first is enough. */
void notices_merge(struct notices *to, const struct notices *from);
/* Adds them all, with their place. */
void notices_gather(struct notices *all, const struct notices *from, const char *scope,
		    const char *side);
bool notices_have(const struct notices *notices, const char *code);
void notices_remove(struct notices *notices, const char *code);
void notices_free(struct notices *notices);

/* scope is for those that have none. */
json_t *notices_json(const struct notices *notices, const char *scope);
/* Sets "warnings" to their texts, and "notices". */
void notices_write(json_t *object, const struct notices *notices, const char *scope);
/* Takes those with the code out of the object of a host. */
void notices_remove_from(json_t *host, const char *code);
/* Adds each of the object's "warnings", with the code that its "notices" give it. */
void notices_read(struct notices *notices, const json_t *object);
