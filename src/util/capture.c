#include "util/capture.h"

#include "util/anonymous.h"
#include "util/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <syscost/sys.h>
#include <unistd.h>

#define TAIL_BYTES 65536
#define LONGEST_LINE 300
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

static void add_last_lines(const char *text, size_t most, struct words *lines)
{
	struct words all = { 0 };

	words_split(&all, text, "\r\n");
	for (size_t i = all.count - MIN(all.count, most); i < all.count; i++)
		words_add(lines, "%.*s", LONGEST_LINE, all.at[i]);
	words_free(&all);
}

void capture_tail(int fd, size_t most, struct words *lines)
{
	char *text = capture_text(fd);

	add_last_lines(text, most, lines);
	free(text);
}

char *last_words(const char *text, size_t most, const char *separator)
{
	struct words lines = { 0 };

	add_last_lines(text, most, &lines);
	return words_take(&lines, separator);
}

char *capture_last_words(int fd, size_t most)
{
	char *text = capture_text(fd), *said = last_words(text, most, " | ");

	free(text);
	return said;
}

int capture_run(struct spawn how, const char *name, size_t most, struct error *err)
{
	how.out = how.err = capture_create();
	if (how.out < 0)
		return error_set(err, "%s", strerror(errno));

	const pid_t pid = spawn_start(&how, err);
	const int status = pid < 0 ? 0 : spawn_wait(pid);
	char *said = capture_last_words(how.out, most);

	if (status)
		error_format(err, "%s %s%s%s", name, wait_status_text(status), *said ? ": " : "",
			     said);
	free(said);
	close(how.out);
	return pid < 0 || status ? -1 : 0;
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
