/* The short forms: the head of a result, and the caption of a plot. */
#include "report/host.h"

#include "host/host.h"
#include "report/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LABEL_WIDTH 13
#define MOST_ITEMS 32

/* The mitigations that ordinary system calls pay for, by the names that people use. */
static const struct {
	const char *file, *head, *name;
} costly[] = {
	{ "mds", "Mitigation: Clear CPU buffers", "VERW" },
	{ "mds", "Vulnerable: Clear CPU buffers attempted", "VERW" },
	{ "tsx_async_abort", "Mitigation: Clear CPU buffers", "VERW" },
	{ "tsx_async_abort", "Vulnerable: Clear CPU buffers attempted", "VERW" },
	{ "tsa", "Mitigation: Clear CPU buffers", "VERW" },
	{ "tsa", "Mitigation: Clear CPU buffers: user/kernel boundary", "VERW" },
	{ "tsa", "Vulnerable: Clear CPU buffers attempted", "VERW" },
	{ "reg_file_data_sampling", "Mitigation: Clear Register File", "VERW" },
	{ "retbleed", "Mitigation: untrained return thunk", "return thunks" },
	{ "retbleed", "Mitigation: IBPB", "IBPB on entry" },
	{ "retbleed", "Mitigation: Stuffing", "call depth tracking" },
	{ "spec_rstack_overflow", "Mitigation: Safe RET", "Safe RET" },
	{ "spec_rstack_overflow", "Mitigation: safe RET", "Safe RET" },
	{ "spec_rstack_overflow", "Vulnerable: Safe RET", "Safe RET" },
	{ "spec_rstack_overflow", "Mitigation: IBPB", "IBPB on entry" },
	{ "indirect_target_selection", "Mitigation: Aligned branch/return thunks", "ITS thunks" },
	{ "indirect_target_selection", "Mitigation: Retpolines, Stuffing RSB",
	  "call depth tracking" },
	{ "spec_store_bypass", "Mitigation: Speculative Store Bypass disabled", "SSBD" },
};

/* The other files that we know: summed up apart, or costing system calls next to nothing. */
static const char *const unremarkable[] = {
	"meltdown",	 "spectre_v2",	    "spectre_v1", "l1tf",
	"itlb_multihit", "mmio_stale_data", "srbds",	  "gather_data_sampling",
};

static const char *const mode_names[][2] = {
	{ "ibrs", "IBRS" },
	{ "eibrs", "eIBRS" },
	{ "eibrs+retpoline", "eIBRS" },
	{ "eibrs+lfence", "eIBRS" },
	{ "autoibrs", "AutoIBRS" },
	{ "autoibrs+retpoline", "AutoIBRS" },
	{ "autoibrs+lfence", "AutoIBRS" },
	{ "ibp-disabled", "IBP disabled" },
};

static const char *const costly_suffixes[] = { "BHI: SW loop", "IBPB: always-on",
					       "STIBP: always-on", "STIBP: forced" };

static void add_text(struct words *items, const char *prefix, const json_t *root, const char *path)
{
	const char *text = json_text_at(root, path);

	if (text)
		words_add(items, "%s%s", prefix, text);
}

static void add_number(struct words *items, const char *prefix, const json_t *root,
		       const char *path)
{
	if (!isnan(json_number_at(root, path)))
		words_add(items, "%s%g", prefix, json_number_at(root, path));
}

static void add_either(struct words *items, const json_t *value, const char *yes, const char *no)
{
	if (json_is_boolean(value) && (json_is_true(value) ? yes : no))
		words_add(items, "%s", json_is_true(value) ? yes : no);
}

static void add_cpu_name(struct words *items, const json_t *host)
{
	const char *name = json_text_at(host, "cpu.name");
	const char *generation = json_text_at(host, "cpu.microarchitecture");

	if (name && generation && !strstr(name, generation))
		words_add(items, "%s (%s)", name, generation);
	else if (name || generation)
		words_add(items, "%s", name ? name : generation);
}

static void add_cpu(struct words *items, const json_t *host)
{
	const double online = json_number_at(host, "cpu.online");

	add_cpu_name(items, host);
	add_number(items, "family ", host, "cpu.family");
	add_number(items, "model ", host, "cpu.model");
	add_number(items, "stepping ", host, "cpu.stepping");
	add_text(items, "microcode ", host, "cpu.microcode");
	if (online > 0)
		words_add(items, "%g CPU%s", online, online == 1 ? "" : "s");
	add_either(items, json_at(host, "cpu.smt"), "SMT on", "SMT off");
	add_either(items, json_at(host, "cpu.pcid"), "PCID", "no PCID");
	add_either(items, json_at(host, "cpu.invpcid"), "INVPCID", "no INVPCID");
}

