#include "worker/agent/agent.h"

#include "util/clock.h"
#include "util/spawn.h"

#include <signal.h>
#include <stdlib.h>

static bool end(pid_t pid, int64_t deadline_ns)
{
	if (!spawn_ended(pid, deadline_ns - now_ns()) && kill(pid, SIGKILL))
		return false;
	spawn_wait(pid);
	return true;
}

void strays_end(const struct words *spared, int64_t grace_ns)
{
	const int64_t deadline_ns = now_ns() + grace_ns;

	for (bool any = true; any;) {
		struct words pids = { 0 };

		any = false;
		children_list(&pids);
		for (size_t i = 0; i < pids.count; i++) {
			const pid_t pid = (pid_t)strtol(pids.at[i], NULL, 10);

			if (pid > 1 && !words_have(spared, pids.at[i]))
				any |= end(pid, deadline_ns);
		}
		words_free(&pids);
	}
}
