/* syscost's end of the plugin that counts a guest's instructions. */
#pragma once

#include "host/symbols.h"
#include "plugin/ledger.h"
#include "util/json.h"

struct plugin {
	int code_fd, ledger_fd;
	struct ledger *ledger;
	struct symbols
		symbols; /* empty until the first boot has sent them, unless they were given */
	bool symbols_given;
};

/* symbols is the path of a System.map or a vmlinux, or NULL for the guest's own list. */
struct plugin *plugin_create(const char *symbols, struct error *err);
void plugin_free(struct plugin *plugin);
/* Before the first boot. Fails if this QEMU cannot count. */
int plugin_agree_version(struct plugin *plugin, struct error *err);
/* Before each boot. */
void plugin_reset(struct plugin *plugin);
/* For a QEMU that has failed: mends the message if that may have been because of the plugin. */
void plugin_explain(const struct plugin *plugin, struct error *err);

/* Before a request for a count, and after its reply. The second gives the typical sample. */
int plugin_ready(struct plugin *plugin, struct error *err);
const struct sample_head *plugin_sample(const struct plugin *plugin, struct error *err);
