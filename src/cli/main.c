#include "cli/cli.h"
#include "side/guest/init.h"
#include "worker/registry.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command *find_command(const char *name)
{
	AUTO_WORDS names = { 0 };
	const struct command *command = command_named(name);

	for (const struct command *const *at = commands_all(); *at; at++)
		if ((*at)->summary)
			words_add(&names, "%s", (*at)->name);

	const char *nearest = words_nearest(&names, name);

	if (!command && nearest)
		say("there is no command '%s'; did you mean '%s'?", name, nearest);
	else if (!command)
		say("there is no command '%s'; see 'syscost --help'", name);
	return command;
}

static bool is_help(const char *word)
{
	return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static bool asks_for_help(int argc, char *const *argv)
{
	for (int i = 0; i < argc && strcmp(argv[i], "--"); i++)
		if (is_help(argv[i]))
			return true;
	return false;
}

static int run_command(const char *name, bool help, int argc, char *const *argv, bool *bisecting)
{
	static const struct command unknown = { .name = "" };
	const struct command *command = find_command(name);
	AUTO(options_free) struct options options;
	struct error err;
	const int ret = options_parse(&options, command ?: &unknown, argc, argv, &err);

	*bisecting = options.bisecting;
	if (*bisecting)
		out_of_memory_status = BISECT_ABORT;
	if (!command)
		return EXIT_USAGE;
	if (help) {
		help_print_command(stdout, command);
		return EXIT_DONE;
	}
	/* The check is left out of the internal commands, which start once for every round. */
	if (ret || check_outputs(&options, &err) ||
	    own_rows_from_options(&options, argc, argv, &err) ||
	    (command->summary && selection_check(registry_all(), &err)))
		return exit_with(EXIT_USAGE, &err);
	return command->run(&options);
}

static int dispatch(int argc, char *const *argv, bool *bisecting)
{
	if (argc < 2) {
		help_print_overview(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("syscost " SYSCOST_VERSION);
		return EXIT_DONE;
	}
	if (!is_help(argv[1]) && strcmp(argv[1], "help"))
		return run_command(argv[1], asks_for_help(argc - 2, argv + 2), argc - 2, argv + 2,
				   bisecting);
	if (argc > 2)
		return run_command(argv[2], true, 0, argv, bisecting);
	help_print_overview(stdout);
	return EXIT_DONE;
}

/* A closed 0, 1 or 2 would be taken by a pipe, and an ignored SIGCHLD loses exit statuses. */
static void undo_inheritance(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
	signal(SIGCHLD, SIG_DFL);
}

static void do_nothing(int number)
{
	(void)number;
}

int main(int argc, char **argv)
{
	/* `git bisect run` would take the usual statuses of an error for a bad commit. */
	bool bisecting = false;

	undo_inheritance();
	/* Jansson would report a lack of memory as a fault in the text, or drop a value. */
	json_set_alloc_funcs(xmalloc, free);
	/* A write past 'ulimit -f' then fails like any other. Programs would inherit SIG_IGN. */
	signal(SIGXFSZ, do_nothing);
	if (is_guest_init(argv[0]))
		guest_init();

	const int status = dispatch(argc, argv, &bisecting);

	if (fflush(stdout) || ferror(stdout)) {
		say("cannot write the output: %s", strerror(errno));
		return bisecting ? BISECT_ABORT : status ? status : EXIT_FAILED;
	}
	return bisecting && status == EXIT_USAGE ? BISECT_ABORT : status;
}
