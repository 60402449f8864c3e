/* Which kernel this is, and how it was built and booted. */
#include "host/host.h"
#include "host/probe.h"
#include "util/clock.h"
#include "util/file.h"

#include <elf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define BANNER_START "Linux version "
#define NOTES_LIMIT 65536
#define BUILD_ID_BYTES 6

/* The banner is "Linux version RELEASE (USER@HOST) (COMPILER[, LINKER]) #BUILD". */
static char *banner_release(const char *banner)
{
	if (!text_starts(banner, BANNER_START))
		return NULL;
	banner += strlen(BANNER_START);
	return xstrndup(banner, strcspn(banner, " \r\n"));
}

static char *banner_build(const char *banner)
{
	const char *build = banner ? strstr(banner, " #") : NULL;

	return build ? xstrndup(build + 1, strcspn(build + 1, "\r\n")) : NULL;
}

static char *banner_compiler(const char *banner)
{
	const char *builder = banner ? strchr(banner, '@') : NULL;
	const char *start = builder ? strstr(builder, ") (") : NULL;

	if (!start)
		return NULL;
	start += strlen(") (");

	const char *end = start;

	for (int depth = 0; *end && (depth || (*end != ')' && *end != ',')); end++)
		depth += (*end == '(') - (*end == ')');
	if (!*end)
		return NULL;
	while (end > start && end[-1] == ' ')
		end--;
	return xstrndup(start, (size_t)(end - start));
}

static void set_identity(json_t *kernel, const char *root)
{
	AUTO_FREE char *banner = sysroot_read(root, "/proc/version");
	struct utsname live;
	const bool is_live = !root && !uname(&live);
	char *release = sysroot_read(root, "/proc/sys/kernel/osrelease");
	char *build = sysroot_read(root, "/proc/sys/kernel/version");

	if (!release)
		release = is_live ? xstrdup(live.release) : banner_release(banner);
	if (!build)
		build = is_live ? xstrdup(live.version) : banner_build(banner);
	set_owned_text(kernel, "release", release);
	set_owned_text(kernel, "build", build);
	set_owned_text(kernel, "compiler", banner_compiler(banner));
}

static size_t note_padded(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

char *notes_build_id(const unsigned char *notes, size_t length)
{
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) <= length;) {
		memcpy(&note, notes + at, sizeof(note));

		const size_t name = at + sizeof(note), id = name + note_padded(note.n_namesz);

		at = id + note_padded(note.n_descsz);
		if (at > length || note.n_type != NT_GNU_BUILD_ID ||
		    note.n_descsz < BUILD_ID_BYTES || note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			continue;

		char *hex = xcalloc(2 * BUILD_ID_BYTES + 1, 1);

		for (size_t i = 0; i < BUILD_ID_BYTES; i++)
			snprintf(hex + 2 * i, 3, "%02x", notes[id + i]);
		return hex;
	}
	return NULL;
}

/* Reproducible builds share their number and date, but not the linker's hash of the image. */
static char *read_build_id(const char *root)
{
	const int fd = sysroot_open(root, "/sys/kernel/notes");
	size_t length = 0;

	if (fd < 0)
		return NULL;

	AUTO_FREE char *notes = read_all(fd, NOTES_LIMIT, &length);
	char *id = notes ? notes_build_id((unsigned char *)notes, length) : NULL;

	close(fd);
	return id;
}

/* The coarse clock advances once a tick. */
static double tick_rate_hz(const struct probe *probe)
{
	struct timespec tick;

	if (!probe->root && !clock_getres(CLOCK_MONOTONIC_COARSE, &tick) && !tick.tv_sec &&
	    tick.tv_nsec >= NS_PER_MS / 10)
		return round((double)NS_PER_S / (double)tick.tv_nsec);
	return config_number(probe->config, "HZ");
}

/* debugfs lists the models as "none (voluntary) full". */
static char *switched_preemption(const char *root)
{
	AUTO_FREE char *list = sysroot_read(root, "/sys/kernel/debug/sched/preempt");
	const char *open = list ? strchr(list, '(') : NULL;

	return open ? xstrndup(open + 1, strcspn(open + 1, ")")) : NULL;
}

/* Mainline gained lazy in 6.13 and lost none and voluntary in 7.0; other trees differ. */
static bool surely_offers(const char *release, const char *model)
{
	if (text_is(model, "lazy"))
		return release && strverscmp(release, "6.13") >= 0;
	if (text_lists("none voluntary", model))
		return release && strverscmp(release, "7.0") < 0;
	return text_is(model, "full");
}

static const char *booted_preemption(const struct probe *probe, const json_t *kernel)
{
	static const char *const models[][2] = {
		{ "PREEMPT_NONE", "none" },
		{ "PREEMPT_VOLUNTARY", "voluntary" },
		{ "PREEMPT_LAZY", "lazy" },
		{ "PREEMPT", "full" },
	};
	const char *build = json_text_at(kernel, "build");
	const char *requested = parameter_value(json_at(kernel, "parameters"), "preempt");
	const bool dynamic = text_lists(build, "PREEMPT_DYNAMIC") ||
			     config_enabled(probe->config, "PREEMPT_DYNAMIC");

	if (dynamic && requested)
		return surely_offers(json_text_at(kernel, "release"), requested) ? requested
										 : "dynamic";
	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		if (config_enabled(probe->config, models[i][0]))
			return models[i][1];
	if (dynamic)
		return "dynamic";
	return text_lists(build, "PREEMPT") ? "preemptible" : NULL;
}

static char *preemption_model(const struct probe *probe, const json_t *kernel)
{
	const char *build = json_text_at(kernel, "build");

	if (text_lists(build, "PREEMPT_RT") || (build && strstr(build, " PREEMPT RT ")) ||
	    config_enabled(probe->config, "PREEMPT_RT"))
		return xstrdup("rt");

	char *model = switched_preemption(probe->root);

	return model ? model : xstrdup(booted_preemption(probe, kernel));
}

json_t *describe_kernel(struct probe *probe)
{
	json_t *kernel = json_object();

	set_identity(kernel, probe->root);
	probe->config = config_read(probe->root, json_text_at(kernel, "release"));
	set_owned_text(kernel, "build_id", read_build_id(probe->root));
	json_object_set_new(kernel, "parameters", parameters_read(probe->root));
	set_owned_text(
		kernel, "command_line_hash",
		short_hash(sysroot_text(probe->root, "/proc/cmdline", COMMAND_LINE_LIMIT), 6));
	set_owned_text(kernel, "preemption", preemption_model(probe, kernel));
	json_set_number(kernel, "hz", tick_rate_hz(probe));
	set_owned_text(kernel, "idle_driver",
		       sysroot_read(probe->root, SYS_CPU "/cpuidle/current_driver"));
	set_owned_text(kernel, "clocksource",
		       sysroot_read(probe->root, SYS_CLOCKSOURCE "/current_clocksource"));
	return kernel;
}
