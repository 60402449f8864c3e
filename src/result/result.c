#include "result/result.h"

#include "result/fields.h"
#include "result/metrics.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct result *document_add_result(struct document *doc)
{
	struct result *result = PUSH(doc->results, doc->nr_results);

	result->seed = result->budget_s = NAN;
	result->steadiness = (struct steadiness){ NAN, NAN, NAN, NAN };
	return result;
}

void document_take_results(struct document *doc, struct document *from)
{
	for (size_t i = 0; i < from->nr_results; i++)
		*document_add_result(doc) = from->results[i];
	free(from->results);
	*from = (struct document){ 0 };
}

static void forget_figures(struct row *row)
{
	row->ns_per_op = row->low = row->high = row->ops_per_s = NAN;
	row->per_getpid = (struct estimate){ NAN, NAN, NAN };
}

void result_note_emulation(struct result *result)
{
	result->emulated |= !result->counted &&
			    text_is(json_text_at(result->host, "platform.hypervisor"), "tcg");
}

struct row *result_add_row(struct result *result, const char *name, struct tasks tasks)
{
	struct row *row = PUSH(result->rows, result->nr_rows);

	row->name = xstrdup(name);
	row->tasks = tasks;
	row->work = row->tsc_ghz = NAN;
	forget_figures(row);
	return row;
}

struct round *row_add_round(struct row *row)
{
	struct round *round = PUSH(row->rounds, row->nr_rounds);

	round->waiting = NAN;
	return round;
}

void round_add_batch(struct round *round, double ops, double elapsed_ns)
{
	*PUSH(round->batches, round->nr_batches) = (struct batch){ ops, elapsed_ns, NAN };
}

void round_free(struct round *round)
{
	free(round->batches);
	free(round->merged);
	json_decref(round->counters);
	json_decref(round->latency);
	json_decref(round->profile);
	json_decref(round->sharing);
	*round = (struct round){ .waiting = NAN };
}

static void drop_rounds(struct row *row)
{
	for (size_t i = 0; i < row->nr_rounds; i++)
		round_free(&row->rounds[i]);
	free(row->rounds);
	row->rounds = NULL;
	row->nr_rounds = 0;
}

void row_abandon(struct row *row, enum row_status status, const char *reason)
{
	char *copy = xstrdup(reason);

	free(row->reason);
	row->reason = copy;
	row->status = status;
	json_decref(row->latency);
	json_decref(row->count);
	row->latency = row->count = NULL;
	drop_rounds(row);
	forget_figures(row);
}

double row_tasks(const struct row *row)
{
	return row->tasks.count ? row->tasks.count : 1;
}

struct batch round_total(const struct round *round)
{
	struct batch total = { 0, 0, NAN };

	for (size_t i = 0; i < round->nr_batches; i++) {
		total.ops += round->batches[i].ops;
		total.elapsed_ns += round->batches[i].elapsed_ns;
	}
	return total;
}

double batch_ns_per_op(const struct row *row, struct batch batch)
{
	return batch.elapsed_ns * row_tasks(row) / batch.ops;
}

/* Of the batches that have a value. */
static double batches_median(const struct row *row, const struct round *round,
			     double (*value)(const struct row *row, struct batch batch))
{
	AUTO_FREE double *values = xcalloc(round->nr_batches, sizeof(*values));
	size_t count = 0;

	for (size_t i = 0; i < round->nr_batches; i++) {
		values[count] = value(row, round->batches[i]);
		if (!isnan(values[count]))
			count++;
	}

	return median(values, count);
}

double round_ns_per_op(const struct row *row, const struct round *round)
{
	return row->deferred ? batch_ns_per_op(row, round_total(round))
			     : batches_median(row, round, batch_ns_per_op);
}

static double batch_getpid_ns(const struct row *row, struct batch batch)
{
	(void)row;
	return batch.getpid_ns;
}

double round_getpid_ns(const struct round *round)
{
	return batches_median(NULL, round, batch_getpid_ns);
}

