#include "import/unixbench/scan.h"

#include "util/mem.h"
#include "util/text_file.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FENCE 40
#define MARKUP " >|*`"

/* Of a Markdown fence with its language, if the line holds no more; else 0. */
static size_t fence_length(const char *at)
{
	if (strncmp(at, "```", 3) && strncmp(at, "~~~", 3))
		return 0;

	const char *end = at + 3;

	/* Bounded, or an endless row of marks would be read again from each of them. */
	while (end - at < MAX_FENCE && (*end == *at || *end == ' '))
		end++;
	while (isalnum((unsigned char)*end) || (*end && strchr("+-_{}.", *end)))
		end++;
	while (end - at < MAX_FENCE && *end == ' ')
		end++;
	return *end == '\n' ? (size_t)(end - at) : 0;
}

char *ub_plain_text(const char *text, size_t length)
{
	char *plain = text_unpaste(text, length), *to = plain;

	for (const char *at = plain; *at;) {
		const bool line_start = to == plain || to[-1] == '\n';
		const bool after_space = to > plain && to[-1] == ' ';
		const size_t fence = line_start ? fence_length(at) : 0;

		if (fence) {
			at += fence;
		} else if (strchr(MARKUP, *at)) {
			at++;
			if (!after_space && !line_start)
				*to++ = ' ';
		} else {
			to -= *at == '\n' && after_space;
			*to++ = *at++;
		}
	}
	*to = '\0';
	return plain;
}
