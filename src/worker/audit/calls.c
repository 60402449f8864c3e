#include "worker/audit/audit.h"

#include "util/calls.h"
#include "util/syscalls.h"

#include <string.h>

#define JOB_CALLS 1000

static int check_errors(struct audit *audit, const struct calls *listed,
			const struct call_tally *seen)
{
	for (size_t i = 0; i < seen->count; i++) {
		const struct tally_entry *entry = &seen->at[i];
		const struct call *call = calls_find(listed, entry->name);
		int error = entry->error;

		/* Other programs, and the search for them, probe for files as they like. */
		if (listed->open_ended)
			error = call ? entry->own_error : 0;
		if (error && !(call && call->fails))
			return audit_fail(audit, "%s failed in the timed region: %s", entry->name,
					  strerror(error));
	}
	return 0;
}

static int check_count(struct audit *audit, const struct calls *listed, const char *name, long made,
		       uint64_t ops)
{
	const struct call *call = calls_find(listed, name);
	const long want = call ? (long)(call->count * ops) : 0;

	if (made == want || (call && !call->count) || (listed->open_ended && made > want))
		return 0;
	return audit_fail(audit, "calls of %s: %ld for %lu operations, but .calls says %ld", name,
			  made, (unsigned long)ops, want);
}

/* What a batch costs apart from its operations, such as waking a helper, cancels out. */
static int check_difference(struct audit *audit, const struct calls *listed,
			    const struct call_tally *smaller, const struct call_tally *larger,
			    uint64_t ops)
{
	for (size_t i = 0; i < listed->count; i++) {
		const char *name = listed->at[i].name;

		TRY(check_count(audit, listed, name,
				tally_count(larger, name) - tally_count(smaller, name), ops));
	}
	for (size_t i = 0; i < larger->count; i++) {
		const struct tally_entry *entry = &larger->at[i];

		TRY(check_count(audit, listed, entry->name,
				entry->count - tally_count(smaller, entry->name), ops));
	}
	return 0;
}

/*
 * Batches of 1, 2, 4 and so on, each against the one before. Where only one operation is allowed,
 * or another program's calls would blur a difference, a batch is compared with nothing.
 */
static int check_batches(struct audit *audit, const struct calls *listed)
{
	const bool alone = listed->open_ended || audit->bench->max_ops == 1;
	const struct call_tally nothing = { 0 };
	struct call_tally last = { 0 };
	int ret = audit_batch(audit, 1, NULL);

	for (uint64_t n = 1; !ret; n *= 2) {
		struct call_tally seen = { 0 };

		ret = audit_batch(audit, n, &seen);
		if (!ret)
			ret = check_errors(audit, listed, &seen);
		if (!ret && alone)
			ret = check_difference(audit, listed, &nothing, &seen, n);
		else if (!ret && n > 1)
			ret = check_difference(audit, listed, &last, &seen, n / 2);
		tally_free(&last);
		last = seen;
		if (alone || !audit_can_double(audit, n))
			break;
	}
	tally_free(&last);
	return ret;
}

/* The start of a job can only show that nothing unlisted is called, or called too often. */
static int check_start(struct audit *audit, const struct calls *listed,
		       const struct call_tally *seen)
{
	for (size_t i = 0; i < seen->count && !listed->open_ended; i++) {
		const struct call *call = calls_find(listed, seen->at[i].name);

		if (!call || seen->at[i].count > call->count)
			TRY(check_count(audit, listed, seen->at[i].name, seen->at[i].count, 1));
	}
	return 0;
}

static int check_job(struct audit *audit, const struct calls *listed)
{
	struct call_tally seen = { .limit = JOB_CALLS };
	const int ret = audit_batch(audit, 1, &seen);

	check_errors(audit, listed, &seen);
	if (audit->cut_short)
		check_start(audit, listed, &seen);
	else if (!ret)
		check_difference(audit, listed, &(struct call_tally){ 0 }, &seen, 1);
	tally_free(&seen);
	return ret;
}

/* A call that is newer than syscost is seen only as a number that has no name. */
static void forget_new_names(struct calls *listed)
{
	for (struct call *call = listed->at; call < listed->at + listed->count; call++) {
		size_t number = 0;

		while (number < syscall_limit() && !text_is(syscall_name(number), call->name))
			number++;
		if (number == syscall_limit())
			snprintf(call->name, sizeof(call->name), "invalid");
	}
}

int audit_calls(struct audit *audit, const struct bench *bench)
{
	struct calls listed;

	TRY(audit_begin(audit, bench, true));
	calls_parse(&listed, bench->calls);
	forget_new_names(&listed);

	const int ret = is_job(bench) ? check_job(audit, &listed) : check_batches(audit, &listed);

	calls_free(&listed);
	return ret ? ret : audit_finish(audit);
}
