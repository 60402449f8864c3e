/* Lists of strings, and splitting a command as a shell would. */
#pragma once

#include "util/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Owns its strings. Once one is added, at[count] is NULL, so that it can serve as an argv. */
struct words {
	char **at;
	size_t count;
};

#define AUTO_WORDS AUTO(words_free) struct words

/* A list that NULL ends, as an argument. */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

void words_add_all(struct words *words, const char *const *list);
PRINTF(2) void words_add(struct words *words, const char *format, ...);
/* Adds the string itself, which the list will free. */
void words_give(struct words *words, char *word);
/* Adds the word unless the list has it. */
void words_add_once(struct words *words, const char *word);
void words_append(struct words *words, const struct words *more);
bool words_have(const struct words *words, const char *word);
char *words_join(const struct words *words, const char *separator);
/* The same, and then empties the list. */
char *words_take(struct words *words, const char *separator);
/* Likewise: "a, b, and 7 more", unless that would leave out only one. */
char *words_take_some(struct words *words, size_t most);
void words_sort(struct words *words);
void words_free(struct words *words);

/* Adds the non-empty pieces between any of the separators. */
void words_split(struct words *words, const char *text, const char *separators);
/* Adds the words of a command. Quotes and backslashes work; nothing is expanded. */
int words_split_shell(struct words *words, const char *text, struct error *err);
/* Also gives the first character outside quotes that a shell would act on, or 0. */
int words_split_command(struct words *words, const char *text, char *special, struct error *err);

/* The candidate that the word is most likely a slip for, or NULL. */
const char *words_nearest(const struct words *candidates, const char *word);

/* FNV-1a, continued from an earlier hash or from 0. NULL counts as empty. */
uint64_t text_hash(uint64_t hash, const char *text);
uint64_t bytes_hash(uint64_t hash, const char *bytes, size_t size);
/* A new string that a shell reads as this one word. The second is in ASCII, and needs bash. */
char *text_for_shell(const char *text);
char *text_for_pasting(const char *text);

/* These take NULL for a text that is not known. */
bool text_is(const char *text, const char *other);
bool text_starts(const char *text, const char *prefix);
/* Whether a list separated by blanks or commas has the word. */
bool text_lists(const char *text, const char *word);
