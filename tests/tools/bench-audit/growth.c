/* Does anything pile up from batch to batch? */
#include "census.h"
#include "worker/audit/audit.h"

/* A leak grows in every one of these; a cache or a pool that fills up does not. */
#define BATCHES 4

static bool keeps_growing(const struct census *censuses, size_t count, enum resource resource)
{
	for (size_t i = 1; i < count; i++)
		if (censuses[i].held[resource] <= censuses[i - 1].held[resource])
			return false;
	return true;
}

static enum resource first_growing(const struct census *censuses, size_t count)
{
	enum resource resource = 0;

	while (resource < RESOURCES && !keeps_growing(censuses, count, resource))
		resource++;
	return resource;
}

int audit_growth(struct audit *audit, const struct bench *bench)
{
	struct census censuses[BATCHES + 1];
	enum resource growing = RESOURCES;
	uint64_t n = 1;

	if (is_job(bench) || bench->flags & BENCH_LONG)
		return audit_skip(audit, "too long to repeat");
	TRY(audit_begin(audit, bench, false));
	for (;; n *= 2) {
		TRY(audit_batch(audit, n, NULL));
		if (!audit_can_double(audit, n))
			break;
	}
	census_take(&censuses[0], &audit->tracees, audit->dir);
	for (size_t i = 1; i <= BATCHES; i++) {
		TRY(audit_batch(audit, n, NULL));
		census_take(&censuses[i], &audit->tracees, audit->dir);
		growing = first_growing(censuses, i + 1);
		if (growing == RESOURCES)
			return audit_finish(audit);
	}
	return audit_fail(audit, "leaks %s: %ld more after %lu operations", resource_names[growing],
			  censuses[BATCHES].held[growing] - censuses[0].held[growing],
			  (unsigned long)(BATCHES * n));
}
