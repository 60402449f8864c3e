/* What a command is. Each registers itself, and describes its options for parsing and help. */
#pragma once

#include "util/words.h"

enum exit_status {
	EXIT_DONE = 0,
	EXIT_FAILED = 1,
	EXIT_USAGE = 2, /* also unreadable input */
};

struct cli_option {
	const char *name;  /* without the dashes; NULL ends a table */
	const char *value; /* "FILE", or NULL for a flag */
	const char *help;
	char letter;
};

#define MAX_OPTION_TABLES 20

struct args;

struct command {
	const char *name;
	const char *operands; /* "[PATTERN...]"; NULL if it takes none */
	const char *summary;  /* one short line; NULL hides an internal command */
	const char *details;  /* for --help, wrapped at 72 columns */
	int order;	      /* its place in the help */
	const struct cli_option *options[MAX_OPTION_TABLES];
	int (*run)(const struct args *args); /* returns the exit status */
};

#define COMMAND(id, ...)                                            \
	static const struct command command_##id = { __VA_ARGS__ }; \
	static const struct command *const command_##id##_entry     \
		__attribute__((used, section("syscost_commands"))) = &command_##id

struct given_option {
	const char *name;
	const char *value;
};

struct args {
	const struct command *command;
	struct words operands;
	size_t before_dashes; /* how many operands came before "--"; all, if there was none */
	struct given_option *given;
	size_t nr_given;
};

/* All commands in the order of the help, then NULL. */
const struct command *const *commands_all(void);

int args_parse(struct args *args, const struct command *command, int argc, char *const *argv,
	       struct error *err);
void args_free(struct args *args);

size_t arg_count(const struct args *args, const char *name);
/* The value given the nth time, from 0, or NULL. */
const char *arg_nth(const struct args *args, const char *name, size_t nth);
/* The value given last, or NULL. */
const char *arg_value(const struct args *args, const char *name);
/* These leave *value alone when the option was not given. */
int arg_integer(const struct args *args, const char *name, long min, long max, long *value,
		struct error *err);
int arg_real(const struct args *args, const char *name, double min, double max, double *value,
	     struct error *err);

/* Prints the message and returns the status. */
int exit_with(int status, const struct error *err);

void help_print_overview(FILE *out);
void help_print_command(FILE *out, const struct command *command);
