#include "util/capture.h"

#include "util/anonymous.h"
#include "util/clock.h"
#include "util/spawn.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <syscost/sys.h>
#include <unistd.h>

#define TAIL_BYTES 65536
#define LONGEST_LINE 240
#define BRIEF_NS (10 * NS_PER_S)

int capture_create(void)
{
	const int fd = anonymous_memory();

	if (fd >= 0)
		fcntl(fd, F_SETFL, O_APPEND);
	return fd;
}

void capture_clear(int fd)
{
	sys2(SYS_ftruncate, fd, 0);
}

char *capture_text(int fd)
{
	const off_t size = lseek(fd, 0, SEEK_END);
	char *text = xcalloc(TAIL_BYTES + 1, 1);
	const ssize_t got = pread(fd, text, TAIL_BYTES, MAX(size - TAIL_BYTES, 0));

	for (ssize_t i = 0; i < got; i++)
		if (!text[i])
			text[i] = ' ';
	return text;
}

void capture_tail(int fd, size_t most, struct words *lines)
{
	char *text = capture_text(fd);
	struct words all = { 0 };

	words_split(&all, text, "\r\n");
	for (size_t i = all.count - MIN(all.count, most); i < all.count; i++)
		words_add(lines, "%.*s", LONGEST_LINE, all.at[i]);
	words_free(&all);
	free(text);
}

bool capture_command(char *const *argv, struct words *lines)
{
	const int log = capture_create();
	struct error ignored;

	if (log < 0)
		return false;

	const pid_t pid =
		spawn_start(&(struct spawn){ .argv = argv, .out = log, .err = log }, &ignored);

	if (pid > 0)
		spawn_ended(pid, BRIEF_NS);

	const bool succeeded = pid > 0 && !spawn_kill(pid);

	capture_tail(log, SIZE_MAX, lines);
	close(log);
	return succeeded;
}
