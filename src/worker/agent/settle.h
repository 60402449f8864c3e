/* Waiting for a machine that has just booted. */
#pragma once

#include <stdbool.h>

#define MOST_SETTLING_S 120

/* The kernel refines the TSC's frequency a second into the boot, and changes clocks to do so. */
void await_final_clock(void);
/* Until the CPUs have been all but idle for so long. False if they never were. Calls back each
 * second. */
bool await_quiet(double quiet_s, void (*still_waiting)(const char *line));
