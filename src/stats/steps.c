/*
 * A generous search cuts each series into levels. Then the weakest cut is undone, again and again,
 * until each that is left is too large for the spread, too long for a streak of outliers, and too
 * sudden for a slope. ALPHA is divided among all series and all places where a cut could be, so
 * the intervals hold although the place was searched for.
 */
#include "stats/steps.h"

#include "util/mem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Costs are in variances. A cut costs more than an outlier, and two cuts more than two outliers. */
#define OUTLIER_COST 9.0
#define CUT_COST 10.0
/* A place that costs so much more is a twentieth as likely. */
#define DOUBT_COST 6.0
/* In standard deviations: what is further off enters neither a level nor the spread. */
#define KEPT_WITHIN 4.0
#define LEAST_SPREAD 1e-4
/* The other series count for at most so many values towards the spread of one. */
#define MOST_BORROWED 12.0
/* An earlier outlier explains a value that lies up to a third further out. */
#define SLACK 0.75
/* Outliers of more than so many times a step speak neither for it nor against it. */
#define ALIKE 2.5
/* Whatever the rate of outliers, the first of all comes last of n with a chance below 1 / (e n). */
#define LONG_RECORD 24
/* The search tries pairs of cuts too, so it has more chances than there are places. */
#define CHANCES_PER_PLACE 2.0

struct sorted {
	double *at;
	size_t count;
};

/* What all the series show together. */
struct pool {
	struct sorted outliers;
	double nr_values;
	double variance, degrees;
	double nr_series;
	double least_size;
};

struct cut {
	size_t at;
	double strength; /* it stands from 0 up; NAN until judged */
	struct shift shift;
};

struct search {
	struct series *series;
	const struct pool *pool;
	double spread;	      /* rough, but proof against steps and outliers */
	struct sorted strays; /* how far each value juts out from both its neighbours */
	struct cut *cuts;     /* the first is the start, and the last the end */
	size_t nr_cuts;
};

/* Of some values, without their outliers. */
struct level {
	double mean, kept, squares;
};

struct noise {
	double variance, degrees;
};

static double square(double x)
{
	return x * x;
}

static double count_from(const struct sorted *list, double least)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (list->at[middle] < least)
			low = middle + 1;
		else
			high = middle;
	}
	return (double)(list->count - low);
}

static double cost(const struct search *search, double distance)
{
	return MIN(square(distance / search->spread), OUTLIER_COST);
}

static void measure_spread(struct search *search)
{
	const double *values = search->series->values;
	const size_t count = search->series->count;
	double *moves = xcalloc(count, sizeof(*moves));

	for (size_t i = 1; i < count; i++)
		moves[i - 1] = fabs(values[i] - values[i - 1]);
	/* Half of the differences between normal values are within 0.954 deviations. */
	search->spread = fmax(median(moves, count - 1) / 0.954, LEAST_SPREAD);
	/* Too small a guess would make outliers of ordinary values. */
	search->spread *= 1 + 1 / sqrt((double)count);
	for (size_t i = 1; i + 1 < count; i++)
		moves[i - 1] = fmax(fmax(values[i] - fmax(values[i - 1], values[i + 1]),
					 fmin(values[i - 1], values[i + 1]) - values[i]),
				    0);
	search->strays = (struct sorted){ moves, count - 2 };
	sort_values(search->strays.at, search->strays.count);
}

/* The heights that a level may have: the means of neighbours, half a deviation apart. */
static struct sorted heights_of(const struct search *search)
{
	const size_t count = search->series->count - 1;
	struct sorted heights = { xcalloc(count, sizeof(double)), count };

	for (size_t i = 0; i < count; i++)
		heights.at[i] = (search->series->values[i] + search->series->values[i + 1]) / 2;
	sort_values(heights.at, heights.count);
	heights.count = 1;
	for (size_t i = 1; i < count; i++)
		if (heights.at[i] > heights.at[heights.count - 1] + search->spread / 2)
			heights.at[heights.count++] = heights.at[i];
	return heights;
}