/* "x86_64-linux-gnu-gcc-13 (Ubuntu 13.2.0-23ubuntu4) 13.2.0" is "gcc 13.2.0". */
static void add_compiler(struct words *items, const char *compiler)
{
	const char *family = strstr(compiler, "clang") ? "clang"
			     : strstr(compiler, "gcc") ? "gcc"
						       : NULL;
	int depth = 0;

	for (const char *at = compiler; family && *at; at++) {
		const size_t length = strspn(at + 1, "0123456789.");

		depth += (*at == '(') - (*at == ')');
		if (!depth && *at == ' ' && length) {
			words_add(items, "%s %.*s", family, (int)length, at + 1);
			return;
		}
	}
	words_add(items, "%s", compiler);
}

static void add_kernel(struct words *items, const json_t *host)
{
	add_text(items, "", host, "kernel.release");
	if (json_text_at(host, "kernel.compiler"))
		add_compiler(items, json_text_at(host, "kernel.compiler"));
	add_text(items, "preemption ", host, "kernel.preemption");
	add_number(items, "HZ ", host, "kernel.hz");
	add_text(items, "idle driver ", host, "kernel.idle_driver");
}

static void add_parameters(struct words *items, const json_t *host)
{
	const json_t *parameters = json_at(host, "kernel.parameters");
	char *line = json_array_size(parameters) ? host_value_text(parameters) : NULL;

	if (line)
		words_add(items, "%s", line);
	free(line);
}

static void add_platform(struct words *items, const json_t *host)
{
	const char *hypervisor = json_text_at(host, "platform.hypervisor");
	const char *cloud = json_text_at(host, "platform.cloud");
	const char *type = json_text_at(host, "platform.instance_type");

	if (cloud)
		words_add(items, "%s%s%s", strcmp(cloud, "ec2") ? cloud : "EC2", type ? " " : "",
			  type ? type : "");
	if (hypervisor && !strcmp(hypervisor, "tcg"))
		words_add(items, "emulated by QEMU (TCG)");
	else if (hypervisor)
		words_add(items, "%s guest", hypervisor);
	else
		add_either(items, json_at(host, "platform.bare_metal"), "bare metal",
			   "guest of an unknown hypervisor");
}

static void add_state(struct words *items, const char *name, const char *state)
{
	if (state && !strcmp(state, "not-needed"))
		state = "not needed";
	words_add(items, "%s %s", name, state ? state : "unknown");
}

static bool is_known_file(const char *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(costly); i++)
		if (!strcmp(file, costly[i].file))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(unremarkable); i++)
		if (!strcmp(file, unremarkable[i]))
			return true;
	return false;
}

static bool opens_with(const json_t *line, const char *opening)
{
	return json_is_string(line) && !strncmp(json_string_value(line), opening, strlen(opening));
}

/* What a new mitigation costs is not known, so it is named. */
static void add_new_mitigations(struct words *items, const json_t *host)
{
	const char *file;
	json_t *line;

	json_object_foreach(json_at(host, "mitigations.vulnerabilities"), file, line)
		if (opens_with(line, "Mitigation") && !is_known_file(file))
			words_add(items, "%s", file);
}

static void add_mitigations(struct words *items, const json_t *host)
{
	const json_t *lines = json_at(host, "mitigations.vulnerabilities");
	const char *mode = json_text_at(host, "mitigations.spectre_v2_mode");
	const char *spectre_v2 = json_text_at(lines, "spectre_v2");

	add_state(items, "KPTI", json_text_at(host, "mitigations.kpti"));
	add_state(items, "retpoline", json_text_at(host, "mitigations.retpoline"));
	for (size_t i = 0; mode && i < ARRAY_SIZE(mode_names); i++)
		if (!strcmp(mode, mode_names[i][0]))
			words_add_once(items, mode_names[i][1]);
	for (size_t i = 0; spectre_v2 && i < ARRAY_SIZE(costly_suffixes); i++)
		if (strstr(spectre_v2, costly_suffixes[i]))
			words_add_once(items, costly_suffixes[i]);
	for (size_t i = 0; i < ARRAY_SIZE(costly); i++)
		if (host_line_has_head(json_text_at(lines, costly[i].file), costly[i].head))
			words_add_once(items, costly[i].name);
	add_new_mitigations(items, host);
}

static void add_vulnerable(struct words *items, const json_t *host)
{
	const char *file;
	json_t *line;

	json_object_foreach(json_at(host, "mitigations.vulnerabilities"), file, line)
		if (opens_with(line, "Vulnerable") || opens_with(line, "Mitigation: Vulnerable"))
			words_add(items, "%s", file);
}

