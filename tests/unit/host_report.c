#include "host/mitigations.h"
#include "report/format.h"
#include "report/head.h"
#include "unit.h"
#include "util/rng.h"

#include <stdlib.h>

/* Written with single quotes, to spare the backslashes. */
static json_t *parse(const char *text)
{
	char *copy = xstrdup(text);

	for (char *quote = copy; (quote = strchr(quote, '\''));)
		*quote = '"';

	json_t *value = json_loads(copy, 0, NULL);

	assert_non_null(value);
	free(copy);
	return value;
}

static const char c5[] =
	"{'cpu': {'name': 'Xeon 8275CL', 'family': 6, 'model': 85, 'stepping': 7, 'online': 2,"
	"  'microarchitecture': 'Cascade Lake', 'microcode': '0x5003604', 'pcid': true,"
	"  'invpcid': false, 'smt': true},"
	" 'kernel': {'release': '6.8.0', 'compiler': 'gcc-13 (Ubuntu 13.1.0-2) 13.2.0', 'hz': 250,"
	"  'parameters': ['pti=on', 'nosmt']},"
	" 'platform': {'bare_metal': false, 'hypervisor': 'kvm', 'cloud': 'ec2',"
	"  'instance_type': 'c5.large'}, 'boot': 'a',"
	" 'mitigations': {'kpti': 'on', 'retpoline': 'off', 'spectre_v2_mode': 'eibrs',"
	"  'vulnerabilities': {'l1tf': 'Mitigation: PTE Inversion', 'novel': 'Mitigation: Magic',"
	"   'mds': 'Vulnerable: Clear CPU buffers attempted, no microcode',"
	"   'spec_rstack_overflow': 'Mitigation: IBPB on VMEXIT only',"
	"   'spectre_v2': 'Mitigation: Enhanced IBRS; BHI: SW loop, KVM: SW loop'}}}";

static char *head_text(json_t *host, json_t *filesystem, enum format format)
{
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);
	const struct result result = { .host = host,
				       .filesystem = filesystem,
				       .rows = &(struct row){ .uses_files = true },
				       .nr_rows = 1 };
	AUTO_LISTING listing = whole_listing(&result);
	AUTO_BLOCKS blocks = { 0 };

	add_head(&blocks, &listing);
	formats[format].render(out, &blocks);
	fclose(out);
	return text;
}

/* Frees what it got. */
static void assert_text(char *got, const char *want)
{
	assert_string_equal(got, want);
	free(got);
}

static void head_and_caption_name_what_costs(void **state)
{
	json_t *host = parse(c5);
	json_t *filesystem = parse("{'type': 'tmpfs', 'options': 'rw', 'fsync_free': true}");

	(void)state;
	assert_text(head_text(host, filesystem, FORMAT_TABLE),
		    "CPU:         Xeon 8275CL (Cascade Lake), family 6, model 85, stepping 7,\n"
		    "             microcode 0x5003604, 2 CPUs, SMT on, PCID, no INVPCID\n"
		    "Kernel:      6.8.0, gcc 13.2.0, HZ 250\n"
		    "Booted with: pti=on nosmt\n"
		    "Platform:    EC2 c5.large, kvm guest\n"
		    "Mitigations: KPTI on, retpoline off, eIBRS, BHI: SW loop, VERW, novel\n"
		    "Vulnerable:  mds\n"
		    "File system: tmpfs (rw), fsync is free\n\n");
	assert_text(head_text(host, filesystem, FORMAT_CSV), "");
	assert_text(head_caption(&(struct result){ .host = host }, CAPTION_MACHINE),
		    "Xeon 8275CL (Cascade Lake), Linux 6.8.0, EC2 c5.large, kvm guest");
	assert_text(head_caption(&(struct result){ .host = host }, CAPTION_MITIGATIONS),
		    "KPTI on, retpoline off, eIBRS, BHI: SW loop, VERW, novel");
	json_decref(host);
	json_decref(filesystem);
}

