#include "side/guest/guest.h"

#include "count/count.h"
#include "host/host.h"
#include "result/counts.h"
#include "side/guest/init.h"
#include "worker/latency.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct guest *guest_create(struct side *side, const struct side_kind *kind)
{
	struct guest *guest = xcalloc(1, sizeof(*guest));

	guest->image.fd = -1;
	side->kind = kind;
	side->emulated = kind != &kvm_guest;
	side->settings = guest;
	return guest;
}

/* Only the file's own name is kept, since its path can hold the user's. */
static void describe(struct side *side)
{
	const struct guest *guest = side->settings;

	json_set_text(side->description, "kernel", basename(side->kernel));
	json_set_text(side->description, "append", guest->append);
	json_set_text(side->description, "accel", side->emulated ? "tcg" : "kvm");
	json_set_text(side->description, "qemu_cpu", guest->cpu_model);
	json_set_number(side->description, "vcpus", guest->vcpus);
	json_set_number(side->description, "memory_mib", guest->memory_mib);
	json_set_text(side->description, "qemu_args", guest->qemu_args);
}

static void describe_beneath(struct side *side)
{
	struct guest *guest = side->settings;
	const json_t *host = guest->beneath = host_describe(NULL);

	json_object_set_new(side->description, "beneath",
			    json_pack("{so so}", "cpu", json_text(json_text_at(host, "cpu.name")),
				      "kernel", json_text(json_text_at(host, "kernel.release"))));
}

static void describe_program(struct side *side, const char *key, const struct bundle *bundle)
{
	json_object_set_new(side->description, key,
			    json_sprintf("%012" PRIx64, bundle_hash(bundle) >> 16));
}

/* With the files of --bench syscost is another program, in which other rows count otherwise. */
static int carry_worker(struct side *side, struct error *err)
{
	struct guest *guest = side->settings;
	struct bundle worker = { 0 };
	const int ret = bundle_of_syscost(&worker, guest->unlinked, err);

	describe_program(side, "program", &worker);
	if (guest->unlinked)
		describe_program(side, "bench_program", &guest->programs);
	bundle_add_bundle(&guest->programs, &worker, GUEST_WORKER);
	bundle_free(&worker);
	return ret;
}

int guest_load(struct side *side, struct error *err)
{
	struct guest *guest = side->settings;

	describe(side);
	if (image_of_kernel(&guest->image, side->kernel, err))
		return -1;
	if (side->kind->counting) {
		guest->counted = counted_kernel_create();
		if (guest->symbols && image_symbols(&guest->counted->symbols, guest->symbols, err))
			return -1;
		guest->counted->symbols_given = guest->symbols;
		guest->counted->vmlinux_fd =
			image_debug_file(side->kernel, guest->symbols, &guest->counted->vmlinux_id);
		/* Under -icount, the TSC counts the guest's nanoseconds. */
		guest->tsc_khz = 1000000;
		json_object_set_new(side->description, "qemu", qemu_version());
		json_set_number(side->description, "count_method", COUNT_METHOD);
	} else {
		describe_beneath(side);
		guest->tsc_khz = side->emulated ? (unsigned int)lround(tsc_ghz() * 1e6) : 0;
	}
	if (qemu_check(side, err) || bundle_of_syscost(&guest->programs, NULL, err) ||
	    (guest->counted && carry_worker(side, err)))
		return -1;
	guest->preparation = json_object();
	return preparation_plan(guest->modules, guest->setup, &guest->programs, guest->preparation,
				side->description, err);
}

int guest_derive(struct side *copy, const char *append, struct error *err)
{
	const struct guest *original = copy->settings;
	struct guest *guest = guest_create(copy, copy->kind);

	*guest = *original;
	guest->is_derived = true;
	guest->append = xasprintf("%s%s%s", original->append,
				  *original->append && *append ? " " : "", append);
	guest->image = image_share(&original->image);
	guest->programs = bundle_share(&original->programs);
	json_incref(guest->beneath);
	json_incref(guest->preparation);
	describe(copy);
	if (guest->counted) {
		guest->vcpus = copy->nr_cpus;
		guest->plugin = plugin_create(guest->counted, guest->vcpus > 1, err);
		return guest->plugin ? 0 : -1;
	}
	return qemu_check(copy, err);
}

void guest_free(void *settings)
{
	struct guest *guest = settings;

	image_close(&guest->image);
	bundle_free(&guest->programs);
	plugin_free(guest->plugin);
	if (!guest->is_derived)
		counted_kernel_free(guest->counted);
	json_decref(guest->beneath);
	json_decref(guest->preparation);
	free(guest->append);
	free(guest);
}
