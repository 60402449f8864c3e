/* Asking git which commits are meant. */
#include "tree/tree.h"
#include "util/capture.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_OUTPUT ((size_t)1 << 30)
#define MOST_COMMITS 31

char *git_in(const char *dir, const char *const *words, struct error *err)
{
	AUTO_WORDS argv = { 0 };

	/*
	 * A hook or 'git rebase -x' sets these, and they would lead every command to the user's
	 * tree.
	 */
	words_split(&argv, "env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE GIT_OPTIONAL_LOCKS=0",
		    " ");
	for (; *words && text_starts(*words, "GIT_"); words++)
		words_add(&argv, "%s", *words);
	words_add_all(&argv, WORDS("git", "-C", dir, "-c", "core.hooksPath=/dev/null", "-c",
				   "core.splitIndex=false", "-c", "core.quotePath=false", "-c",
				   "gc.auto=0"));
	words_add_all(&argv, words);

	struct child child = { .how = { .argv = argv.at, .death_signal = SIGTERM },
			       .name = "git",
			       .most_bytes = MOST_OUTPUT };

	if (child_run(&child, err))
		return NULL;
	if (child.length && child.output[child.length - 1] == '\n')
		child.output[child.length - 1] = '\0';
	return child.output;
}

bool git_descends(const char *dir, const char *commit, const char *ancestor)
{
	struct error ignored;
	AUTO_FREE char *said =
		git_in(dir, WORDS("merge-base", "--is-ancestor", ancestor, commit), &ignored);

	return said;
}

int git_has_edits(const char *dir, struct error *err)
{
	AUTO_FREE char *edited =
		git_in(dir, WORDS("status", "--porcelain", "--untracked-files=no"), err);

	return edited ? *edited != '\0' : -1;
}

static char *commit_of(const char *top, const char *name, struct error *err)
{
	AUTO_FREE char *peeled = xasprintf("%s^{commit}", *name ? name : "HEAD");
	char *commit = *name == '-'
			       ? NULL
			       : git_in(top, WORDS("rev-parse", "--verify", "-q", peeled), err);

	if (!commit)
		error_format(err, "'%s' is no commit; benchmarks go after --", name);
	return commit;
}

static int add_commit(struct revisions *revisions, const char *commit, struct error *err)
{
	AUTO_FREE char *line = git_in(
		revisions->top,
		WORDS("log", "-1", "--no-show-signature", "--format=%H %h %s", commit, "--"), err);
	char *rest = line;

	if (!line)
		return -1;

	struct revision *revision = PUSH(revisions->at, revisions->count);

	revision->commit = xstrdup(strsep(&rest, " "));
	revision->label = xstrdup(strsep(&rest, " "));
	revision->subject = xstrdup(rest);
	return 0;
}

/* A result or a patch file that lies about in the tree is no change to the kernel. */
static int has_changes(const char *top, struct error *err)
{
	const int edited = git_has_edits(top, err);

	if (edited)
		return edited;

	AUTO_FREE char *new = git_in(
		top, WORDS("ls-files", "--others", "--exclude-standard", "--", "*.[chS]", "*.rs"),
		err);

	return new ? *new != '\0' : -1;
}

static int choose_range(struct revisions *revisions, const char *from, const char *to, bool each,
			struct error *err)
{
	const char *top = revisions->top;
	AUTO_FREE char *first = commit_of(top, from, err),
		       *last = first ? commit_of(top, to, err) : NULL;

	if (!last)
		return -1;

	/* What the first has gained since the two parted is no part of the patch. */
	AUTO_FREE char *base = git_in(top, WORDS("merge-base", first, last), err);

	if (!base)
		return error_set(err, "'%s' and '%s' have no commit in common", from, to);
	if (text_is(base, last))
		return error_set(err, "'%s' has no commit that '%s' lacks", *to ? to : "HEAD",
				 from);
	if (!text_is(base, first))
		say("'%s' has gone on since the fork, so the baseline is their merge base", from);

	AUTO_FREE char *list =
		each ? git_in(top,
			      WORDS("rev-list", "--reverse", "--first-parent", last, "--not", base),
			      err)
		     : xstrdup(last);
	AUTO_WORDS commits = { 0 };

	if (!list)
		return -1;
	words_split(&commits, list, "\n");
	if (commits.count > MOST_COMMITS)
		return error_set(err,
				 "--each takes %d commits at most, and there are %zu; "
				 "syscost bisect searches more",
				 MOST_COMMITS, commits.count);

	AUTO_FREE char *parent = xasprintf("%s^", *commits.at);
	int ret = add_commit(revisions, each ? parent : base, err);

	for (size_t i = 0; !ret && i < commits.count; i++)
		ret = add_commit(revisions, commits.at[i], err);
	return ret;
}

static int choose_one(struct revisions *revisions, const char *name, struct error *err)
{
	AUTO_FREE char *commit = commit_of(revisions->top, name, err);
	AUTO_FREE char *parent = xasprintf("%s^", commit ?: "");

	if (!commit)
		return -1;
	if (add_commit(revisions, parent, err))
		return error_set(err, "%s has no parent to set it against", name);
	return add_commit(revisions, commit, err);
}

int revisions_add(struct revisions *revisions, const char *name, struct error *err)
{
	AUTO_FREE char *commit = commit_of(revisions->top, name, err);

	return commit ? add_commit(revisions, commit, err) : -1;
}

int revisions_start(struct revisions *revisions, struct error *err)
{
	revisions->top = git_in(".", WORDS("rev-parse", "--show-toplevel"), err);
	return revisions->top ? 0 : error_set(err, "run it in a kernel's git tree: %s", err->text);
}

static bool is_only_a_file(const char *top, const char *name)
{
	struct error ignored;
	struct stat file;

	if (stat(name, &file) || !S_ISREG(file.st_mode))
		return false;

	AUTO_FREE char *commit = commit_of(top, name, &ignored);

	return !commit;
}

int revisions_choose(struct revisions *revisions, const char *range, bool each, struct error *err)
{
	const char *dots = range ? strstr(range, "..") : NULL;

	if (revisions_start(revisions, err))
		return -1;
	if (range && is_only_a_file(revisions->top, range))
		return error_set(err,
				 "'%s' is a file; apply a patch with git apply or git am, and then "
				 "run syscost try without it",
				 range);
	if (dots) {
		AUTO_FREE char *from = xstrndup(range, (size_t)(dots - range));

		return choose_range(revisions, from, dots + strspn(dots, "."), each, err);
	}
	if (each)
		return error_set(err, "--each needs a range, such as origin/master..HEAD");

	const int changed = range ? 0 : has_changes(revisions->top, err);

	if (changed <= 0)
		return changed ?: choose_one(revisions, range ?: "HEAD", err);
	if (add_commit(revisions, "HEAD", err))
		return -1;
	PUSH(revisions->at, revisions->count)->label = xstrdup("your changes");
	return 0;
}

void revisions_free(struct revisions *revisions)
{
	for (size_t i = 0; i < revisions->count; i++) {
		free(revisions->at[i].commit);
		free(revisions->at[i].label);
		free(revisions->at[i].subject);
	}
	free(revisions->at);
	free(revisions->top);
}
