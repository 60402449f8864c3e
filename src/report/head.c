#include "report/head.h"

#include <stdlib.h>
#include <string.h>

#define LABEL_WIDTH 13
#define MOST_ITEMS 32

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

/* Breaks between items where it can, so that "KPTI" is never parted from "off". */
static void pack_items(struct words *lines, const struct words *items, size_t width)
{
	for (size_t i = 0; i < items->count && i <= MOST_ITEMS; i++) {
		char *plain = text_ascii(i < MOST_ITEMS ? items->at[i] : "...");
		char *item =
			xasprintf("%s%s", plain, i + 1 < items->count && i < MOST_ITEMS ? "," : "");
		char **last = lines->count ? &lines->at[lines->count - 1] : NULL;

		if (last && strlen(*last) + 1 + strlen(item) <= width) {
			char *longer = xasprintf("%s %s", *last, item);

			free(*last);
			*last = longer;
		} else {
			text_wrap(lines, item, width);
		}
		free(item);
		free(plain);
	}
}

static void print_topic(FILE *out, const char *label, struct words *items, enum format format)
{
	const bool html = format == FORMAT_HTML;
	char *text = words_join(items, ", ");
	char *escaped = html ? text_html(text) : text_markdown(text);
	struct words lines = { 0 };

	if (format == FORMAT_TABLE)
		pack_items(&lines, items, TEXT_WIDTH - LABEL_WIDTH);
	else if (*text)
		fprintf(out, "%s%s %s\n", html ? "<li>" : "- ", label, escaped);
	for (size_t i = 0; i < lines.count; i++)
		fprintf(out, "%-*s%s\n", LABEL_WIDTH, i ? "" : label, lines.at[i]);
	words_free(&lines);
	words_free(items);
	free(escaped);
	free(text);
}

void head_print(FILE *out, const struct result *result, enum format format)
{
	bool uses_files = false;

	if (format != FORMAT_TABLE && format != FORMAT_MARKDOWN && format != FORMAT_HTML)
		return;
	for (size_t i = 0; i < result->nr_rows; i++)
		uses_files |= result->rows[i].uses_files;
	fputs(format == FORMAT_HTML ? "<ul>\n" : "", out);
	for (enum topic topic = TOPIC_CPU; topic < TOPIC_ROW; topic++) {
		struct words items = { 0 };

		if (topic != TOPIC_FILESYSTEM || uses_files)
			conditions_say(&items, result, topic, false);
		if (topic <= TOPIC_KERNEL && !items.count)
			words_add(&items, "unknown");
		print_topic(out, labels[topic], &items, format);
	}
	fputs(format == FORMAT_HTML ? "</ul>\n" : "\n", out);
}

static void add_machine(struct words *items, const struct result *result)
{
	struct words kernel = { 0 };

	conditions_say(items, result, TOPIC_CPU, true);
	if (!items->count)
		words_add(items, "CPU unknown");
	conditions_say(&kernel, result, TOPIC_KERNEL, true);
	words_add(items, kernel.count ? "Linux %s" : "kernel %s",
		  kernel.count ? *kernel.at : "unknown");
	words_free(&kernel);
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

void table_caption(struct table *table, const struct result *result, enum caption_line line)
{
	char *text = head_caption(result, line);

	table_text(table, text);
	free(text);
}