/* The cheapest way to cover the series with levels, by dynamic programming. */
static void propose_cuts(struct search *search)
{
	const size_t count = search->series->count;
	const struct sorted heights = heights_of(search);
	double *excess = xcalloc(heights.count, sizeof(*excess)), least = 0;
	size_t *since = xcalloc(heights.count, sizeof(*since));
	size_t *last_cut = xcalloc(count + 1, sizeof(*last_cut));

	for (size_t i = 0; i < count; i++) {
		const double afresh = least + CUT_COST;

		least = INFINITY;
		for (size_t h = 0; h < heights.count; h++) {
			if (excess[h] > afresh) {
				excess[h] = afresh;
				since[h] = i;
			}
			excess[h] += cost(search, search->series->values[i] - heights.at[h]);
			if (excess[h] < least) {
				least = excess[h];
				last_cut[i + 1] = since[h];
			}
		}
	}
	search->nr_cuts = 1;
	for (size_t at = count; at; at = last_cut[at])
		search->nr_cuts++;
	search->cuts = xcalloc(search->nr_cuts, sizeof(*search->cuts));
	for (size_t at = count, i = search->nr_cuts; i--; at = last_cut[at])
		search->cuts[i] = (struct cut){ .at = at, .strength = NAN };
	free(heights.at);
	free(excess);
	free(since);
	free(last_cut);
}

static struct level level_of(const struct search *search, size_t from, size_t to)
{
	const double *values = search->series->values;
	const double middle = median(values + from, to - from);
	struct level level = { 0 };
	double reach = KEPT_WITHIN * fmax(search->spread, sqrt(search->pool->variance));

	/* Half are always kept, so that a stretch that is noisier than the rest shows as such. */
	while (2 * level.kept < (double)(to - from)) {
		level = (struct level){ 0 };
		for (size_t i = from; i < to; i++) {
			if (fabs(values[i] - middle) <= reach) {
				level.kept++;
				level.mean += values[i] - middle;
				level.squares += square(values[i] - middle);
			}
		}
		reach *= 2;
	}
	level.squares = fmax(level.squares - square(level.mean) / level.kept, 0);
	level.mean = middle + level.mean / level.kept;
	return level;
}

/* Of these values about their levels. */
static struct noise noise_of(const struct search *search, size_t from, size_t to)
{
	double squares = 0, degrees = 0;

	for (const struct cut *cut = search->cuts; cut->at < to; cut++) {
		if (cut[1].at <= from)
			continue;

		const struct level level = level_of(search, MAX(cut->at, from), MIN(cut[1].at, to));

		squares += level.squares;
		degrees += level.kept - 1;
	}
	return (struct noise){ fmax(squares / fmax(degrees, 1), square(LEAST_SPREAD)), degrees };
}

/* The other series can make a spread larger or more certain, but never smaller. */
static struct noise with_pool(struct noise own, const struct pool *pool)
{
	const double degrees = fmax(own.degrees + pool->degrees, 1);
	const double blend =
		(own.variance * own.degrees + pool->variance * pool->degrees) / degrees;

	return (struct noise){ fmax(own.variance, blend), degrees };
}

/* Minus the logarithm of the chance that one test may have of a false alarm. */
static double surprise_needed(const struct search *search)
{
	return log(CHANCES_PER_PLACE * (double)search->series->count * search->pool->nr_series /
		   ALPHA);
}

/* The size that Student's t exceeds with a chance of exp(-surprise), by Wallace's formula. */
static double t_bound(double surprise, double degrees)
{
	double z = sqrt(2 * surprise);

	for (int i = 0; i < 4; i++)
		z += (log(erfc(z / M_SQRT2)) + surprise) / (z + 1 / z);
	return sqrt(degrees * expm1(square(z * (8 * degrees + 3) / (8 * degrees + 1)) / degrees));
}

static struct estimate difference(const struct search *search, struct level before,
				  struct level after, struct noise own)
{
	const struct noise noise = with_pool(own, search->pool);
	const double size = after.mean - before.mean;
	const double margin = t_bound(surprise_needed(search), noise.degrees) *
			      sqrt(noise.variance * (1 / before.kept + 1 / after.kept));

	return (struct estimate){ size, size - margin, size + margin };
}

/* From 0 up, the interval leaves out 0 and the size matters. */
static double clearance(const struct search *search, struct estimate size)
{
	return fabs(size.value) / fmax(size.high - size.value, search->pool->least_size) - 1;
}

/*
 * Outliers that come at a rate r stand alone, or leave a value alone, at the rate r (1 - r). A
 * greater share is ordinary noise, in which two values of three jut out.
 */
