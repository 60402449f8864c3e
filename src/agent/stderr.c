#include "agent/stderr.h"

#include "util/anonymous.h"
#include "util/capture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <syscost/sys.h>
#include <unistd.h>

#define MOST_BYTES (16 << 20)
#define LAST_LINES 5
#define CLOSED_ON_EXEC_AND_SEALABLE 3

/* A loop that prints could otherwise fill the memory within its deadline. */
int stderr_create(void)
{
	const int fd = (int)sys2(SYS_memfd_create, "stderr", CLOSED_ON_EXEC_AND_SEALABLE);

	if (fd < 0)
		return MAX(anonymous_memory(), 0);
	if (!ftruncate(fd, MOST_BYTES))
		fcntl(fd, F_ADD_SEALS, F_SEAL_GROW);
	return fd;
}

void stderr_append(int fd, json_t *reply)
{
	struct words lines = { 0 };

	/* It ends where its writers have come to. */
	if (ftruncate(fd, lseek(fd, 0, SEEK_CUR)))
		return;
	capture_tail(fd, LAST_LINES, &lines);

	char *said = words_take(&lines, " | ");
	char *reason = xasprintf("%s; it said: %s", json_text_at(reply, "reason") ?: "", said);

	if (*said)
		json_set_text(reply, "reason", reason);
	free(reason);
	free(said);
}
