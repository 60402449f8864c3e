/* A kernel has to show that it can be counted, since nothing in a wrong count gives it away. */
#pragma once

#include "guest/plugin.h"
#include "run/side.h"
#include "worker/proof.h"

/* For struct launcher. host is what the guest has said about itself. */
int guest_prove(struct side *side, const json_t *host, int64_t timeout_ns, struct error *err);

/* Its two checks: of the kernel's symbols, and of the samples that a step has left. */
int proof_check_symbols(const struct plugin *plugin, const json_t *host, struct error *err);
int proof_check_step(const struct plugin *plugin, enum proof_step step, struct error *err);