static double rate_from_lone(double share)
{
	return share < 0.25 ? (1 - sqrt(1 - 4 * share)) / 2 : fmin(0.2 + 1.2 * share, 1);
}

/*
 * The chance for each value of a streak to be an outlier of such a size. The rate in all series is
 * a first guess, which this one's outliers raise, and so does the streak itself.
 */
static double stray_rate(const struct search *search, double least, double most, double streak)
{
	const struct pool *pool = search->pool;
	const struct sorted *own = &search->strays, *all = &pool->outliers;
	const double others = fmax((double)own->count - streak, 1);
	const double here =
		rate_from_lone((count_from(own, least) - count_from(own, most)) / others);
	const double anywhere = rate_from_lone(
		(count_from(all, least) - count_from(all, most) + 0.25) / pool->nr_values);

	return fmax(here,
		    (here * others + (streak + 1) / 2) / (others + 1 / anywhere + streak / 2));
}

/* How unlikely it is that most of these values left the level by chance, by Chernoff's bound. */
static double streak_surprise(const struct search *search, size_t from, size_t to, double level,
			      double size)
{
	double distances[STEPS_REACH], most = 0;
	struct sorted alike = { distances, 0 };

	for (size_t i = from; i < to; i++)
		if (fabs(search->series->values[i] - level) <= ALIKE * fabs(size))
			distances[alike.count++] =
				copysign(1, size) * (search->series->values[i] - level);
	sort_values(alike.at, alike.count);
	for (size_t near = 0; 2 * near < alike.count; near++) {
		const double far = (double)(alike.count - near), share = far / (double)alike.count;
		const double rate = stray_rate(search, SLACK * distances[near],
					       ALIKE * fabs(size) / SLACK, far);
		const double rest = near ? (double)near * log((1 - share) / (1 - rate)) : 0;

		if (far >= 2 && distances[near] > 0 && share > rate)
			most = fmax(most, far * log(share / rate) + rest);
	}
	return most;
}

/* Whether a straight line fits better than the two levels. It is fitted without their outliers. */
static bool is_slope(const struct search *search, size_t from, size_t to, const struct shift *shift)
{
	double n = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0, about_levels = 0;

	for (size_t i = from; i < to; i++) {
		const double x = (double)(i - from), y = search->series->values[i] - shift->before;
		const double off = y - (i < shift->at ? 0 : shift->size.value);

		if (fabs(off) > KEPT_WITHIN * search->spread)
			continue;
		n++;
		sx += x;
		sy += y;
		sxx += x * x;
		sxy += x * y;
		syy += y * y;
		about_levels += square(off);
	}
	return n > 2 &&
	       syy - sy * sy / n - square(sxy - sx * sy / n) / (sxx - sx * sx / n) < about_levels;
}

static size_t reach_back(size_t at, size_t limit)
{
	return at - MIN(at - limit, STEPS_REACH);
}

static size_t reach_on(size_t at, size_t limit)
{
	return MIN(at + STEPS_REACH, limit);
}

static bool is_marked(const struct series *series, size_t at)
{
	return series->marks && series->marks[at];
}

/* Moves the cut to where the two levels fit best, or to a mark that fits nearly as well. */
static void place(const struct search *search, struct cut *cut)
{
	const struct series *series = search->series;
	const size_t from = reach_back(cut->at, cut[-1].at), to = reach_on(cut->at, cut[1].at);
	const double before = level_of(search, from, cut->at).mean;
	const double after = level_of(search, cut->at, to).mean;
	double costs[2 * STEPS_REACH], sum = 0;

	for (size_t at = from + 1; at < to; at++) {
		sum += cost(search, series->values[at - 1] - before) -
		       cost(search, series->values[at - 1] - after);
		costs[at - from] = sum - (is_marked(series, at) ? DOUBT_COST : 0);
	}
	for (size_t at = from + 1; at < to; at++)
		if (costs[at - from] < costs[cut->at - from])
			cut->at = at;
	cut->shift.earliest = cut->shift.latest = cut->at;

	const double doubtful = costs[cut->at - from] + DOUBT_COST;

	for (size_t at = from + 1; at < to; at++) {
		if (costs[at - from] >= doubtful)
			continue;
		cut->shift.earliest = MIN(cut->shift.earliest, at);
		cut->shift.latest = MAX(cut->shift.latest, at);
		if (is_marked(series, at) && !is_marked(series, cut->at))
			cut->at = at;
	}
	cut->shift.at = cut->at;
}

