/* Another machine: reaching it, claiming it, and putting syscost there. */
#pragma once

#include "side/image/bundle.h"
#include "side/remote/shell.h"

/* Of one boot. */
struct identity {
	char *boot, *release, *build, *command_line;
};

struct machine {
	const char *destination; /* for messages, never for a result */
	struct words ssh;	 /* with the destination */
	char *dir;		 /* of ours, there */
	char *token;		 /* tells our claim from another's */
	bool lasting;		 /* the claim and our files are to outlive the connection */
	struct bundle syscost;
	struct bundle extras; /* further files for that directory, by name */
	struct shell shell;
	int64_t login_ns;    /* how long the first took */
	struct identity now; /* as last seen */
};

/* ssh is the user's command, and parent the directory there in which ours is made. */
int machine_init(struct machine *machine, const char *destination, const char *ssh,
		 const char *parent, struct error *err);
/* Connects and reads the identity. It changes nothing there. */
int machine_connect(struct machine *machine, int64_t patience_ns, struct error *err);
/* Fails if another syscost has it. Otherwise syscost is there afterwards. */
int machine_claim(struct machine *machine, struct error *err);
/*
 * Puts the image into our directory, unless that has a file of this name. NULL is the script that
 * starts a syscost with libraries.
 */
int machine_put(struct machine *machine, const char *name, const struct image *image,
		struct error *err);
/* Adds each word that a function of far.sh prints, once. */
int machine_ask(struct machine *machine, const char *function, struct words *answer,
		struct error *err);
/* Makes the claim a lasting one. */
int machine_keep(struct machine *machine, struct error *err);
/* Removes our files and the claim, and disconnects. */
int machine_leave(struct machine *machine, struct error *err);
void machine_free(struct machine *machine);

/* Puts the destination before the message. Gives -1. */
int machine_blame(const struct machine *machine, struct error *err);
void identity_copy(struct identity *to, const struct identity *from);
void identity_free(struct identity *identity);
