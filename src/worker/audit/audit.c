#include "worker/audit/audit.h"

#include "util/clock.h"
#include "worker/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_OPS 256
#define CHEAP_NS (2 * NS_PER_MS)

static int check_stop(struct audit *audit, enum stop stop)
{
	if (stop == STOP_BREAKPOINT)
		return 0;
	if (stop == STOP_LIMIT)
		audit->cut_short = true;
	else if (stop == STOP_HUNG)
		audit_fail(audit, "it hangs");
	else if (!audit->orders->finished)
		audit_fail(audit, "it %s", wait_status_text(audit->tracees.status));
	else if (!*audit->verdict.outcome.reason)
		audit->verdict.outcome = audit->orders->outcome;
	return -1;
}

static int settle(struct audit *audit)
{
	return check_stop(audit, tracees_settle(&audit->tracees));
}

/* Where calls are counted, each of a partner's has to be on the right side of the breakpoint. */
static int step(struct audit *audit, bool with_partners)
{
	TRY(check_stop(audit, tracees_resume(&audit->tracees)));
	return with_partners ? settle(audit) : 0;
}

int audit_begin(struct audit *audit, const struct bench *bench, bool see_calls)
{
	char name[] = "audit.XXXXXX";
	void *shared = mmap(NULL, sizeof(*audit->orders), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED)
		return audit_fail(audit, "mmap: %s", strerror(errno));
	audit->orders = shared;
	audit->bench = bench;
	audit->dir = mkdtemp(name) ? realpath(name, NULL) : NULL;
	if (!audit->dir)
		return audit_fail(audit, "cannot make a directory: %s", strerror(errno));
	audit->tracees.see_calls = see_calls;

	const pid_t pid = tracees_fork(&audit->tracees);

	if (!pid)
		subject_main(bench, audit->dir, audit->orders);
	if (pid < 0)
		return audit_skip(audit, "cannot trace here: %s", strerror(-pid));
	return check_stop(audit, tracees_run(&audit->tracees)) ?: settle(audit);
}

int audit_batch(struct audit *audit, uint64_t n, struct call_tally *tally)
{
	const int64_t start_ns = now_ns();

	audit->orders->ops = n;
	TRY(step(audit, tally));
	audit->tracees.tally = tally;

	const int ret = step(audit, tally);

	audit->tracees.tally = NULL;
	TRY(ret);
	TRY(step(audit, true));
	audit->batch_ns = now_ns() - start_ns;
	return 0;
}

int audit_finish(struct audit *audit)
{
	audit->orders->ops = 0;
	step(audit, false);
	return *audit->verdict.outcome.reason ? -1 : 0;
}

void audit_end(struct audit *audit)
{
	tracees_kill(&audit->tracees);
	if (audit->dir)
		scratch_remove(audit->dir);
	if (audit->orders)
		munmap(audit->orders, sizeof(*audit->orders));
	free(audit->dir);
}

bool audit_can_double(const struct audit *audit, uint64_t n)
{
	const uint64_t max_ops = audit->bench->max_ops;

	if (2 * n > MAX_OPS || (max_ops && 2 * n > max_ops))
		return false;
	return n < 4 || audit->batch_ns < CHEAP_NS;
}

bool is_job(const struct bench *bench)
{
	return (bench->flags & BENCH_LONG && bench->max_ops == 1) ||
	       !strncmp(bench->name, "workload/", strlen("workload/"));
}

bool audit_passes(const struct bench *bench, int (*examine)(struct audit *, const struct bench *))
{
	struct audit audit = { 0 };
	const struct outcome *outcome = &audit.verdict.outcome;

	examine(&audit, bench);
	if (*outcome->reason)
		printf("%s %s: %s\n", outcome->skipped ? "skipped" : "FAILED", bench->name,
		       outcome->reason);
	else
		printf("ok %s%s\n", bench->name, audit.cut_short ? " (its start)" : "");
	fflush(stdout);
	audit_end(&audit);
	return !*outcome->reason || outcome->skipped;
}
