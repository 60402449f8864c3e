/*
 * Tells two CPUs apart. From QEMU 10 on, code that they take turns at has the number of whichever
 * came first built in, so a callback cannot go by the one that it is given.
 */
#include "count/qemu/follow.h"
#include "count/qemu/interface.h"

#include <stdlib.h>
#include <string.h>

static void *find_register(const char *name)
{
	struct glib_array *all = qemu_plugin_get_registers();

	for (size_t i = 0; i < all->length; i++) {
		const struct qemu_register *at =
			(const void *)(all->data + i * g_array_get_element_size(all));

		if (!strcmp(at->name, name))
			return at->handle;
	}
	abort();
}

static uint64_t read_register(void *handle)
{
	static struct glib_array *bytes;
	uint64_t value;

	bytes = bytes ?: g_byte_array_new();
	bytes->length = 0;
	qemu_plugin_read_register(handle, bytes);
	if (bytes->length != sizeof(value))
		abort();
	memcpy(&value, bytes->data, sizeof(value));
	return value;
}

/* One of the two bases of GS always leads to the CPU's own data. */
unsigned int cpu_by_registers(void)
{
	static void *active, *inactive;
	static uint64_t first;

	if (!first) {
		active = find_register("gs_base");
		inactive = find_register("k_gs_base");
	}

	uint64_t base = read_register(active);

	if (base < FIRST_KERNEL_ADDRESS)
		base = read_register(inactive);
	first = first ?: base;
	return base != first;
}
