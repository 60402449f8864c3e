#include "util/text_file.h"

#include "util/file.h"

#include <errno.h>
#include <string.h>
#include <unistr.h>

static char *from_utf16(const char *bytes, size_t length, bool big_endian, size_t *text_length,
			struct error *err)
{
	AUTO_FREE uint16_t *units = xcalloc(length / 2 + 1, sizeof(*units));

	if (big_endian)
		swab(bytes, units, (ssize_t)(length & ~1UL));
	else
		memcpy(units, bytes, length & ~1UL);

	char *text = (char *)u16_to_u8(units, length / 2 + 1, NULL, text_length);

	if (text)
		--*text_length;
	else
		error_format(err, "it starts as UTF-16, but is damaged");
	return text;
}

char *text_decode(const char *bytes, size_t length, size_t *text_length, struct error *err)
{
	const size_t mark = length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;

	if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		return from_utf16(bytes + 2, length - 2, *bytes == '\xfe', text_length, err);
	*text_length = length - mark;
	return memcpy(xcalloc(*text_length + 1, 1), bytes + mark, *text_length);
}

static const char *text_source(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

char *text_load(const char *path, int limit_mib, size_t *length, struct error *err)
{
	const size_t limit = (size_t)limit_mib << 20;
	AUTO_FREE char *bytes = strcmp(path, "-") ? read_file(path, limit, length)
						  : read_all(STDIN_FILENO, limit, length);
	char *text = bytes ? text_decode(bytes, *length, length, err) : NULL;

	if (!bytes && errno == EFBIG)
		error_format(err, "%s: it is larger than the limit of %d MiB", text_source(path),
			     limit_mib);
	else if (!bytes)
		error_format(err, "cannot read %s: %s", text_source(path), strerror(errno));
	else if (!text)
		error_format(err, "%s: %s", text_source(path), err->text);
	return text;
}

int text_blame(const char *path, const char *text, size_t length, struct error *err)
{
	return error_set(err, "%s: %s%s", text_source(path), err->text,
			 strlen(text) < length ? ". It holds NUL bytes: if it is UTF-16, save it "
						 "with a byte order mark, or as UTF-8"
					       : "");
}
