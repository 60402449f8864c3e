#include "side/remote/shell.h"

#include "result/store.h"
#include "util/capture.h"
#include "util/file.h"
#include "util/spawn.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#define DONE "syscost-status "
#define MOST_OUTPUT ((size_t)MAX_RESULT_MIB << 20)
#define WINDING_UP_NS (30 * NS_PER_S)
#define LAST_WORDS 3

void shell_close(struct shell *shell, int64_t patience_ns)
{
	if (!shell->pid)
		return;
	shutdown(shell->channel.out, SHUT_WR);
	spawn_ended(shell->pid, patience_ns);
	spawn_kill(shell->pid);
	channel_close(&shell->channel);
	close(shell->log);
	shell->pid = 0;
}

/* If this fails, waiting for the answer does too. */
void shell_feed(struct shell *shell, const char *bytes, size_t size)
{
	for (size_t at = 0; at < size && !interrupt_pending();) {
		const ssize_t sent = send(shell->channel.out, bytes + at, size - at, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return;
		at += (size_t)MAX(sent, 0);
	}
}

static void explain(struct shell *shell, int status, const struct exchange *exchange,
		    struct error *err)
{
	if (status == CHANNEL_CLOSED)
		spawn_ended(shell->pid, NS_PER_S);

	AUTO_FREE char *log = status < 0 ? capture_text(shell->log) : NULL;
	AUTO_FREE char *said = last_words(log && *log ? log : exchange->output, LAST_WORDS, "; ");
	const char *colon = *said ? ": " : "";

	if (status == CHANNEL_INTERRUPTED)
		error_format(err, "interrupted");
	else if (status == CHANNEL_TIMEOUT)
		error_format(err, "no answer within %.0f s%s%s",
			     (double)exchange->patience_ns / NS_PER_S, colon, said);
	else if (status == CHANNEL_GARBAGE)
		error_format(err, "it printed more than syscost reads");
	else if (status < 0)
		error_format(err, "the connection ended%s%s", colon, said);
	else if (*said)
		error_format(err, "%s", said);
	else
		error_format(err, "a command exited with status %d", status);
}

static int collect(struct shell *shell, struct exchange *exchange, FILE *output)
{
	for (;;) {
		size_t length;
		char *line;
		const int ret =
			channel_line(&shell->channel, &line, &length, exchange->patience_ns);

		if (ret == CHANNEL_INTERRUPTED && exchange->winds_up) {
			interrupt_rearm();
			shutdown(shell->channel.out, SHUT_WR);
			exchange->winds_up = false;
			exchange->patience_ns = WINDING_UP_NS;
			continue;
		}
		if (ret)
			return ret;

		const int status = text_starts(line, DONE)
					   ? (uint8_t)strtol(line + strlen(DONE), NULL, 10)
					   : -1;

		if (status < 0 && !(exchange->hear && exchange->hear(exchange, line))) {
			fwrite(line, 1, length, output);
			fputc('\n', output);
		}
		free(line);
		if (status >= 0)
			return status;
		if ((size_t)ftell(output) > MOST_OUTPUT)
			return CHANNEL_GARBAGE;
	}
}

static int run_script(struct shell *shell, struct exchange *exchange, const char *script,
		      struct error *err)
{
	AUTO_FREE char *text = xasprintf("{ %s\n} 2>&1; printf '\\n" DONE "%%d\\n' $?\n", script);
	FILE *output = xmemstream(&exchange->output, &exchange->length);
	const bool winds_up = exchange->winds_up;

	exchange->patience_ns = exchange->patience_ns ?: SHELL_PATIENCE_NS;
	shell_feed(shell, text, strlen(text));

	const int status = collect(shell, exchange, output);

	fclose(output);
	/* The line break before the status is ours. */
	if (exchange->length)
		exchange->output[--exchange->length] = '\0';
	if (status)
		explain(shell, status, exchange, err);
	shell->dropped = status < 0;
	if (status < 0)
		shell_close(shell, 0);
	else if (winds_up && !exchange->winds_up)
		shell_close(shell, WINDING_UP_NS);
	return status;
}

int shell_run(struct shell *shell, struct exchange *exchange, const char *const *argv,
	      struct error *err)
{
	struct exchange plain = { 0 };
	struct words quoted = { 0 };

	if (!shell->pid)
		return error_set(err, "the connection has ended");
	for (; *argv; argv++)
		words_give(&quoted, text_for_shell(*argv));

	AUTO_FREE char *script = words_take(&quoted, " ");
	const int status = run_script(shell, exchange ?: &plain, script, err);

	free(plain.output);
	return status;
}

/* ssh stays on the terminal, where it may have to ask for a passphrase or about a host key. */
static int start_ssh(struct shell *shell, const struct words *ssh, struct error *err)
{
	const struct timeval patience = { SHELL_PATIENCE_NS / NS_PER_S, 0 };
	AUTO_WORDS argv = { 0 };
	int ends[2];

	shell->log = capture_create();
	if (shell->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_set(err, "cannot connect to ssh: %s", strerror(errno));
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	shell->channel = (struct channel){ .in = ends[0], .out = ends[0] };
	words_append(&argv, ssh);
	/* The login shell can be of any kind, and sees only this. */
	words_add(&argv, "sh");

	const struct spawn how = {
		.argv = argv.at,
		.in = ends[1],
		.out = ends[1],
		.err = shell->log,
		.ignores_ctrl_c = true,
		.death_signal = SIGTERM,
	};
	const pid_t pid = spawn_start(&how, err);

	close(ends[1]);
	shell->pid = MAX(pid, 0);
	if (shell->pid)
		return 0;
	channel_close(&shell->channel);
	close(shell->log);
	return -1;
}

int shell_open(struct shell *shell, const struct words *ssh, const char *script,
	       int64_t patience_ns, struct error *err)
{
	struct exchange exchange = { .patience_ns = patience_ns };
	const int ret = start_ssh(shell, ssh, err) ?: run_script(shell, &exchange, script, err);

	free(exchange.output);
	if (ret)
		shell_close(shell, 0);
	return ret ? -1 : 0;
}
