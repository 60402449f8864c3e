/* What machine this is. Facts are JSON, as in the result format; the unknown is null. */
#pragma once

#include "util/cpus.h"
#include "util/json.h"
#include "util/words.h"

/*
 * CPU, kernel, platform, mitigations, the boot's hash, and notices about what would disturb a
 * measurement; docs/result.schema.json has the keys. With a sysroot, everything is read below it
 * and nothing from the live machine. Without one (NULL), /proc and /sys should be mounted.
 */
json_t *host_describe(const char *sysroot);
/* The same from pasted output of lscpu or of the vulnerability files; NULL on failure. */
json_t *host_describe_paste(const char *text, struct error *err);
/* Later descriptions go by the load average as it is now, before our own work adds to it. */
void host_keep_load(void);

/*
 * The file system that holds dir: "type", "options" (one string), "rotational" (a boolean),
 * "write_cache" ("write back" or "write through"), and "fsync_free", which is true where fsync
 * reaches no device.
 */
json_t *host_filesystem(const char *sysroot, const char *dir);

struct host_ticks {
	unsigned long long busy; /* steal included */
	unsigned long long steal, idle;
	unsigned long long forks; /* tasks created on any CPU */
};

/* CPU time since boot, in hundredths of a second: of these CPUs, or with NULL of all. */
bool host_read_ticks(const char *sysroot, const struct cpus *cpus, struct host_ticks *ticks);

/* A kernel's command line, read as the kernel reads it. */

/* Adds the words with their quotes. Only double quotes group, and an open one runs to the end. */
void command_line_split(struct words *words, const char *line);
/* New strings: a word without its quotes and with '_' for each '-' of its name; and that name. */
char *parameter_plain(const char *word);
char *parameter_name(const char *word);

/* The start of the build ID among these ELF notes, in a new string; or NULL. */
char *notes_build_id(const unsigned char *notes, size_t length);
