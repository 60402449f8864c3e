#include "result/notices.h"

void notices_add_banners(struct notices *notices, bool partial, bool emulated)
{
	if (partial)
		notices_add(notices, NOTICE_PARTIAL,
			    "This result is partial: it was interrupted, and holds only the "
			    "rounds that finished.");
	if (emulated)
		notices_add(notices, NOTICE_EMULATED, "These times are emulated: direction only.");
}

bool notice_is_banner(const struct notice *notice)
{
	return text_lists(NOTICE_PARTIAL " " NOTICE_EMULATED, notice->code);
}

void result_notices(struct notices *all, const struct result *result, const char *side,
		    const struct words *row_names)
{
	struct notices banners = { 0 }, host = { 0 };

	notices_add_banners(&banners, result->partial, result->emulated);
	notices_read(&host, result->host);
	notices_gather(all, &banners, "result", side);
	notices_gather(all, &host, "host", side);
	notices_gather(all, &result->notices, "result", side);

	size_t at = all->count;

	for (size_t i = 0; i < result->nr_rows; i++)
		if (!row_names || words_have(row_names, result->rows[i].name))
			notices_gather(all, &result->rows[i].notices, result->rows[i].name, side);
	while (at < all->count)
		all->at[at++].of_row = true;
	notices_free(&banners);
	notices_free(&host);
}
