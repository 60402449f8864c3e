/*
 * Stands where UnixBench has Dhrystone, and is not that program. Nothing here calls libc, whose
 * string functions differ from one system to the next.
 */
#include <syscost/bench.h>

#define NUMBERS 16
#define DIGITS 5
#define MODULUS 65537
#define STEP 4099

struct numeral {
	char text[DIGITS + 1];
};

static void spell(struct numeral *numeral, uint32_t value)
{
	for (int i = DIGITS; i--; value /= 10)
		numeral->text[i] = (char)('0' + value % 10);
	numeral->text[DIGITS] = '\0';
}

static uint32_t parse(const char *text)
{
	uint32_t value = 0;

	while (*text)
		value = value * 10 + (uint32_t)(*text++ - '0');
	return value;
}

static bool precedes(const char *a, const char *b)
{
	while (*a && *a == *b)
		a++, b++;
	return *a < *b;
}

static void insert(struct numeral *sorted, int count, uint32_t value)
{
	struct numeral numeral;

	spell(&numeral, value);
	for (; count && precedes(numeral.text, sorted[count - 1].text); count--)
		sorted[count] = sorted[count - 1];
	sorted[count] = numeral;
}

/* True if the numbers came back complete and in order. */
static bool sort_as_text(uint32_t value)
{
	struct numeral sorted[NUMBERS];
	uint32_t sum = 0, previous = 0;

	for (int i = 0; i < NUMBERS; i++) {
		value = value * STEP % MODULUS;
		sum += value;
		insert(sorted, i, value);
	}
	for (int i = 0; i < NUMBERS; i++) {
		value = parse(sorted[i].text);
		if (value < previous)
			return false;
		sum -= value;
		previous = value;
	}
	return !sum;
}

static int run(struct bench_ctx *ctx, uint64_t n)
{
	static volatile uint32_t seed = 1;

	while (n--)
		if (!sort_as_text(seed))
			return bench_fail(ctx, "the numbers came back wrong");
	return 0;
}

BENCH(integer_string, .name = "unixbench/integer-string", .copies = "1,all",
      .summary = "Spell 16 numbers, sort them as text, parse them back", .calls = "",
      .flags = BENCH_UNPINNED, .run = run, .unit = "lps", .work = 1, .threads = true);
