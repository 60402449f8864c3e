/* The scheduler against a scripted side, first as written and then damaged at random. */
#include "run/scheduler.h"
#include "unit.h"
#include "util/clock.h"
#include "util/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define FUZZ_RUNS 4000

static const char script[] =
	"{\"is\":\"ready\",\"protocol\":1}\n"
	"{\"is\":\"hello\",\"inherited\":[\"ssbd\"],\"host\":{\"mitigations\":{}},\"tool\":{}}\n"
	"{\"is\":\"open\",\"cpus\":\"3\",\"nr_cpus\":4}\n"
	"{\"is\":\"batch\",\"ops\":100,\"elapsed_ns\":10000,\"wall_ns\":10100}\n"
	"{\"is\":\"batch\",\"ops\":10,\"elapsed_ns\":950}\r\n"
	"{\"is\":\"batch\",\"ops\":10,\"elapsed_ns\":970}\n"
	"{\"is\":\"latency\",\"buckets\":[20,70],\"counts\":[7,1],\"max_ticks\":70,\"timer_ticks\":"
	"8,"
	"\"tsc_ghz\":2.0}\n"
	"{\"is\":\"closed\",\"facts\":{\"a\":1},\"warnings\":[\"careful\"],\"tsc_ghz\":2.0,"
	"\"waiting\":0.1,\"busy\":200,\"stolen\":50}\n"
	"{\"is\":\"open\"}\n"
	"{\"is\":\"batch\",\"ops\":10,\"elapsed_ns\":5000,\"counters\":{\"cycles\":35,\"x\":-1}}\n"
	"{\"is\":\"closed\"}\n";

static const char *input;
static size_t input_length;

static int start(struct side *side, const struct plan *plan, struct error *err)
{
	const int fd = (int)sys2(SYS_memfd_create, "script", 0);

	(void)plan;
	(void)err;
	assert_int_equal(write_all(fd, input, input_length), 0);
	lseek(fd, 0, SEEK_SET);
	side->channel = (struct channel){ .in = fd, .out = open("/dev/null", O_WRONLY) };
	/* It marks the side as running; this launcher signals nothing. */
	side->pid = getpid();
	return 0;
}

static int stop(struct side *side, bool by_force)
{
	(void)side;
	(void)by_force;
	return 0;
}

static int play(const char *text, size_t length, struct document *doc, struct error *err)
{
	static const struct launcher scripted = { .start = start, .stop = stop, .noun = "script" };
	static const struct side_kind kind = { .launcher = &scripted, .patience = 1 };
	struct side side = { .kind = &kind };
	struct planned_row row = { .bench = registry_find("syscall/getpid"),
				   .tasks = as_copies(1) };
	const struct plan plan = {
		.sides = &side,
		.nr_sides = 1,
		.rows = &row,
		.nr_rows = 1,
		.pace = { 1, 1, 2, 1, NS_PER_MS, .deferred_ns = NS_PER_MS },
		.timeout_ns = NS_PER_S,
		.latency = true,
	};

	input = text;
	input_length = length;
	*doc = (struct document){ 0 };
	return schedule_run(&plan, doc, err);
}

static void replies_become_the_result(void **state)
{
	struct document doc;
	struct error err;

	(void)state;
	assert_int_equal(play(script, strlen(script), &doc, &err), 0);

	const struct row *row = &doc.results[0].rows[0];

	assert_close(row->ns_per_op, 96, 1e-9);
	assert_string_equal(row->cpus, "3");
	assert_close(json_number_at(row->rounds[0].counters, "cycles"), 70, 0);
	assert_null(json_at(row->rounds[0].counters, "x"));
	assert_close(json_number_at(row->latency, "max_ns"), 35, 0);
	assert_close(json_number_at(row->latency, "timer_ns"), 4, 0);
	assert_string_equal(row->notices.at[0].text, "careful");
	assert_contains(doc.results[0].notices.at[0].text, "stole 25%");
	document_free(&doc);
}

static void an_endless_line_is_refused(void **state)
{
	const size_t length = 2 * CHANNEL_LINE_LIMIT;
	char *text = memset(xcalloc(length, 1), '{', length);
	struct document doc;
	struct error err;

	(void)state;
	assert_int_equal(play(text, length, &doc, &err), SCHEDULE_BROKEN);
	assert_contains(err.text, "printed '{{{");
	document_free(&doc);
	free(text);
}

/* Puts a token in the place of a value, or any byte anywhere, or cuts the text short. */
static char *damage(struct rng *rng, const char *text)
{
	static const char *const tokens[] = {
		"-1",	"0",  "1e308", "1e-308", "99999999999999",
		"null", "[]", "{}",    "\"\"",	 "1,\"reason\":\"x\""
	};
	const int at = (int)rng_below(rng, strlen(text) + 1);
	const char *value = strpbrk(text + at, ":[");
	const size_t kind = rng_below(rng, 8);

	if (!kind || !value)
		return xasprintf("%.*s", at, text);
	if (kind == 1)
		return xasprintf("%.*s%c%s", at, text, (int)(1 + rng_below(rng, 255)),
				 text + at + 1);
	value++;
	return xasprintf("%.*s%s%s", (int)(value - text), text,
			 tokens[rng_below(rng, ARRAY_SIZE(tokens))], value + strcspn(value, ",]}"));
}

static void damage_gives_an_error_or_a_sane_row(void **state)
{
	struct rng rng = { 2018 };
	unsigned int errors = 0;

	(void)state;
	for (int i = 0; i < FUZZ_RUNS; i++) {
		char *once = damage(&rng, script),
		     *text = i % 2 ? damage(&rng, once) : xstrdup(once);
		struct error err = { "" };
		struct document doc;
		const int ret = play(text, strlen(text), &doc, &err);
		const struct row *row = &doc.results[0].rows[0];

		assert_int_equal(doc.results[0].partial, ret != 0);
		assert_true(!ret || *err.text);
		if (row->status == ROW_MEASURED)
			assert_true(row->ns_per_op > 0 && isfinite(row->ns_per_op) &&
				    isfinite(row->ops_per_s));
		else
			assert_true(isnan(row->ns_per_op) && row->reason);
		errors += ret != 0;
		document_free(&doc);
		free(text);
		free(once);
	}
	assert_in_range(errors, FUZZ_RUNS / 10, FUZZ_RUNS - FUZZ_RUNS / 10);
}

UNIT("protocol")
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(replies_become_the_result),
		cmocka_unit_test(an_endless_line_is_refused),
		cmocka_unit_test(damage_gives_an_error_or_a_sane_row),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
