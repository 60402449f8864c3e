/* The directory in which a run with reboots saves each boot, and what it takes to go on. */
#pragma once

#include "result/result.h"
#include "side/remote/machine.h"

struct journal {
	char *dir;
	json_t *state; /* in a file of its own, until the run is complete */
	int lock;
	bool resumed;
};

/*
 * Directories of runs are called PREFIX*.boots. Adds those that are not complete, the newest first.
 */
void journal_find(struct words *dirs, const char *prefix);
/* Nothing is written until journal_save(). */
void journal_start(struct journal *journal, const char *dir);
/* Fails if another syscost has it open. */
int journal_resume(struct journal *journal, const char *dir, struct error *err);
int journal_save(struct journal *journal, struct error *err);
/* Removes the state, and leaves the boots. */
void journal_complete(struct journal *journal);
void journal_free(struct journal *journal);

/* Notes the hash of something that must not change, or on resuming fails if it has. */
int journal_pin(struct journal *journal, const char *what, uint64_t hash, struct error *err);
void journal_set_first(struct journal *journal, const struct identity *first);
void journal_get_first(const struct journal *journal, struct identity *first);

/* Where that side's run in that pair is saved, as a new string. */
char *journal_boot_path(const struct journal *journal, size_t side, const char *label, size_t pair);
int journal_save_boot(const char *path, const char *text, struct error *err);
