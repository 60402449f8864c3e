/* The results that a directory stands for. */
#include "import/import.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool is_json_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcasecmp(dot, ".json");
}

int directory_results(const char *dir, size_t limit, struct words *paths, struct error *err)
{
	struct dirent **entries;
	const int count = scandir(dir, &entries, NULL, versionsort);
	struct words others = { 0 };

	if (count < 0)
		return error_set(err, "cannot read %s: %s", dir, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		AUTO_FREE char *path = xasprintf("%s/%s", dir, name);
		struct stat st;

		if (name[0] != '.' && (stat(path, &st) || S_ISREG(st.st_mode)))
			words_add(is_json_name(name) ? paths : &others, "%s", path);
		free(entries[i]);
	}
	free(entries);
	if (paths->count)
		words_free(&others);
	else
		*paths = others;
	if (paths->count > limit)
		return error_set(err, "%s holds more than the limit of %zu results", dir, limit);
	return 0;
}

char *directory_label(const char *path)
{
	size_t length = strlen(path);

	while (length > 1 && path[length - 1] == '/')
		length--;
	return xstrndup(path, length);
}
