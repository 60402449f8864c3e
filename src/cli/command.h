/* What a command is. Each registers itself, and lists its options for parsing and help. */
#pragma once

#include "cli/options.h"
#include "report/format.h"

enum exit_status {
	EXIT_DONE = 0,
	EXIT_FAILED = 1,
	EXIT_USAGE = 2, /* also unreadable input */
	/* As `git bisect run` reads them, besides the first two. */
	BISECT_SKIP = 125,
	BISECT_ABORT = 128, /* never the commit's fault */
};

#define MAX_OPTIONS 48
#define MAX_WORDINGS 10

/* What a command says of an option, where that differs from the table. */
struct wording {
	enum option_id id;
	const char *help, *value;
	char letter;
};

struct command {
	const char *name;
	const char *operands; /* "[PATTERN...]"; NULL if it takes none */
	const char *summary;  /* one short line; NULL hides an internal command */
	const char *details;  /* for --help, wrapped at 72 columns */
	int order;	      /* its place in the help */
	enum option_id options[MAX_OPTIONS];
	struct wording wordings[MAX_WORDINGS];
	unsigned int formats; /* a bit for each that it has besides the first four */
	bool takes_patterns;
	int (*run)(const struct options *options); /* returns the exit status */
};

#define COMMAND(id, ...)                                            \
	static const struct command command_##id = { __VA_ARGS__ }; \
	static const struct command *const command_##id##_entry     \
		__attribute__((used, section("syscost_commands"))) = &command_##id

#define WITH_FORMAT(name) (1U << FORMAT_##name)
#define TIME_EXPORTS (WITH_FORMAT(GO) | WITH_FORMAT(GBENCH) | WITH_FORMAT(UNIXBENCH))

#define COUNT_EXPORTS (WITH_FORMAT(CALLGRIND) | WITH_FORMAT(FOLDED))

#define RESULT_OPTIONS OPT_OUTPUT, OPT_LABEL, OPT_QUICK, OPT_SEED
#define ROW_OPTIONS OPT_COPIES, OPT_THREADS, OPT_BENCH, OPT_COMMAND
#define METRIC_OPTIONS OPT_LATENCY, OPT_COUNTERS, OPT_PROFILE
#define SIDE_OPTIONS OPT_WRAP, OPT_WITH, OPT_DIR, OPT_CPU
#define GUEST_OPTIONS                                                                          \
	OPT_KERNEL, OPT_APPEND, OPT_ACCEL, OPT_QEMU_CPU, OPT_VCPUS, OPT_MEMORY, OPT_QEMU_ARGS, \
		OPT_MODULES, OPT_SETUP
#define HOST_OPTIONS OPT_HOST, OPT_SSH, OPT_HOST_DIR
#define REBOOT_OPTIONS \
	OPT_REBOOT, OPT_INITRD, OPT_BOOT_WITH, OPT_BOOT_TIMEOUT, OPT_SETTLE, OPT_RESUME
#define COUNT_OPTIONS OPT_FULL, OPT_FUNCTION, OPT_SERIES
#define PICK_OPTIONS OPT_ONLY, OPT_CHANGED, OPT_SORT, OPT_TOP

/* All commands in the order of the help, then NULL. */
const struct command *const *commands_all(void);
/* NULL if there is none. */
const struct command *command_named(const char *name);
/* The table's entry as this command has it. It is valid until the next call. */
const struct option_entry *command_option(const struct command *command, enum option_id id);

#define for_each_option(option, command)                                                      \
	for (size_t nth_ = 0; (command)->options[nth_] &&                                     \
			      ((option) = command_option(command, (command)->options[nth_])); \
	     nth_++)

enum format option_format(const struct options *options);
/* Prints the message and returns the status. */
int exit_with(int status, const struct error *err);

void help_print_overview(FILE *out);
void help_print_command(FILE *out, const struct command *command);

/* What is generated from the commands' own descriptions, so that it cannot go stale. */

/* Adds the paragraphs of a command's details. One that starts with a space is to be kept as is. */
void manual_paragraphs(struct words *paragraphs, const struct command *command);

void manual_print_man(FILE *out);
void manual_print_markdown(FILE *out);
void manual_print_bash(FILE *out);
