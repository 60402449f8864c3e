#include "host/host.h"

#include "cli/hosts.h"
#include "cli/output.h"
#include "report/facts.h"
#include "report/notices.h"
#include "util/file.h"
#include "util/text_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PASTE_MIB 1

static const struct cli_option options[] = {
	{ "sysroot", "PATH", "describe a copy of proc and sys, or a file of lscpu's output", 0 },
	{ 0 },
};

static bool has_directory(const char *parent, const char *name)
{
	char *path = xasprintf("%s/%s", parent, name);
	const bool found = is_directory(path);

	free(path);
	return found;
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
	if (!is_directory(sysroot))
		return json_array_append_new(hosts, describe_file(sysroot, err));
	if (access(sysroot, X_OK))
		return error_set(err, "cannot read the sysroot '%s': %s", sysroot, strerror(errno));
	if (!has_directory(sysroot, "proc") && !has_directory(sysroot, "sys"))
		say_warning("the sysroot '%s' holds neither proc nor sys", sysroot);
	return json_array_append_new(hosts, host_describe(sysroot));
}

static int describe(json_t *hosts, const struct args *args, struct error *err)
{
	const char *sysroot = arg_value(args, "sysroot");

	if (sysroot && arg_count(args, "host"))
		return error_set(err, "--sysroot cannot go with --host");
	if (hosts_check_options(args, err))
		return -1;
	if (sysroot)
		return describe_sysroot(hosts, sysroot, err);
	if (!arg_count(args, "host"))
		return json_array_append_new(hosts, host_describe(NULL));
	for (size_t i = 0; i < arg_count(args, "host"); i++) {
		if (json_array_append_new(hosts, hosts_describe(args, i, err)))
			return -1;
		if (arg_count(args, "host") > 1)
			say("host %zu is %s", i + 1, arg_nth(args, "host", i));
	}
	return 0;
}

static void report(json_t *hosts, enum format format)
{
	const size_t count = json_array_size(hosts);
	struct notices all = { 0 };

	if (format == FORMAT_JSON)
		json_print(stdout, count > 1 ? hosts : json_array_get(hosts, 0));
	else
		host_print(stdout, hosts, format);
	for (size_t i = 0; i < count; i++) {
		char *label = xasprintf("host %zu", i + 1);
		struct notices own = { 0 };

		notices_read(&own, json_array_get(hosts, i));
		notices_gather(&all, &own, "host", label);
		notices_free(&own);
		free(label);
	}
	notices_say(&all, count);
	notices_free(&all);
}

static int run(const struct args *args)
{
	json_t *hosts = json_array();
	enum format format;
	struct error err;
	const int ret = output_format(args, &format, &err) ?: describe(hosts, args, &err);

	if (!ret)
		report(hosts, format);
	json_decref(hosts);
	return ret ? exit_with(EXIT_USAGE, &err) : EXIT_DONE;
}

COMMAND(host, .name = "host", .order = 30,
	.summary = "Describe the CPU, the kernel and its mitigations",
	.details = "Describes the CPU, the kernel, the platform and every mitigation, and\n"
		   "warns about what would disturb a measurement. What cannot be read is\n"
		   "shown as unknown.",
	.options = { options, host_options, format_options }, .run = run);