static double batch_per_getpid(const struct row *row, struct batch batch)
{
	return batch_ns_per_op(row, batch) / batch.getpid_ns;
}

double round_per_getpid(const struct row *row, const struct round *round)
{
	return row->deferred ? round_ns_per_op(row, round) / round_getpid_ns(round)
			     : batches_median(row, round, batch_per_getpid);
}

static struct estimate middle_of_rounds(const struct metric *metric, const struct row *row)
{
	size_t count;
	AUTO_FREE double *values = metric_values(metric, row, &count);

	return median_estimate(values, count, ALPHA);
}

void row_summarise(struct row *row)
{
	if (!row->nr_rounds)
		return;

	const struct estimate time_ns = middle_of_rounds(&metrics[AT_TIME], row);

	row->per_getpid = middle_of_rounds(&metrics[AT_GETPIDS], row);
	row->ns_per_op = time_ns.value;
	row->low = time_ns.low;
	row->high = time_ns.high;
	row->ops_per_s = row_tasks(row) * 1e9 / time_ns.value;
}

bool row_has_time(const struct row *row)
{
	return row && row->status == ROW_MEASURED && isfinite(row->ns_per_op);
}

bool row_has_figure(const struct row *row)
{
	return row_has_time(row) || (row && row->count);
}

bool row_is_merged(const struct row *row)
{
	return row->nr_rounds && row->rounds[0].merged;
}

bool row_is_command(const struct row *row)
{
	return text_starts(row->name, COMMAND_ROWS);
}

const struct row *result_find_row(const struct result *result, const char *name, struct tasks tasks)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		if (same_tasks(result->rows[i].tasks, tasks) && !strcmp(result->rows[i].name, name))
			return &result->rows[i];
	return NULL;
}

bool document_has_pairs(const struct document *doc)
{
	return doc->paired && !json_true_at(doc->results[0].side, "apart");
}

bool document_has_row(const struct document *doc, enum row_status status)
{
	for (size_t i = 0; i < doc->nr_results; i++)
		for (size_t j = 0; j < doc->results[i].nr_rows; j++)
			if (doc->results[i].rows[j].status == status)
				return true;
	return false;
}

const char *row_status_name(enum row_status status)
{
	static const char *const names[] = {
		[ROW_MEASURED] = "measured",
		[ROW_SKIPPED] = "skipped",
		[ROW_FAILED] = "failed",
	};

	return names[status];
}

const char *row_absence(const struct row *row)
{
	if (!row)
		return "missing";
	return row->status == ROW_MEASURED ? "not reached" : row_status_name(row->status);
}

char *result_side_label(const struct result *result, size_t index)
{
	return result->label && *result->label ? xstrdup(result->label)
					       : xasprintf("side %zu", index + 1);
}

void labels_make_distinct(struct words *labels)
{
	struct words distinct = { 0 };

	for (size_t i = 0; i < labels->count; i++) {
		size_t equal = 0;

		for (size_t j = 0; j < labels->count; j++)
			equal += !strcmp(labels->at[i], labels->at[j]);
		if (equal > 1)
			words_add(&distinct, "%s #%zu", labels->at[i], i + 1);
		else
			words_add(&distinct, "%s", labels->at[i]);
	}
	words_free(labels);
	*labels = distinct;
}

void document_labels(struct words *labels, const struct document *doc)
{
	for (size_t i = 0; i < doc->nr_results; i++)
		words_give(labels, result_side_label(&doc->results[i], i));
	labels_make_distinct(labels);
}

static void row_free(struct row *row)
{
	drop_rounds(row);
	free(row->name);
	fields_free(row_fields, row);
	notices_free(&row->notices);
}

static void result_free(struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		row_free(&result->rows[i]);
	free(result->rows);
	fields_free(result_fields, result);
	notices_free(&result->notices);
}

void document_free(struct document *doc)
{
	json_decref(doc->timed);
	doc->timed = NULL;
	for (size_t i = 0; i < doc->nr_results; i++)
		result_free(&doc->results[i]);
	free(doc->results);
	*doc = (struct document){ 0 };
}
