/* A POSIX shell on another machine, at the end of one ssh connection. */
#pragma once

#include "side/image/image.h"
#include "util/channel.h"
#include "util/clock.h"

#include <sys/types.h>

/* How long an ordinary command may be silent. */
#define SHELL_PATIENCE_NS (120 * NS_PER_S)

struct shell {
	pid_t pid; /* of ssh; 0 unless connected */
	struct channel channel;
	bool dropped; /* the last connection ended or fell silent during a command */
	int log;      /* what ssh itself prints */
};

/* One command. */
struct exchange {
	int64_t patience_ns; /* for each line; 0 for the usual */
	/* Sees each line first, and keeps it out of the output by returning true. */
	bool (*hear)(struct exchange *exchange, const char *line);
	void *context;
	bool winds_up; /* on an interruption, its input is closed and it is waited for */

	char *output; /* stdout and stderr, for the caller to free */
	size_t length;
};

/*
 * ssh is the whole command, with the destination. The script is run first, and may print anything.
 */
int shell_open(struct shell *shell, const struct words *ssh, const char *script,
	       int64_t patience_ns, struct error *err);
/* Gives the shell a moment to leave by itself. */
void shell_close(struct shell *shell, int64_t patience_ns);

/*
 * Runs a command whose words reach it as they are. Returns its status, and unless that is 0 the
 * error is what it printed. On a channel_failure the shell is closed. exchange may be NULL.
 */
int shell_run(struct shell *shell, struct exchange *exchange, const char *const *argv,
	      struct error *err);
/* Sends the bytes to the command that is running, from inside hear(). */
void shell_feed(struct shell *shell, const char *bytes, size_t size);
