#include "worker/agent/setting.h"

#include "util/file.h"
#include "worker/agent/cgroup.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <syscost/sys.h>

/* Newer than the oldest headers that this builds with. */
#define GET_SPECULATION 52
#define SET_SPECULATION 53
#define STORE_BYPASS 0
#define INDIRECT_BRANCH 1
#define SPECULATION_DISABLED 4
#define SPECULATION_FORCE_DISABLED 8
#define SET_MODE_FILTER 1
#define FILTER_FLAG_SPEC_ALLOW 4

#define FIRST_CALL_REFUSED 1024
#define SPECTRE_V2 "/sys/devices/system/cpu/vulnerabilities/spectre_v2"

enum effect {
	SECCOMP,
	SSBD,
	STIBP,
	CGROUP,
	NR_EFFECTS,
};

static const char *const effect_names[] = { "seccomp", "ssbd", "stibp", "cgroup", NULL };

struct setting {
	const char *name;
	int (*apply)(int arg, struct error *err);
	int arg;
	enum effect effect;
};

static bool speculation_disabled(int which)
{
	const int state = prctl(GET_SPECULATION, which, 0, 0, 0);

	return state > 0 && (state & (SPECULATION_DISABLED | SPECULATION_FORCE_DISABLED));
}

static bool spectre_v2_says(const char *field)
{
	char *line = read_attribute(SPECTRE_V2);
	const bool found = line && strstr(line, field);

	free(line);
	return found;
}

static bool in_force(enum effect effect)
{
	if (effect == SECCOMP)
		return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0;
	if (effect == SSBD)
		return speculation_disabled(STORE_BYPASS);
	if (effect == CGROUP)
		return cgroup_accounts();
	/* The prctl speaks for IBPB too, and only sysfs tells the two apart. */
	return spectre_v2_says("STIBP: forced") || spectre_v2_says("STIBP: always-on") ||
	       (spectre_v2_says("STIBP: conditional") && speculation_disabled(INDIRECT_BRANCH));
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))

static int apply_filter(int reads_argument, struct error *err)
{
	/* The kernel caches the answer for a call if the filter looked only at its number. */
	struct sock_filter code[] = {
		LOAD(nr),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_CALL_REFUSED, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JA, reads_argument ? 0 : 1, 0, 0),
		LOAD(args[0]),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		/* Not ENOSYS, or entry/invalid would take this refusal for the kernel's. */
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
	};
	const struct sock_fprog program = { ARRAY_SIZE(code), code };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    (sys3(SYS_seccomp, SET_MODE_FILTER, FILTER_FLAG_SPEC_ALLOW, &program) &&
	     prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0)))
		return error_set(err, "the kernel refused the filter: %s", strerror(errno));
	return 0;
}

static int disable_speculation(int which, struct error *err)
{
	if (which == INDIRECT_BRANCH && !spectre_v2_says("STIBP: conditional"))
		return error_set(err,
				 "the kernel would not apply it: its spectre_v2 line lacks "
				 "'STIBP: conditional' (no SMT, enhanced IBRS, or a boot option)");
	if (prctl(SET_SPECULATION, which, SPECULATION_DISABLED, 0, 0))
		return error_set(err, "this kernel and CPU cannot switch it for one process: %s",
				 strerror(errno));
	return 0;
}

static const struct setting settings[] = {
	{ "none", NULL, 0, NR_EFFECTS },
	{ "seccomp", apply_filter, false, SECCOMP },
	{ "seccomp-args", apply_filter, true, SECCOMP },
	{ "ssbd", disable_speculation, STORE_BYPASS, SSBD },
	{ "stibp", disable_speculation, INDIRECT_BRANCH, STIBP },
	{ "cgroup", NULL, 0, CGROUP }, /* each worker enters one of its own */
};

static const struct setting *find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (!strcmp(settings[i].name, name))
			return &settings[i];
	return NULL;
}

int setting_check_name(const char *name, struct error *err)
{
	struct words names = { 0 };

	if (find(name))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		words_add(&names, "%s", settings[i].name);

	char *list = words_take(&names, ", ");

	error_format(err, "there is no setting '%s'; --with takes one of: %s", name, list);
	free(list);
	return -1;
}

const char *setting_effect(const char *name)
{
	const struct setting *setting = find(name);

	return setting ? effect_names[setting->effect] : NULL;
}

json_t *settings_in_force(void)
{
	json_t *names = json_array();

	for (enum effect effect = 0; effect < NR_EFFECTS; effect++)
		if (in_force(effect))
			json_array_append_new(names, json_string(effect_names[effect]));
	return names;
}

static int apply_and_verify(const struct setting *setting, struct error *err)
{
	bool before[NR_EFFECTS];

	for (enum effect effect = 0; effect < NR_EFFECTS; effect++)
		before[effect] = in_force(effect);
	if (before[setting->effect])
		return error_set(err, "%s is in force already, so there is nothing to compare",
				 effect_names[setting->effect]);
	if (setting->apply(setting->arg, err))
		return -1;
	if (!in_force(setting->effect))
		return error_set(err, "the kernel accepted it, but did not apply it");
	for (enum effect effect = 0; effect < NR_EFFECTS; effect++)
		if (effect != setting->effect && in_force(effect) != before[effect])
			return error_set(err, "this kernel turns on %s with it",
					 effect_names[effect]);
	return 0;
}

int setting_apply(const char *name, struct error *err)
{
	const struct setting *setting = find(name);

	if (!setting)
		return setting_check_name(name, err);
	if (setting->apply && apply_and_verify(setting, err))
		return error_set(err, "--with %s: %s", name, err->text);
	return 0;
}
