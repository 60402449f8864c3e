#include "worker/scratch.h"

#include "util/file.h"
#include "util/rng.h"
#include "worker/context.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "syscost-scratch."
/* Made once the lock is held, so it also tells a sweep that the owner has been and gone. */
#define MARKER "made-by-syscost"
#define KEY_NOTE ".ipc-key-"

int scratch_create(struct scratch *scratch, const char *parent, struct error *err)
{
	char *real = realpath(parent, NULL);
	char *path = real ? xasprintf("%s/" PREFIX "XXXXXX", real) : NULL;
	int fd = -1;

	*scratch = (struct scratch){ .lock_fd = -1 };
	if (path && mkdtemp(path)) {
		scratch->path = xstrdup(path);
		fd = scratch->lock_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	}
	/* Where there are no locks there is no marker, and so no sweep will touch it. */
	if (fd >= 0 && !flock(fd, LOCK_EX))
		mkdirat(fd, MARKER, 0700);
	if (fd < 0) {
		error_format(err, "cannot make a scratch directory in %s: %s", parent,
			     strerror(errno));
		scratch_destroy(scratch);
	}
	free(path);
	free(real);
	return fd < 0 ? -1 : 0;
}

static bool key_in_use(key_t key)
{
	return semget(key, 0, 0) >= 0 || errno == EACCES || msgget(key, 0) >= 0 ||
	       errno == EACCES || shmget(key, 0, 0) >= 0 || errno == EACCES;
}

int bench_ipc_key(struct bench_ctx *ctx)
{
	struct rng rng = { rng_fresh() };
	const char *dir = context_of(ctx)->dir;
	key_t key;

	if (!dir)
		return bench_skip(ctx, "there is no scratch directory to note an IPC key in");
	do
		key = (key_t)(rng_next(&rng) >> 34 | 1 << 30);
	while (key_in_use(key));

	char *note = xasprintf("%s/" KEY_NOTE "%d", dir, key);
	const int ret = mknod(note, S_IFREG | 0600, 0) ? bench_error(ctx, "mknod", -errno) : key;

	free(note);
	return ret;
}

static void remove_noted_ipc(const char *path)
{
	const char *name = basename(path);
	char queue[32];
	int id;

	if (!text_starts(name, KEY_NOTE))
		return;

	const key_t key = (key_t)strtol(name + strlen(KEY_NOTE), NULL, 10);

	if (key == IPC_PRIVATE)
		return;
	if ((id = semget(key, 0, 0)) >= 0)
		semctl(id, 0, IPC_RMID);
	if ((id = msgget(key, 0)) >= 0)
		msgctl(id, IPC_RMID, NULL);
	if ((id = shmget(key, 0, 0)) >= 0)
		shmctl(id, IPC_RMID, NULL);
	snprintf(queue, sizeof(queue), BENCH_QUEUE_NAME, key);
	sys1(SYS_mq_unlink, queue);
}

void scratch_remove(const char *path)
{
	/* Most benchmarks leave nothing. */
	if (!rmdir(path))
		return;
	walk_tree(path, remove_noted_ipc);
	remove_tree(path);
}

void scratch_destroy(struct scratch *scratch)
{
	if (scratch->path)
		scratch_remove(scratch->path);
	if (scratch->lock_fd >= 0)
		close(scratch->lock_fd);
	free(scratch->path);
	*scratch = (struct scratch){ .lock_fd = -1 };
}

static void sweep_one(const char *parent, const char *name)
{
	char *path = xasprintf("%s/%s", parent, name);
	const int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct stat st;

	if (fd >= 0 && !fstat(fd, &st) && st.st_uid == geteuid() &&
	    !faccessat(fd, MARKER, F_OK, 0) && !flock(fd, LOCK_EX | LOCK_NB))
		scratch_remove(path);
	if (fd >= 0)
		close(fd);
	free(path);
}

void scratch_sweep(const char *parent)
{
	DIR *dir = opendir(parent);

	if (!dir)
		return;
	for (const struct dirent *entry; (entry = readdir(dir));)
		if (text_starts(entry->d_name, PREFIX))
			sweep_one(parent, entry->d_name);
	closedir(dir);
}
