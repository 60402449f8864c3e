/* The options that put sides on another machine. */
#pragma once

#include "cli/measure.h"

/* --host, --ssh and --host-dir */
extern const struct cli_option host_options[];
extern const struct cli_option reboot_options[];

/* Refuses those that do not go together, with --host or without it. */
int hosts_check_options(const struct args *args, struct error *err);
/* Turns sides that have been filled into sides there. It connects to nothing. */
int hosts_from_args(struct plan *plan, const struct args *args, struct error *err);
/* Fails, saying what would be rebooted, if that would be without --reboot. */
int hosts_check_consent(const struct plan *plan, const struct args *args, struct error *err);
/* -o, which has a default where there are boots to save. */
const char *hosts_output(const struct args *args);
/* Claims the machines and checks the options there. On resuming, it sets the seed and the output.
 */
int hosts_connect(struct measurement *measurement, const struct args *args, struct error *err);

/* What `host` gives on the nth --host, or NULL. */
json_t *hosts_describe(const struct args *args, size_t nth, struct error *err);
