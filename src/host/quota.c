/* The cgroup limit on this process's CPU time. */
#include "host/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Version 2 has "QUOTA PERIOD" or "max PERIOD"; version 1 has two files, and -1 for no limit. */
static double quota_in(const char *root, const char *dir)
{
	char *max = sysroot_read(root, "%s/cpu.max", dir), *period = NULL;
	const double quota_us =
		max ? strtod(max, &period) : sysroot_number(root, "%s/cpu.cfs_quota_us", dir);
	const double period_us =
		max ? strtod(period, NULL) : sysroot_number(root, "%s/cpu.cfs_period_us", dir);

	free(max);
	return quota_us > 0 && period_us > 0 ? quota_us / period_us : NAN;
}

/* Every ancestor's limit applies too. In a container, only the top may be visible. */
static double lowest_quota(const char *root, const char *top, const char *group)
{
	char *dir = xasprintf("%s%s", top, group), *slash;
	double lowest = NAN;

	do {
		lowest = fmin(lowest, quota_in(root, dir));
		slash = strrchr(dir + strlen(top), '/');
		if (slash)
			*slash = '\0';
	} while (slash);
	free(dir);
	return lowest;
}

static double hierarchy_quota(const char *root, const struct mounts *mounts, bool unified,
			      const char *group)
{
	for (size_t i = 0; i < mounts->count; i++) {
		const struct mount *mount = &mounts->at[i];
		const char *below = path_below(group, mount->top);

		if (below && text_is(mount->type, unified ? "cgroup2" : "cgroup") &&
		    (unified || text_lists(mount->super_options, "cpu")))
			return lowest_quota(root, mount->point, below);
	}
	return lowest_quota(root, unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu", group);
}

double quota_cpus(const char *root, const struct mounts *mounts)
{
	char *text = sysroot_read(root, "/proc/self/cgroup"), *rest = text;
	const char *unified = "/", *legacy = "/";

	/* Lines are "ID:CONTROLLERS:GROUP", with no controllers for version 2. */
	for (char *group; (group = strsep(&rest, "\r\n"));) {
		strsep(&group, ":");

		const char *controllers = strsep(&group, ":");

		if (group && !*controllers)
			unified = group;
		else if (group && text_lists(controllers, "cpu"))
			legacy = group;
	}

	const double lowest = fmin(hierarchy_quota(root, mounts, true, unified),
				   hierarchy_quota(root, mounts, false, legacy));

	free(text);
	return lowest;
}
