/* A kernel has to show that it can be counted, since nothing in a wrong count gives it away. */
#pragma once

#include "count/plugin.h"
#include "run/side.h"
#include "worker/proof.h"

/* host is what the guest has said about itself. */
int proof_demand(struct plugin *plugin, struct side *side, const json_t *host, int64_t timeout_ns,
		 struct error *err);

/* Its two checks: of the kernel's symbols, and of the samples that a step has left. */
int proof_check_symbols(const struct plugin *plugin, const json_t *host, struct error *err);
int proof_check_step(const struct plugin *plugin, enum proof_step step, struct error *err);
