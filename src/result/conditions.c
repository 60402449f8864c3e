/* The table of conditions, and the wording of those that need more than a pattern. */
#include "result/conditions.h"

#include "host/mitigations.h"

#include <stdlib.h>
#include <string.h>

static void say_cpu(struct words *items, const struct result *result)
{
	const char *name = json_text_at(result->host, "cpu.name");
	const char *generation = json_text_at(result->host, "cpu.microarchitecture");

	if (name && generation && !strstr(name, generation))
		words_add(items, "%s (%s)", name, generation);
	else if (name || generation)
		words_add(items, "%s", name ? name : generation);
}

static void say_online(struct words *items, const struct result *result)
{
	const double online = json_number_at(result->host, "cpu.online");

	if (online > 0)
		words_add(items, "%g CPU%s", online, online == 1 ? "" : "s");
}

/* "x86_64-linux-gnu-gcc-13 (Ubuntu 13.2.0-23ubuntu4) 13.2.0" is "gcc 13.2.0". */
static void say_compiler(struct words *items, const struct result *result)
{
	const char *compiler = json_text_at(result->host, "kernel.compiler") ?: "";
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
	if (*compiler)
		words_add(items, "%s", compiler);
}

static void say_platform(struct words *items, const struct result *result)
{
	const json_t *platform = json_at(result->host, "platform");
	const char *hypervisor = json_text_at(platform, "hypervisor");
	const char *cloud = json_text_at(platform, "cloud");
	const char *type = json_text_at(platform, "instance_type");

	if (cloud)
		words_add(items, "%s%s%s", strcmp(cloud, "ec2") ? cloud : "EC2", type ? " " : "",
			  type ? type : "");
	if (text_is(hypervisor, "tcg"))
		words_add(items, "emulated by QEMU (TCG)");
	else if (hypervisor)
		words_add(items, "%s guest", hypervisor);
	else if (json_is_boolean(json_at(platform, "bare_metal")))
		words_add(items, json_true_at(platform, "bare_metal")
					 ? "bare metal"
					 : "guest of an unknown hypervisor");
}

static void say_mitigations(struct words *items, const struct result *result)
{
	mitigations_paid(items, result->host);
}

static void say_vulnerable(struct words *items, const struct result *result)
{
	mitigations_lacking(items, result->host);
}

static void say_filesystem(struct words *items, const struct result *result)
{
	const char *type = json_text_at(result->filesystem, "type");
	struct words each = { 0 };

	/* With spaces, so that a long list can be wrapped between its options. */
	words_split(&each, json_text_at(result->filesystem, "options") ?: "", ",");

	AUTO_FREE char *list = words_take(&each, ", ");

	if (type)
		words_add(items, *list ? "%s (%s)" : "%s", type, list);
}

#define IS(subject, at, title, difference) \
	.topic = TOPIC_##subject, .path = (at), .name = (title), .meaning = OTHER_##difference

