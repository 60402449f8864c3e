#include "host/sysroot.h"

#include "util/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ATTRIBUTE_LIMIT ((size_t)16 << 10)
#define LIST_LIMIT 16384
#define NO_BREAK_SPACE "\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A copied tree may hold absolute links, which would lead into the live machine. */
static char *resolve(const char *root, const char *path)
{
	if (!root)
		return xstrdup(path);

	AUTO_FREE char *joined = xasprintf("%s%s", root, path);
	char *top = realpath(root, NULL), *real = realpath(joined, NULL);
	const bool inside =
		top && real && text_starts(real, top) && (!top[1] || real[strlen(top)] == '/');

	free(top);
	if (inside)
		return real;
	free(real);
	return NULL;
}

int sysroot_open(const char *root, const char *path)
{
	AUTO_FREE char *real = resolve(root, path);
	struct stat st;
	int fd = -1;

	/* Checked first, since merely opening a device can act on it. */
	if (real && !stat(real, &st) && S_ISREG(st.st_mode))
		fd = open(real, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	return fd;
}

static char *trimmed(const char *text, size_t length)
{
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	for (; length && isspace((unsigned char)*text); length--)
		text++;
	return xstrndup(text, length);
}

/* A NUL would hide the rest of a line, and so change what it says. */
static char *as_text(const char *data, size_t length)
{
	const size_t mark = text_starts(data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;

	return data && strlen(data) == length ? trimmed(data + mark, length - mark) : NULL;
}

/* A sysroot may have been pasted together from a web page. */
static char *with_plain_spaces(const char *root, char *text)
{
	char *to = text;

	if (!root || !text)
		return text;
	for (const char *from = text; *from; from++) {
		if (text_starts(from, NO_BREAK_SPACE)) {
			*to++ = ' ';
			from++;
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
	return text;
}

char *sysroot_text(const char *root, const char *path, size_t limit)
{
	const int fd = sysroot_open(root, path);
	size_t length = 0;

	if (fd < 0)
		return NULL;

	AUTO_FREE char *data = read_all(fd, limit, &length);
	char *text = as_text(data, length);

	close(fd);
	return text;
}

char *sysroot_head(const char *root, const char *path, size_t limit)
{
	const int fd = sysroot_open(root, path);
	size_t used = 0;
	ssize_t got = 0;

	if (fd < 0)
		return NULL;

	AUTO_FREE char *data = xcalloc(limit + 1, 1);

	while (used < limit && (got = TEMP_FAILURE_RETRY(read(fd, data + used, limit - used))) > 0)
		used += (size_t)got;
	close(fd);
	if (used == limit)
		while (used && data[used - 1] != '\n')
			data[--used] = '\0';

	return got < 0 ? NULL : with_plain_spaces(root, as_text(data, used));
}

VPRINTF(2) static char *read_small(const char *root, const char *format, va_list args)
{
	AUTO_FREE char *path = xvasprintf(format, args);
	char *text = with_plain_spaces(root, sysroot_text(root, path, ATTRIBUTE_LIMIT));

	if (text && *text)
		return text;
	free(text);
	return NULL;
}

char *sysroot_read(const char *root, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = read_small(root, format, args);
	va_end(args);
	return text;
}

/* Frees the text. */
static double to_number(char *text)
{
	char *end = text;
	const double value = text ? strtod(text, &end) : NAN;
	const bool good = end != text && (!*end || isspace((unsigned char)*end)) && isfinite(value);

	free(text);
	return good ? value : NAN;
}

double sysroot_number(const char *root, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = read_small(root, format, args);
	va_end(args);
	return to_number(text);
}

bool sysroot_has(const char *root, const char *path)
{
	AUTO_FREE char *real = resolve(root, path);

	return real && !access(real, F_OK);
}

void sysroot_list(const char *root, const char *path, struct words *names)
{
	AUTO_FREE char *real = resolve(root, path);
	DIR *dir = real ? opendir(real) : NULL;

	if (!dir)
		return;
	for (const struct dirent *entry; names->count < LIST_LIMIT && (entry = readdir(dir));)
		if (entry->d_name[0] != '.')
			words_add(names, "%s", entry->d_name);
	closedir(dir);
	words_sort(names);
}

char *field_text(const char *text, const char *key)
{
	for (const char *line = text; line && *line; line += strcspn(line, "\r\n")) {
		line += strspn(line, " \t\r\n");
		if (!text_starts(line, key))
			continue;

		const char *colon = line + strlen(key);

		colon += strspn(colon, " \t");
		if (*colon == ':')
			return trimmed(colon + 1, strcspn(colon + 1, "\r\n"));
	}
	return NULL;
}

double field_number(const char *text, const char *key)
{
	return to_number(field_text(text, key));
}
