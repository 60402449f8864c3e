/* The command lines that another machine is booted with. */
#include "unit.h"

#include "side/remote/arguments.h"

#include <stdlib.h>

static void ours_replace_their_namesakes(void **state)
{
	static const char *const cases[][3] = {
		{ "root=/dev/a pti=on ro", "pti=off",
		  "root=/dev/a ro " TRIAL_MARK " panic=10 pti=off" },
		{ "console=a console=b panic=-1", "", "console=a console=b panic=-1 " TRIAL_MARK },
		{ "console=a console=b panic=0", "console=c", TRIAL_MARK " panic=10 console=c" },
		{ "spectre-v2=on spectre_v2_user=on", "spectre_v2=off panic=0",
		  "spectre_v2_user=on " TRIAL_MARK " spectre_v2=off panic=0" },
		{ "BOOT_IMAGE=/x a=\"b pti=on\"  \"c=d e\"\n", "pti=off c",
		  "a=\"b pti=on\" " TRIAL_MARK " panic=10 pti=off c" },
		{ "a -- pti=on", "pti=off -- b", "a " TRIAL_MARK " panic=10 pti=off -- pti=on b" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *line = arguments_for_trial(cases[i][0], cases[i][1]);

		assert_string_equal(line, cases[i][2]);
		free(line);
	}
}

static void the_last_of_a_name_decides(void **state)
{
	struct words names = { 0 };
	struct error err;

	(void)state;
	arguments_names(&names, "pti=off x nosmt -- y");
	assert_int_equal(
		arguments_check("pti=off x=\"a b\"", "pti=on y pti=off \"x=a b\"", &names, &err),
		0);
	assert_int_equal(arguments_check("pti=off", "pti=off pti=on", &names, &err), -1);
	assert_string_equal(err.text, "with pti=on in place of pti=off");
	assert_int_equal(arguments_check("pti=off", "-- pti=off", &names, &err), -1);
	assert_string_equal(err.text, "without pti=off");
	assert_int_equal(arguments_check("", "nosmt", &names, &err), -1);
	assert_string_equal(err.text, "with nosmt");
	words_free(&names);
}

UNIT("arguments")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ours_replace_their_namesakes),
		cmocka_unit_test(the_last_of_a_name_decides),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
