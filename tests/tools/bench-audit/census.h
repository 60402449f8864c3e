/* What a benchmark and its partners hold at one moment. */
#pragma once

#include "worker/audit/audit.h"

enum resource {
	TASKS,
	DESCRIPTORS,
	MAPPINGS,
	MAPPED_KB,
	RESIDENT_KB,
	TIMERS,
	IPC_OBJECTS,
	FILES,
	FILE_BYTES,
	RESOURCES
};

extern const char *const resource_names[RESOURCES];

struct census {
	long held[RESOURCES];
};

/* POSIX queues are counted where they are mounted, at $AUDIT_QUEUES or /dev/mqueue. */
void census_take(struct census *census, const struct tracees *tracees, const char *dir);
/* Fails if any of that grows with the number of operations. */
int audit_growth(struct audit *audit, const struct bench *bench);
