/* with-setting SETTING COMMAND...: runs any program as 'ab --with SETTING' runs a side. */
#include "worker/agent/setting.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct error err;

	if (argc < 3) {
		say("usage: with-setting SETTING COMMAND...");
		return 2;
	}
	if (!setting_apply(argv[1], &err)) {
		execvp(argv[2], argv + 2);
		error_format(&err, "cannot run %s: %s", argv[2], strerror(errno));
	}
	say("%s", err.text);
	return 1;
}