static void judge(const struct search *search, struct cut *cut)
{
	const size_t at = cut->at, from = reach_back(at, cut[-1].at), to = reach_on(at, cut[1].at);
	const struct level before = level_of(search, from, at), after = level_of(search, at, to);
	const struct estimate size = difference(
		search, before, after,
		noise_of(search, reach_back(at, 0), reach_on(at, search->series->count)));
	/* Either side could be the outliers. */
	const double streak = fmin(streak_surprise(search, at, to, before.mean, size.value),
				   streak_surprise(search, from, at, after.mean, -size.value));

	cut->shift.first = from;
	cut->shift.last = to - 1;
	cut->shift.before = before.mean;
	cut->shift.after = after.mean;
	cut->shift.size = size;
	cut->strength = fmin(clearance(search, size), streak / surprise_needed(search) - 1);
	if (cut->strength >= 0 && is_slope(search, from, to, &cut->shift))
		cut->strength = -1e-9;
}

/* NULL if all stand. */
static struct cut *weakest_cut(struct search *search)
{
	struct cut *weakest = NULL;

	for (struct cut *cut = search->cuts + 1; cut + 1 < search->cuts + search->nr_cuts; cut++) {
		if (isnan(cut->strength))
			judge(search, cut);
		if (cut->strength < (weakest ? weakest->strength : 0))
			weakest = cut;
	}
	return weakest;
}

static void prune_cuts(struct search *search)
{
	struct cut *const first = search->cuts, *gone;

	for (size_t i = 1; i + 1 < search->nr_cuts; i++)
		place(search, &first[i]);
	while ((gone = weakest_cut(search))) {
		const size_t from = reach_back(gone[-1].at, 0), to = gone[1].at + STEPS_REACH;
		struct cut *const last = &first[--search->nr_cuts - 1];

		memmove(gone, gone + 1, (size_t)(last + 1 - gone) * sizeof(*gone));
		if (gone - 1 != first)
			place(search, gone - 1);
		if (gone != last)
			place(search, gone);
		for (struct cut *cut = first; cut < last; cut++)
			if (cut->at >= from && cut->at <= to)
				cut->strength = NAN;
	}
}

/* Sets the two ends of a stretch against each other. */
static void find_drift(const struct search *search, size_t from, size_t to)
{
	struct series *series = search->series;
	const size_t length = MIN((to - from) / 3, STEPS_REACH);

	if (length < STEPS_LEAST_VALUES)
		return;

	const struct level start = level_of(search, from, from + length);
	const struct level end = level_of(search, to - length, to);
	const double degrees = start.kept + end.kept - 2;
	const struct estimate size =
		difference(search, start, end,
			   (struct noise){ (start.squares + end.squares) / degrees, degrees });
	const double streak =
		fmin(streak_surprise(search, to - length, to, start.mean, size.value),
		     streak_surprise(search, from, from + length, end.mean, -size.value));

	if (clearance(search, size) >= 0 && streak >= surprise_needed(search))
		*PUSH(series->drifts, series->nr_drifts) = size;
}

static bool is_unheard_of(const struct search *search, double size)
{
	return search->series->count > LONG_RECORD &&
	       count_from(&search->strays, fabs(size) / ALIKE) == 0 &&
	       count_from(&search->pool->outliers, fabs(size) / ALIKE) == 0;
}

/* How far these values, each taken alone, lie from the level just before them. */
static struct shift tail_shift(const struct search *search, size_t at)
{
	const size_t count = search->series->count;
	const size_t from = reach_back(at, search->cuts[search->nr_cuts - 2].at);
	const struct level before = level_of(search, from, at);
	const struct estimate tail = ranked_estimate(search->series->values + at, count - at, 1);
	const struct estimate size = difference(search, before, (struct level){ tail.value, 1, 0 },
						noise_of(search, reach_back(at, 0), at));

	return (struct shift){
		at,
		at,
		at,
		from,
		count - 1,
		before.mean,
		tail.value,
		{ size.value, size.low - (tail.value - tail.low), size.high + (tail.high - tail.value) }
	};
}

