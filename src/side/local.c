/* Sides on this machine. */
#include "side/local.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An agent that has been told to go may have many files to remove. */
#define CLEAN_UP_NS (30 * NS_PER_S)
#define GRACE_NS (NS_PER_S / 2)

static int agent_command(const struct side *side, struct words *argv, struct error *err)
{
	if (side->wrap && words_split_shell(argv, side->wrap, err))
		return -1;

	AUTO_FREE char *program = own_path();

	if (!program)
		return error_set(err, "cannot find the syscost program itself");
	words_add(argv, "%s", program);
	words_add(argv, "agent");
	words_add(argv, "--dir=%s", side->dir);
	if (side->cpus)
		words_add(argv, "--cpu=%s", side->cpus);
	if (side->with)
		words_add(argv, "--with=%s", side->with);
	return 0;
}

static int start(struct side *side, const struct plan *plan, struct error *err)
{
	int requests[2] = { -1, -1 }, replies[2] = { -1, -1 };
	AUTO_WORDS argv = { 0 };
	int ret = agent_command(side, &argv, err);

	(void)plan;
	if (!ret && (pipe2(requests, O_CLOEXEC) || pipe2(replies, O_CLOEXEC)))
		ret = error_set(err, "cannot make a pipe: %s", strerror(errno));
	if (!ret) {
		const struct spawn how = {
			.argv = argv.at,
			.in = requests[0],
			.out = replies[1],
			.own_group = true,
			.death_signal = SIGTERM,
		};

		side->pid = spawn_start(&how, err);
		ret = side->pid < 0 ? -1 : 0;
	}
	side->channel = (struct channel){ .in = replies[0], .out = requests[1] };
	close(requests[0]);
	close(replies[1]);
	return ret;
}

static int stop(struct side *side, bool by_force)
{
	channel_close(&side->channel);
	/* The pipe is closed first so that an agent behind a broken wrapper can still clean up. */
	spawn_ended(side->pid, by_force || !side->answered ? GRACE_NS : CLEAN_UP_NS);
	return spawn_kill(side->pid);
}

static const struct launcher launcher = { .start = start, .stop = stop, .noun = "agent" };

const struct side_kind local_side = { .launcher = &launcher, .patience = 1 };
