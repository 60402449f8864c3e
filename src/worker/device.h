/* Finds that a row waited for a storage device although it is not meant to. */
#pragma once

#include <stdbool.h>
#include <syscost/bench.h>

struct device_account {
	double ops, timed_ns;
	double ran_ns, queued_ns;
	double sleeps;
	double requests; /* that block devices completed */
};

struct device_watch {
	double ops, timed_ns; /* of all timed runs so far */
	struct device_account watched;
};

/* These go around timed runs. They read files, so leave them out while a row never sleeps. */
void device_watch_begin(struct device_watch *watch, const struct bench *bench);
void device_watch_end(struct device_watch *watch, const struct bench *bench);
bool device_account_shows_wait(const struct device_account *account);
bool device_was_awaited(const struct device_watch *watch);

/* The requests in the text of /proc/diskstats: one device's if it is there, or else all. */
double device_requests(const char *diskstats, unsigned int major, unsigned int minor);
