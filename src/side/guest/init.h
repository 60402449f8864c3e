/* The first process of a guest, and what it and the host agree on. */
#pragma once

#include "util/error.h"

#include <syscost/external.h>

#define GUEST_INIT EXTERNAL_GUEST_MARK
/* JSON: "with", "no_disk" (why none is attached), "send_symbols", "modules" and "setup" */
#define GUEST_ORDERS "/orders.json"
/* In a guest that counts: the syscost that runs all rows but those of --bench. */
#define GUEST_WORKER "/syscost-worker"
#define GUEST_SCRATCH "/scratch"
#define AGENT_PORT "/dev/ttyS1"

/* By name, since the kernel passes init whichever boot arguments it does not know. */
bool is_guest_init(const char *argv0);
/* Readies the guest, serves as its agent, and then resets it, which ends QEMU. */
__attribute__((noreturn)) void guest_init(void);

/* Mounts the scratch disk. Gives the name of its driver, or NULL and the reason. */
const char *guest_mount_disk(struct error *err);
