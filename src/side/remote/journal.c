#include "side/remote/journal.h"

#include "util/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE "resume"
#define LONGEST_LABEL 60

void journal_find(struct words *dirs, const char *prefix)
{
	const char *stem = basename(prefix);
	AUTO_FREE char *parent = xasprintf("%.*s.", (int)(stem - prefix), prefix);
	AUTO_FREE struct dirent **entries = NULL;

	for (int i = scandir(parent, &entries, NULL, alphasort); i-- > 0; free(entries[i])) {
		const char *name = entries[i]->d_name;

		if (!text_starts(name, stem) || !isdigit((unsigned char)name[strlen(stem)]) ||
		    !text_is(strrchr(name, '.'), ".boots"))
			continue;

		AUTO_FREE char *state = xasprintf("%s%s/" STATE, prefix, name + strlen(stem));

		if (!access(state, F_OK))
			words_give(dirs, xstrndup(state, strlen(state) - strlen("/" STATE)));
	}
}

void journal_start(struct journal *journal, const char *dir)
{
	*journal = (struct journal){ xstrdup(dir), json_pack("{s{} s{}}", "pinned", "surveys"), -1,
				     false };
}

/* Where the file system has no locks, the claim on the machine has to do. */
static int lock(struct journal *journal, struct error *err)
{
	journal->lock = open(journal->dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (journal->lock < 0)
		return error_set(err, "cannot open %s: %s", journal->dir, strerror(errno));
	if (flock(journal->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return error_set(err, "another syscost is still at work on %s", journal->dir);
	return 0;
}

static bool is_whole(const json_t *state)
{
	static const char *const texts[] = { "token",	      "result",	     "first.boot",
					     "first.release", "first.build", "first.command_line" };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (!json_text_at(state, texts[i]))
			return false;
	return json_is_object(json_at(state, "pinned")) &&
	       json_is_object(json_at(state, "surveys")) && json_number_at(state, "seed") >= 0 &&
	       json_number_at(state, "seed") <= UINT32_MAX;
}

int journal_resume(struct journal *journal, const char *dir, struct error *err)
{
	AUTO_FREE char *path = xasprintf("%s/" STATE, dir);

	*journal = (struct journal){ xstrdup(dir), NULL, -1, true };

	int ret = lock(journal, err);

	journal->state = ret ? NULL : json_load_file(path, 0, NULL);
	if (!ret && !is_whole(journal->state))
		ret = error_set(err,
				"%s is damaged; 'syscost compare' still reads the directories "
				"beside it",
				path);
	return ret;
}

/* It holds the machine's whole command line, and so is for the user alone. */
int journal_save(struct journal *journal, struct error *err)
{
	if (journal->lock < 0 && mkdir(journal->dir, 0777))
		return error_set(err, "cannot make %s: %s", journal->dir, strerror(errno));
	if (journal->lock < 0 && lock(journal, err))
		return -1;

	AUTO_FREE char *path = xasprintf("%s/" STATE, journal->dir);
	AUTO_FREE char *text = json_dumps(journal->state, JSON_INDENT(1));
	const mode_t mask = umask(077);
	const int ret = replace_file(path, text, strlen(text), err);

	umask(mask);
	return ret;
}

void journal_complete(struct journal *journal)
{
	unlinkat(journal->lock, STATE, 0);
	rmdir(journal->dir);
}

void journal_free(struct journal *journal)
{
	if (journal->dir && journal->lock >= 0)
		close(journal->lock);
	json_decref(journal->state);
	free(journal->dir);
	*journal = (struct journal){ 0 };
}

int journal_pin(struct journal *journal, const char *what, uint64_t hash, struct error *err)
{
	json_t *pinned = json_at(journal->state, "pinned");
	AUTO_FREE char *text = xasprintf("%016" PRIx64, hash);
	const bool same = text_is(json_string_value(json_object_get(pinned, what)), text);

	if (!journal->resumed)
		json_set_text(pinned, what, text);
	if (same || !journal->resumed)
		return 0;
	return error_set(err, "cannot resume %s: %s has changed since", journal->dir, what);
}

void journal_set_first(struct journal *journal, const struct identity *first)
{
	json_object_set_new(journal->state, "first",
			    json_pack("{so so so so}", "boot", json_text(first->boot), "release",
				      json_text(first->release), "build", json_text(first->build),
				      "command_line", json_text(first->command_line)));
}

void journal_get_first(const struct journal *journal, struct identity *first)
{
	const json_t *saved = json_at(journal->state, "first");

	identity_free(first);
	*first = (struct identity){ xstrdup(json_text_at(saved, "boot")),
				    xstrdup(json_text_at(saved, "release")),
				    xstrdup(json_text_at(saved, "build")),
				    xstrdup(json_text_at(saved, "command_line")) };
}

char *journal_boot_path(const struct journal *journal, size_t side, const char *label, size_t pair)
{
	AUTO_FREE char *name = xstrndup(label, LONGEST_LABEL);

	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("=.,+-", *c))
			*c = '_';

	return xasprintf("%s/%zu-%s/%02zu.json", journal->dir, side + 1, name, pair + 1);
}

int journal_save_boot(const char *path, const char *text, struct error *err)
{
	AUTO_FREE char *parent = path_beside(path, "");

	/* If this fails, writing the file says why. */
	mkdir(parent, 0777);
	return replace_file(path, text, strlen(text), err);
}
