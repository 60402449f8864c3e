#include "util/file.h"

#include "syscost/sys.h"
#include "util/mem.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define MEMFD_CLOEXEC 1

int anonymous_file_in(const char *dir)
{
	int fd = open(dir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd >= 0)
		return fd;

	AUTO_FREE char *path = xasprintf("%s/syscost.XXXXXX", dir);

	fd = mkostemp(path, O_CLOEXEC);
	if (fd >= 0)
		unlink(path);
	return fd;
}

int anonymous_memory(void)
{
	const int fd = (int)sys2(SYS_memfd_create, "syscost", MEMFD_CLOEXEC);

	return fd >= 0 ? fd : anonymous_file_in("/var/tmp");
}
