#include "host/host.h"

#include "host/probe.h"
#include "unit.h"
#include "util/cpus.h"
#include "util/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/var/tmp/syscost-test.XXXXXX";

static int make_root(void **state)
{
	(void)state;
	return !mkdtemp(root);
}

static int remove_root(void **state)
{
	(void)state;
	return remove_tree(root);
}

static void put(const char *name, const char *text)
{
	char *path = xasprintf("%s/%s", root, name);
	struct error err;

	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	assert_int_equal(replace_file(path, text, strlen(text), &err), 0);
	free(path);
}

/* The values in order: type, options, rotational, write_cache, fsync_free, any journal. */
static void assert_filesystem(const char *sysroot, const char *dir, const char *want)
{
	json_t *filesystem = host_filesystem(sysroot, dir), *value;
	struct words values = { 0 };
	const char *key;

	json_object_foreach(filesystem, key, value)
		words_add(&values, "%s",
			  json_is_string(value) ? json_string_value(value)
			  : json_is_null(value) ? "?"
			  : json_is_true(value) ? "yes"
						: "no");

	char *got = words_join(&values, "|");

	assert_string_equal(got, want);
	free(got);
	words_free(&values);
	json_decref(filesystem);
}

static void file_systems_and_their_devices(void **state)
{
	char *link = xasprintf("%s/sys/dev/block/8:1", root);

	(void)state;
	assert_filesystem(root, "/", "?|?|?|?|?");
	put("proc/self/mountinfo",
	    "20 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw,data=ordered\n"
	    "not a mount\n"
	    "21 20 0:30 / /var/tmp rw - xfs /dev/hidden rw\n"
	    "22 21 0:31 / /var/tmp rw,nosuid - tmpfs tmpfs rw,size=4k\n"
	    "23 20 0:32 /sub /my\\040disk rw - btrfs /dev/nvme0n1 rw,ssd,compress=zstd:3\n"
	    "24 20 252:0 / /z rw - ext4 /dev/zram0 rw\n"
	    "25 20 0:33 / /o rw - overlay overlay rw,fsync=volatile\n");
	put("sys/devices/sda/queue/rotational", "1\n");
	put("sys/devices/sda/queue/write_cache", "write back\n");
	put("sys/devices/sda/sda1/partition", "1\n");
	put("sys/dev/block/other", "");
	assert_int_equal(symlink("../../devices/sda/sda1", link), 0);
	put("sys/class/block/nvme0n1/queue/rotational", "0\n");

	assert_filesystem(root, "/var/tmpfiles", "ext4|rw,relatime,data=ordered|yes|write back|no");
	assert_filesystem(root, "/var/tmp/x", "tmpfs|rw,nosuid|?|?|yes");
	assert_filesystem(root, "/my disk", "btrfs|rw,ssd,compress=zstd:3|no|?|no");
	assert_filesystem(root, "/z", "ext4|rw|?|?|yes");
	assert_filesystem(root, "/o", "overlay|rw,fsync=volatile|?|?|yes");

	put("sys/fs/ext4/sda1/journal_task", "<none>\n");
	assert_filesystem(root, "/", "ext4|rw,relatime,data=ordered|yes|write back|no|no");
	put("sys/fs/ext4/sda1/journal_task", "312\n");
	assert_filesystem(root, "/", "ext4|rw,relatime,data=ordered|yes|write back|no|yes");
	free(link);
}

static void mount_options_name_nobody(void **state)
{
	(void)state;
	put("proc/self/mountinfo",
	    "1 0 0:1 / /o rw - overlay overlay "
	    "rw,lowerdir=/home/secret\\054secret,upperdir=/secret\n"
	    "2 0 0:2 / /n rw - nfs4 secret:/x rw,vers=4.2,hard,addr=192.0.2.1\n"
	    "3 0 0:3 / /c rw - cifs //secret/x rw,cache=strict,username=secret,uid=1000\n"
	    "4 0 0:4 / /s rw - zfs secret rw,context=\"u:r:t:s0:c1,secret,c3\",xattr\n");
	assert_filesystem(root, "/o", "overlay|rw|?|?|?");
	assert_filesystem(root, "/n", "nfs4|rw,vers=4.2,hard|?|?|?");
	assert_filesystem(root, "/c", "cifs|rw,cache=strict|?|?|?");
	assert_filesystem(root, "/s", "zfs|rw,xattr|?|?|?");
}

static void live_file_system_is_found_through_links(void **state)
{
	char *link = xasprintf("%s/link", root);

	(void)state;
	assert_int_equal(symlink("/proc/self", link), 0);

	json_t *filesystem = host_filesystem(NULL, link);

	assert_string_equal(json_text_at(filesystem, "type"), "proc");
	assert_filesystem(NULL, "/no/such/directory", "?|?|?|?|?");
	json_decref(filesystem);
	free(link);
}

static void ticks_leave_out_idle_time(void **state)
{
	struct host_ticks ticks;

	(void)state;
	put("proc/stat", "cpu  1 2 4 8 16 32 64 128 256 512\ncpu0 1 1 1 1 1 1 1 1\n");
	assert_true(host_read_ticks(root, NULL, &ticks));
	assert_int_equal(ticks.busy, 1 + 2 + 4 + 32 + 64 + 128);
	assert_int_equal(ticks.steal, 128);
	put("proc/stat", "cpu  1 2 4 8\ncpu0 1 1 1 1\n");
	assert_false(host_read_ticks(root, NULL, &ticks));
}

static void affinity_is_left_alone(void **state)
{
	struct cpus before, after;

	(void)state;
	assert_int_equal(cpus_allowed(&before), 0);
	json_decref(host_describe(NULL));
	assert_int_equal(cpus_allowed(&after), 0);
	assert_memory_equal(&before, &after, sizeof(before));
}

static void new_cpus_get_their_own_name_or_none(void **state)
{
	(void)state;
	assert_string_equal(microarchitecture_name("AuthenticAMD", 25, 1, 1), "Zen 3");
	assert_string_equal(microarchitecture_name("AuthenticAMD", 25, 17, 1), "Zen 4");
	assert_string_equal(microarchitecture_name("AuthenticAMD", 26, 2, NAN), "Zen 5");
	assert_string_equal(microarchitecture_name("GenuineIntel", 6, 85, 4), "Skylake");
	assert_string_equal(microarchitecture_name("GenuineIntel", 6, 85, 11), "Cooper Lake");
	assert_string_equal(microarchitecture_name("GenuineIntel", 6, 207, 2), "Emerald Rapids");
	assert_null(microarchitecture_name("GenuineIntel", 6, 254, 0));
	assert_null(microarchitecture_name("GenuineIntel", 6, 134, 0));
	assert_null(microarchitecture_name("GenuineIntel", 19, 85, 4));
	assert_null(microarchitecture_name("AuthenticAMD", 27, 1, 0));
	assert_null(microarchitecture_name("CentaurHauls", 6, 15, 0));
	assert_null(microarchitecture_name(NULL, 6, 85, 4));
}

UNIT("host")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(file_systems_and_their_devices),
		cmocka_unit_test(mount_options_name_nobody),
		cmocka_unit_test(live_file_system_is_found_through_links),
		cmocka_unit_test(ticks_leave_out_idle_time),
		cmocka_unit_test(affinity_is_left_alone),
		cmocka_unit_test(new_cpus_get_their_own_name_or_none),
	};

	return cmocka_run_group_tests(tests, make_root, remove_root);
}
