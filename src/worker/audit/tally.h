/* The system calls that were seen in one timed region. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tally_entry {
	char name[32];
	long count;
	int error;     /* the first that the call had no reason to give */
	int own_error; /* the same, but not from a child or a thread */
};

struct call_tally {
	struct tally_entry *at;
	size_t count;
	long total;
	long limit; /* the region is cut short after so many calls; 0 for never */
};

/* ia32 tells that the number is from the 32-bit table. */
void tally_call(struct call_tally *tally, bool ia32, uint64_t number);
void tally_error(struct call_tally *tally, bool ia32, uint64_t number, int error, bool own);
long tally_count(const struct call_tally *tally, const char *name);
void tally_free(struct call_tally *tally);
