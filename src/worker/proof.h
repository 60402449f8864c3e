/* Known work for the plugin in QEMU to follow, so that syscost can see whether it is able to. */
#pragma once

#include "util/json.h"

/* The steps of WIRE_PROVE, in the order in which they have to be asked for. */
enum proof_step {
	PROOF_TICKS, /* samples in which nothing but the timer enters the kernel */
	PROOF_WORK,  /* one sample in which a work item runs */
	PROOF_RCU,   /* samples of what an operation leaves to an RCU callback */
	NR_PROOF_STEPS,
};

json_t *proof_carry_out(const json_t *request);
