#include "guest/plugin.h"

#include "guest/samples.h"
#include "image/image.h"
#include "util/anonymous.h"
#include "util/embedded.h"
#include "util/file.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* With the names that they have had since Linux 3.10, and those that they get inlined into. */
static const struct {
	enum role role;
	const char *pattern;
} landmarks[] = {
	{ ROLE_TIMER, "asm_sysvec_apic_timer_interrupt" },
	{ ROLE_TIMER, "apic_timer_interrupt" },
	{ ROLE_SWITCH, "__switch_to" },
	{ ROLE_DISPATCHER, "rcu_do_batch" },
	{ ROLE_DISPATCHER, "rcu_core" },
	{ ROLE_DISPATCHER, "rcu_core_si" },
	{ ROLE_DISPATCHER, "rcu_process_callbacks" },
	{ ROLE_DISPATCHER, "process_one_work" },
	{ ROLE_DISPATCHER, "process_scheduled_works" },
	{ ROLE_THUNK, "__x86_indirect_*thunk_*" },
};

static int share_memory(struct plugin *plugin)
{
	const struct embedded *code = embedded_find("plugin");

	plugin->code_fd = anonymous_memory();
	plugin->ledger_fd = anonymous_memory();
	if (plugin->code_fd < 0 || plugin->ledger_fd < 0 ||
	    ftruncate(plugin->ledger_fd, LEDGER_BYTES))
		return -errno;

	void *ledger =
		mmap(NULL, LEDGER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, plugin->ledger_fd, 0);

	if (ledger == MAP_FAILED)
		return -errno;
	plugin->ledger = ledger;
	return write_all(plugin->code_fd, code->start, (size_t)(code->end - code->start));
}

struct plugin *plugin_create(const char *symbols, struct error *err)
{
	struct plugin *plugin = xcalloc(1, sizeof(*plugin));
	const int ret = share_memory(plugin);

	plugin->symbols_given = symbols;
	if (ret)
		error_format(err, "cannot share memory with QEMU: %s", strerror(-ret));
	if (!ret && !(symbols && image_symbols(&plugin->symbols, symbols, err)))
		return plugin;
	plugin_free(plugin);
	return NULL;
}

void plugin_free(struct plugin *plugin)
{
	if (!plugin)
		return;
	if (plugin->ledger)
		munmap(plugin->ledger, LEDGER_BYTES);
	close(plugin->code_fd);
	close(plugin->ledger_fd);
	symbols_free(&plugin->symbols);
	free(plugin);
}

void plugin_reset(struct plugin *plugin)
{
	memset(plugin->ledger, 0, sizeof(*plugin->ledger));
}

void plugin_explain(const struct plugin *plugin, struct error *err)
{
	const int interface = plugin->ledger->interface;

	if (!interface)
		error_format(err,
			     "%s before it had loaded the plugin that counts. That takes QEMU 7.2 "
			     "to 10, built with --enable-plugins",
			     err->text);
	if (plugin->ledger->cpus > 1)
		error_format(err,
			     "counting takes a guest with one CPU, and --qemu-args gives it %d",
			     plugin->ledger->cpus);
	if (interface > NEWEST_INTERFACE)
		error_format(err,
			     "this QEMU has version %d of the plugin interface, and syscost knows "
			     "only 1 to %d, those of QEMU 7.2 to 10",
			     interface, NEWEST_INTERFACE);
}

static int receive_symbols(struct plugin *plugin, struct error *err)
{
	char *text = xstrndup(plugin->ledger->bytes, plugin->ledger->used);
	int ret = 0;

	if (!*text)
		ret = error_set(err, "it does not exist without CONFIG_KALLSYMS");
	if (ret || symbols_parse(&plugin->symbols, text, err))
		ret = error_set(err,
				"the guest's " KALLSYMS " gives no names for functions: %s. Give "
				"its System.map or vmlinux with --symbols",
				err->text);
	free(text);
	return ret;
}

static int name_landmarks(const struct plugin *plugin, struct error *err)
{
	const struct symbols *symbols = &plugin->symbols;
	struct ledger *ledger = plugin->ledger;
	unsigned int found = 0;

	for (const struct symbol *at = symbols->at; at < symbols->at + symbols->count; at++) {
		for (size_t i = 0; i < ARRAY_SIZE(landmarks) && ledger->nr_spans < MAX_SPANS; i++) {
			const enum role role = landmarks[i].role;

			if (fnmatch(landmarks[i].pattern, at->name, 0))
				continue;
			ledger->spans[ledger->nr_spans++] = (struct span){
				at->from, role == ROLE_DISPATCHER ? at->to : at->from + 1, role
			};
			found |= role;
		}
	}
	if (!(found & ROLE_TIMER))
		return error_set(err,
				 "the kernel's symbols lack %s, so timer interrupts cannot be "
				 "left out",
				 landmarks[0].pattern);
	return 0;
}

int plugin_ready(struct plugin *plugin, struct error *err)
{
	struct ledger *ledger = plugin->ledger;

	if (!ledger->interface)
		return error_set(err, "QEMU has not loaded the plugin that counts");
	if (!plugin->symbols.count && receive_symbols(plugin, err))
		return -1;
	ledger->used = 0;
	ledger->full = false;
	return ledger->nr_spans ? 0 : name_landmarks(plugin, err);
}

json_t *plugin_take(const struct plugin *plugin, double ops, struct error *err)
{
	const struct sample_head *sample = samples_typical(plugin->ledger);

	if (!sample)
		error_format(err, "the plugin in QEMU has counted nothing");
	else if (plugin->symbols_given && !sample_fits(sample, &plugin->symbols))
		error_format(err,
			     "--symbols is not of this kernel: its functions do not start "
			     "where the kernel's calls go. It has to come from the same build");
	else
		return sample_count(sample, &plugin->symbols, ops);
	return NULL;
}
