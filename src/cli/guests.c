#include "cli/cli.h"
#include "side/guest/guest.h"

#include <math.h>
#include <strings.h>
#include <sys/param.h>

/* With one, the kernel patches out its locking, and is not what servers run. */
#define DEFAULT_VCPUS 2

static int choose_vcpus(struct side *side, double wanted, struct error *err)
{
	struct guest *guest = side->settings;

	if (cpus_choose(&guest->host_cpus, side->cpus, err))
		return -1;

	const unsigned int nr_host = cpus_count(&guest->host_cpus);
	const unsigned int count = isnan(wanted)
					   ? MIN(nr_host, side->cpus ? MAX_VCPUS : DEFAULT_VCPUS)
					   : (unsigned int)wanted;

	if (count > nr_host && !side->emulated)
		return error_set(err,
				 "--vcpus %u: each is pinned to a CPU of its own, and only %u "
				 "may be used",
				 count, nr_host);
	side->nr_cpus = guest->vcpus = count;
	return 0;
}

int guest_from_options(struct side *side, const struct options *options, size_t at, bool counting,
		       struct error *err)
{
	const enum option_id ours = option_with(options, FOR_GUEST | FOR_BOOT);
	const char *accel = side_text(options, OPT_ACCEL, at);
	const bool emulated = accel ? !strcasecmp(accel, "tcg") : counting;

	if (ours && !option_given(options, OPT_KERNEL))
		return error_set(err, "--%s is for a guest, and needs --kernel IMAGE",
				 option_table[ours].name);
	if (!ours)
		return 0;
	if (side->wrap)
		return error_set(err,
				 "--wrap cannot go with --kernel: syscost is the guest's init. "
				 "--with does work there");
	if (counting && !emulated)
		return error_set(err, "only an emulated CPU can count; leave out --accel");

	struct guest *guest = guest_create(side, counting   ? &counted_guest
						 : emulated ? &tcg_guest
							    : &kvm_guest);

	side->kernel = side_text(options, OPT_KERNEL, at);
	guest->append = xstrdup(side_text(options, OPT_APPEND, at));
	guest->cpu_model =
		side_text(options, OPT_QEMU_CPU, at) ?: (side->emulated ? EMULATED_CPU : "host");
	guest->qemu_args = side_text(options, OPT_QEMU_ARGS, at);
	guest->symbols = side_text(options, OPT_SYMBOLS, at);
	guest->unlinked = own_unlinked_program();
	guest->modules = side_text(options, OPT_MODULES, at);
	guest->setup = side_text(options, OPT_SETUP, at);
	guest->memory_mib = (unsigned int)side_number(options, OPT_MEMORY, at);
	return choose_vcpus(side, counting ? 1 : side_number(options, OPT_VCPUS, at), err)
		       ?: guest_load(side, err);
}
