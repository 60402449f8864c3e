#include "run/side.h"

#include "util/clock.h"
#include "util/interrupt.h"

#include <stdlib.h>

int side_blame(const struct side *side, struct error *err)
{
	return side->label ? error_set(err, "side '%s': %s", side->label, err->text) : -1;
}

void side_free(struct side *side)
{
	if (side->settings)
		side->launcher->free_settings(side->settings);
	free(side->label);
	json_decref(side->description);
}

static void release(struct link *link)
{
	channel_close(&link->channel);
	if (link->side->launcher->release)
		link->side->launcher->release(link);
	link->pid = 0;
}

int link_start(struct link *link, const struct side *side, struct error *err)
{
	*link = (struct link){ .side = side, .channel = { .in = -1, .out = -1 } };
	if (!side->launcher->start(link, err))
		return 0;
	release(link);
	return side_blame(side, err);
}

void link_stop(struct link *link)
{
	if (!link->pid)
		return;
	link->side->launcher->stop(link, false);
	release(link);
}

static void report_break(struct link *link, int failure, int64_t timeout_ns, struct error *err)
{
	link->failure = failure;

	const struct side *side = link->side;
	const char *noun = side->wrap ? "wrapper" : side->launcher->noun;
	const int status = side->launcher->stop(link, failure != CHANNEL_CLOSED && !interrupted());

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
	if (side->launcher->explain)
		side->launcher->explain(link, err);
	release(link);
}

static void give_turn(struct link *link, bool its_turn)
{
	if (link->side->launcher->give_turn)
		link->side->launcher->give_turn(link, its_turn);
}

json_t *link_ask(struct link *link, json_t *request, const char *kind, int64_t timeout_ns,
		 struct error *err)
{
	json_t *reply;

	give_turn(link, true);
	/* If the far end has gone, what it said last explains more than the failure to send. */
	if (request)
		channel_send(&link->channel, request);

	int ret = channel_receive(&link->channel, &reply, timeout_ns, -1, err);

	if (!ret && (message_is(reply, "is", kind) || json_text_at(reply, "reason"))) {
		link->answered = true;
		give_turn(link, false);
		return reply;
	}
	if (!ret) {
		const size_t length =
			json_dumpb(reply, err->text, sizeof(err->text) - 1, JSON_COMPACT);

		err->text[length < sizeof(err->text) ? length : 0] = '\0';
		json_decref(reply);
		ret = CHANNEL_GARBAGE;
	}
	report_break(link, ret, timeout_ns, err);
	return NULL;
}
