#include "cli/guests.h"

#include "cli/own.h"
#include "cli/sides.h"
#include "result/conditions.h"
#include "side/guest/guest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* With one, the kernel patches out its locking, and is not what servers run. */
#define DEFAULT_VCPUS 2
#define MAX_VCPUS 255
#define MIN_MEMORY_MIB 64
#define MAX_MEMORY_MIB (1024 * 1024)
/* Old enough to need KPTI and retpolines, new enough for today's distributions. */
#define EMULATED_CPU "Haswell"

const struct cli_option guest_options[] = {
	{ "kernel", "IMAGE", "boot this bzImage under QEMU, or with --reboot on --host", 0 },
	{ "append", "ARGS", "its boot arguments, such as pti=off", 0 },
	{ "accel", "kvm|tcg", "kvm is the default; tcg emulates, and shows direction only", 0 },
	{ "qemu-cpu", "MODEL", "as for QEMU's -cpu (default: host; " EMULATED_CPU " under tcg)",
	  0 },
	{ "vcpus", "N", "the guest's CPUs (default: 2, or one for each of --cpu)", 0 },
	{ "memory", "SIZE", "the guest's memory, in MiB or as 2G (default 1G)", 0 },
	{ "qemu-args", "ARGS", "more arguments for QEMU, quoted as one", 0 },
	{ "modules", "LIST", "load these .ko files in the guest, each with any parameters", 0 },
	{ "setup", "CMD", "then run this in the guest, before measuring", 0 },
	{ 0 },
};

static int parse_memory(const char *text, unsigned int *mib, struct error *err)
{
	static const char *const suffixes[] = { "", "M", "MB", "MiB", "G", "GB", "GiB" };
	char *end;
	const double number = strtod(text, &end);
	const double wanted = toupper((unsigned char)*end) == 'G' ? number * 1024 : number;

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (strcasecmp(end, suffixes[i]) ||
		    !(wanted >= MIN_MEMORY_MIB && wanted <= MAX_MEMORY_MIB))
			continue;
		*mib = (unsigned int)wanted;
		return 0;
	}
	return error_set(err, "--memory takes a size from %dM to %dG, such as 512M, not '%s'",
			 MIN_MEMORY_MIB, MAX_MEMORY_MIB / 1024, text);
}

static int choose_vcpus(struct side *side, const char *text, struct error *err)
{
	struct guest *guest = side->settings;

	if (cpus_choose(&guest->host_cpus, side->cpus, err))
		return -1;

	const unsigned int nr_host = cpus_count(&guest->host_cpus);
	char *end = NULL;
	const long count = text ? strtol(text, &end, 10)
				: MIN(nr_host, side->cpus ? MAX_VCPUS : DEFAULT_VCPUS);

	if ((end && *end) || count < 1 || count > MAX_VCPUS)
		return error_set(err, "--vcpus takes a whole number from 1 to %d, not '%s'",
				 MAX_VCPUS, text);
	if (count > nr_host && !side->emulated)
		return error_set(err,
				 "--vcpus %ld: each is pinned to a CPU of its own, and only %u "
				 "may be used",
				 count, nr_host);
	side->nr_cpus = guest->vcpus = (unsigned int)count;
	return 0;
}

static int refuse_guest_options(const struct args *args, struct error *err)
{
	for (const struct cli_option *option = guest_options; option->name; option++)
		if (arg_count(args, option->name))
			return error_set(err, "--%s is for a guest, and needs --kernel IMAGE",
					 option->name);
	return 0;
}

int guest_from_args(struct side *side, const struct args *args, size_t at, bool counting,
		    struct error *err)
{
	const char *accel = side_value(args, "accel", at) ?: counting ? "tcg" : "kvm";
	const char *memory = side_value(args, "memory", at);

	if (!arg_count(args, "kernel"))
		return refuse_guest_options(args, err);
	if (side->wrap)
		return error_set(err,
				 "--wrap cannot go with --kernel: syscost is the guest's init. "
				 "--with does work there");
	if (strcmp(accel, "kvm") && strcmp(accel, "tcg"))
		return error_set(err, "--accel takes kvm or tcg, not '%s'", accel);

	if (counting && strcmp(accel, "tcg"))
		return error_set(err, "only an emulated CPU can count; leave out --accel");

	struct guest *guest = guest_create(side, counting		? &counted_guest
						 : strcmp(accel, "tcg") ? &kvm_guest
									: &tcg_guest);

	side->kernel = side_value(args, "kernel", at);
	guest->append = xstrdup(side_value(args, "append", at) ?: "");
	guest->cpu_model =
		side_value(args, "qemu-cpu", at) ?: (side->emulated ? EMULATED_CPU : "host");
	guest->qemu_args = side_value(args, "qemu-args", at);
	guest->symbols = side_value(args, "symbols", at);
	guest->unlinked = own_unlinked_program();
	guest->modules = side_value(args, "modules", at);
	guest->setup = side_value(args, "setup", at);
	if (parse_memory(memory ?: DEFAULT_MEMORY, &guest->memory_mib, err) ||
	    choose_vcpus(side, counting ? "1" : side_value(args, "vcpus", at), err))
		return -1;
	return guest_load(side, err);
}
