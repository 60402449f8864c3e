#include "run/side.h"

#include "util/clock.h"
#include "util/spawn.h"

#include <stdlib.h>

int side_blame(const struct side *side, struct error *err)
{
	return side->label ? error_set(err, "side '%s': %s", side->label, err->text) : -1;
}

void side_free(struct side *side)
{
	if (side->settings)
		side->kind->free_settings(side->settings);
	free(side->label);
	words_free(&side->last_words);
	json_decref(side->description);
	json_decref(side->patch);
}

static void release(struct side *side)
{
	channel_close(&side->channel);
	if (side->kind->launcher->release)
		side->kind->launcher->release(side);
	side->pid = 0;
}

int side_start(struct side *side, const struct plan *plan, struct error *err)
{
	side->channel = (struct channel){ .in = -1, .out = -1 };
	side->answered = false;
	if (!side->kind->launcher->start(side, plan, err))
		return 0;
	release(side);
	return side_blame(side, err);
}

void side_stop(struct side *side)
{
	if (!side->pid)
		return;
	side->kind->launcher->stop(side, false);
	release(side);
}

static void report_break(struct side *side, int failure, int64_t timeout_ns, struct error *err)
{
	side->failure = failure;

	const char *noun = side->wrap ? "wrapper" : side->kind->launcher->noun;
	const int status =
		side->kind->launcher->stop(side, failure != CHANNEL_CLOSED && !interrupted());

	if (failure == CHANNEL_GARBAGE)
		error_format(err,
			     "the %s printed '%s' on stdout, where only syscost's messages may "
			     "go; send it to stderr",
			     noun, err->text);
	else if (failure == CHANNEL_TIMEOUT)
		error_format(err,
			     "no answer from the %s within %.3g s: it hangs, or does not pass "
			     "stdin and stdout through (see --timeout)",
			     noun, (double)timeout_ns / NS_PER_S);
	else
		error_format(err, "the %s %s before its work was done", noun,
			     wait_status_text(status));
	side_blame(side, err);
	if (side->kind->launcher->explain)
		side->kind->launcher->explain(side, err);
	release(side);
}

static void give_turn(struct side *side, bool its_turn)
{
	if (side->kind->launcher->give_turn)
		side->kind->launcher->give_turn(side, its_turn);
}

void side_yield(const struct side *side, bool waiting)
{
	if (side->turn)
		(waiting ? pthread_mutex_unlock : pthread_mutex_lock)(side->turn);
}

json_t *side_ask(struct side *side, json_t *request, const char *kind, int64_t timeout_ns,
		 struct error *err)
{
	json_t *reply;

	give_turn(side, true);
	side_yield(side, true);
	/* If the far end has gone, what it said last explains more than the failure to send. */
	if (request)
		channel_send(&side->channel, request);

	int ret = channel_receive(&side->channel, &reply, timeout_ns, -1, err);

	side_yield(side, false);
	if (!ret && (reply_is(reply, kind) || json_text_at(reply, "reason"))) {
		side->answered = true;
		give_turn(side, false);
		return reply;
	}
	if (!ret) {
		const size_t length =
			json_dumpb(reply, err->text, sizeof(err->text) - 1, JSON_COMPACT);

		err->text[length < sizeof(err->text) ? length : 0] = '\0';
		json_decref(reply);
		ret = CHANNEL_GARBAGE;
	}
	report_break(side, ret, timeout_ns, err);
	return NULL;
}
