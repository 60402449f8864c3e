/* The file system under a directory, and the device under that. */
#include "host/host.h"
#include "host/probe.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

static const char memory_types[] = "tmpfs ramfs rootfs devtmpfs hugetlbfs";

/* Other values can hold paths, addresses and user names. */
static const char options_with_safe_values[] =
	"data commit barrier errors stripe journal_ioprio max_batch_time min_batch_time dax "
	"logbufs logbsize sunit swidth allocsize compress compress-force space_cache discard "
	"fsync_mode background_gc alloc_mode huge vers proto rsize wsize nconnect cache msize "
	"trans fsync metacopy";

static const char plain_characters[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

static void add_option(struct words *kept, const char *option)
{
	AUTO_FREE char *name = xstrndup(option, strspn(option, plain_characters));
	const char after = option[strlen(name)];

	if (*name && (!after || (after == '=' && text_lists(options_with_safe_values, name))))
		words_add_once(kept, option);
}

static void add_options(struct words *kept, const char *list)
{
	AUTO_WORDS all = { 0 };
	bool quoted = false;

	words_split(&all, list, ",");
	for (size_t i = 0; i < all.count && kept->count < 100; i++) {
		/* A security context is quoted, and has commas of its own. */
		if (!quoted)
			add_option(kept, all.at[i]);
		for (const char *c = all.at[i]; *c; c++)
			quoted ^= *c == '"';
	}
}

static char *safe_options(const struct mount *mount)
{
	struct words kept = { 0 };

	add_options(&kept, mount->options);
	add_options(&kept, mount->super_options);
	return words_take(&kept, ",");
}

/* The kernel's own answer (from 3.15), which is right even where one mount hides another. */
static const struct mount *mount_by_id(const struct mounts *mounts, const char *dir)
{
	const int fd = open(dir, O_PATH | O_CLOEXEC);
	const struct mount *found = NULL;

	if (fd < 0)
		return NULL;

	AUTO_FREE char *info = sysroot_read(NULL, "/proc/self/fdinfo/%d", fd);
	AUTO_FREE char *id = field_text(info, "mnt_id");

	for (size_t i = 0; i < mounts->count; i++)
		if (text_is(id, mounts->at[i].id))
			found = &mounts->at[i];
	close(fd);
	return found;
}

static const struct mount *mount_by_path(const struct mounts *mounts, const char *path)
{
	const struct mount *found = NULL;

	for (size_t i = 0; path && i < mounts->count; i++)
		if (path_below(path, mounts->at[i].point) &&
		    (!found || strlen(mounts->at[i].point) >= strlen(found->point)))
			found = &mounts->at[i];
	return found;
}

/* A chroot may have no /proc, or hide the mount that it is in; memory is still worth telling. */
static const struct mount *mount_by_magic(const char *dir)
{
	static const struct mount tmpfs = {
		.type = "tmpfs", .device = "0:0", .source = "", .options = "", .super_options = ""
	};
	struct statfs fs;

	return !statfs(dir, &fs) && fs.f_type == TMPFS_MAGIC ? &tmpfs : NULL;
}

static const struct mount *find_mount(const struct mounts *mounts, const char *root,
				      const char *dir)
{
	if (root)
		return mount_by_path(mounts, dir);

	AUTO_FREE char *real = realpath(dir, NULL);
	const struct mount *found = mount_by_id(mounts, dir);

	if (!found)
		found = mount_by_path(mounts, real);
	return found ? found : mount_by_magic(dir);
}

/* The device's directory in sysfs. btrfs makes up a number, so its source has to do. */
static char *block_directory(const char *root, const struct mount *mount)
{
	if (!text_starts(mount->device, "0:"))
		return xasprintf("/sys/dev/block/%s", mount->device);
	if (!text_starts(mount->source, "/dev/"))
		return NULL;

	AUTO_FREE char *real = root ? NULL : realpath(mount->source, NULL);

	return xasprintf("/sys/class/block%s", strrchr(real ? real : mount->source, '/'));
}

/* A partition has no queue of its own. */
static char *read_queue(const char *root, const char *dir, const char *name)
{
	char *text = dir ? sysroot_read(root, "%s/queue/%s", dir, name) : NULL;

	return text || !dir ? text : sysroot_read(root, "%s/../queue/%s", dir, name);
}

static bool fsync_is_free(const struct mount *mount)
{
	return text_lists(memory_types, mount->type) || text_starts(mount->source, "/dev/ram") ||
	       text_starts(mount->source, "/dev/zram") ||
	       (text_is(mount->type, "overlay") &&
		(text_lists(mount->super_options, "volatile") ||
		 text_lists(mount->super_options, "fsync=volatile")));
}

/* Only ext4 says. */
static void add_journal(json_t *filesystem, const char *root, const struct mount *mount,
			const char *block)
{
	AUTO_FREE char *real = root ? NULL : realpath(block, NULL);
	AUTO_FREE char *task = sysroot_read(root, "/sys/fs/ext4/%s/journal_task",
					    basename(real ? real : mount->source));

	if (task)
		json_object_set_new(filesystem, "journal", json_boolean(!text_is(task, "<none>")));
}

json_t *host_filesystem(const char *sysroot, const char *dir)
{
	json_t *filesystem = json_object();
	struct mounts mounts;

	mounts_read(&mounts, sysroot);

	const struct mount *mount = find_mount(&mounts, sysroot, dir);
	AUTO_FREE char *block = mount ? block_directory(sysroot, mount) : NULL;
	AUTO_FREE char *rotational = read_queue(sysroot, block, "rotational");
	const bool is_free = mount && fsync_is_free(mount);

	json_set_text(filesystem, "type", mount ? mount->type : NULL);
	set_owned_text(filesystem, "options", mount ? safe_options(mount) : NULL);
	json_object_set_new(
		filesystem, "rotational",
		boolean_if(rotational && text_lists("0 1", rotational), text_is(rotational, "1")));
	set_owned_text(filesystem, "write_cache", read_queue(sysroot, block, "write_cache"));
	json_object_set_new(filesystem, "fsync_free", boolean_if(is_free || block, is_free));
	if (block)
		add_journal(filesystem, sysroot, mount, block);
	mounts_free(&mounts);
	return filesystem;
}
