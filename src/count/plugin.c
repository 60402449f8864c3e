#include "count/count.h"

#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define QEMUS "QEMU 7.2 to 11.1"

struct counted_kernel *counted_kernel_create(void)
{
	struct counted_kernel *kernel = xcalloc(1, sizeof(*kernel));

	kernel->vmlinux_fd = -1;
	kernel->symbols.variables = &kernel->variables;
	return kernel;
}

void counted_kernel_free(struct counted_kernel *kernel)
{
	if (!kernel)
		return;
	symbols_free(&kernel->symbols);
	symbols_free(&kernel->variables);
	close_at(&kernel->vmlinux_fd);
	free(kernel->vmlinux_id);
	free(kernel->spans);
	free(kernel);
}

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

struct plugin *plugin_create(struct counted_kernel *kernel, bool wide, struct error *err)
{
	struct plugin *plugin = xcalloc(1, sizeof(*plugin));
	const int ret = share_memory(plugin);

	plugin->kernel = kernel;
	if (!ret) {
		plugin->ledger->wide = wide;
		return plugin;
	}
	error_format(err, "cannot share memory with QEMU: %s", strerror(-ret));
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
	free(plugin);
}

/* A QEMU takes only the versions from its oldest to its own, and says neither before it has. */
int plugin_agree_version(struct plugin *plugin, plugin_loader *load, struct error *err)
{
	static const char *const oldest_versions[] = { "7", "2", "1" };
	struct ledger *ledger = plugin->ledger;
	struct error said;

	if (plugin->kernel->qemu_counts)
		return 0;
	ledger->asking = true;
	for (size_t i = 0; !ledger->interface && i < ARRAY_SIZE(oldest_versions); i++) {
		setenv(CLAIM_VARIABLE, oldest_versions[i], 1);
		load(plugin, &said);
	}
	if (ledger->interface > NEWEST_INTERFACE)
		return error_set(err,
				 "this QEMU has version %d of the plugin interface, and syscost "
				 "knows only 1 to %d, those of " QEMUS,
				 ledger->interface, NEWEST_INTERFACE);
	plugin->kernel->qemu_counts = ledger->interface;
	ledger->asking = false;
	ledger->interface = 0;
	if (plugin->kernel->qemu_counts)
		return 0;
	return error_set(err,
			 "counting takes " QEMUS " with plugins, and this one has not loaded "
			 "syscost's: %s. Fedora and RHEL build theirs without. There, run "
			 "syscost in a Debian container that has qemu-system-x86, as install.md "
			 "in the manual shows; that needs no root or KVM",
			 said.text);
}

void plugin_explain(const struct plugin *plugin, struct error *err)
{
	const struct ledger *ledger = plugin->ledger;

	if (ledger->cpus && ledger->cpus != 1 + ledger->wide)
		error_format(err, "counting takes a guest with %s, and --qemu-args gives it %d",
			     ledger->wide ? "two CPUs" : "one CPU", ledger->cpus);
}

static int receive_symbols(struct plugin *plugin, struct error *err)
{
	AUTO_FREE char *text = xstrndup(plugin->ledger->bytes, plugin->ledger->used);
	int ret = 0;

	if (!*text)
		ret = error_set(err, "it does not exist without CONFIG_KALLSYMS");
	if (ret || symbols_parse(&plugin->kernel->symbols, text, err))
		ret = error_set(err,
				"the guest's " KALLSYMS " gives no names for functions: %s. Give "
				"its System.map or vmlinux with --symbols",
				err->text);
	return ret;
}

static int tell_spans(const struct plugin *plugin, struct error *err)
{
	struct counted_kernel *kernel = plugin->kernel;
	const struct symbol *at = kernel->symbols.at;
	const size_t count = kernel->symbols.count;

	if (count > MAX_SPANS)
		return error_set(err, "the kernel has more than the limit of %u functions",
				 MAX_SPANS);
	if (!kernel->spans) {
		kernel->spans = xcalloc(count, sizeof(*kernel->spans));
		for (size_t i = 0; i < count; i++)
			kernel->spans[i] = (struct span){ at[i].from, at[i].to,
							  function_roles(at[i].name, ALL_ROLES) };
	}
	memcpy(plugin->ledger->spans, kernel->spans, count * sizeof(*kernel->spans));
	plugin->ledger->nr_spans = count;
	return 0;
}

int plugin_ready(struct plugin *plugin, struct error *err)
{
	struct ledger *ledger = plugin->ledger;

	if (!ledger->interface)
		return error_set(err, "QEMU has not loaded the plugin that counts");
	if (!plugin->kernel->symbols.count && receive_symbols(plugin, err))
		return -1;
	ledger->used = 0;
	ledger->full = false;
	return ledger->nr_spans ? 0 : tell_spans(plugin, err);
}

const struct sample_head *plugin_sample(const struct plugin *plugin, struct error *err)
{
	const struct sample_head *sample = samples_typical(plugin->ledger);

	if (!sample)
		error_format(err, "the plugin in QEMU has counted nothing");
	else if (plugin->kernel->symbols_given && !sample_fits(sample, &plugin->kernel->symbols))
		error_format(err,
			     "--symbols is not of this kernel: its functions do not start "
			     "where the kernel's calls go. It has to come from the same build");
	else
		return sample;
	return NULL;
}
