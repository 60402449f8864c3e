/* The parts of host_describe(), and what more than one of them reads. */
#pragma once

#include "host/mounts.h"
#include "host/sysroot.h"
#include "util/error.h"
#include "util/json.h"

#define COMMAND_LINE_LIMIT 16384

/* Whatever could not be read is NULL. */
struct probe {
	const char *root;
	char *cpuinfo; /* the first processors only */
	char *flags;
	char *config;
	json_t *vulnerabilities; /* from a paste, in place of the files */
	json_t *host;		 /* the parts described so far, in the order below */
};

json_t *describe_cpu(const struct probe *probe);
json_t *describe_kernel(struct probe *probe); /* also reads the config */
json_t *describe_platform(const struct probe *probe);
json_t *describe_mitigations(const struct probe *probe);
void describe_notices(const struct probe *probe); /* adds them to the host */

/* NULL for a CPU that is not in the table. A stepping that is not known is NAN. */
const char *microarchitecture_name(const char *vendor, double family, double model,
				   double stepping);

/* The boot parameters that bear on performance, in order; null if they cannot be read. */
json_t *parameters_read(const char *root);
/* The value given last, "" for a bare word, or NULL. */
const char *parameter_value(const json_t *parameters, const char *name);

/* Of a vulnerability's line without its suffixes. */
size_t line_head_length(const char *line);

char *config_read(const char *root, const char *release);
/* The option is named without "CONFIG_". */
bool config_enabled(const char *config, const char *option);
double config_number(const char *config, const char *option);

/* How many CPUs' worth of time this process may use; NAN where there is no limit. */
double quota_cpus(const char *root, const struct mounts *mounts);

static inline json_t *boolean_if(bool known, bool value)
{
	return known ? json_boolean(value) : json_null();
}

/* Like json_set_text(), but frees the text, and the empty is not known. */
void set_owned_text(json_t *object, const char *key, char *text);

/*
 * Enough digits to tell texts apart, and too few to recover one. Frees the text; NULL gives NULL.
 */
char *short_hash(char *text, int digits);

/* What bug reports hold: the output of lscpu, and the vulnerability files with their names. */

/* The caller frees its parts, even after a failure. */
struct paste {
	json_t *fields;		 /* by lscpu's English names */
	json_t *vulnerabilities; /* by file name, in the kernel's wording */
	struct words strays;	 /* the numbers of lines among those that were not understood */
	bool has_lscpu;		 /* its first line is there, which some languages leave as it is */
};

int paste_read(struct paste *paste, const char *text, struct error *err);
