#include "worker/agent/agent.h"

#include "util/spawn.h"

#include <signal.h>
#include <stdlib.h>

void strays_end(const struct words *spared)
{
	for (bool any = true; any;) {
		struct words pids = { 0 };

		any = false;
		children_list(&pids);
		for (size_t i = 0; i < pids.count; i++) {
			const pid_t pid = (pid_t)strtol(pids.at[i], NULL, 10);

			if (pid > 1 && !words_have(spared, pids.at[i]) && !kill(pid, SIGKILL)) {
				spawn_wait(pid);
				any = true;
			}
		}
		words_free(&pids);
	}
}