const struct condition conditions[] = {
	{ IS(CPU, "host.cpu.name", "CPU name", MACHINE), .say = say_cpu, .brief = true,
	  .several = "CPUs" },
	{ IS(CPU, "host.cpu.vendor", "vendor", MACHINE) },
	{ IS(CPU, "host.cpu.family", "family", MACHINE), .head = "family %" },
	{ IS(CPU, "host.cpu.model", "model", MACHINE), .head = "model %" },
	{ IS(CPU, "host.cpu.stepping", "stepping", MACHINE), .head = "stepping %" },
	{ IS(CPU, "host.cpu.microarchitecture", "microarchitecture", MACHINE) },
	{ IS(CPU, "host.cpu.microcode", "microcode", KERNEL), .head = "microcode %" },
	{ IS(CPU, "host.cpu.online", "CPUs online", SETTING), .say = say_online },
	{ IS(CPU, "host.cpu.smt", "SMT", SETTING), .head = "SMT on|SMT off" },
	{ IS(CPU, "host.cpu.pcid", "PCID", KERNEL), .head = "PCID|no PCID" },
	{ IS(CPU, "host.cpu.invpcid", "INVPCID", KERNEL), .head = "INVPCID|no INVPCID" },

	{ IS(KERNEL, "host.kernel.release", "kernel release", KERNEL), .head = "%", .brief = true },
	{ IS(KERNEL, "host.kernel.build", "kernel build", KERNEL) },
	{ IS(KERNEL, "host.kernel.build_id", "kernel build ID", KERNEL) },
	{ IS(KERNEL, "host.kernel.compiler", "kernel compiler", KERNEL), .say = say_compiler },
	{ IS(KERNEL, "host.kernel.preemption", "preemption", KERNEL), .head = "preemption %" },
	{ IS(KERNEL, "host.kernel.hz", "HZ", KERNEL), .head = "HZ %" },
	{ IS(KERNEL, "host.kernel.idle_driver", "idle driver", KERNEL), .head = "idle driver %" },
	{ IS(KERNEL, "host.kernel.clocksource", "clock source", KERNEL) },
	{ IS(KERNEL, "side.kernel", "kernel image", KERNEL) },
	{ IS(BOOT, "host.kernel.parameters", "boot parameters", KERNEL), .head = "%" },
	{ IS(BOOT, "host.kernel.command_line_hash", "command line's hash", KERNEL) },
	{ IS(BOOT, "host.boot", "boot", BOOT) },

	{ IS(PLATFORM, "host.platform.bare_metal", "bare metal", MACHINE), .say = say_platform,
	  .brief = true },
	{ IS(PLATFORM, "host.platform.hypervisor", "hypervisor", MACHINE) },
	{ IS(PLATFORM, "host.platform.cloud", "cloud", MACHINE) },
	{ IS(PLATFORM, "host.platform.instance_type", "instance type", MACHINE),
	  .several = "instance types" },
	{ IS(PLATFORM, "side.beneath.cpu", "CPU under the guest", MACHINE), .head = "on %",
	  .brief = true },
	{ IS(PLATFORM, "side.beneath.kernel", "kernel under the guest", MACHINE),
	  .head = "under Linux %" },

	{ IS(MITIGATIONS, "host.mitigations.kpti", "KPTI", KERNEL), .say = say_mitigations,
	  .brief = true },
	{ IS(MITIGATIONS, "host.mitigations.retpoline", "retpoline", KERNEL) },
	{ IS(MITIGATIONS, "host.mitigations.spectre_v2_mode", "Spectre v2 mode", KERNEL) },
	{ IS(VULNERABLE, "host.mitigations.vulnerabilities", NULL, KERNEL), .say = say_vulnerable,
	  .members = "*" },

	{ IS(FILESYSTEM, "filesystem.type", "file system", SETTING), .say = say_filesystem,
	  .several = "file systems" },
	{ IS(FILESYSTEM, "filesystem.options", "mount options", SETTING),
	  .several = "mount options" },
	{ IS(FILESYSTEM, "filesystem.journal", "journal", SETTING), .head = "|no journal" },
	{ IS(FILESYSTEM, "filesystem.rotational", "rotational", SETTING),
	  .head = "rotational|not rotational" },
	{ IS(FILESYSTEM, "filesystem.write_cache", "write cache", SETTING), .head = "%" },
	{ IS(FILESYSTEM, "filesystem.fsync_free", "fsync is free", SETTING),
	  .head = "fsync is free|" },
	{ IS(FILESYSTEM, "filesystem.driver", "disk driver", SETTING),
	  .caveat = "file rows also compare drivers" },

	{ IS(SETTING, "side.with", "--with", SETTING), .head = "--with %", .brief = true,
	  .absent = "none", .several = "--with settings" },
	{ IS(SETTING, "side.wrap", "--wrap", SETTING), .head = "--wrap '%'", .brief = true,
	  .absent = "none", .several = "--wrap commands" },
	{ IS(SETTING, "side.append", "--append", KERNEL), .head = "--append '%'", .brief = true },
	{ IS(SETTING, "side.rebooted", "way of booting", SETTING), .head = "booted by %" },
	{ IS(SETTING, "side.qemu_args", "--qemu-args", SETTING), .head = "--qemu-args '%'",
	  .brief = true, .absent = "none" },
	{ IS(SETTING, "side.modules", "--modules", SETTING), .head = "--modules '%'", .brief = true,
	  .absent = "none" },
	{ IS(SETTING, "side.setup", "--setup", SETTING), .head = "--setup '%'", .brief = true,
	  .absent = "none" },
	{ IS(SETTING, "side.memory_mib", "--memory", SETTING) },

	{ IS(TOOL, "tool.version", "syscost's version", SETTING), .head = "syscost %",
	  .brief = true, .caveat = "a row that was corrected in between may have moved" },
	{ IS(TOOL, "tool.compiler", "syscost's compiler", WORK), .head = "%", .brief = true,
	  .of_times = true,
	  .caveat = "rows that fork, exec or fault also compare syscost's programs" },
	{ IS(TOOL, "tool.libc", "syscost's C library", SETTING),
	  .caveat = "rows that call through it also compare libraries" },
	{ IS(TOOL, "tool.static", "static linking", SETTING),
	  .caveat = "rows that fork also compare how much the program has mapped" },
	{ IS(TOOL, "pace.batch_ms", "pace (ms a batch)", WORK), .head = "batches of % ms",
	  .brief = true },
	{ IS(TOOL, "pace.deferred_ms", "pace (ms a deferred batch)", WORK) },
	/* Its CPU gains features, for which the kernel has other code. */
	{ IS(TOOL, "side.qemu", "QEMU's version", WORK), .head = "QEMU %", .brief = true,
	  .is_version = true },
	{ IS(TOOL, "side.count_method", "syscost's method of counting", WORK) },
	{ IS(TOOL, "emulated", "emulation", WORK) },

	{ IS(ROW, "calls", "calls", WORK) },
	{ IS(ROW, "source", "source", WORK), .absent = "built in" },
	{ IS(ROW, "count.program", "the build of syscost, on which this count depends", WORK) },
	{ IS(ROW, "method", "method", WORK) },
	{ IS(ROW, "facts", NULL, WORK), .members = "*_version" },
	{ IS(ROW, "facts.shell", "shell", WORK) },
	{ IS(ROW, "facts.output", "where the output went", WORK), .absent = "/dev/null" },
	{ IS(ROW, "facts.locale", "locale", WORK) },
	{ IS(ROW, "cpus", "the CPUs used", SETTING), .caveat = "the ratios also compare those" },
	{ 0 },
};
