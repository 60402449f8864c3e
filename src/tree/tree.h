/* Building the kernels of a git tree, without touching that tree. */
#pragma once

#include "util/json.h"

#define BOOT_DIRECTORY "arch/x86/boot/"
#define DEFAULT_IMAGE BOOT_DIRECTORY "bzImage"

/* Git */

/*
 * Runs it there, after "NAME=VALUE" words if any. Gives a new string without its last line break.
 */
char *git_in(const char *dir, const char *const *words, struct error *err);

bool git_descends(const char *dir, const char *commit, const char *ancestor);
/* Whether a file that git tracks differs from HEAD, or -1. */
int git_has_edits(const char *dir, struct error *err);

struct revision {
	char *commit; /* NULL for the working tree, until it has been given one */
	char *label, *subject;
};

struct revisions {
	char *top; /* of the user's working tree */
	struct revision *at;
	size_t count;
};

/* Of the tree around the working directory. range may be NULL. The first is the baseline. */
int revisions_choose(struct revisions *revisions, const char *range, bool each, struct error *err);
/* Adds one, by any name. The list must have its top. */
int revisions_add(struct revisions *revisions, const char *name, struct error *err);
/* Finds that, from the working directory. */
int revisions_start(struct revisions *revisions, struct error *err);
void revisions_free(struct revisions *revisions);

/* How kernels are built */

struct recipe {
	const char *command;   /* the user's, or NULL */
	struct words products; /* what it leaves, from the top of the tree; the image first */
	bool as_is;	       /* the configuration is the user's alone, and no lines are needed */

	char *objects;	     /* the directory of make's O= with its slash, or "" */
	char *config;	     /* the text to start from, or NULL */
	struct words inputs; /* that the command names, and the copy of the tree would lack */
	uint64_t key;	     /* of all that decides what a commit is built into */
};

#define AUTO_RECIPE AUTO(recipe_free) struct recipe

/* Set its first three members first. config is a path, or NULL. Fails if a tool is missing. */
int recipe_complete(struct recipe *recipe, const char *top, const char *config, struct error *err);
/* Adds `make`, with the variables that choose the user's compiler. */
void recipe_add_make(struct words *argv);
/* Adds `env` with all that keeps a build the same, and away from the user's objects. */
void recipe_add_environment(struct words *argv);
/* A part of recipe_complete(). */
void recipe_find_inputs(struct recipe *recipe, const char *top);
void recipe_free(struct recipe *recipe);

/* Where they are built */

struct workspace {
	const struct recipe *recipe;
	const char *top;
	char *cache;  /* of all workspaces and kept kernels */
	char *dir;    /* its own files */
	char *source; /* a clone that borrows the user's objects */
	int lock;     /* 0 if it is not held */
};

#define AUTO_WORKSPACE AUTO(workspace_close) struct workspace

/* Waits while another syscost is building there. */
int workspace_open(struct workspace *workspace, const struct recipe *recipe, const char *top,
		   struct error *err);
/*
 * A new string: a commit on top of HEAD that only the workspace has, of the user's files as they
 * are.
 */
char *workspace_snapshot(const struct workspace *workspace, struct error *err);
/* Runs a step of a build at the top of the source, and adds what it prints to the log. */
int workspace_run(const struct workspace *workspace, const struct words *command, int log,
		  struct error *err);
void workspace_close(struct workspace *workspace);
/* Removes the workspaces and kernels that have gone unused for longest, beyond the limits. */
void cache_prune(const char *cache);

#define WORKSPACE_PREFIX "tree-"
#define KERNEL_PREFIX "kernel-"
#define MOST_WORKSPACES 3
#define MOST_KERNELS_GIB 2

enum build_failure {
	BUILD_FAILED = -1,
	BUILD_LEFT_NOTHING = -2, /* its status was 0, and a product is missing */
};

/*
 * Gives the directory that has its bzImage, its .config, its build.log and any vmlinux. It is built
 * unless it is kept, or in any case if anew is set. Returns 0 or a failure.
 */
int kernel_build(char **kernel, const struct workspace *workspace, const struct revision *revision,
		 bool anew, struct error *err);
/* A new string: where that directory has the nth product. */
char *kernel_product(const char *kernel, const struct recipe *recipe, size_t nth);
/* A new string: the log of the workspace's last build. */
char *workspace_log(const struct workspace *workspace);

/* What a patch has changed */

/*
 * Why a line of a commit is left out of a kernel with this configuration, as a new string:
 * "CONFIG_XFS_FS=y". NULL if no option is known to be in the way.
 */
char *kbuild_obstacle(const char *dir, const char *commit, const char *config, const char *file,
		      long line);
/*
 * A new array, with one for each kernel as result/patch.h has it. It is null for the first, and
 * where a kernel has no lines.
 */
json_t *patches_describe(const struct workspace *workspace, const struct revisions *revisions,
			 const struct words *kernels, struct error *err);
