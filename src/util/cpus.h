/* Sets of CPUs, as large as the kernel's, and their "0-3,8" notation. */
#pragma once

#include "util/error.h"

#include <stdbool.h>

#define MAX_CPUS 8192

struct cpus {
	unsigned long bits[MAX_CPUS / 64];
};

void cpus_add(struct cpus *cpus, int cpu);
void cpus_remove(struct cpus *cpus, int cpu);
bool cpus_have(const struct cpus *cpus, int cpu);
unsigned int cpus_count(const struct cpus *cpus);
/* The lowest member from this one up, or -1. */
int cpus_next(const struct cpus *cpus, int from);

int cpus_parse(struct cpus *cpus, const char *list, struct error *err);
char *cpus_format(const struct cpus *cpus);
/* What --cpu means: the list, which must be within reach, or for NULL those that are allowed. */
int cpus_choose(struct cpus *cpus, const char *list, struct error *err);

/* Affinity; pid 0 is this process. They return 0 or -errno. */
int cpus_allowed(struct cpus *cpus);
int cpus_confine(int pid, const struct cpus *cpus);
int cpus_pin(int pid, int cpu);
