/* Counting a guest's kernel instructions, from outside QEMU. qemu/ has what runs inside it. */
#pragma once

#include "count/qemu/ledger.h"
#include "host/symbols.h"
#include "run/side.h"
#include "util/json.h"
#include "worker/worker.h"

/* What all guests of a side share. */
struct counted_kernel {
	/* Empty until the first boot has sent them, unless the user gave them. */
	struct symbols symbols;
	struct symbols variables; /* empty if they are not known */
	bool symbols_given;
	struct span *spans; /* one for each symbol, or NULL until they are needed */
	bool qemu_counts;   /* it has been seen to load the plugin */
	/* A vmlinux that has debug information, or -1; and its build ID, or NULL. */
	int vmlinux_fd;
	char *vmlinux_id;
};

struct counted_kernel *counted_kernel_create(void);
void counted_kernel_free(struct counted_kernel *kernel);

/* syscost's end of the plugin that counts a guest's instructions. Each serves one boot. */

struct plugin {
	int code_fd, ledger_fd;
	struct ledger *ledger;
	struct counted_kernel *kernel;
};

/* Starts a QEMU without a machine, which the plugin then ends. Gives QEMU's last words. */
typedef void plugin_loader(const struct plugin *plugin, struct error *said);

/* A wide guest has two CPUs. */
struct plugin *plugin_create(struct counted_kernel *kernel, bool wide, struct error *err);
void plugin_free(struct plugin *plugin);
/* Before its boot. Fails if this QEMU cannot count. */
int plugin_agree_version(struct plugin *plugin, plugin_loader *load, struct error *err);
/* For a QEMU that has failed: mends the message if that may have been because of the plugin. */
void plugin_explain(const struct plugin *plugin, struct error *err);

/* Before a request for a count, and after its reply. The second gives the typical sample. */
int plugin_ready(struct plugin *plugin, struct error *err);
const struct sample_head *plugin_sample(const struct plugin *plugin, struct error *err);

/* From the plugin's samples of addresses to a count by function. */

/* NULL for the first gives the first, and the last gives NULL. */
const struct sample_head *samples_next(const struct ledger *ledger,
				       const struct sample_head *sample);
/* The median one, if possible of those that the timer left alone. NULL if there is none. */
const struct sample_head *samples_typical(const struct ledger *ledger);
const struct sample_head *samples_smallest(const struct ledger *ledger);
/* Whether the symbols can be those of the kernel that ran. */
bool sample_fits(const struct sample_head *sample, const struct symbols *symbols);
/* As in result/counts.h, for one of the sample's operations. */
json_t *sample_count(const struct sample_head *sample, const struct counted_kernel *kernel,
		     double ops, bool deferred);
/* In steps that binary fractions hold exactly, so that sums and differences have no error. */
double per_operation(double total, double ops);
const char *span_name(const struct symbols *symbols, uint32_t span);

/* As in result/shared.h, from samples that two tasks took in turns. NULL if there are too few. */
json_t *samples_shared(const struct ledger *ledger, const struct counted_kernel *kernel);

/* From addresses to lines of source, by addr2line. */

/* An entry for COUNT_ADDRESSES. It refers to the symbols. */
json_t *sample_addresses(const struct sample_head *sample, const struct symbols *symbols,
			 double ops);
/* Whether the vmlinux is that of the kernel that booted. */
int vmlinux_check(const struct counted_kernel *kernel, const json_t *host, struct error *err);
/* Gives the result its code, and turns the addresses of its counts into lines and sites. */
void code_describe(struct result *result, const struct counted_kernel *kernel, struct side *side);

/*
 * Which of these lines, {"file": [line, ...]}, hold code, whether or not anything ran it:
 * {"file": {"line": {"function", "symbols": {"name": null}}}}. NULL if that cannot be found out.
 */
json_t *code_at_lines(const struct counted_kernel *kernel, json_t *lines, struct error *err);

/* A kernel has to show that it can be counted, since nothing in a wrong count gives it away. */

/* host is what the guest has said about itself. */
int proof_demand(struct plugin *plugin, struct side *side, const json_t *host, int64_t timeout_ns,
		 struct error *err);

/* Its two checks: of the kernel's symbols, and of the samples that a step has left. */
int proof_check_symbols(const struct plugin *plugin, const json_t *host, struct error *err);
int proof_check_step(const struct plugin *plugin, enum proof_step step, struct error *err);
