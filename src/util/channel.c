#include "util/channel.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUOTE_LENGTH 100

int channel_send(struct channel *channel, json_t *message)
{
	AUTO_FREE char *line = json_dumps(message, JSON_COMPACT);

	json_decref(message);
	if (!line)
		return CHANNEL_CLOSED;

	const size_t length = strlen(line);

	line[length] = '\n';

	const int ret = write_all(channel->out, line, length + 1);

	return ret ? CHANNEL_CLOSED : 0;
}

static int garbage(const char *text, size_t length, struct error *err)
{
	error_format(err, "%.*s", (int)(length < QUOTE_LENGTH ? length : QUOTE_LENGTH), text);
	return CHANNEL_GARBAGE;
}

static const char *end_of_line(const struct channel *channel)
{
	return channel->used ? memchr(channel->buffer, '\n', channel->used) : NULL;
}

static void drop_line(struct channel *channel, size_t length)
{
	channel->used -= length + 1;
	memmove(channel->buffer, channel->buffer + length + 1, channel->used);
}

static int take_line(struct channel *channel, size_t length, json_t **message, struct error *err)
{
	int ret = 0;

	*message = json_loadb(channel->buffer, length, 0, NULL);
	if (!json_is_object(*message)) {
		json_decref(*message);
		*message = NULL;
		ret = garbage(channel->buffer, length, err);
	}
	drop_line(channel, length);
	return ret;
}

static int await_input(const struct channel *channel, int64_t deadline_ns, int watch_fd)
{
	struct pollfd fds[] = {
		{ .fd = channel->in, .events = POLLIN },
		{ .fd = interrupt_fd(), .events = POLLIN },
		{ .fd = watch_fd, .events = POLLIN },
	};
	int ready;

	do {
		const int64_t left_ns = deadline_ns > now_ns() ? deadline_ns - now_ns() : 0;
		const struct timespec left = { left_ns / NS_PER_S, left_ns % NS_PER_S };

		ready = ppoll(fds, ARRAY_SIZE(fds), deadline_ns == NO_TIMEOUT ? NULL : &left, NULL);
	} while (ready < 0 && errno == EINTR);

	if (fds[1].revents || fds[2].revents)
		return CHANNEL_INTERRUPTED;
	return ready > 0 ? 0 : CHANNEL_TIMEOUT;
}

static int fill(struct channel *channel)
{
	if (channel->used == channel->room) {
		channel->room = channel->room ? 2 * channel->room : 4096;
		channel->buffer = xrealloc(channel->buffer, channel->room);
	}

	const ssize_t got = TEMP_FAILURE_RETRY(
		read(channel->in, channel->buffer + channel->used, channel->room - channel->used));

	if (got <= 0)
		return CHANNEL_CLOSED;
	channel->used += (size_t)got;
	return 0;
}

int channel_receive(struct channel *channel, json_t **message, int64_t timeout_ns, int watch_fd,
		    struct error *err)
{
	const int64_t deadline_ns = timeout_ns == NO_TIMEOUT ? NO_TIMEOUT : now_ns() + timeout_ns;

	*message = NULL;
	for (;;) {
		const char *end = end_of_line(channel);

		if (end)
			return take_line(channel, (size_t)(end - channel->buffer), message, err);
		/* A prompt has no newline, and must not be waited for. */
		if (channel->used >= CHANNEL_LINE_LIMIT ||
		    (channel->used && channel->buffer[0] != '{'))
			return garbage(channel->buffer, channel->used, err);

		int ret = await_input(channel, deadline_ns, watch_fd);

		if (!ret)
			ret = fill(channel);
		if (ret)
			return ret;
	}
}

int channel_line(struct channel *channel, char **line, size_t *length, int64_t timeout_ns)
{
	const int64_t deadline_ns = now_ns() + timeout_ns;
	const char *end;

	while (!(end = end_of_line(channel))) {
		const int ret = channel->used >= CHANNEL_LINE_LIMIT
					? CHANNEL_GARBAGE
					: await_input(channel, deadline_ns, -1) ?: fill(channel);

		if (ret)
			return ret;
	}
	*length = (size_t)(end - channel->buffer);
	*line = memcpy(xcalloc(*length + 1, 1), channel->buffer, *length);
	drop_line(channel, *length);
	return 0;
}

void channel_close(struct channel *channel)
{
	if (channel->in >= 0)
		close(channel->in);
	if (channel->out >= 0 && channel->out != channel->in)
		close(channel->out);
	free(channel->buffer);
	*channel = (struct channel){ .in = -1, .out = -1 };
}
