/* Messages over a byte stream: one JSON object to a line. */
#pragma once

#include "util/json.h"

#include <stdint.h>

#define CHANNEL_LINE_LIMIT ((size_t)1 << 20)
#define NO_TIMEOUT INT64_C(-1)

struct channel {
	int in, out;
	char *buffer;
	size_t used, room;
};

enum channel_failure {
	CHANNEL_CLOSED = -1,
	CHANNEL_TIMEOUT = -2,
	CHANNEL_GARBAGE = -3, /* not a message; the error quotes it */
	CHANNEL_INTERRUPTED = -4,
};

/* Takes the caller's reference to the message. Returns 0 or CHANNEL_CLOSED. */
int channel_send(struct channel *channel, json_t *message);
/* Returns 0 or a failure. Gives up as interrupted if watch_fd, unless -1, becomes readable. */
int channel_receive(struct channel *channel, json_t **message, int64_t timeout_ns, int watch_fd,
		    struct error *err);
/* Gives a new string with a line of any kind, which may hold NULs. Returns as above. */
int channel_line(struct channel *channel, char **line, size_t *length, int64_t timeout_ns);
void channel_close(struct channel *channel);