static void add_filesystem(struct words *items, const json_t *filesystem)
{
	const char *type = json_text_at(filesystem, "type");
	const char *options = json_text_at(filesystem, "options");
	struct words each = { 0 };

	/* With spaces, so that a long list can be wrapped between its options. */
	words_split(&each, options ? options : "", ",");

	char *list = words_join(&each, ", ");

	if (type && *list)
		words_add(items, "%s (%s)", type, list);
	else if (type)
		words_add(items, "%s", type);
	free(list);
	words_free(&each);
	add_either(items, json_at(filesystem, "journal"), NULL, "no journal");
	add_either(items, json_at(filesystem, "rotational"), "rotational", "not rotational");
	add_text(items, "", filesystem, "write_cache");
	add_either(items, json_at(filesystem, "fsync_free"), "fsync is free", NULL);
}

struct head {
	struct {
		const char *label;
		struct words items;
	} parts[8];
	size_t count;
};

static struct words *head_part(struct head *head, const char *label)
{
	head->parts[head->count].label = label;
	return &head->parts[head->count++].items;
}

static struct head head_collect(const json_t *host, const json_t *filesystem)
{
	struct head head = { 0 };

	add_cpu(head_part(&head, "CPU:"), host);
	add_kernel(head_part(&head, "Kernel:"), host);
	for (size_t i = 0; i < head.count; i++)
		if (!head.parts[i].items.count)
			words_add(&head.parts[i].items, "unknown");
	add_parameters(head_part(&head, "Booted with:"), host);
	add_platform(head_part(&head, "Platform:"), host);
	add_mitigations(head_part(&head, "Mitigations:"), host);
	add_vulnerable(head_part(&head, "Vulnerable:"), host);
	add_filesystem(head_part(&head, "File system:"), filesystem);
	return head;
}

/* Breaks between items where it can, so that "KPTI" is never parted from "off". */
static void pack_items(struct words *lines, const struct words *items, size_t width)
{
	for (size_t i = 0; i < items->count && i <= MOST_ITEMS; i++) {
		char *plain = text_ascii(i < MOST_ITEMS ? items->at[i] : "...");
		char *item =
			xasprintf("%s%s", plain, i + 1 < items->count && i < MOST_ITEMS ? "," : "");
		char **last = lines->count ? &lines->at[lines->count - 1] : NULL;

		if (last && strlen(*last) + 1 + strlen(item) <= width) {
			char *longer = xasprintf("%s %s", *last, item);

			free(*last);
			*last = longer;
		} else {
			text_wrap(lines, item, width);
		}
		free(item);
		free(plain);
	}
}

void host_head(struct words *lines, const json_t *host, const json_t *filesystem)
{
	struct head head = head_collect(host, filesystem);

	for (size_t i = 0; i < head.count; i++) {
		struct words packed = { 0 };

		pack_items(&packed, &head.parts[i].items, TEXT_WIDTH - LABEL_WIDTH);
		for (size_t j = 0; j < packed.count; j++)
			words_add(lines, "%-*s%s", LABEL_WIDTH, j ? "" : head.parts[i].label,
				  packed.at[j]);
		words_free(&packed);
		words_free(&head.parts[i].items);
	}
}

static void print_head_list(FILE *out, const json_t *host, const json_t *filesystem, bool html)
{
	struct head head = head_collect(host, filesystem);

	fputs(html ? "<ul>\n" : "", out);
	for (size_t i = 0; i < head.count; i++) {
		char *text = words_join(&head.parts[i].items, ", ");
		char *escaped = html ? text_html(text) : text_markdown(text);

		if (*text)
			fprintf(out, "%s%s %s\n", html ? "<li>" : "- ", head.parts[i].label,
				escaped);
		free(escaped);
		free(text);
		words_free(&head.parts[i].items);
	}
	fputs(html ? "</ul>\n" : "\n", out);
}

void host_print_head(FILE *out, const json_t *host, const json_t *filesystem, enum format format)
{
	struct words lines = { 0 };

	if (format == FORMAT_MARKDOWN || format == FORMAT_HTML)
		print_head_list(out, host, filesystem, format == FORMAT_HTML);
	if (format != FORMAT_TABLE)
		return;
	host_head(&lines, host, filesystem);
	for (size_t i = 0; i < lines.count; i++)
		fprintf(out, "%s\n", lines.at[i]);
	fputc('\n', out);
	words_free(&lines);
}

/* Frees the items. */
static char *ascii_list(struct words *items)
{
	char *text = words_join(items, ", ");
	char *plain = text_ascii(text);

	free(text);
	words_free(items);
	return plain;
}

char *host_caption(const json_t *host)
{
	struct words machine = { 0 }, mitigations = { 0 };

	add_cpu_name(&machine, host);
	if (!machine.count)
		words_add(&machine, "CPU unknown");
	add_state(&machine, json_text_at(host, "kernel.release") ? "Linux" : "kernel",
		  json_text_at(host, "kernel.release"));
	add_platform(&machine, host);
	add_mitigations(&mitigations, host);

	char *first = ascii_list(&machine), *second = ascii_list(&mitigations);
	char *caption = xasprintf("%s\n%s", first, second);

	free(first);
	free(second);
	return caption;
}
