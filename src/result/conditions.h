/* Every fact about how a result was measured, and what it means if two results differ in it. */
#pragma once

#include "result/result.h"

/* Of a guest, in MiB. */
#define DEFAULT_MEMORY "1024"

enum meaning {
	OTHER_MACHINE = 1 << 0,
	OTHER_KERNEL = 1 << 1, /* as built and booted: runs of one boot are then one sample */
	OTHER_BOOT = 1 << 2,
	OTHER_SETTING = 1 << 3, /* what a comparison is for */
	OTHER_WORK = 1 << 4,	/* the times are not of the same thing, and get no verdict */
};

/* The lines of a result's head, and the sections of `host`. */
enum topic {
	TOPIC_CPU,
	TOPIC_KERNEL,
	TOPIC_BOOT,
	TOPIC_PLATFORM,
	TOPIC_MITIGATIONS,
	TOPIC_VULNERABLE,
	TOPIC_FILESYSTEM,
	TOPIC_SETTING,
	TOPIC_TOOL,
	TOPIC_ROW, /* stored with each row, and not with the result */
};

struct condition {
	const char *path; /* in the JSON of a result or row */
	const char *name;
	enum topic topic;
	enum meaning meaning;
	/* In the head: "HZ %" with % for the value, "SMT on|SMT off" for a flag, or a function. */
	const char *head;
	void (*say)(struct words *items, const struct result *result);
	bool is_version;     /* only its first two numbers matter */
	bool of_times;	     /* between counts, a difference is only worth the caveat */
	bool brief;	     /* captions and exports have it too */
	const char *members; /* the path is an object, and its members that match are the facts */
	const char *absent;  /* what null means in a result of our own, if not "unknown" */
	const char *several; /* "mixes runs with different ..." */
	const char *caveat;  /* a difference is worth a warning, which ends so */
};

/* A NULL path ends it. */
extern const struct condition conditions[];

/* One condition across some results. */
struct fact {
	const struct condition *condition;
	char *name;
	char *key;     /* the whole path */
	char **values; /* one for each result, not yet made safe to print; NULL if not known */
	enum meaning meaning;
	bool differs; /* two of them are known to disagree */
};

struct facts {
	struct fact *at; /* in the order of the table */
	size_t count;
	size_t nr_results;
};

#define AUTO_FACTS AUTO(facts_free) struct facts

/* The conditions of the results or, unless rows is NULL, of one row of each, which may be NULL. */
void facts_of(struct facts *facts, const struct result *const *results,
	      const struct row *const *rows, size_t count);
void facts_free(struct facts *facts);
/* The first that differs with any of these meanings, or NULL. */
const struct fact *facts_difference(const struct facts *facts, unsigned int meanings);
/* A new string with each known value once: "xfs, tmpfs". */
char *fact_values(const struct facts *facts, const struct fact *fact);

bool results_differ(const struct result *const *results, size_t count, unsigned int meanings);
bool rows_differ_in_work(const struct row *a, const struct row *b);
/* Adds what the reader of a comparison of two results, or of a row of each, should be told. */
void conditions_warn(struct notices *notices, const struct result *const *results,
		     const struct row *const *rows, const char *first, const char *second);

/* Adds the items that a head has on the topic, or only the brief ones. */
void conditions_say(struct words *items, const struct result *result, enum topic topic, bool brief);
/* A new string: a flag as "yes" or "no", a list as words or "none". NULL for null. */
char *value_text(const json_t *value);
