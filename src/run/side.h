/* A side is a way to start an agent; a link is one that has been started. */
#pragma once

#include "util/channel.h"

#include <sys/types.h>

struct link;

/* How a kind of side is started and ended. */
struct launcher {
	/* Sets the link's pid and channel without waiting for the agent. */
	int (*start)(struct link *link, struct error *err);
	/* Optional: called with true before each request, and with false after each reply. */
	void (*give_turn)(struct link *link, bool its_turn);
	/* Ends it, by force if it does not go by itself, and returns its wait status. */
	int (*stop)(struct link *link, bool by_force);
	/* Optional: adds to the message about a link that broke. Called after stop. */
	void (*explain)(struct link *link, struct error *err);
	/* Optional: frees link->state. Called last, even if start failed. */
	void (*release)(struct link *link);
	/* Optional: frees the side's settings. */
	void (*free_settings)(void *settings);
	const char *noun; /* for messages */
	int patience;	  /* how many times the usual deadline it is given */
	bool boots;	  /* each link is a new boot, which has to describe itself again */
};

struct side {
	char *label; /* may be NULL where there is only one side */
	const struct launcher *launcher;
	void *settings; /* the launcher's own */
	const char *wrap;
	const char *with;
	const char *dir;
	const char *cpus;
	bool emulated;
	json_t *description; /* for the result's "side" */
};

struct link {
	const struct side *side;
	pid_t pid; /* 0 unless running */
	struct channel channel;
	bool answered; /* an agent has been heard from */
	int failure;   /* how the channel broke, once it has */
	void *state;   /* the launcher's own */
};

/* A child of this process, behind the side's wrapper if it has one. */
extern const struct launcher local_launcher;

/* Puts the side's label, if it has one, before the message. Gives -1. */
int side_blame(const struct side *side, struct error *err);
void side_free(struct side *side);

int link_start(struct link *link, const struct side *side, struct error *err);
/*
 * Sends the request, if any, and takes its reference. Gives the reply if it is of this kind or a
 * refusal. Otherwise the link is stopped, and the error says how it broke.
 */
json_t *link_ask(struct link *link, json_t *request, const char *kind, int64_t timeout_ns,
		 struct error *err);
void link_stop(struct link *link);
