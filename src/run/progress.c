#include "run/progress.h"

#include "util/clock.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#define INTERVAL_NS (NS_PER_S / 2)
#define REDIRECTED_INTERVAL_NS (5 * NS_PER_S)
#define LEAST_LOG_INTERVAL_NS (10 * NS_PER_S)
#define MOST_LOG_INTERVAL_NS (300 * NS_PER_S)

static void (*redirected)(const char *line);

void progress_redirect(void (*to)(const char *line))
{
	redirected = to;
}

void progress_start(struct progress *progress, size_t rounds, size_t steps_per_round,
		    const char *noun)
{
	*progress = (struct progress){
		.rounds = rounds,
		.steps_per_round = steps_per_round,
		.noun = noun,
		.start_ns = now_ns(),
		.on_terminal = !redirected && isatty(STDERR_FILENO),
	};
}

/* A line that wrapped could not be overwritten. */
static int line_width(void)
{
	struct winsize size;

	return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || !size.ws_col ? 72 : size.ws_col - 1;
}

/* In a log, the lines come further apart as the run goes on. */
static int64_t interval_ns(const struct progress *progress)
{
	if (redirected || progress->on_terminal)
		return redirected ? REDIRECTED_INTERVAL_NS : INTERVAL_NS;
	return MIN(MAX((progress->shown_ns - progress->start_ns) / 2, LEAST_LOG_INTERVAL_NS),
		   MOST_LOG_INTERVAL_NS);
}

void progress_show(struct progress *progress, const char *format, ...)
{
	const int64_t now = now_ns();

	if (now - (progress->shown_ns ?: progress->start_ns) < interval_ns(progress))
		return;

	AUTO_FREE char *line = FORMAT_ARGUMENTS(format);

	if (redirected)
		redirected(line);
	else if (progress->on_terminal)
		fprintf(stderr, "\r%.*s\033[K", line_width(), defuse(line));
	else if (!progress->terminal_only)
		say("%s", line);
	progress->shown_ns = now;
}

char *clock_text(double seconds)
{
	const long left_s = (long)seconds + 1;

	return left_s < 3600
		       ? xasprintf("%ld:%02ld", left_s / 60, left_s % 60)
		       : xasprintf("%ld:%02ld:%02ld", left_s / 3600, left_s / 60 % 60, left_s % 60);
}

/* Rows differ too much, and starting takes too long, for a few steps to foretell the rest. */
void progress_step(struct progress *progress, const char *name)
{
	const size_t done = progress->steps_done++;
	const size_t steps = progress->rounds * progress->steps_per_round;
	const bool is_known = done >= MIN(progress->steps_per_round, (steps + 1) / 2);

	if (!done)
		return;

	const double step_ns = (double)(now_ns() - progress->start_ns) / (double)done;
	AUTO_FREE char *left = clock_text(step_ns * (double)(steps - done) / NS_PER_S);

	progress_show(progress, "%s %zu of %zu%s%s%s: %s", progress->noun,
		      done / progress->steps_per_round + 1, progress->rounds, is_known ? ", " : "",
		      is_known ? left : "", is_known ? " left" : "", name);
}

void progress_doubt(struct progress *progress, size_t round, size_t nr_open, int64_t left_ns,
		    const char *name)
{
	AUTO_FREE char *left = clock_text((double)left_ns / NS_PER_S);

	if (left_ns > 0)
		progress_show(progress, "%s %zu, %zu row%s in doubt, at most %s left: %s",
			      progress->noun, round + 1, nr_open, nr_open == 1 ? "" : "s", left,
			      name);
	else
		progress_show(progress, "%s %zu: %s", progress->noun, round + 1, name);
}

void progress_clear(struct progress *progress)
{
	if (progress->shown_ns && progress->on_terminal)
		fputs("\r\033[K", stderr);
	progress->shown_ns = 0;
}
