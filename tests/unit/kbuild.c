#include "tree/tree.h"
#include "unit.h"
#include "util/file.h"

#include <string.h>
#include <sys/stat.h>

static const char *const files[][2] = {
	{ "Kbuild", "obj-y += fs/\nobj-$(CONFIG_NET) += net/\n" },
	{ "fs/Makefile", "obj-y := open.o \\\n\tstat.o\nobj-$(CONFIG_EXT4) += ext4/\n"
			 "obj-$(CONFIG_OLD) += both.o\nobj-$(CONFIG_ON) += both.o\n"
			 "# obj-$(CONFIG_GONE) += stat.o\n" },
	{ "fs/ext4/Makefile", "obj-$(CONFIG_EXT4) += ext4.o\next4-y := inode.o\n"
			      "ext4-$(CONFIG_ACL) += acl.o\n" },
	{ "net/Makefile", "obj-$(CONFIG_ON) += socket.o\n" },
	{ "fs/stat.c",
	  "a\n#ifdef CONFIG_COMPAT\nb\n# if IS_ENABLED(CONFIG_X32)\nc\n#endif\n#else\nd\n"
	  "#endif\n#ifndef CONFIG_MMU\ne\n#endif\n#ifdef CONFIG_ON\nf\n#endif\n" },
};

static void make_tree(const char *dir)
{
	struct error err;

	for (const char *const *name = WORDS("fs", "fs/ext4", "net"); *name; name++) {
		AUTO_FREE char *path = xasprintf("%s/%s", dir, *name);

		assert_int_equal(mkdir(path, 0700), 0);
	}
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		AUTO_FREE char *path = xasprintf("%s/%s", dir, files[i][0]);

		assert_int_equal(replace_file(path, files[i][1], strlen(files[i][1]), &err), 0);
	}
	free(git_in(dir, WORDS("init", "-q"), &err));
	free(git_in(dir, WORDS("add", "-A"), &err));
}

static void names_the_options_that_are_off(void **state)
{
	static const struct {
		const char *file;
		long line;
		const char *needs;
	} cases[] = {
		{ "fs/stat.c", 1, "" },
		{ "fs/stat.c", 3, "CONFIG_COMPAT=y" },
		{ "fs/stat.c", 5, "CONFIG_X32=y and CONFIG_COMPAT=y" },
		{ "fs/stat.c", 8, "" },
		{ "fs/stat.c", 11, "" },
		{ "fs/stat.c", 14, "" },
		{ "fs/both.c", 1, "" },
		{ "fs/ext4/inode.c", 1, "CONFIG_EXT4=y" },
		{ "fs/ext4/acl.c", 1, "CONFIG_ACL=y and CONFIG_EXT4=y" },
		{ "net/socket.c", 1, "CONFIG_NET=y" },
		{ "arch/arm64/mm/fault.c", 1, "another architecture" },
	};
	char dir[] = "/tmp/syscost-test.XXXXXX";
	struct error err;

	(void)state;
	make_tree(mkdtemp(dir));

	AUTO_FREE char *tree = git_in(dir, WORDS("write-tree"), &err);

	assert_non_null(tree);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		AUTO_FREE char *needs = kbuild_obstacle(dir, tree, "\nCONFIG_ON=y\nCONFIG_EXT4=m\n",
							cases[i].file, cases[i].line);

		assert_string_equal(needs ?: "", cases[i].needs);
	}
	remove_tree(dir);
}

UNIT("kbuild")
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(names_the_options_that_are_off) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
