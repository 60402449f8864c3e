#include "util/spawn.h"

#include "util/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* timeout(1) and others send their signal twice, which is not the user insisting. */
#define ECHO_NS NS_PER_S

static volatile sig_atomic_t caught, pending;
static volatile int64_t caught_ns;
static int wake[2] = { -1, -1 };

static void note(int number)
{
	const int saved = errno;

	if (!pending && (!caught || now_ns() - caught_ns > ECHO_NS)) {
		caught = pending = number;
		caught_ns = now_ns();
		TEMP_FAILURE_RETRY(write(wake[1], "", 1));
	}
	errno = saved;
}

void interrupt_catch(void)
{
	const struct sigaction action = { .sa_handler = note, .sa_flags = SA_RESTART };
	struct sigaction hangup;
	sigset_t none;

	if (wake[0] >= 0 || pipe2(wake, O_CLOEXEC))
		return;
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Under nohup the run is meant to outlive its terminal. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

bool interrupted(void)
{
	return caught;
}

int interrupt_fd(void)
{
	return wake[0];
}

void interrupt_rearm(void)
{
	char byte;

	if (pending && TEMP_FAILURE_RETRY(read(wake[0], &byte, 1)) == 1)
		pending = 0;
}

bool interrupt_pending(void)
{
	return pending;
}
