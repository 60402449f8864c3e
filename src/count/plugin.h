/* syscost's end of the plugin that counts a guest's instructions. */
#pragma once

#include "count/qemu/ledger.h"
#include "host/symbols.h"
#include "util/json.h"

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
