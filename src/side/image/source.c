#include "side/image/link.h"

#include "util/file.h"
#include "util/words.h"

#include <stdlib.h>
#include <string.h>

/* The name in a line marker, # LINE "NAME" FLAGS, unless it is a system's header. A new string. */
static char *marked_file(const char *line)
{
	const char *at = line + strspn(line, "# 0123456789");

	if (*line != '#' || *at != '"' || strchr(strrchr(at, '"'), '3'))
		return NULL;

	char *name = xstrdup(at), *end = name;

	for (at++; *at && *at != '"'; at++) {
		if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
			*end++ = (char)strtol((char[]){ at[1], at[2], at[3], 0 }, NULL, 8);
			at += 3;
		} else {
			at += *at == '\\' && at[1];
			*end++ = *at;
		}
	}
	*end = '\0';
	return name;
}

/* Line ends make no difference. */
static uint64_t hash_lines(uint64_t hash, const char *path)
{
	AUTO_FREE char *text = read_file(path, MOST_SOURCE_BYTES, NULL);
	AUTO_WORDS lines = { 0 };

	words_split(&lines, text ?: "", "\r\n");
	for (size_t i = 0; i < lines.count; i++)
		hash = text_hash(hash + 1, lines.at[i]);
	return hash;
}

uint64_t source_hash(char *preprocessed, const char *headers)
{
	uint64_t hash = text_hash(0, getenv("CFLAGS"));
	AUTO_WORDS seen = { 0 };

	for (const char *line; (line = strsep(&preprocessed, "\n"));) {
		AUTO_FREE char *name = marked_file(line);

		if (name && !text_starts(name, headers) && !words_have(&seen, name)) {
			words_add(&seen, "%s", name);
			hash = hash_lines(hash, name);
		}
	}
	return hash;
}
