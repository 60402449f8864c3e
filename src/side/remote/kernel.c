#include "side/remote/kernel.h"

#include "side/remote/arguments.h"
#include "util/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_LIST_BYTES (1 << 20)
#define STEM "vmlinuz-"

bool kernel_is_running(const struct kernel *kernel, const struct identity *boot)
{
	const char *version = kernel->version;

	return !version || (text_starts(version, boot->release) &&
			    version[strlen(boot->release)] == ' ' && strstr(version, boot->build));
}

/* Returns 1 if one of them is there, 0 if none is, and -1 if the connection failed. */
static int find_first(char **found, struct machine *machine, struct words *paths, struct error *err)
{
	struct exchange exchange = { 0 };
	AUTO_WORDS argv = { 0 };

	words_add(&argv, "first_of");
	words_append(&argv, paths);

	const int status = shell_run(&machine->shell, &exchange, (const char *const *)argv.at, err);

	*found = status ? NULL : xstrdup(exchange.output);
	free(exchange.output);
	words_free(paths);
	return status < 0 ? -1 : !status;
}

/* Takes the first that is a bzImage and, unless boot is NULL, is running. Returns as above. */
static int find_image(struct kernel *kernel, struct machine *machine, struct words *paths,
		      const struct identity *boot, struct error *err)
{
	AUTO_FREE char *bytes = xasprintf("%d", BZIMAGE_HEAD_BYTES);
	int status = 0;

	for (size_t i = 0; status >= 0 && !kernel->image.path && i < paths->count; i++) {
		struct exchange exchange = { 0 };

		status = shell_run(&machine->shell, &exchange,
				   WORDS("head_of", paths->at[i], bytes), err);
		free(kernel->version);
		kernel->version = status ? NULL : bzimage_version(exchange.output, exchange.length);
		if (kernel->version && (!boot || kernel_is_running(kernel, boot)))
			kernel->image.path = xstrdup(paths->at[i]);
		free(exchange.output);
	}
	words_free(paths);
	return status < 0 ? -1 : kernel->image.path != NULL;
}

static char *release_of(const struct kernel *kernel)
{
	return xstrndup(kernel->version ?: "", strcspn(kernel->version ?: "", " "));
}

/* An EFI loader names it on the command line, with backslashes, and from its own partition. */
static void add_efi_places(struct words *paths, const char *line)
{
	static const char *const partitions[] = { "/boot", "/efi", "/boot/efi" };
	AUTO_FREE char *argument = arguments_find(line, "initrd");

	for (char *slash = argument; slash && (slash = strchr(slash, '\\'));)
		*slash = '/';
	for (size_t i = 0; argument && i < ARRAY_SIZE(partitions); i++)
		if (text_starts(argument, "initrd=/"))
			words_add(paths, "%s%s", partitions[i], strchr(argument, '/'));
}

/* As Debian, Red Hat, SUSE, Alpine and Arch name them. */
static int find_initrd(struct kernel *kernel, struct machine *machine, const char *line,
		       struct error *err)
{
	const char *file = basename(kernel->image.path);
	AUTO_FREE char *name =
		text_starts(file, STEM) ? xstrdup(file + strlen(STEM)) : release_of(kernel);
	struct words paths = { 0 };

	add_efi_places(&paths, line);
	words_add(&paths, "/boot/initrd.img-%s", name);
	words_add(&paths, "/boot/initramfs-%s.img", name);
	words_add(&paths, "/boot/initrd-%s", name);
	words_add(&paths, "/boot/initramfs-%s", name);
	return find_first(&kernel->initrd.path, machine, &paths, err) < 0 ? -1 : 0;
}

static void add_usual_places(struct words *paths, const char *release)
{
	words_add(paths, "/boot/" STEM "%s", release);
	words_add(paths, "/lib/modules/%s/vmlinuz", release);
}

int kernel_of_boot(struct kernel *kernel, struct machine *machine, const struct identity *boot,
		   struct error *err)
{
	AUTO_FREE char *argument = arguments_find(boot->command_line, "BOOT_IMAGE");
	/* GRUB may put a device first, and counts from the partition. */
	const char *loaded = argument ? strchr(argument, '/') : NULL;
	struct words paths = { 0 };

	if (loaded) {
		words_add(&paths, "%s", loaded);
		words_add(&paths, "/boot%s", loaded);
	}
	add_usual_places(&paths, boot->release);
	words_add(&paths, "/boot/vmlinuz");

	const int found = find_image(kernel, machine, &paths, boot, err);

	if (found)
		return found < 0 ? -1 : find_initrd(kernel, machine, boot->command_line, err);
	free(kernel->version);
	kernel->version = xasprintf("%s %s", boot->release, boot->build);
	return 0;
}

/* Named by its contents, so that sides share what is the same. */
static void bring(struct boot_file *file, const struct machine *machine, const char *source,
		  const char *kind)
{
	file->source = source;
	file->path = xasprintf("%s/%s-%016" PRIx64, machine->dir, kind, image_hash(&file->image));
}

