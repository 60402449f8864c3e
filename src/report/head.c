#include "report/head.h"

#include "result/derived.h"

#include <stdlib.h>
#include <string.h>

static const char *const labels[TOPIC_ROW] = {
	[TOPIC_CPU] = "CPU:",
	[TOPIC_KERNEL] = "Kernel:",
	[TOPIC_BOOT] = "Booted with:",
	[TOPIC_PLATFORM] = "Platform:",
	[TOPIC_MITIGATIONS] = "Mitigations:",
	[TOPIC_VULNERABLE] = "Vulnerable:",
	[TOPIC_FILESYSTEM] = "File system:",
	[TOPIC_SETTING] = "Run with:",
	[TOPIC_TOOL] = "Measured by:",
};

void add_head(struct blocks *blocks, const struct listing *listing)
{
	struct table *list = &add_block(blocks, BLOCK_LIST, NULL, NULL)->table;
	bool uses_files = false;

	for (size_t i = 0; i < listing->count; i++)
		uses_files |= listing->rows[i]->uses_files;
	for (enum topic topic = TOPIC_CPU; topic < TOPIC_ROW; topic++) {
		struct words *items = &table_row(list)->details;

		table_text(list, labels[topic]);
		if (topic != TOPIC_FILESYSTEM || uses_files)
			conditions_say(items, listing->result, topic, false);
		if (topic <= TOPIC_KERNEL && !items->count)
			words_add(items, "unknown");
	}
}

void add_banners(struct blocks *blocks, bool partial, bool emulated)
{
	AUTO_NOTICES banners = { 0 };

	notices_add_banners(&banners, partial, emulated);
	for (size_t i = 0; i < banners.count; i++)
		add_note(blocks, "%s", banners.at[i].text);
	if (banners.count)
		add_gap(blocks);
}

void add_left_out(struct blocks *blocks, size_t nr_shown, size_t nr_all)
{
	if (nr_shown == nr_all)
		return;
	add_note(blocks, LEFT_OUT, nr_all - nr_shown, nr_all);
	add_gap(blocks);
}

static void add_machine(struct words *items, const struct result *result)
{
	AUTO_WORDS kernel = { 0 };

	conditions_say(items, result, TOPIC_CPU, true);
	if (!items->count)
		words_add(items, "CPU unknown");
	conditions_say(&kernel, result, TOPIC_KERNEL, true);
	words_add(items, kernel.count ? "Linux %s" : "kernel %s",
		  kernel.count ? *kernel.at : "unknown");
}

char *head_caption(const struct result *result, enum caption_line line)
{
	static const enum topic topics[] = { TOPIC_PLATFORM, TOPIC_MITIGATIONS, TOPIC_SETTING,
					     TOPIC_TOOL };
	struct words items = { 0 };

	if (line == CAPTION_MACHINE)
		add_machine(&items, result);
	conditions_say(&items, result, topics[line], true);

	char *text = words_take(&items, ", "), *plain = text_ascii(text);

	free(text);
	return plain;
}
