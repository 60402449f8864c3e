#include "host/host.h"

#include <ctype.h>
#include <string.h>

void command_line_split(struct words *words, const char *line)
{
	while (*line) {
		const char *start = line;

		for (bool quoted = false; *line && (quoted || !isspace((unsigned char)*line));
		     line++)
			quoted ^= *line == '"';
		if (line > start)
			words_give(words, xstrndup(start, (size_t)(line - start)));
		else
			line++;
	}
}

char *parameter_plain(const char *word)
{
	char *plain = xstrdup(word), *end = plain;

	for (bool in_name = true; *word; word++) {
		in_name &= *word != '=';
		if (*word != '"')
			*end++ = (char)(in_name && *word == '-' ? '_' : *word);
	}
	*end = '\0';
	return plain;
}

char *parameter_name(const char *word)
{
	char *name = parameter_plain(word);

	name[strcspn(name, "=")] = '\0';
	return name;
}
