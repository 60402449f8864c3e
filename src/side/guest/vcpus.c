#include "side/guest/guest.h"

#include "util/file.h"
#include "worker/placement.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* For QEMU's own threads. */
#define SPARE_CPUS 2

/* QEMU calls its threads "CPU 0/KVM" and so on. Gives -1 for any other. */
static long vcpu_number(pid_t qemu, int thread)
{
	char *name = read_attribute("/proc/%d/task/%d/comm", qemu, thread), *end;
	long number = -1;

	if (name && !strncmp(name, "CPU ", 4)) {
		number = strtol(name + 4, &end, 10);
		number = *end == '/' ? number : -1;
	}
	free(name);
	return number;
}

static void home_in(struct cpus *home, const struct guest *guest, const struct topology *host)
{
	*home = (struct cpus){ 0 };
	for (unsigned int i = 0; i < guest->vcpus + SPARE_CPUS && i < host->count; i++)
		cpus_add(home, host->order[i]);
}

void vcpus_home(struct cpus *home, const struct guest *guest)
{
	struct topology host;

	topology_read(&host, "", &guest->host_cpus);
	home_in(home, guest, &host);
	topology_free(&host);
}

/* Like the host, a guest uses its CPU 0 last. */
static int host_cpu(const struct topology *host, const struct guest *guest, long vcpu)
{
	return host->count ? host->order[((vcpu ?: guest->vcpus) - 1) % host->count] : -1;
}

static unsigned int pin_threads(pid_t qemu, DIR *threads, const struct guest *guest,
				const struct topology *host)
{
	unsigned int pinned = 0;
	struct cpus spare;

	home_in(&spare, guest, host);
	for (unsigned int i = 0; guest->vcpus < host->count && i < guest->vcpus; i++)
		cpus_remove(&spare, host->order[i]);
	for (const struct dirent *entry; (entry = readdir(threads));) {
		const int thread = (int)strtol(entry->d_name, NULL, 10);
		const long vcpu = thread > 0 ? vcpu_number(qemu, thread) : -1;

		if (vcpu >= 0)
			pinned += !cpus_pin(thread, host_cpu(host, guest, vcpu));
		else if (thread > 0)
			cpus_confine(thread, &spare);
	}
	return pinned;
}

bool vcpus_pin(pid_t qemu, const struct guest *guest)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task", qemu);
	DIR *threads = opendir(path);
	struct topology host;

	if (!threads)
		return false;
	topology_read(&host, "", &guest->host_cpus);

	const unsigned int pinned = pin_threads(qemu, threads, guest, &host);

	topology_free(&host);
	closedir(threads);
	return pinned >= guest->vcpus;
}
