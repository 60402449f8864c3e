#include "host/host.h"

#include "cli/output.h"
#include "report/facts.h"
#include "report/notices.h"
#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct cli_option options[] = {
	{ "sysroot", "DIR", "describe the machine whose proc and sys were copied into DIR", 0 },
	{ 0 },
};

static bool has_directory(const char *parent, const char *name)
{
	char *path = xasprintf("%s/%s", parent, name);
	const bool found = is_directory(path);

	free(path);
	return found;
}

static int check_sysroot(const char *sysroot, struct error *err)
{
	struct stat st;

	if (!stat(sysroot, &st) && !S_ISDIR(st.st_mode))
		return error_set(err, "the sysroot '%s' is not a directory", sysroot);
	if (access(sysroot, X_OK))
		return error_set(err, "cannot read the sysroot '%s': %s", sysroot, strerror(errno));
	if (!has_directory(sysroot, "proc") && !has_directory(sysroot, "sys"))
		say_warning("the sysroot '%s' holds neither proc nor sys", sysroot);
	return 0;
}

static int run(const struct args *args)
{
	const char *sysroot = arg_value(args, "sysroot");
	struct notices notices = { 0 };
	enum format format;
	struct error err;

	if (output_format(args, &format, &err) || (sysroot && check_sysroot(sysroot, &err)))
		return exit_with(EXIT_USAGE, &err);

	json_t *host = host_describe(sysroot);

	if (format == FORMAT_JSON)
		json_print(stdout, host);
	else
		host_print(stdout, host, format);
	notices_read(&notices, host);
	notices_say(&notices, 1);
	notices_free(&notices);
	json_decref(host);
	return EXIT_DONE;
}

COMMAND(host, .name = "host", .order = 30,
	.summary = "Describe the CPU, the kernel and its mitigations",
	.details = "Describes the CPU, the kernel, the platform and every mitigation, and\n"
		   "warns about what would disturb a measurement. What cannot be read is\n"
		   "shown as unknown.",
	.options = { options, format_options }, .run = run);
