/* Every option, and a command line once it has been parsed. */
#pragma once

#include "util/words.h"

/* Those that can differ between sides come first, in the order in which they make a label. */
enum option_id {
	OPT_NONE,
	OPT_HOST,
	OPT_SSH,
	OPT_HOST_DIR,
	OPT_KERNEL,
	OPT_INITRD,
	OPT_APPEND,
	OPT_ACCEL,
	OPT_QEMU_CPU,
	OPT_VCPUS,
	OPT_MEMORY,
	OPT_QEMU_ARGS,
	OPT_WRAP,
	OPT_WITH,
	OPT_DIR,
	OPT_CPU,
	OPT_SYMBOLS,
	OPT_MODULES,
	OPT_SETUP,
	OPT_LABEL,

	OPT_REBOOT,
	OPT_BOOT_WITH,
	OPT_BOOT_TIMEOUT,
	OPT_SETTLE,
	OPT_RESUME,

	OPT_COPIES,
	OPT_THREADS,
	OPT_BENCH,
	OPT_COMMAND,
	OPT_QUICK,
	OPT_SEED,
	OPT_TIMEOUT,
	OPT_LATENCY,
	OPT_COUNTERS,
	OPT_PROFILE,
	OPT_ROUNDS,
	OPT_PAIRS,
	OPT_BOOTS,
	OPT_BUDGET,
	OPT_SECONDS,

	OPT_OUTPUT,
	OPT_FORMAT,
	OPT_PLOT,
	OPT_KIND,
	OPT_ONLY,
	OPT_CHANGED,
	OPT_SORT,
	OPT_TOP,
	OPT_FULL,
	OPT_FUNCTION,
	OPT_SERIES,
	OPT_EACH,
	OPT_CONFIG,
	OPT_BUILD,
	OPT_IMAGE,
	OPT_TIME,
	OPT_COUNT,
	OPT_APPEND_FILE,
	OPT_REBUILD,
	OPT_MAX_PAIRS,
	OPT_RESULTS,
	OPT_THRESHOLD,
	OPT_FAIL_ON,
	OPT_IGNORE,
	OPT_BISECT,
	OPT_AGAINST,
	OPT_RECENT,
	OPT_ACCEPT,
	OPT_COVERAGE,
	OPT_SYSROOT,

	OPT_SIDE,
	OPT_IGNORE_FAILURE,
	OPT_STRACE,
	OPT_DURATION,
	OPT_BUSY_CPUS,
	OPT_FAULTS,
	OPT_SWITCHES,

	OPT_OWN,
	OPT_CHECK,
	OPT_COMPARE,
	OPT_DESCRIPTION,
	OPT_CARRIED,
	OPT_ALL,
	OPT_ROWS,
	OPT_QUIET,
	NR_OPTIONS,
};

enum option_trait {
	PER_SIDE = 1 << 0, /* repeating it makes sides */
	/* What else has to be there for it. */
	FOR_GUEST = 1 << 1,
	FOR_BOOT = 1 << 2, /* a guest, or a --host to reboot */
	FOR_HOST = 1 << 3,
	FOR_REBOOT = 1 << 4,
	FOR_HISTORY = 1 << 5,
	FOR_STRACE = 1 << 6,
	/* What becomes of it. */
	UNRECORDED = 1 << 7,	 /* in the command that a result keeps */
	FREE_ON_RESUME = 1 << 8, /* it changes nothing that is measured */
	SHAPES_OUTPUT = 1 << 9,	 /* or the exit status, and nothing else */
	SENT = 1 << 10,		 /* to the syscost on another machine */
	SENT_JOINTLY = 1 << 11,	 /* likewise, if that measures all sides */
	TAKES_PATTERN = 1 << 12,
	NAMES_FILES = 1 << 13, /* it is one that is read, or a list or command that may name some */
};

/* What a recorded command must not give away of a value. */
enum secret {
	SECRET_NONE,
	SECRET_FILE,
	SECRET_DIRECTORY,
	SECRET_MODULES,
	SECRET_HOST,
	SECRET_COMMAND,
	SECRET_ARGUMENTS,
};

/* How a value that differs between sides goes into their labels. */
enum naming {
	BY_VALUE,
	BY_NOTHING,
	BY_PATH,
	BY_NAME_AND_VALUE,
	BY_NUMBER,
};

struct option_entry {
	const char *name;  /* without the dashes */
	const char *value; /* "FILE", or NULL for a flag */
	const char *help;
	/*
	 * Checks a value, and gives its number or its place among the choices. NULL takes any text.
	 */
	int (*parse)(const struct option_entry *option, const char *text, double *number,
		     struct error *err);
	double least, most;
	const char *usual;	    /* the value if it is not given, or NULL */
	const char *const *choices; /* NULL ends them */
	unsigned int traits;
	enum secret secret;
	enum naming naming;
	char letter;
};

extern const struct option_entry option_table[NR_OPTIONS];

struct given_option {
	enum option_id id;
	const char *text; /* NULL for a flag */
	double number;
};

struct options {
	const struct command *command;
	struct words operands;
	size_t before_dashes; /* how many operands came before "--"; all, if there was none */
	struct given_option *given;
	size_t nr_given;
	bool bisecting; /* some option is --bisect, or a slip for it; set even if parsing fails */
};

int options_parse(struct options *options, const struct command *command, int argc,
		  char *const *argv, struct error *err);
void options_free(struct options *options);

/* How often it was given. */
size_t option_given(const struct options *options, enum option_id id);
/* The first that was given of those with any of the traits, or OPT_NONE. */
enum option_id option_with(const struct options *options, unsigned int traits);
/* The value given the nth time, from 0. */
const char *option_nth(const struct options *options, enum option_id id, size_t nth);
/* The value given last, or else the usual one, or else NULL and NAN. */
const char *option_text(const struct options *options, enum option_id id);
double option_number(const struct options *options, enum option_id id);
/* Likewise, but the nth if it was repeated. */
const char *side_text(const struct options *options, enum option_id id, size_t side);
double side_number(const struct options *options, enum option_id id, size_t side);

/* For the table. */
typedef int option_parser(const struct option_entry *option, const char *text, double *number,
			  struct error *err);
option_parser parse_whole, parse_real, parse_percent, parse_mib, parse_top, parse_choice;
