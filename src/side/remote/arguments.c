#include "side/remote/arguments.h"

#include "host/host.h"

#include <stdlib.h>
#include <string.h>

#define FOR_INIT "--"
#define RESET_ON_PANIC "panic=10"
#define PRIVATE "ip nfsroot nfsaddrs netconsole netroot hostname systemd.hostname kgdboe ds BOOTIF"

/* Those of the kernel, and those that follow "--" and are init's. */
static void split(const char *line, struct words *kernels, struct words *inits)
{
	AUTO_WORDS all = { 0 };
	bool for_init = false;

	command_line_split(&all, line);
	for (size_t i = 0; i < all.count; i++) {
		if (!for_init && text_is(all.at[i], FOR_INIT))
			for_init = true;
		else if (!for_init || inits)
			words_add(for_init ? inits : kernels, "%s", all.at[i]);
	}
}

void arguments_names(struct words *names, const char *line)
{
	AUTO_WORDS words = { 0 };

	split(line, &words, NULL);
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *name = parameter_name(words.at[i]);

		words_add_once(names, name);
	}
}

static char *merge(const char *own, const char *ours, const char *unwanted)
{
	AUTO_WORDS words = { 0 }, names = { 0 }, merged = { 0 }, inits = { 0 };

	arguments_names(&names, ours);
	arguments_names(&names, unwanted);
	split(own, &words, &inits);
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *name = parameter_name(words.at[i]);

		if (!words_have(&names, name))
			words_add(&merged, "%s", words.at[i]);
	}
	split(ours, &merged, &inits);
	if (inits.count)
		words_add(&merged, FOR_INIT);
	words_append(&merged, &inits);
	return words_take(&merged, " ");
}

char *arguments_merge(const char *own, const char *ours)
{
	return merge(own, ours, "");
}

char *arguments_for_trial(const char *own, const char *ours)
{
	AUTO_FREE char *panic = arguments_find(own, "panic");
	AUTO_FREE char *base = merge(
		own,
		!panic || text_is(panic, "panic=0") ? TRIAL_MARK " " RESET_ON_PANIC : TRIAL_MARK,
		"BOOT_IMAGE");

	return merge(base, ours, "");
}

char *arguments_find(const char *line, const char *name)
{
	AUTO_WORDS words = { 0 };
	char *found = NULL;

	split(line, &words, NULL);
	for (size_t i = words.count; !found && i--;) {
		AUTO_FREE char *own = parameter_name(words.at[i]);

		if (text_is(own, name))
			found = parameter_plain(words.at[i]);
	}
	return found;
}

int arguments_check(const char *expected, const char *actual, const struct words *names,
		    struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < names->count; i++) {
		AUTO_FREE char *wanted = arguments_find(expected, names->at[i]);
		AUTO_FREE char *found = arguments_find(actual, names->at[i]);

		if (wanted && found && !text_is(wanted, found))
			ret = error_set(err, "with %s in place of %s", found, wanted);
		else if (!wanted != !found)
			ret = error_set(err, "%s %s", found ? "with" : "without", found ?: wanted);
	}
	return ret;
}

char *arguments_public(const char *line)
{
	AUTO_WORDS words = { 0 }, shown = { 0 };

	command_line_split(&words, line);
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *name = parameter_name(words.at[i]);

		words_give(&shown, text_lists(PRIVATE, name) || text_starts(name, "rd.iscsi.")
					   ? xasprintf("%s=...", name)
					   : xstrdup(words.at[i]));
	}
	return words_take(&shown, " ");
}
