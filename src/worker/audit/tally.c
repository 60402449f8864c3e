#include "worker/audit/tally.h"

#include "util/mem.h"
#include "util/syscalls.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define IA32_GETPID 20

/* Where the error is the work that was asked for, or a part of waiting for a partner. */
static const struct {
	const char *call;
	int error;
} expected[] = {
	{ "invalid", ENOSYS },
	{ "futex", EAGAIN },
	{ "futex_wait", EAGAIN },
	{ "futex_waitv", EAGAIN },
};

static const char *name_of(bool ia32, uint64_t number)
{
	if (ia32)
		return number == IA32_GETPID ? "getpid" : "ia32";
	return syscall_name(number) ? syscall_name(number) : "invalid";
}

static struct tally_entry *find(const struct call_tally *tally, const char *name)
{
	for (size_t i = 0; i < tally->count; i++)
		if (!strcmp(tally->at[i].name, name))
			return &tally->at[i];
	return NULL;
}

static struct tally_entry *entry_for(struct call_tally *tally, const char *name)
{
	struct tally_entry *entry = find(tally, name);

	if (!entry) {
		entry = PUSH(tally->at, tally->count);
		snprintf(entry->name, sizeof(entry->name), "%s", name);
	}
	return entry;
}

void tally_call(struct call_tally *tally, bool ia32, uint64_t number)
{
	entry_for(tally, name_of(ia32, number))->count++;
	tally->total++;
}

void tally_error(struct call_tally *tally, bool ia32, uint64_t number, int error, bool own)
{
	const char *name = name_of(ia32, number);

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		if (!strcmp(expected[i].call, name) && expected[i].error == error)
			return;

	struct tally_entry *entry = entry_for(tally, name);

	if (!entry->error)
		entry->error = error;
	if (own && !entry->own_error)
		entry->own_error = error;
}

long tally_count(const struct call_tally *tally, const char *name)
{
	const struct tally_entry *entry = find(tally, name);

	return entry ? entry->count : 0;
}

void tally_free(struct call_tally *tally)
{
	free(tally->at);
	*tally = (struct call_tally){ 0 };
}
