/*
 * A machine in words. host is what host_describe() gave and filesystem what host_filesystem()
 * gave, perhaps read back from a file: either may be NULL, and may lack any key.
 */
#pragma once

#include "report/format.h"
#include "util/json.h"

/*
 * The head of a result: CPU, kernel, platform, mitigations and, unless it is NULL, the file system.
 * Adds "Name: text" lines of at most 72 columns of ASCII; one that continues another is indented.
 * Warnings are left to the caller.
 */
void host_head(struct words *lines, const json_t *host, const json_t *filesystem);
/* Those lines, or a list in Markdown or HTML, and an empty line; nothing in the other formats. */
void host_print_head(FILE *out, const json_t *host, const json_t *filesystem, enum format format);

/* For a plot: CPU and kernel, a newline, then mitigations. ASCII, but not yet quoted. */
char *host_caption(const json_t *host);

struct host_fact {
	const char *section; /* "CPU", "Kernel", "Platform", "Mitigations", ... */
	char *name;	     /* for people, and clear without the section: "kernel build" */
	char *key;	     /* its path in the JSON: "kernel.build" */
	char *value;	     /* not yet made safe to print; NULL if not known */
};

struct host_facts {
	struct host_fact *at; /* those of one section are adjacent */
	size_t count;
};

/* A boolean as "yes" or "no", a list as words or "none"; NULL for null. */
char *host_value_text(const json_t *value);

/* The full description, without the warnings. */
void host_facts(struct host_facts *facts, const json_t *host, const json_t *filesystem);
void host_facts_free(struct host_facts *facts);
/* As a table, Markdown, HTML or CSV. */
void host_print(FILE *out, const json_t *host, enum format format);

struct host_difference {
	const char *section;
	char *name;
	struct words values; /* one for each host, not yet made safe to print; or "unknown" */
};

struct host_differences {
	struct host_difference *at;
	size_t count;
};

/*
 * The facts on which at least two of the hosts are known to disagree; the boot is not one.
 * filesystems may be NULL, as may any element of either array.
 */
void host_differences(struct host_differences *differences, const json_t *const *hosts,
		      const json_t *const *filesystems, size_t count);
void host_differences_free(struct host_differences *differences);
/* A column for each label, then an empty line; nothing if none differ, or in CSV or JSON. */
void host_print_differences(FILE *out, const struct host_differences *differences,
			    const char *const *labels, enum format format);
