/* A clone of the user's tree, in which one syscost at a time builds. */
#include "side/image/link.h"
#include "tree/tree.h"
#include "util/capture.h"
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define POLL_NS (NS_PER_S / 10)
#define MOST_INDEX_BYTES ((size_t)1 << 30)

/*
 * Even if syscost is killed, this shell ends all that the build has started. Until then it holds
 * the lock, which the build itself must not have: a daemon of a compiler cache would keep it.
 */
#define KEEPER "trap 'kill -KILL -$$' TERM; \"$@\" </dev/null & wait $!"

static int take_lock(struct workspace *workspace, struct error *err)
{
	AUTO_FREE char *path = xasprintf("%s.lock", workspace->dir);
	const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0)
		return error_set(err, "cannot make %s: %s", path, strerror(errno));
	workspace->lock = fd;
	for (bool said = false; flock(fd, LOCK_EX | LOCK_NB); said = true) {
		if (errno != EWOULDBLOCK || interrupted())
			return error_set(err, "cannot lock %s: %s", path,
					 interrupted() ? "interrupted" : strerror(errno));
		if (!said)
			say("waiting for another syscost, which is building this tree");
		sleep_ns(POLL_NS);
	}
	futimens(fd, NULL);
	return 0;
}

/* It appears only when it is whole. */
static int make_clone(const struct workspace *workspace, struct error *err)
{
	AUTO_FREE char *draft = xasprintf("%s.part", workspace->source);

	mkdir(workspace->dir, 0700);
	remove_tree(draft);

	AUTO_FREE char *objects =
		git_in(workspace->top,
		       WORDS("rev-parse", "--path-format=absolute", "--git-path", "objects"), err);
	AUTO_FREE char *said =
		objects ? git_in(workspace->dir, WORDS("init", "-q", "--template=", draft), err)
			: NULL;
	AUTO_FREE char *list = xasprintf("%s/.git/objects/info/alternates", draft);

	if (!said || replace_file(list, objects, strlen(objects), err))
		return -1;
	return rename(draft, workspace->source)
		       ? error_set(err, "cannot make %s: %s", workspace->source, strerror(errno))
		       : 0;
}

int workspace_open(struct workspace *workspace, const struct recipe *recipe, const char *top,
		   struct error *err)
{
	*workspace = (struct workspace){ recipe, top, .cache = cache_root(err) };
	if (!workspace->cache)
		return -1;
	workspace->dir = xasprintf("%s/" WORKSPACE_PREFIX "%016" PRIx64, workspace->cache,
				   text_hash(recipe->key, top));
	workspace->source = xasprintf("%s/beside/syscost-copy", workspace->dir);
	if (take_lock(workspace, err))
		return -1;
	cache_prune(workspace->cache);

	/* Whoever left it was killed, or the lock would not be ours. */
	AUTO_FREE char *stale = xasprintf("%s/.git/index.lock", workspace->source);

	unlink(stale);
	return is_directory(workspace->source) ? 0 : make_clone(workspace, err);
}

/* With the user's index, git need not read the files that have not changed. It goes by its date. */
static int copy_index(const struct workspace *workspace, const char *to, struct error *err)
{
	AUTO_FREE char *path =
		git_in(workspace->top,
		       WORDS("rev-parse", "--path-format=absolute", "--git-path", "index"), err);
	AUTO_FREE char *stale = xasprintf("%s.lock", to);
	struct stat status;
	size_t length;
	AUTO_FREE char *bytes =
		path && !stat(path, &status) ? read_file(path, MOST_INDEX_BYTES, &length) : NULL;

	unlink(stale);
	if (!bytes)
		return path ? error_set(err, "cannot read %s: %s", path, strerror(errno)) : -1;
	if (replace_file(to, bytes, length, err))
		return -1;
	utimensat(AT_FDCWD, to, (struct timespec[]){ status.st_atim, status.st_mtim }, 0);
	return 0;
}

char *workspace_snapshot(const struct workspace *workspace, struct error *err)
{
	AUTO_FREE char *index = xasprintf("GIT_INDEX_FILE=%s/index", workspace->dir);
	AUTO_FREE char *objects =
		xasprintf("GIT_OBJECT_DIRECTORY=%s/.git/objects", workspace->source);
	const char *top = workspace->top;

	if (copy_index(workspace, strchr(index, '=') + 1, err))
		return NULL;

	AUTO_FREE char *said = git_in(top, WORDS(index, objects, "add", "-A"), err);
	AUTO_FREE char *tree = said ? git_in(top, WORDS(index, objects, "write-tree"), err) : NULL;

	return tree ? git_in(top,
			     WORDS(objects, "-c", "user.name=syscost", "-c",
				   "user.email=syscost@localhost", "commit-tree", "--no-gpg-sign",
				   "-p", "HEAD", "-m", "The working tree", tree),
			     err)
		    : NULL;
}

int workspace_run(const struct workspace *workspace, const struct words *command, int log,
		  struct error *err)
{
	AUTO_WORDS argv = { 0 };

	recipe_add_environment(&argv);
	words_add_all(&argv, WORDS("sh", "-c", KEEPER, "sh"));
	words_append(&argv, command);

	const pid_t pid = spawn_start(&(struct spawn){ .argv = argv.at,
						       .in = workspace->lock,
						       .out = log,
						       .err = log,
						       .dir = workspace->source,
						       .own_group = true,
						       .death_signal = SIGTERM },
				      err);

	if (pid < 0)
		return -1;
	spawn_await(pid);

	/* Whatever it has left running would go on writing into the next build. */
	const int status = spawn_kill(pid);

	if (interrupted())
		return error_set(err, "interrupted");
	return status ? error_set(err, "it %s", wait_status_text(status)) : 0;
}

char *workspace_log(const struct workspace *workspace)
{
	return xasprintf("%s/build.log", workspace->dir);
}

void workspace_close(struct workspace *workspace)
{
	if (workspace->lock)
		close(workspace->lock);
	free(workspace->cache);
	free(workspace->dir);
	free(workspace->source);
	*workspace = (struct workspace){ 0 };
}
