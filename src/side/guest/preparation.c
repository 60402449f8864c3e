#include "side/guest/guest.h"

#include "util/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <syscost/sys.h>
#include <unistd.h>

#define MODULE_INIT_COMPRESSED_FILE 4
#define LAST_LINES 3

static bool is_module(const char *word)
{
	const char *ending = strstr(basename(word), ".ko");

	return ending && text_lists(".ko .ko.xz .ko.gz .ko.zst", ending);
}

/* Each module becomes its path in the guest, and then its parameters. */
static int plan_modules(const struct words *words, struct bundle *bundle, json_t *list,
			struct words *shown, struct error *err)
{
	json_t *module = NULL;
	int ret = 0;

	for (size_t i = 0; !ret && i < words->count; i++) {
		const char *word = words->at[i];
		AUTO_FREE char *path = xasprintf("/modules/%zu/%s", i, basename(word));

		if (is_module(word)) {
			json_array_append_new(list, module = json_array());
			ret = bundle_add_file(bundle, word, path, err);
		} else if (!module) {
			ret = error_set(err, "'%s' is no .ko file", word);
		}
		json_array_append_new(module, json_text(is_module(word) ? path : word));
		words_add(shown, "%s", is_module(word) ? basename(word) : word);
	}
	return ret;
}

static int plan_setup(const char *text, struct bundle *bundle, json_t *orders, struct error *err)
{
	AUTO_WORDS argv = { 0 };
	const int ret = words_split_shell(&argv, text, err);

	if (!ret && argv.count) {
		bundle_add_command(bundle, &argv);
		json_object_set_new(orders, "setup", json_words(&argv));
	}
	return ret ? error_set(err, "--setup: %s", err->text) : 0;
}

int preparation_plan(const char *modules, const char *setup, struct bundle *bundle, json_t *orders,
		     json_t *description, struct error *err)
{
	AUTO_WORDS words = { 0 }, shown = { 0 };
	json_t *list = json_array();
	const int ret = words_split_shell(&words, modules ?: "", err)
				?: plan_modules(&words, bundle, list, &shown, err);
	AUTO_FREE char *names = words_take(&shown, " ");

	json_object_set_new(orders, "modules", list);
	json_set_text(description, "modules", *names ? names : NULL);
	json_set_text(description, "setup", setup && *setup ? setup : NULL);
	return ret ? error_set(err, "--modules: %s", err->text)
		   : plan_setup(setup ?: "", bundle, orders, err);
}

static const char *hint(long ret, bool compressed)
{
	if (ret == -ENOSYS)
		return "the kernel lacks CONFIG_MODULES";
	if (ret == -ENOENT)
		return "it needs a symbol of another module, which has to come first";
	if (compressed && (ret == -EINVAL || ret == -EOPNOTSUPP))
		return "the kernel cannot unpack it, or a parameter is wrong";
	return ret == -ENOEXEC ? "it was not built for this kernel" : strerror((int)-ret);
}

static int load_module(const json_t *module, struct error *err)
{
	const char *path = json_string_value(json_array_get(module, 0));
	const bool compressed = !text_is(strrchr(path, '.'), ".ko");
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct words words = { 0 };

	for (size_t i = 1; i < json_array_size(module); i++)
		words_add(&words, "%s", json_string_value(json_array_get(module, i)));

	AUTO_FREE char *parameters = words_take(&words, " ");
	const long ret = sys3(SYS_finit_module, fd, parameters,
			      compressed ? MODULE_INIT_COMPRESSED_FILE : 0);

	close(fd);
	return ret ? error_set(err, "the guest cannot load %s: %s", basename(path),
			       hint(ret, compressed))
		   : 0;
}

/* It may leave a daemon behind. Our own stdin and stdout are the line to the host. */
static int run_setup(const struct words *argv, struct error *err)
{
	const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	const int ret = child_run(&(struct child){ .how = { .argv = argv->at, .in = null },
						   .name = "it",
						   .last_lines = LAST_LINES },
				  err);

	close(null);
	return ret ? error_set(err, "--setup failed in the guest: %s", err->text) : 0;
}

int preparation_carry_out(const json_t *orders, struct error *err)
{
	const json_t *modules = json_at(orders, "modules");
	AUTO_WORDS argv = { 0 };
	int ret = 0;

	for (size_t i = 0; !ret && i < json_array_size(modules); i++)
		ret = load_module(json_array_get(modules, i), err);
	json_argv_at(orders, "setup", &argv);
	if (!ret && argv.count)
		ret = run_setup(&argv, err);
	return ret;
}
