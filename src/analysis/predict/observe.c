/* Running the user's command: once to count its calls, once to time it. */
#include "analysis/predict/predict.h"

#include "analysis/predict/keeper.h"
#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct runner {
	char *const *argv;
	bool any_status;
	int null_fd, sink_fd;
	off_t input_start; /* negative unless stdin is a file, which both runs can read */
};

static bool exists(const char *program)
{
	AUTO_FREE char *path = find_program(program);

	return path;
}

int activity_check_command(char *const *argv, struct error *err)
{
	if (!exists(argv[0]))
		return error_set(err, "cannot run '%s': no such program, or not executable",
				 argv[0]);
	if (!exists("strace"))
		return error_set(err, "counting calls needs strace: install the package strace, "
				      "or give its saved output with --strace");
	return 0;
}

static int run(const struct runner *runner, char *const *argv, struct kept_run *outcome,
	       struct error *err)
{
	const bool replay = runner->input_start >= 0;
	const struct spawn how = { .argv = argv,
				   .in = replay ? 0 : runner->null_fd,
				   .out = runner->sink_fd,
				   .death_signal = SIGTERM };

	if (replay)
		lseek(STDIN_FILENO, runner->input_start, SEEK_SET);
	return keeper_run(outcome, &how, err);
}

static int check_status(const struct runner *runner, int status, const char *when,
			struct error *err)
{
	if (!status || (runner->any_status && WIFEXITED(status)))
		return 0;
	return error_set(err, "%s %s %s%s", runner->argv[0], wait_status_text(status), when,
			 WIFEXITED(status) ? "; if that is normal, add --ignore-failure" : "");
}

static int read_counts(const struct runner *runner, struct activity *activity, int fd, int status,
		       struct error *err)
{
	size_t length;
	AUTO_FREE char *text = read_all(fd, MAX_SUMMARY_MIB << 20, &length);

	if (!text)
		return error_set(err, "cannot read strace's counts: %s", strerror(errno));

	const int ret = activity_read_summary(activity, text, length, err);

	if (!length)
		return error_set(err,
				 "strace %s and counted nothing; where ptrace is forbidden, "
				 "count elsewhere and use --strace",
				 wait_status_text(status));
	if (ret)
		return error_set(err, "strace's output: %s", err->text);
	return check_status(runner, status, "under strace", err);
}

static int count_calls(const struct runner *runner, struct activity *activity, struct error *err)
{
	/* Nameless, so that no way of ending leaves it behind. */
	FILE *summary = tmpfile();
	AUTO_WORDS argv = { 0 };

	if (!summary)
		return error_set(err, "cannot create a temporary file: %s", strerror(errno));
	/* Without -I 2, strace would ignore the signal that ends it with us. */
	words_split(&argv, "strace -f -c -q -I 2 -o", " ");
	words_add(&argv, "/proc/self/fd/%d", fileno(summary));
	words_add(&argv, "--");
	for (char *const *word = runner->argv; *word; word++)
		words_add(&argv, "%s", *word);

	struct kept_run traced;
	const int ret =
		run(runner, argv.at, &traced, err)
			?: read_counts(runner, activity, fileno(summary), traced.status, err);

	fclose(summary);
	return ret;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int time_plainly(const struct runner *runner, struct activity *activity, struct error *err)
{
	struct kept_run plain;

	if (run(runner, runner->argv, &plain, err))
		return -1;

	const struct rusage usage = plain.usage;

	if (plain.stopped_ns)
		words_add(&activity->warnings,
			  "the command was stopped for %.1f s, which was left out of its time; if "
			  "it was waiting for something meanwhile, that time is too short",
			  (double)plain.stopped_ns / NS_PER_S);
	activity->elapsed_s = (double)plain.running_ns / NS_PER_S;
	activity->busy_cpus =
		(seconds(usage.ru_utime) + seconds(usage.ru_stime)) / activity->elapsed_s;
	activity->faults = (double)(usage.ru_minflt + usage.ru_majflt);
	activity->switches = (double)(usage.ru_nvcsw + usage.ru_nivcsw);
	return check_status(runner, plain.status, "in its second run", err);
}

int activity_observe(struct activity *activity, char *const *argv, bool any_status,
		     struct error *err)
{
	struct runner runner = { argv, any_status, open("/dev/null", O_RDONLY | O_CLOEXEC),
				 open(OUTPUT_SINK, O_WRONLY | O_CLOEXEC), -1 };
	struct stat input = { 0 };

	if (runner.null_fd < 0 || runner.sink_fd < 0)
		return error_set(err, "cannot open /dev/null or " OUTPUT_SINK ": %s",
				 strerror(errno));
	if (!fstat(STDIN_FILENO, &input) && S_ISREG(input.st_mode))
		runner.input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	else if (S_ISFIFO(input.st_mode))
		say("a pipe cannot be read twice, so its input is empty; use < FILE to give it "
		    "one");

	/* In this order the timed run finds the caches warm. */
	const int ret = count_calls(&runner, activity, err) ?: time_plainly(&runner, activity, err);

	close(runner.null_fd);
	close(runner.sink_fd);
	return ret;
}
