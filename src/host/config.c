/* The kernel's build configuration. */
#include "host/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if HAVE_ZLIB
#include <zlib.h>
#endif

#define CONFIG_LIMIT (2U << 20)

static char *read_compressed(const char *root, const char *path)
{
#if HAVE_ZLIB
	const int fd = sysroot_open(root, path);
	gzFile file = fd < 0 ? NULL : gzdopen(fd, "r");

	if (!file) {
		if (fd >= 0)
			close(fd);
		return NULL;
	}

	char *text = xrealloc(NULL, CONFIG_LIMIT);
	const int length = gzread(file, text, CONFIG_LIMIT);

	if (gzclose(file) != Z_OK || length <= 0 || (unsigned int)length == CONFIG_LIMIT) {
		free(text);
		return NULL;
	}
	text[length] = '\0';
	return text;
#else
	(void)root;
	(void)path;
	return NULL;
#endif
}

static char *read_installed(const char *root, const char *before, const char *release,
			    const char *after)
{
	AUTO_FREE char *path = xasprintf("%s%s%s", before, release, after);

	return sysroot_text(root, path, CONFIG_LIMIT);
}

/* The kernel's own copy comes first: an installed one may be from a later build. */
char *config_read(const char *root, const char *release)
{
	char *config = read_compressed(root, "/proc/config.gz");

	if (!config && release)
		config = read_installed(root, "/boot/config-", release, "");
	if (!config && release)
		config = read_installed(root, "/lib/modules/", release, "/config");
	return config;
}

static const char *config_value(const char *config, const char *option)
{
	AUTO_FREE char *key = xasprintf("CONFIG_%s=", option);
	const size_t length = strlen(key);
	const char *at = config ? strstr(config, key) : NULL;

	while (at && at > config && at[-1] != '\n' && at[-1] != '\r')
		at = strstr(at + 1, key);
	return at ? at + length : NULL;
}

bool config_enabled(const char *config, const char *option)
{
	return text_starts(config_value(config, option), "y");
}

double config_number(const char *config, const char *option)
{
	const char *value = config_value(config, option);
	const long number = value ? strtol(value, NULL, 10) : 0;

	return number > 0 ? (double)number : NAN;
}
