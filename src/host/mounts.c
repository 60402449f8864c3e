#include "host/mounts.h"

#include "host/sysroot.h"

#include <stdlib.h>
#include <string.h>

#define MOUNTINFO_LIMIT ((size_t)16 << 20)

/* Blanks and backslashes in paths are written as "\040". */
static char *unescape(char *text)
{
	char *to = text;

	if (!text)
		return NULL;
	for (const char *from = text; *from; to++) {
		if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return text;
}

static bool parse_line(struct mount *mount, char *line)
{
	char *tail = strstr(line, " - ");

	if (!tail)
		return false;
	*tail = '\0';
	tail += strlen(" - ");
	mount->id = strsep(&line, " ");
	strsep(&line, " ");
	mount->device = strsep(&line, " ");
	mount->top = unescape(strsep(&line, " "));
	mount->point = unescape(strsep(&line, " "));
	mount->options = strsep(&line, " ");
	mount->type = strsep(&tail, " ");
	mount->source = unescape(strsep(&tail, " "));
	mount->super_options = strsep(&tail, " ");
	return mount->options && mount->super_options;
}

void mounts_read(struct mounts *mounts, const char *root)
{
	*mounts = (struct mounts){ .text = sysroot_text(root, "/proc/self/mountinfo",
							MOUNTINFO_LIMIT) };
	for (char *rest = mounts->text, *line; (line = strsep(&rest, "\r\n"));) {
		struct mount mount;

		if (parse_line(&mount, line))
			*PUSH(mounts->at, mounts->count) = mount;
	}
}

void mounts_free(struct mounts *mounts)
{
	free(mounts->at);
	free(mounts->text);
}

const char *path_below(const char *path, const char *dir)
{
	const size_t length = text_is(dir, "/") ? 0 : strlen(dir);

	if (strncmp(path, dir, length) || (path[length] && path[length] != '/'))
		return NULL;
	return path + length;
}
