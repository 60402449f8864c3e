#include "guest/console.h"

#include "guest/anonymous.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define TAIL_BYTES 65536
#define LONGEST_LINE 240

int console_create(void)
{
	const int fd = anonymous_memory();

	if (fd >= 0)
		fcntl(fd, F_SETFL, O_APPEND);
	return fd;
}

static char *read_tail(int fd)
{
	const off_t size = lseek(fd, 0, SEEK_END);
	char *text = xcalloc(TAIL_BYTES + 1, 1);
	const ssize_t got = pread(fd, text, TAIL_BYTES, MAX(size - TAIL_BYTES, 0));

	for (ssize_t i = 0; i < got; i++)
		if (!text[i])
			text[i] = ' ';
	return text;
}

void console_tail(int fd, size_t most, struct words *lines)
{
	char *text = read_tail(fd);
	struct words all = { 0 };

	words_split(&all, text, "\r\n");
	for (size_t i = all.count - MIN(all.count, most); i < all.count; i++)
		words_add(lines, "%.*s", LONGEST_LINE, all.at[i]);
	words_free(&all);
	free(text);
}

char *console_panic(int fd)
{
	static const char mark[] = "Kernel panic - not syncing: ";
	char *text = read_tail(fd), *reason = strstr(text, mark);

	if (reason) {
		reason += strlen(mark);
		reason = xstrndup(reason, MIN(strcspn(reason, "\r\n"), LONGEST_LINE));
	}
	free(text);
	return reason;
}
