#include "side/remote/remote_run.h"

#include "worker/agent/agent.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PREFIX "syscost: "
#define CANNOT_EXECUTE 126
#define BAD_OPTIONS 2
/* Between two signs of life lies one row, whose workers may each hang a few times. */
#define DEADLINES_OF_A_ROW 5
#define SLACK_NS (10 * NS_PER_S)

int64_t remote_run_patience_ns(const struct plan *plan, size_t nr_sides)
{
	int64_t longest_ns = 0;

	for (size_t i = 0; i < plan->nr_rows; i++)
		longest_ns = MAX(longest_ns, plan_deadline_ns(plan, &plan->rows[i], 0));
	return SLACK_NS + DEADLINES_OF_A_ROW * longest_ns * (int64_t)nr_sides;
}

static bool show_progress(struct exchange *exchange, const char *line)
{
	const struct remote_run *remote_run = exchange->context;

	if (!text_starts(line, REMOTE_RUN_PROGRESS))
		return false;
	line += strlen(REMOTE_RUN_PROGRESS);
	if (remote_run && remote_run->progress)
		progress_show(remote_run->progress, "%s%s", remote_run->prefix ?: "", line);
	return true;
}

/* Passes on all that it said, but keeps the last line for the error if there is to be one. */
static void relay(const struct machine *machine, const char *said, struct error *err)
{
	AUTO_WORDS lines = { 0 };

	words_split(&lines, said, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *line =
			lines.at[i] + (text_starts(lines.at[i], PREFIX) ? strlen(PREFIX) : 0);

		if (err && i + 1 == lines.count)
			error_format(err, "%s", line);
		else
			say("%s: %s", machine->destination, line);
	}
}

int remote_run_run(struct machine *machine, struct remote_run *remote_run, struct error *err)
{
	struct exchange exchange = { remote_run->patience_ns, show_progress, remote_run,
				     .winds_up = true };
	AUTO_WORDS argv = { 0 };

	words_add(&argv, "%s/syscost", machine->dir);
	words_add(&argv, "remote-run");
	words_add(&argv, "--carried=%s", machine->dir);
	words_append(&argv, &remote_run->argv);

	const int status = shell_run(&machine->shell, &exchange, (const char *const *)argv.at, err);
	char *answer = status < 0 ? NULL : strstr(exchange.output, "\n" REMOTE_RUN_ANSWER "\n");

	if (remote_run->progress)
		progress_clear(remote_run->progress);
	if (answer) {
		*answer = '\0';
		remote_run->answer = xstrdup(answer + strlen("\n" REMOTE_RUN_ANSWER "\n"));
	}
	if (status >= 0)
		relay(machine, exchange.output, answer ? NULL : err);
	if (status == CANNOT_EXECUTE)
		error_format(err, "%s; --host-dir names another place for syscost", err->text);
	else if (!status && !answer)
		error_format(err, "the syscost there gave no answer");
	free(exchange.output);
	return remote_run->answer ? 0 : status == BAD_OPTIONS ? SCHEDULE_REFUSED : SCHEDULE_BROKEN;
}

json_t *remote_run_check(struct machine *machine, const struct words *argv, struct error *err)
{
	struct remote_run remote_run = { 0 };

	words_add(&remote_run.argv, "--check");
	words_append(&remote_run.argv, argv);

	const int ret = remote_run_run(machine, &remote_run, err);
	json_t *answer = ret ? NULL : json_loads(remote_run.answer, 0, NULL);

	if (!ret && !answer)
		error_format(err, "the answer of the syscost there makes no sense");
	words_free(&remote_run.argv);
	free(remote_run.answer);
	return answer;
}

int remote_run_await_services(struct machine *machine, struct error *err)
{
	struct exchange exchange = { .hear = show_progress };
	AUTO_FREE char *seconds = xasprintf("%d", MOST_SETTLING_S);
	const int ret = shell_run(&machine->shell, &exchange,
				  WORDS("await_services", seconds, REMOTE_RUN_PROGRESS), err);

	free(exchange.output);
	return ret ? -1 : 0;
}
