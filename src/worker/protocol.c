#include "worker/protocol.h"

#include <stdlib.h>

bool request_is(const json_t *request, const char *kind)
{
	return text_is(json_text_at(request, "do"), kind);
}

bool reply_is(const json_t *reply, const char *kind)
{
	return text_is(json_text_at(reply, "is"), kind);
}

bool reply_is_last(const json_t *reply)
{
	return json_at(reply, "reason") || reply_is(reply, WIRE_CLOSED);
}

int64_t message_count(const json_t *message, const char *key, int64_t limit)
{
	const double value = json_number_at(message, key);

	return value >= 0 && value <= (double)limit ? (int64_t)value : 0;
}

json_t *message_refusal(bool skipped, const char *format, ...)
{
	char *reason = FORMAT_ARGUMENTS(format);

	json_t *message =
		REPLY(skipped ? WIRE_SKIPPED : WIRE_FAILED, "so", "reason", json_text(reason));

	free(reason);
	return message;
}
