#include "util/capture.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <syscost/sys.h>
#include <unistd.h>

#define TAIL_BYTES 65536
#define LONGEST_LINE 300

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
	AUTO_WORDS all = { 0 };

	words_split(&all, text, "\r\n");
	for (size_t i = all.count - MIN(all.count, most); i < all.count; i++)
		words_add(lines, "%.*s", LONGEST_LINE, all.at[i]);
}

void capture_tail(int fd, size_t most, struct words *lines)
{
	AUTO_FREE char *text = capture_text(fd);

	add_last_lines(text, most, lines);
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

static int await_child(const struct child *child, pid_t pid, int log, struct error *err)
{
	if (child->patience_ns && !spawn_ended(pid, child->patience_ns)) {
		spawn_kill(pid);
		return error_set(err, "%s did not finish in %.0f s", child->name,
				 (double)child->patience_ns / NS_PER_S);
	}

	const int status = spawn_wait(pid);
	AUTO_FREE char *said = capture_last_words(log, child->last_lines ?: 1);

	return status ? error_set(err, "%s %s%s%s", child->name, wait_status_text(status),
				  *said ? ": " : "", said + strspn(said, " \t"))
		      : 0;
}

int child_run(struct child *child, struct error *err)
{
	AUTO_CLOSE int log = capture_create(), output = capture_create();
	struct spawn how = child->how;

	if (log < 0 || output < 0)
		return error_set(err, "cannot run %s: %s", child->name, strerror(errno));
	how.err = how.err ?: log;
	how.out = child->most_bytes ? output : how.err;

	const pid_t pid = spawn_start(&how, err);

	if (pid < 0)
		return CHILD_NOT_STARTED;
	if (await_child(child, pid, log, err))
		return CHILD_FAILED;
	if (!child->most_bytes)
		return 0;
	lseek(output, 0, SEEK_SET);
	child->output = read_all(output, child->most_bytes, &child->length);
	return child->output ? 0
			     : error_set(err, "cannot read what %s printed: %s", child->name,
					 strerror(errno));
}

char *program_version(struct words *argv)
{
	struct error ignored;

	words_add(argv, "--version");

	struct child child = { .how.argv = argv->at,
			       .name = *argv->at,
			       .patience_ns = BRIEF_NS,
			       .most_bytes = BRIEF_BYTES };

	return child_run(&child, &ignored) ? NULL : child.output;
}
