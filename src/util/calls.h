/* The notation for the system calls of one operation; see struct bench. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct call {
	char name[32];
	unsigned int count; /* 0 where it varies */
	bool fails;	    /* it may */
};

struct calls {
	struct call *at; /* each name once, in order of first mention */
	size_t count;
	bool open_ended; /* another program makes calls of its own */
};

/* NULL gives an empty list. */
void calls_parse(struct calls *calls, const char *text);
const struct call *calls_find(const struct calls *calls, const char *name);
void calls_free(struct calls *calls);