/* Drops those that the build tree around the image lists as built in. */
static void drop_built_in(struct words *modules, const char *image)
{
	static const char *const places[] = { "", "../../../" };
	AUTO_FREE char *real = realpath(image, NULL);
	AUTO_WORDS built_in = { 0 }, all = *modules;

	for (size_t i = 0; real && i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *path = xasprintf("%.*s%smodules.builtin",
						 (int)(basename(real) - real), real, places[i]);
		AUTO_FREE char *text = read_file(path, MOST_LIST_BYTES, NULL);

		for (char *dash = text; dash && (dash = strchr(dash, '-'));)
			*dash = '_';
		words_split(&built_in, text ?: "", "/\n");
	}
	*modules = (struct words){ 0 };
	for (size_t i = 0; i < all.count; i++) {
		AUTO_FREE char *file = xasprintf("%s.ko", all.at[i]);

		if (!words_have(&built_in, file))
			words_add(modules, "%s", all.at[i]);
	}
}

/* Without the drivers of its root and its network, the machine would never answer again. */
static int check_modules(const struct kernel *kernel, struct machine *machine,
			 const struct kernel *first, struct error *err)
{
	AUTO_FREE char *release = release_of(kernel), *usual = release_of(first), *found = NULL;
	AUTO_WORDS paths = { 0 }, vital = { 0 };

	if (!*release || text_is(release, usual))
		return 0;
	words_add(&paths, "/lib/modules/%s", release);
	if (find_first(&found, machine, &paths, err) < 0 ||
	    (!found && machine_ask(machine, "vital_modules", &vital, err)))
		return -1;
	if (kernel->image.source)
		drop_built_in(&vital, kernel->image.source);

	AUTO_FREE char *list = words_join(&vital, ", ");

	if (vital.count)
		return error_set(
			err,
			"its root and network need the modules %s, and it has no /lib/modules/%s. "
			"Install them there; or build them in, and keep modules.builtin beside the "
			"image",
			list, release);
	return 0;
}

static int take_local_image(struct kernel *kernel, struct machine *machine, const char *path,
			    struct error *err)
{
	struct image *image = &kernel->image.image;

	if (image_of_kernel(image, path, err))
		return -1;
	bring(&kernel->image, machine, path, "kernel");

	AUTO_FREE char *bytes = image_bytes(image);

	kernel->version = bzimage_version(bytes, image->size);
	return 0;
}

static int choose_image(struct kernel *kernel, struct machine *machine, const char *name,
			const struct kernel *first, struct error *err)
{
	struct words paths = { 0 };

	if (!*name) {
		kernel->image.path = xstrdup(first->image.path);
		kernel->version = xstrdup(first->version);
		return 0;
	}
	if (!access(name, F_OK))
		return take_local_image(kernel, machine, name, err);
	if (*name == '/') {
		words_add(&paths, "%s", name);
	} else {
		add_usual_places(&paths, name);
		words_add(&paths, "/boot/%s", name);
	}

	const int found = find_image(kernel, machine, &paths, NULL, err);

	if (!found)
		error_format(err,
			     "--kernel '%s': there is no such file here, and no such bzImage there",
			     name);
	return found > 0 ? 0 : -1;
}

static int choose_initrd(struct boot_file *initrd, struct machine *machine, const char *name,
			 struct error *err)
{
	struct words paths = { 0 };

	if (!access(name, F_OK)) {
		if (image_of_file(&initrd->image, name, err))
			return error_set(err, "--initrd '%s': %s", name, err->text);
		bring(initrd, machine, name, "initrd");
		return 0;
	}
	words_add(&paths, *name == '/' ? "%s" : "/boot/%s", name);

	const int found = find_first(&initrd->path, machine, &paths, err);

	if (!found)
		error_format(err, "--initrd '%s': there is no such file here or there", name);
	return found > 0 ? 0 : -1;
}

int kernel_choose(struct kernel *kernel, struct machine *machine, const char *name,
		  const char *initrd, const struct kernel *first, struct error *err)
{
	if (choose_image(kernel, machine, name, first, err) ||
	    check_modules(kernel, machine, first, err))
		return -1;
	if (initrd)
		return *initrd ? choose_initrd(&kernel->initrd, machine, initrd, err) : 0;
	if (*name && find_initrd(kernel, machine, "", err))
		return -1;
	/* Its modules will not load, but it still finds a root by UUID or behind LVM. */
	if (!kernel->initrd.path)
		kernel->initrd.path = xstrdup(first->initrd.path);
	return 0;
}

static int deliver(const struct boot_file *file, struct machine *machine, struct error *err)
{
	return file->source ? machine_put(machine, basename(file->path), &file->image, err) : 0;
}

int kernel_deliver(const struct kernel *kernel, struct machine *machine, struct error *err)
{
	return deliver(&kernel->image, machine, err) ?: deliver(&kernel->initrd, machine, err);
}

uint64_t kernel_hash(const struct kernel *kernel)
{
	return text_hash(text_hash(text_hash(0, kernel->version), kernel->image.path),
			 kernel->initrd.path);
}

static void file_free(struct boot_file *file)
{
	if (file->source)
		image_close(&file->image);
	free(file->path);
}

void kernel_free(struct kernel *kernel)
{
	file_free(&kernel->image);
	file_free(&kernel->initrd);
	free(kernel->version);
}