static bool stands_clear(const struct search *search, struct estimate size)
{
	return (size.low > 0 || size.high < 0) && fabs(size.value) >= search->pool->least_size;
}

/* The last values may all have left the level without settling on another. */
static void check_tail(const struct search *search)
{
	struct series *series = search->series;
	const size_t start = search->cuts[search->nr_cuts - 2].at;
	struct shift tail = { .at = series->count };

	while (tail.at > start + 1 && series->count - tail.at < STEPS_REACH) {
		const struct shift longer = tail_shift(search, tail.at - 1);

		if (!stands_clear(search, longer.size))
			break;
		tail = longer;
	}

	const double streak = (double)(series->count - tail.at);
	double least = INFINITY;

	for (size_t i = tail.at; i < series->count; i++)
		least = fmin(least, fabs(series->values[i] - tail.before));
	if (streak > 1 ? -streak * log(stray_rate(search, SLACK * least, INFINITY, streak)) >=
				 surprise_needed(search)
		       : streak > 0 && is_marked(series, tail.at) && is_unheard_of(search, least))
		*PUSH(series->steps, series->nr_steps) = tail;
	else
		series->last_stray = tail.size.value;
}

/* The more alike the series' variances are, the more each can learn from the rest. */
static void pool_variances(struct pool *pool, const struct search *searches, size_t count)
{
	double sum = 0, squares = 0, by_chance = 0;

	if (count < 2)
		return;
	for (size_t i = 0; i < count; i++) {
		const struct noise noise = noise_of(&searches[i], 0, searches[i].series->count);
		const double degrees = fmax(noise.degrees, 1);
		/* The logarithm of a sample's variance is too low by about this much. */
		const double logarithm = log(noise.variance) + 1 / degrees;

		sum += logarithm;
		squares += square(logarithm);
		by_chance += 2 / degrees + 2 / square(degrees);
	}

	const double n = (double)count;
	const double scatter = (squares - square(sum) / n) / (n - 1) - by_chance / n;

	pool->variance = exp(sum / n);
	pool->degrees = fmin(2 / fmax(scatter, 2 / MOST_BORROWED), n - 1);
}

/* In a short series outliers swell the spread, and then stand out only against the others'. */
static void pool_outliers(struct pool *pool, const struct search *searches, size_t count)
{
	double *spreads = xcalloc(count + 1, sizeof(*spreads));

	for (size_t i = 0; i < count; i++)
		spreads[i] = searches[i].spread;

	const double typical = median(spreads, count);

	for (const struct search *search = searches; search < searches + count; search++) {
		const double widest = typical * (double)search->strays.count;
		const double least = sqrt(OUTLIER_COST) * fmin(search->spread, widest);

		for (size_t i = 0; i < search->strays.count; i++)
			if (search->strays.at[i] >= least)
				*PUSH(pool->outliers.at, pool->outliers.count) =
					search->strays.at[i];
		pool->nr_values += (double)search->strays.count;
	}
	sort_values(pool->outliers.at, pool->outliers.count);
	free(spreads);
}

static void start_search(struct search *search, struct series *series, struct pool *pool)
{
	*search = (struct search){ .series = series, .pool = pool };
	measure_spread(search);
	propose_cuts(search);
	pool->nr_series++;
}

static void finish_search(struct search *search)
{
	struct series *series = search->series;

	prune_cuts(search);
	for (size_t i = 1; i < search->nr_cuts; i++) {
		if (i + 1 < search->nr_cuts)
			*PUSH(series->steps, series->nr_steps) = search->cuts[i].shift;
		find_drift(search, search->cuts[i - 1].at, search->cuts[i].at);
	}
	check_tail(search);
	free(search->strays.at);
	free(search->cuts);
}

void steps_find(struct series *all, size_t count, double least_size)
{
	struct search *searches = xcalloc(count + 1, sizeof(*searches));
	struct pool pool = { .least_size = least_size };
	size_t started = 0;

	for (size_t i = 0; i < count; i++)
		if (all[i].count >= STEPS_LEAST_VALUES)
			start_search(&searches[started++], &all[i], &pool);
	pool_outliers(&pool, searches, started);
	pool_variances(&pool, searches, started);
	for (size_t i = 0; i < started; i++)
		finish_search(&searches[i]);
	free(pool.outliers.at);
	free(searches);
}
