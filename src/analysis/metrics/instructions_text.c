/* Counts and their changes in figures. */
#include "analysis/metrics/instructions.h"
#include "result/counts.h"

#include <math.h>

/* A count is of two operations or more, and need not be whole. */
struct figure amount_text(double amount)
{
	const double size = rint(100 * fabs(amount)) / 100;
	struct figure figure = { 0 }, part;

	snprintf(part.text, sizeof(part.text), "%.2g", size - trunc(size));
	if (isfinite(amount))
		snprintf(figure.text, sizeof(figure.text), "%s%.80s%.3s", amount < 0 ? "-" : "",
			 whole_text(trunc(size)).text, part.text + 1);
	return figure;
}

static struct figures count_figures_less(const json_t *count, double placement)
{
	const struct estimate total = count_total(count);
	struct figures figures = { .value = amount_text(total.value - placement) };

	if (total.low < total.high)
		snprintf(figures.interval.text, sizeof(figures.interval.text), "%.40s..%.40s",
			 amount_text(total.low - placement).text,
			 amount_text(total.high - placement).text);
	return figures;
}

struct figures count_figures(const json_t *count)
{
	return count_figures_less(count, 0);
}

struct figure signed_text(double amount)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%s%.90s", amount > 0 ? "+" : "",
		 amount_text(amount).text);
	return figure;
}

char *events_text(const json_t *events, bool as_changes)
{
	struct words phrases = { 0 };

	for (const struct count_event_names *event = count_events;
	     event < count_events + NR_COSTLY_EVENTS; event++) {
		const double amount = totals_at(events, event->key);

		if (amount != 0)
			words_add(&phrases, "%s %s",
				  as_changes ? signed_text(amount).text : amount_text(amount).text,
				  fabs(amount) == 1 ? event->one : event->several);
	}
	return words_take(&phrases, ", ");
}

/* The side is shown without the placement of code, so that the columns subtract. */
struct figures count_value(const struct change *change, bool of_side)
{
	if (!of_side)
		return count_figures(change->baseline->count);
	return count_figures_less(change->row->count,
				  count_total_is_settled(change) ? change->placement : 0);
}

struct figure count_brief(const struct change *change)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%s%.90s",
		 count_is_exact(change->baseline->count) ? "" : "~",
		 amount_text(change->before).text);
	return figure;
}

struct figures count_change(const struct change *change)
{
	return (struct figures){ .value = signed_text(count_total_is_settled(change)
							      ? change->difference.value
							      : NAN) };
}

char *count_grounds(const struct change *change)
{
	struct words phrases = { 0 };
	AUTO_FREE char *events = events_text(change->events, true);

	if (count_total_is_settled(change) && change->difference.value != 0)
		words_add(&phrases, "%s instruction%s", signed_text(change->difference.value).text,
			  fabs(change->difference.value) == 1 ? "" : "s");
	if (*events)
		words_add(&phrases, "%s", events);
	return words_take(&phrases, ", ");
}
