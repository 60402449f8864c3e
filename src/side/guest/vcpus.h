/* Where a guest's threads run on the host. */
#pragma once

#include "side/guest/guest.h"

/*
 * Gives each vCPU a host CPU, the same for every guest, and QEMU's other threads what is left.
 * False unless every vCPU was found and pinned.
 */
bool vcpus_pin(pid_t qemu, const struct guest *guest);
/* The host CPUs that QEMU is to run on: those of the vCPUs, and the nearest others. */
void vcpus_home(struct cpus *home, const struct guest *guest);
