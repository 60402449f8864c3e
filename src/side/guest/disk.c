#include "side/guest/guest.h"

#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DISK_BYTES ((off_t)4 << 30)

/* Spelled out, so that the host's defaults neither change the cost nor shut out old kernels. */
#define LAYOUT                                                                                    \
	"-q -F -b 4096 -I 256 -i 16384 -m 0 -E nodiscard,lazy_itable_init=1,lazy_journal_init=1," \
	"hash_seed=5c057000-0000-4000-8000-000000000000 "                                         \
	"-O none,has_journal,extent,flex_bg,uninit_bg,huge_file,large_file,sparse_super,"         \
	"filetype,dir_index,dir_nlink,extra_isize,ext_attr"

static int format(const char *program, int fd, struct error *err)
{
	AUTO_WORDS argv = { 0 };

	words_add(&argv, "%s", program);
	words_split(&argv, LAYOUT, " ");
	words_add(&argv, FD_PATH, fd);

	const struct spawn how = {
		.argv = argv.at,
		.kept = &fd,
		.nr_kept = 1,
		.own_group = true,
		.death_signal = SIGKILL,
	};
	return child_run(&(struct child){ .how = how, .name = "mke2fs" }, err) ? -1 : 0;
}

int disk_create(const char *dir, struct error *err)
{
	AUTO_FREE char *program = find_program("mke2fs");

	if (!program)
		return error_set(err, "a guest's scratch disk needs mke2fs; install e2fsprogs");

	const int fd = anonymous_file_in(dir);
	const int ret = fd < 0 || ftruncate(fd, DISK_BYTES) ? error_set(err, "%s", strerror(errno))
							    : format(program, fd, err);

	if (!ret)
		return fd;
	if (fd >= 0)
		close(fd);
	return error_set(err, "cannot make the guest's scratch disk: %s", err->text);
}

bool disk_allows_direct_io(int fd)
{
	return !fcntl(fd, F_SETFL, O_DIRECT);
}
