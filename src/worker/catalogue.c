#include "worker/registry.h"

#include "util/calls.h"
#include "util/syscalls.h"

#include <fnmatch.h>
#include <string.h>

/* How often "calls" repeats a name at most; "call_counts" is always exact. */
#define MAX_REPEATS 64

static void describe_calls(json_t *entry, const char *text)
{
	json_t *names = json_array(), *counts = json_object(), *varying = json_array();
	struct calls calls;

	calls_parse(&calls, text);
	for (size_t i = 0; i < calls.count; i++) {
		const struct call *call = &calls.at[i];
		unsigned int repeats = 0;

		do
			json_array_append_new(names, json_text(call->name));
		while (++repeats < call->count && repeats < MAX_REPEATS);
		json_object_set_new(counts, call->name,
				    call->count ? json_integer(call->count) : json_null());
		if (!call->count)
			json_array_append_new(varying, json_text(call->name));
	}
	json_object_set_new(entry, "calls", names);
	json_object_set_new(entry, "call_counts", counts);
	json_object_set_new(entry, "varying_calls", varying);
	json_object_set_new(entry, "other_calls", json_boolean(calls.open_ended));
	calls_free(&calls);
}

static json_t *describe_bench(const struct bench *bench)
{
	json_t *entry = json_object();
	struct words suites = { 0 };

	json_set_text(entry, "name", bench->name);
	json_set_text(entry, "summary", bench->summary);
	describe_calls(entry, bench->calls);
	bench_suites(bench, &suites);
	json_object_set_new(entry, "suites", json_words(&suites));
	json_object_set_new(entry, "deferred", json_boolean(bench->flags & BENCH_DEFERRED));
	words_free(&suites);
	return entry;
}

json_t *catalogue_benchmarks(const struct selection *selection)
{
	json_t *entries = json_array();

	for (size_t i = 0; i < selection->count; i++)
		json_array_append_new(entries, describe_bench(selection->at[i]));
	return json_pack("{so}", "benchmarks", entries);
}

static json_t *partners_of(const char *name, const struct bench *bench)
{
	json_t *partners = json_array();
	struct calls calls;

	calls_parse(&calls, bench ? bench->calls : NULL);
	for (size_t i = 0; i < calls.count; i++)
		if (strcmp(calls.at[i].name, name))
			json_array_append_new(partners, json_text(calls.at[i].name));
	calls_free(&calls);
	return partners;
}

static json_t *describe_call(size_t number)
{
	const char *name = syscall_name(number);
	const struct bench *bench = registry_covering(name);
	const struct omission *omission = bench ? NULL : syscall_omission(name);
	json_t *entry = json_object();

	json_set_number(entry, "number", (double)number);
	json_set_text(entry, "name", name);
	json_set_text(entry, "status", bench ? "covered" : omission ? omission->kind : "missing");
	json_set_text(entry, "benchmark", bench ? bench->name : NULL);
	json_object_set_new(entry, "partners", partners_of(name, bench));
	json_set_text(entry, "reason", omission ? omission->reason : NULL);
	return entry;
}

static bool matches(const char *glob, size_t number)
{
	if (text_starts(glob, CALL_PREFIX))
		glob += strlen(CALL_PREFIX);
	return syscall_name(number) && !fnmatch(glob, syscall_name(number), 0);
}

static int check_glob(const char *glob, struct error *err)
{
	struct words names = { 0 };

	for (size_t number = 0; number < syscall_limit(); number++)
		if (matches(glob, number))
			return 0;
	for (size_t number = 0; number < syscall_limit(); number++)
		if (syscall_name(number))
			words_add(&names, "%s", syscall_name(number));

	const char *nearest = words_nearest(&names, glob);

	if (nearest)
		error_format(err, "no system call matches '%s'; did you mean '%s'?", glob, nearest);
	else
		error_format(err, "no system call matches '%s'", glob);
	words_free(&names);
	return -1;
}

static bool is_wanted(const struct words *globs, size_t number)
{
	for (size_t i = 0; i < globs->count; i++)
		if (matches(globs->at[i], number))
			return true;
	return !globs->count && syscall_name(number);
}

json_t *catalogue_coverage(const struct words *globs, struct error *err)
{
	for (size_t i = 0; i < globs->count; i++)
		if (check_glob(globs->at[i], err))
			return NULL;

	json_t *entries = json_array();

	for (size_t number = 0; number < syscall_limit(); number++)
		if (is_wanted(globs, number))
			json_array_append_new(entries, describe_call(number));
	return json_pack("{so}", "coverage", entries);
}
