#include "util/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ATTRIBUTE_LIMIT ((size_t)1 << 20)

char *read_all(int fd, size_t limit, size_t *length)
{
	size_t used = 0, room = 4096;
	struct stat st;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode) && (size_t)st.st_size > limit &&
	    (size_t)st.st_size > room) {
		errno = EFBIG;
		return NULL;
	}

	char *data = xrealloc(NULL, room + 1);
	ssize_t got;

	while ((got = TEMP_FAILURE_RETRY(read(fd, data + used, room - used))) > 0) {
		used += (size_t)got;
		if (used > limit)
			break;
		if (used == room)
			data = xrealloc(data, (room *= 2) + 1);
	}
	if (got) {
		const int cause = got < 0 ? errno : EFBIG;

		free(data);
		errno = cause;
		return NULL;
	}
	data[used] = '\0';
	if (length)
		*length = used;
	return data;
}

char *read_file(const char *path, size_t limit, size_t *length)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	char *data = read_all(fd, limit, length);
	const int cause = errno;

	close(fd);
	errno = cause;
	return data;
}

char *read_attribute(const char *format, ...)
{
	size_t length = 0;

	AUTO_FREE char *path = FORMAT_ARGUMENTS(format);

	char *text = read_file(path, ATTRIBUTE_LIMIT, &length);

	while (text && length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text;
}

int write_all(int fd, const void *data, size_t length)
{
	for (const char *at = data; length;) {
		const ssize_t done = TEMP_FAILURE_RETRY(write(fd, at, length));

		if (done < 0)
			return -errno;
		at += done;
		length -= (size_t)done;
	}
	return 0;
}

/* A file on its way to replacing another. */
struct draft {
	char *target;
	char *path;
	int fd;
};

static bool is_stream(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode);
}

static int draft_open(struct draft *draft, const char *path)
{
	const mode_t mask = umask(0);
	struct stat st = { .st_mode = 0666 & ~mask };
	char *real = realpath(path, NULL);

	umask(mask);
	/* Renaming onto a link would replace the link and leave its file stale. */
	draft->target = real ? real : xstrdup(path);
	draft->path = xasprintf("%s.XXXXXX", draft->target);
	draft->fd = -1;
	if (!*path)
		return -ENOENT;
	if (!stat(path, &st) && S_ISDIR(st.st_mode))
		return -EISDIR;
	if (real && access(path, W_OK))
		return -errno;
	draft->fd = mkostemp(draft->path, O_CLOEXEC);
	if (draft->fd < 0)
		return -errno;
	/* Some file systems have no modes; the contents matter more. */
	(void)fchmod(draft->fd, st.st_mode & 0777);
	return 0;
}

static void draft_close(struct draft *draft, bool renamed)
{
	if (draft->fd >= 0) {
		close(draft->fd);
		if (!renamed)
			unlink(draft->path);
	}
	free(draft->path);
	free(draft->target);
}

static int outcome(int ret, const char *path, struct error *err)
{
	return ret ? error_set(err, "cannot write %s: %s", path, strerror(-ret)) : 0;
}

int write_attribute(const char *text, const char *format, ...)
{
	AUTO_FREE char *path = FORMAT_ARGUMENTS(format);
	AUTO_CLOSE const int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 ? -errno : write_all(fd, text, strlen(text));
}

int check_writable(const char *path, struct error *err)
{
	struct draft draft;

	if (is_stream(path))
		return outcome(access(path, W_OK) ? -errno : 0, path, err);

	const int ret = draft_open(&draft, path);

	draft_close(&draft, false);
	return outcome(ret, path, err);
}

static int write_stream(const char *path, const void *data, size_t length)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return -errno;

	const int ret = write_all(fd, data, length);

	close(fd);
	return ret;
}

int replace_file(const char *path, const void *data, size_t length, struct error *err)
{
	struct draft draft;

	if (is_stream(path))
		return outcome(write_stream(path, data, length), path, err);

	int ret = draft_open(&draft, path);

	if (!ret)
		ret = write_all(draft.fd, data, length);
	/* NOLINTNEXTLINE(*.StdCLibraryFunctions): it takes -errno for 0 */
	if (!ret && (fsync(draft.fd) || rename(draft.path, draft.target)))
		ret = -errno;
	draft_close(&draft, !ret);
	return outcome(ret, path, err);
}

char *path_beside(const char *path, const char *name)
{
	return xasprintf("%.*s%s", (int)(basename(path) - path), path, name);
}

bool is_directory(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISDIR(st.st_mode);
}

void walk_tree(const char *path, void (*visit)(const char *path))
{
	char *roots[] = { xstrdup(path), NULL };
	/*
	 * Unlike nftw(), this compares the devices of directories only: overlayfs has others for
	 * files.
	 */
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);

	for (const FTSENT *entry; tree && (entry = fts_read(tree));)
		if (entry->fts_info != FTS_D)
			visit(entry->fts_path);
	if (tree)
		fts_close(tree);
	free(roots[0]);
}

static void remove_entry(const char *path)
{
	/* Carry on past a failure: what is left shows when the top cannot be removed. */
	(void)remove(path);
}

int remove_tree(const char *path)
{
	walk_tree(path, remove_entry);
	return remove(path) && errno != ENOENT ? -errno : 0;
}

static bool is_program(const char *path)
{
	return !access(path, X_OK) && !is_directory(path);
}

char *find_program(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;

	const char *search = getenv("PATH");
	AUTO_FREE char *list = xasprintf("%s:/usr/sbin:/sbin", search ? search : "/usr/bin:/bin");
	char *rest = list, *path = NULL;

	for (const char *dir; !path && (dir = strsep(&rest, ":"));) {
		path = xasprintf("%s/%s", *dir ? dir : ".", name);
		if (!is_program(path)) {
			free(path);
			path = NULL;
		}
	}
	return path;
}

char *own_path(void)
{
	char *path = realpath(getenv(OWN_PATH_VARIABLE) ?: "/proc/self/exe", NULL);

	return path ? path : find_program(program_invocation_name);
}
