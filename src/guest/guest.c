#include "guest/guest.h"

#include "guest/qemu.h"
#include "worker/latency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct guest *guest_create(struct side *side, bool emulated)
{
	struct guest *guest = xcalloc(1, sizeof(*guest));

	guest->image.fd = guest->program.fd = -1;
	side->launcher = emulated ? &tcg_launcher : &kvm_launcher;
	side->emulated = emulated;
	side->settings = guest;
	return guest;
}

struct guest *guest_of(const struct side *side)
{
	return side->launcher == &tcg_launcher || side->launcher == &kvm_launcher ? side->settings
										  : NULL;
}

/* Only the file's own name is kept, since its path can hold the user's. */
static void describe(struct side *side)
{
	const struct guest *guest = side->settings;

	json_set_text(side->description, "kernel", basename(guest->kernel));
	json_set_text(side->description, "append", guest->append);
	json_set_text(side->description, "accel", side->emulated ? "tcg" : "kvm");
	json_set_text(side->description, "qemu_cpu", guest->cpu_model);
	json_set_number(side->description, "vcpus", guest->vcpus);
	json_set_number(side->description, "memory_mib", guest->memory_mib);
	json_set_text(side->description, "qemu_args", guest->qemu_args);
}

int guest_load(struct side *side, struct error *err)
{
	struct guest *guest = side->settings;

	describe(side);
	if (side->emulated)
		guest->tsc_khz = (unsigned int)lround(tsc_ghz() * 1e6);
	if (image_of_kernel(&guest->image, guest->kernel, err) || qemu_check(side, err))
		return -1;
	return image_of_syscost(&guest->program, err);
}

int guest_derive(struct side *side, const struct side *base, const char *append, struct error *err)
{
	const struct guest *original = base->settings;

	*side = *base;
	side->label = NULL;
	side->description = json_deep_copy(base->description);

	struct guest *guest = guest_create(side, base->emulated);

	*guest = *original;
	guest->last_words = (struct words){ 0 };
	guest->append = xasprintf("%s%s%s", original->append, *original->append ? " " : "", append);
	guest->image = image_share(&original->image);
	guest->program = image_share(&original->program);
	describe(side);
	return qemu_check(side, err);
}

void guest_free(void *settings)
{
	struct guest *guest = settings;

	image_close(&guest->image);
	image_close(&guest->program);
	words_free(&guest->last_words);
	free(guest->append);
	free(guest);
}

void guests_equip(struct plan *plan)
{
	bool uses_files = false;

	for (size_t i = 0; i < plan->nr_tasks; i++)
		uses_files |= !!(plan->tasks[i].bench->flags & BENCH_FILES);
	for (size_t i = 0; i < plan->nr_sides; i++)
		if (guest_of(&plan->sides[i]))
			guest_of(&plan->sides[i])->wants_disk = uses_files;
}

static const struct guest *faulty_guest(const struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_sides; i++) {
		const struct guest *guest = guest_of(&plan->sides[i]);

		if (guest && guest->fault)
			return guest;
	}
	return NULL;
}

void guests_say_last_words(const struct plan *plan)
{
	const struct guest *guest = faulty_guest(plan);

	if (!guest || !guest->last_words.count)
		return;
	say("the end of its console log:");
	for (size_t i = 0; i < guest->last_words.count; i++)
		say("| %s", guest->last_words.at[i]);
}

enum guest_fault guests_fault(const struct plan *plan)
{
	const struct guest *guest = faulty_guest(plan);

	return guest ? guest->fault : GUEST_SOUND;
}
