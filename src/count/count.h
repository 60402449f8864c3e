/* Counting a guest's kernel instructions, from outside QEMU. qemu/ has what runs inside it. */
#pragma once

#include "count/qemu/ledger.h"
#include "host/symbols.h"
#include "run/side.h"
#include "util/json.h"
#include "worker/worker.h"

/* syscost's end of the plugin that counts a guest's instructions. */

struct plugin {
	int code_fd, ledger_fd;
	struct ledger *ledger;
	/* Empty until the first boot has sent them, unless the user gave them. */
	struct symbols symbols;
	bool symbols_given;
};

/* Starts a QEMU without a machine, which the plugin then ends. Gives QEMU's last words. */
typedef void plugin_loader(const struct plugin *plugin, struct error *said);

struct plugin *plugin_create(struct error *err);
void plugin_free(struct plugin *plugin);
/* Before the first boot. Fails if this QEMU cannot count. */
int plugin_agree_version(struct plugin *plugin, plugin_loader *load, struct error *err);
/* Before each boot. */
void plugin_reset(struct plugin *plugin);
/* For a QEMU that has failed: mends the message if that may have been because of the plugin. */
void plugin_explain(const struct plugin *plugin, struct error *err);

/* Before a request for a count, and after its reply. The second gives the typical sample. */
int plugin_ready(struct plugin *plugin, struct error *err);
const struct sample_head *plugin_sample(const struct plugin *plugin, struct error *err);

/* From the plugin's samples of addresses to a count by function. */

/* The median one, if possible of those that the timer left alone. NULL if there is none. */
const struct sample_head *samples_typical(const struct ledger *ledger);
const struct sample_head *samples_smallest(const struct ledger *ledger);
/* Whether the symbols can be those of the kernel that ran. */
bool sample_fits(const struct sample_head *sample, const struct symbols *symbols);
/* As in result/counts.h, for one of the sample's operations. */
json_t *sample_count(const struct sample_head *sample, const struct symbols *symbols, double ops);

/* A kernel has to show that it can be counted, since nothing in a wrong count gives it away. */

/* host is what the guest has said about itself. */
int proof_demand(struct plugin *plugin, struct side *side, const json_t *host, int64_t timeout_ns,
		 struct error *err);

/* Its two checks: of the kernel's symbols, and of the samples that a step has left. */
int proof_check_symbols(const struct plugin *plugin, const json_t *host, struct error *err);
int proof_check_step(const struct plugin *plugin, enum proof_step step, struct error *err);
