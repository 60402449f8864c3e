#include "analysis/units.h"

#include "util/mem.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define MAX_EXTRA_DECIMALS 3

struct style {
	double scale;
	int decimals;
	bool sign;
	const char *unit;
};

PRINTF(1) static struct figure figure(const char *format, ...)
{
	struct figure made;
	va_list args;

	va_start(args, format);
	vsnprintf(made.text, sizeof(made.text), format, args);
	va_end(args);
	return made;
}

static int decimals_for(double number, int digits)
{
	/* 9.9996 will be printed as 10.00. */
	const double size = fabs(number) / (1 - 0.5 * pow(10, -digits));

	return size > 0 && isfinite(size) ? (int)fmin(fmax(digits - 1 - floor(log10(size)), 0), 9)
					  : 0;
}

static struct figure bare(double number, struct style style)
{
	const struct figure size = figure("%.*f", style.decimals, fabs(number));
	const bool is_zero = !size.text[strspn(size.text, "0.")];

	return figure("%s%s", is_zero ? "" : number < 0 ? "-" : style.sign ? "+" : "", size.text);
}

static bool hides(double low, double high, int decimals)
{
	const double step = pow(10, -decimals);

	/* Either the width would be mostly rounding, or a bound would lose its side of zero. */
	return (high > low && high - low < 4 * step) || (low > 0 && low < step) ||
	       (high < 0 && high > -step);
}

static struct figures styled(struct estimate estimate, struct style style)
{
	const double low = estimate.low / style.scale, high = estimate.high / style.scale;
	struct figures made = { 0 };

	if (!isfinite(estimate.value))
		return made;
	for (int i = 0; i < MAX_EXTRA_DECIMALS && hides(low, high, style.decimals); i++)
		style.decimals++;
	made.value = figure("%s%s", bare(estimate.value / style.scale, style).text, style.unit);

	/* The slack keeps 94.6, which is 94.5999... in binary, from becoming 94.59. */
	const double steps = pow(10, style.decimals), slack = 1e-6;

	if (isfinite(low) && isfinite(high))
		made.interval =
			figure("%s..%s", bare(floor(low * steps + slack) / steps, style).text,
			       bare(ceil(high * steps - slack) / steps, style).text);
	return made;
}

static struct style time_style(double ns, int digits, bool sign)
{
	static const char *const units[] = { " ns", " us", " ms", " s" };
	struct style style = { .scale = 1, .sign = sign };
	const double limit = 1000 - 500 * pow(10, -digits);
	size_t unit = 0;

	for (; unit + 1 < ARRAY_SIZE(units) && fabs(ns) / style.scale >= limit; unit++)
		style.scale *= 1000;
	style.unit = units[unit];
	style.decimals = decimals_for(ns / style.scale, digits);
	return style;
}

struct figures time_figures(struct estimate ns)
{
	return styled(ns, time_style(ns.value, 4, false));
}

struct figures time_change_figures(struct estimate ns)
{
	const double size_ns = fmax(fabs(ns.value), fmax(fabs(ns.low), fabs(ns.high)));
	struct style style = time_style(size_ns, 3, true);

	if (size_ns < 1)
		style.decimals = size_ns < 0.1 ? 3 : 2;
	return styled(ns, style);
}

struct figure time_text(double ns)
{
	return time_figures((struct estimate){ ns, NAN, NAN }).value;
}

struct figure time_brief_text(double ns)
{
	return styled((struct estimate){ ns, NAN, NAN }, time_style(ns, 3, false)).value;
}

struct figure time_change_text(double ns)
{
	return time_change_figures((struct estimate){ ns, NAN, NAN }).value;
}

struct figures change_figures(struct estimate ratio)
{
	const struct estimate change = { ratio.value - 1, ratio.low - 1, ratio.high - 1 };
	struct figures made =
		styled(change, (struct style){ 0.01, change.value < 1 ? 1 : 0, true, "%" });

	if (*made.interval.text)
		made.interval = figure("%s%%", made.interval.text);
	return made;
}

struct figure change_text(double ratio)
{
	return change_figures((struct estimate){ ratio, NAN, NAN }).value;
}

struct figure percent_text(double fraction)
{
	const int decimals = fraction < 0.01 ? decimals_for(100 * fraction, 2) : 1;

	return isfinite(fraction) ? figure("%.*f%%", decimals, 100 * fraction)
				  : (struct figure){ 0 };
}

static struct figure grouped(double number, int decimals)
{
	struct figure made = { 0 };

	if (!isfinite(number))
		return made;
	if (fabs(number) >= 1e18)
		return figure("%.4g", number);

	const struct figure plain = figure("%.*f", decimals, fabs(number));
	const size_t whole = strcspn(plain.text, ".");
	char *at = made.text;

	if (number < 0)
		*at++ = '-';
	for (size_t i = 0; plain.text[i]; i++) {
		if (i && i < whole && (whole - i) % 3 == 0)
			*at++ = ',';
		*at++ = plain.text[i];
	}
	return made;
}

struct figure number_text(double number)
{
	return grouped(number, decimals_for(number, 4));
}

struct figure whole_text(double number)
{
	return grouped(number, 0);
}

struct figure per_op_text(double count)
{
	if (count > 0 && count < 0.001)
		return figure("<0.001");
	return count > 0 && count < 1 ? grouped(count, 3) : number_text(count);
}

struct figures per_op_change_figures(struct estimate count)
{
	const bool small = fabs(count.value) < 1;

	return styled(count,
		      (struct style){ 1, small ? 3 : decimals_for(count.value, 4), true, "" });
}

struct figure rate_text(double per_s)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T" };
	size_t prefix = 0;

	if (!isfinite(per_s))
		return (struct figure){ 0 };
	for (; prefix + 1 < ARRAY_SIZE(prefixes) && per_s >= 999.95; prefix++)
		per_s /= 1000;
	return figure("%s%s", number_text(per_s).text, prefixes[prefix]);
}
