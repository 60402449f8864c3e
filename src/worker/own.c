#include "worker/own.h"

#include "worker/registry.h"

#include <stdlib.h>
#include <string.h>

#define CASE_GROUP "will-it-scale/"

extern const struct own_file *const __start_syscost_own[] __attribute__((weak));
extern const struct own_file *const __stop_syscost_own[] __attribute__((weak));

static struct own_bench **all;
static size_t count;

static struct own_bench *add(struct bench bench, const char *source)
{
	struct own_bench *own = xcalloc(1, sizeof(*own));

	*own = (struct own_bench){ bench, .source = source };
	return *PUSH(all, count) = own;
}

static void add_case(const struct own_file *file)
{
	const char *dot = strrchr(file->name, '.');
	const int length = (int)(dot ? (size_t)(dot - file->name) : strlen(file->name));
	const struct bench bench = {
		.name = xasprintf(CASE_GROUP "%.*s", length, file->name),
		.summary = file->endless.description ? *file->endless.description : file->name,
		.calls = "...",
		.flags = BENCH_ENDLESS,
		.threads = true,
	};
	struct own_bench *own = add(bench, file->hash);

	own->endless = &file->endless;
	own->stepped = &file->stepped;
}

static void add_files(void)
{
	static bool added;

	for (const struct own_file *const *at = __start_syscost_own;
	     !added && at != __stop_syscost_own; at++) {
		for (const struct bench *const *bench = (*at)->first; bench != (*at)->end; bench++)
			add(**bench, (*at)->hash);
		if ((*at)->endless.loop)
			add_case(*at);
	}
	added = true;
}

const struct own_bench *own_at(size_t index)
{
	add_files();
	return index < count ? all[index] : NULL;
}

const struct own_bench *own_of(const struct bench *bench)
{
	for (size_t i = 0; own_at(i); i++)
		if (&all[i]->bench == bench)
			return all[i];
	return NULL;
}

bool own_is_linked(const struct bench *bench)
{
	return own_of(bench) && !own_of(bench)->command.count;
}

bool own_files_are_linked(void)
{
	return &__start_syscost_own[0] != &__stop_syscost_own[0];
}

int own_check_files(struct error *err)
{
	for (const struct own_file *const *at = __start_syscost_own; at != __stop_syscost_own; at++)
		if ((*at)->first == (*at)->end && !(*at)->endless.loop)
			return error_set(err,
					 "--bench: %s has no BENCH(), SYSCALL() or testcase(); "
					 "'syscost starter' prints a file to start from. If it is "
					 "a program with "
					 "main(), compile it and give it to --command",
					 (*at)->name);
	return 0;
}

const struct bench *own_add_command(const char *name, const char *text, const struct words *argv)
{
	for (size_t i = 0; own_at(i); i++)
		if (text_is(all[i]->bench.name, name))
			return &all[i]->bench;

	struct own_bench *own = add(command_bench, xstrdup(text));

	own->bench.name = xstrdup(name);
	words_append(&own->command, argv);
	return &own->bench;
}

void bench_to_message(json_t *message, const struct bench *bench)
{
	const struct own_bench *own = own_of(bench);

	json_set_text(message, "bench", bench->name);
	if (own && own->command.count)
		json_object_set_new(message, "command", json_words(&own->command));
}

const struct bench *bench_from_message(const json_t *message)
{
	const char *name = json_text_at(message, "bench");
	struct words argv = { 0 };

	json_argv_at(message, "command", &argv);

	const struct bench *bench = !name	 ? NULL
				    : argv.count ? own_add_command(name, NULL, &argv)
						 : registry_find(name);

	words_free(&argv);
	return bench;
}
