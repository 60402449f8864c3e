#include "worker/sampler.h"

#include "util/clock.h"
#include "util/file.h"
#include "worker/placement.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <syscost/sys.h>
#include <unistd.h>

#define PAGE_BYTES 4096UL
#define CYCLES_PER_NS 4
#define RESUME_FLAG (1 << 16)

struct record {
	struct perf_event_header header;
	uint64_t address;
	uint32_t pid, tid;
	uint64_t time_ns;
	uint64_t abi, cx, flags;
};

/* Of the whole CPU: an event of our own would make forks dearer, and miss brief children. */
static int open_event(int cpu, bool by_clock, int64_t period_ns)
{
	const struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = by_clock ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE,
		.config = by_clock ? PERF_COUNT_SW_CPU_CLOCK
				   : PERF_COUNT_HW_CPU_CYCLES | pmu_of_cpu("", cpu),
		.sample_period = (uint64_t)period_ns * (by_clock ? 1 : CYCLES_PER_NS),
		.sample_type =
			PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_INTR,
		.sample_regs_intr = 1 << PERF_REG_X86_CX | 1 << PERF_REG_X86_FLAGS,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};

	return (int)sys5(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* Some hypervisors accept the event and count nothing. */
static bool is_counting(int fd)
{
	uint64_t cycles = 0;

	return fd >= 0 && read(fd, &cycles, sizeof(cycles)) > 0 && cycles;
}

/* Above the limit, the kernel would pause the event for the rest of each tick. */
static int64_t shortest_period_ns(void)
{
	char *text = read_attribute("/proc/sys/kernel/perf_event_max_sample_rate");
	const long per_s = text ? strtol(text, NULL, 10) : 0;

	free(text);
	return per_s > 0 ? 2 * NS_PER_S / per_s : 0;
}

static int refusal(int ret, struct error *err)
{
	if (ret == -EACCES || ret == -EPERM)
		return error_set(
			err,
			"sampling a CPU takes root, or kernel.perf_event_paranoid of 0 or less; "
			"or CAP_PERFMON and CAP_SYSLOG, with that setting at 2 or less");
	if (ret == -ENOSYS)
		return error_set(err, "this kernel lacks CONFIG_PERF_EVENTS");
	return error_set(err, "perf_event_open: %s (it takes Linux 4.1 or later)", strerror(-ret));
}

int sampler_open(struct sampler *sampler, int cpu, int64_t period_ns, struct error *err)
{
	const int64_t shortest_ns = shortest_period_ns();

	period_ns = MAX(period_ns, shortest_ns);
	*sampler = (struct sampler){ .fd = open_event(cpu, false, period_ns) };
	if (!is_counting(sampler->fd)) {
		sampler_close(sampler);
		*sampler = (struct sampler){ .fd = open_event(cpu, true, period_ns),
					     .by_clock = true };
	}
	if (sampler->fd < 0)
		return refusal(sampler->fd, err);

	void *ring = mmap(NULL, PAGE_BYTES + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
			  sampler->fd, 0);

	if (ring == MAP_FAILED)
		return error_set(err, "cannot map the samples: %s; see kernel.perf_event_mlock_kb",
				 strerror(errno));
	sampler->ring = ring;
	return 0;
}

/* SYSCALL leaves its return address in RCX, and a fault sets the resume flag. INT does neither. */
static bool has_just_returned(const struct record *record)
{
	char before[2];
	const struct iovec ours = { before, sizeof(before) };
	const struct {
		uint64_t address;
		size_t length;
	} theirs = { record->address - sizeof(before), sizeof(before) };

	return record->cx == record->address || (record->flags & RESUME_FLAG) ||
	       (sys6(SYS_process_vm_readv, record->pid, &ours, 1, &theirs, 1, 0) > 0 &&
		!memcmp(before, "\xcd\x80", sizeof(before)));
}

bool sampler_next(struct sampler *sampler, struct sighting *sighting)
{
	struct perf_event_mmap_page *page = sampler->ring;
	const char *data = (const char *)sampler->ring + PAGE_BYTES;
	struct record record = { 0 };

	while (record.header.type != PERF_RECORD_SAMPLE) {
		const uint64_t tail = page->data_tail;
		const uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);

		if (tail == head)
			return false;
		/*
		 * The kernel tells of a loss only with the next sample, which may be another run's.
		 */
		sampler->has_gaps |= head - tail + 2 * sizeof(record) > RING_BYTES;
		for (size_t i = 0; i < sizeof(record); i++)
			((char *)&record)[i] = data[(tail + i) % RING_BYTES];
		sampler->has_gaps |= record.header.type == PERF_RECORD_THROTTLE;
		__atomic_store_n(&page->data_tail, tail + record.header.size, __ATOMIC_RELEASE);
	}

	const bool in_kernel =
		(record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;

	*sighting = (struct sighting){ record.address, (int64_t)record.time_ns, (int)record.pid,
				       in_kernel, !in_kernel && has_just_returned(&record) };
	return true;
}

void sampler_close(struct sampler *sampler)
{
	if (sampler->ring)
		munmap(sampler->ring, PAGE_BYTES + RING_BYTES);
	if (sampler->fd >= 0)
		close(sampler->fd);
}