static void only_what_calls_pay_for_is_named(void **state)
{
	static const char attempt[] = "Vulnerable: Clear CPU buffers attempted, no microcode";
	static const struct {
		const char *file, *line;
		bool bare_metal;
		const char *paid;
	} cases[] = {
		{ "vmscape", "Mitigation: IBPB before exit to userspace", true, "" },
		{ "tsa", attempt, true, "" },
		{ "tsa", attempt, false, "perhaps VERW" },
		{ "tsa", "Mitigation: Clear CPU buffers", true, "VERW" },
		{ "tsa", "Mitigation: Clear CPU buffers: VM", true, "" },
		{ "mds", attempt, true, "VERW" },
		{ "spectre_v2", "Mitigation: Enhanced IBRS; BHI: BHI_DIS_S", true,
		  "BHI: BHI_DIS_S" },
		{ "spectre_v2", "Mitigation: IBRS; BHI: Vulnerable, KVM: SW loop", true, "" },
		{ "spectre_v2", "Vulnerable; STIBP: forced - vulnerable module loaded", true,
		  "STIBP: forced" },
		{ "spectre_v2", "Vulnerable: eIBRS with unprivileged eBPF", true, "BHI unknown" },
		{ "spectre_v2", "Vulnerable: eIBRS+LFENCE with unprivileged eBPF and SMT", true,
		  "BHI unknown" },
		{ "indirect_target_selection", "Mitigation: Retpolines, Stuffing RSB", true,
		  "call depth tracking" },
		{ "spec_store_bypass", "Mitigation: Speculative Store Bypass disabled via prctl",
		  true, "" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		json_t *host =
			json_pack("{s{sb} s{s{ss}}}", "platform", "bare_metal", cases[i].bare_metal,
				  "mitigations", "vulnerabilities", cases[i].file, cases[i].line);
		struct words names = { 0 };

		mitigations_paid(&names, host);
		/* After KPTI and retpolines. */
		assert_text(words_join(&(struct words){ names.at + 2, names.count - 2 }, ", "),
			    cases[i].paid);
		words_free(&names);
		json_decref(host);
	}
}

static void an_imported_report_knows_little(void **state)
{
	json_t *host = parse("{'cpu': {'name': '<b>', 'model': null}, 'kernel': null}");

	(void)state;
	assert_text(head_text(host, NULL, FORMAT_MARKDOWN),
		    "- CPU: &lt;b&gt;\n- Kernel: unknown\n"
		    "- Mitigations: KPTI unknown, retpoline unknown\n\n");
	assert_text(head_caption(&(struct result){ 0 }, CAPTION_MACHINE),
		    "CPU unknown, kernel unknown");
	json_decref(host);
}

/* Of three results. Gives "name=value/value/value; ..." */
static char *differences_text(const struct result *results)
{
	json_t *differences = differences_json(
		       (const struct result *[]){ results, results + 1, results + 2 }, 3),
	       *difference;
	struct words parts = { 0 };
	size_t i;

	json_array_foreach(differences, i, difference) {
		const char *name, *a, *b, *c;

		assert_int_equal(
			json_unpack(difference, "{ss s[sss]}", "name", &name, "values", &a, &b, &c),
			0);
		words_add(&parts, "%s=%s/%s/%s", name, a, b, c);
	}
	json_decref(differences);
	return words_take(&parts, "; ");
}

static void only_known_disagreements_differ(void **state)
{
	json_t *a = parse(c5), *b = parse(c5);
	json_t *ext4 = parse("{'type': 'ext4'}"), *xfs = parse("{'type': 'xfs', 'options': 'rw'}");
	json_t *lines = json_at(b, "mitigations.vulnerabilities");
	struct result results[3] = { { .host = a }, { .host = b } };

	(void)state;
	json_set_text(b, "boot", "b");
	json_set_text(json_at(b, "mitigations"), "kpti", "unknown");
	json_set_text(lines, "l1tf", NULL);
	json_set_text(lines, "ghostwrite", "Not affected");
	assert_text(differences_text(results), "");

	results[0].filesystem = ext4;
	results[1].filesystem = xfs;
	json_set_text(json_at(b, "cpu"), "microcode", "0x1");
	json_array_clear(json_at(b, "kernel.parameters"));
	json_set_text(lines, "tsa", "Vulnerable");
	assert_text(
		differences_text(results),
		"microcode=0x5003604/0x1/unknown; boot parameters=pti=on nosmt/none/unknown; "
		"tsa=not listed by this kernel/Vulnerable/unknown; file system=ext4/xfs/unknown");
	json_decref(a);
	json_decref(b);
	json_decref(ext4);
	json_decref(xfs);
}

static json_t *odd_value(struct rng *rng)
{
	static const char *const values[] = {
		"null",
		"true",
		"-1e300",
		"''",
		"' '",
		"[1, null, '\\n']",
		"{'': {}}",
		"'gcc ((('",
		"'Mitigation: \\u001b[2J \\u00e9'",
		"'ééééééééééééééé'",
	};
	char *text = xasprintf("[%s]", values[rng_below(rng, ARRAY_SIZE(values))]);
	json_t *array = parse(text), *value = json_incref(json_array_get(array, 0));

	json_decref(array);
	free(text);
	return value;
}

static void damage(json_t *object, struct rng *rng)
{
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
		if (!rng_below(rng, 3))
			json_object_iter_set_new(object, at, odd_value(rng));
}

/* A result file may have been edited, so any value may be of any type. */
static void damaged_hosts_still_fit(void **state)
{
	static const char *const parts[] = { "cpu", "kernel", "platform",
					     "mitigations.vulnerabilities", "mitigations" };
	struct words labels = { 0 };
	struct rng rng = { 1 };
	json_t *whole = parse(c5);

	(void)state;
	words_split(&labels, "before after", " ");
	for (int round = 0; round < 300; round++) {
		json_t *host = parse(c5);
		const struct result damaged = { .host = host, .filesystem = host };
		const struct result *const both[] = { &(struct result){ .host = whole }, &damaged };
		char *text;
		size_t length, column = 0;
		FILE *out = xmemstream(&text, &length);

		for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
			damage(json_at(host, parts[i]), &rng);
		damage(host, &rng);

		AUTO_JSON *differences = differences_json(both, 2), *hosts = json_pack("[O]", host);
		AUTO_BLOCKS blocks = { 0 };

		add_head(&blocks, &(struct listing){ .result = &damaged });
		add_hosts(&blocks, hosts);
		add_differences(&blocks, differences, &labels);
		render_text(out, &blocks);
		fclose(out);
		for (size_t i = 0; i < length; i++) {
			column = text[i] == '\n' ? 0 : column + 1;
			assert_true(column <= 72 &&
				    (!column || (text[i] >= ' ' && text[i] <= '~')));
		}
		free(text);
		json_decref(host);
	}
	words_free(&labels);
	json_decref(whole);
}

UNIT("host_report")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(head_and_caption_name_what_costs),
		cmocka_unit_test(only_what_calls_pay_for_is_named),
		cmocka_unit_test(an_imported_report_knows_little),
		cmocka_unit_test(only_known_disagreements_differ),
		cmocka_unit_test(damaged_hosts_still_fit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
