#include "host/host.h"

#include "cli/cli.h"
#include "report/head.h"
#include "util/file.h"
#include "util/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PASTE_MIB 1

static bool has_directory(const char *parent, const char *name)
{
	AUTO_FREE char *path = xasprintf("%s/%s", parent, name);

	return is_directory(path);
}

static json_t *describe_file(const char *path, struct error *err)
{
	size_t length;
	AUTO_FREE char *text = text_load(path, MAX_PASTE_MIB, &length, err);
	AUTO_FREE char *plain = text ? text_unpaste(text, length) : NULL;
	json_t *host = plain ? host_describe_paste(plain, err) : NULL;

	if (plain && !host)
		text_blame(path, text, length, err);
	return host;
}

static int describe_sysroot(json_t *hosts, const char *sysroot, struct error *err)
{
	const bool directory = is_directory(sysroot);

	if (strcmp(sysroot, "-") != 0 && access(sysroot, directory ? X_OK : R_OK))
		return error_set(err, "cannot read the sysroot '%s': %s", sysroot, strerror(errno));
	if (!directory)
		return json_array_append_new(hosts, describe_file(sysroot, err));
	if (!has_directory(sysroot, "proc") && !has_directory(sysroot, "sys"))
		say_warning("the sysroot '%s' holds neither proc nor sys", sysroot);
	return json_array_append_new(hosts, host_describe(sysroot));
}

static int describe(json_t *hosts, const struct options *options, struct error *err)
{
	const char *sysroot = option_text(options, OPT_SYSROOT);

	if (sysroot && option_given(options, OPT_HOST))
		return error_set(err, "--sysroot cannot go with --host");
	if (hosts_check_options(options, err))
		return -1;
	if (sysroot)
		return describe_sysroot(hosts, sysroot, err);
	if (!option_given(options, OPT_HOST))
		return json_array_append_new(hosts, host_describe(NULL));
	for (size_t i = 0; i < option_given(options, OPT_HOST); i++) {
		if (json_array_append_new(hosts, hosts_describe(options, i, err)))
			return -1;
		if (option_given(options, OPT_HOST) > 1)
			say("host %zu is %s", i + 1, option_nth(options, OPT_HOST, i));
	}
	return 0;
}

static void say_notices(const json_t *hosts)
{
	AUTO_NOTICES all = { 0 };

	for (size_t i = 0; i < json_array_size(hosts); i++) {
		AUTO_FREE char *label = xasprintf("host %zu", i + 1);
		AUTO_NOTICES own = { 0 };

		notices_read(&own, json_array_get(hosts, i));
		notices_gather(&all, &own, "host", label);
	}
	notices_say(&all, json_array_size(hosts));
}

static int run(const struct options *options)
{
	AUTO_JSON *hosts = json_array();
	struct error err;

	if (describe(hosts, options, &err))
		return exit_with(EXIT_USAGE, &err);
	report_print(stdout, &hosts_report, hosts, option_format(options));
	say_notices(hosts);
	return EXIT_DONE;
}

COMMAND(host, .name = "host", .order = 30,
	.summary = "Describe the CPU, the kernel and its mitigations",
	.details = "Describes the CPU, the kernel, the platform and every mitigation, and\n"
		   "warns about what would disturb a measurement. What cannot be read is\n"
		   "shown as unknown.",
	.options = { OPT_SYSROOT, HOST_OPTIONS, OPT_FORMAT }, .run = run);
