/* The guest's end of the scratch disk. */
#include "side/guest/init.h"

#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#define PROBE_PATIENCE_NS (10 * NS_PER_S)

/* The host offers one disk by both routes, since few kernels have both drivers built in. */
static const struct route {
	const char *name;
	const char *driver;
	const char *device;
} routes[] = {
	{ "nvme", "/sys/bus/pci/drivers/nvme", "/dev/nvme0n1" },
	{ "virtio-blk", "/sys/bus/virtio/drivers/virtio_blk", "/dev/vda" },
};

static int mount_by(const struct route *route, struct error *err)
{
	const int64_t deadline_ns = now_ns() + PROBE_PATIENCE_NS;

	/* Otherwise a kernel thread would be zeroing inode tables beside the benchmarks. */
	while (mount(route->device, GUEST_SCRATCH, "ext4", 0, "noinit_itable")) {
		const bool probing = errno == ENOENT || errno == ENXIO;

		if (errno == ENODEV)
			return error_set(err, "the guest's kernel has no ext4 built in");
		if (!probing)
			return error_set(err, "the guest cannot mount its scratch disk: %s",
					 strerror(errno));
		if (now_ns() > deadline_ns)
			return error_set(err, "%s did not appear in the guest (CONFIG_DEVTMPFS?)",
					 route->device);
		sleep_ns(10 * NS_PER_MS);
	}
	return 0;
}

const char *guest_mount_disk(struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(routes); i++)
		if (is_directory(routes[i].driver))
			return mount_by(&routes[i], err) ? NULL : routes[i].name;
	error_format(err, "the guest's kernel has neither NVMe nor virtio-blk built in, so it has "
			  "no scratch disk");
	return NULL;
}
