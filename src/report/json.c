#include "report/json.h"

#include "analysis/attribution.h"
#include "report/contrasts.h"
#include "result/store.h"
#include "util/file.h"

#include <ctype.h>
#include <stdlib.h>

static json_t *indexed_json(const struct result *result)
{
	json_t *object = result_json(result);

	json_object_set_new(object, "indexes", ub_indexes_json(result));
	return object;
}

static void add_attribution(json_t *object, const struct document *doc)
{
	struct attribution attribution;

	attribution_of(&attribution, doc);
	json_object_set_new(object, "attribution", attribution_json(&attribution));
	attribution_free(&attribution);
}

json_t *document_json(const struct document *doc)
{
	if (!doc->paired)
		return indexed_json(&doc->results[0]);

	json_t *object = versioned_object(), *sides = json_array();
	struct comparison comparison;

	if (is_attribution(doc))
		add_attribution(object, doc);
	comparison_of_document(&comparison, doc);
	comparison_add_json(&comparison, object);
	json_object_set_new(object, "indexes", ub_contrasts_json(&comparison));
	comparison_free(&comparison);
	for (size_t i = 0; i < doc->nr_results; i++)
		json_array_append_new(sides, indexed_json(&doc->results[i]));
	json_object_set_new(object, "sides", sides);
	return object;
}

void json_print_dense(FILE *out, const json_t *root)
{
	bool in_numbers = false;
	char *text;
	size_t length;
	FILE *loose = xmemstream(&text, &length);

	json_print(loose, root);
	fclose(loose);
	/* Jansson escapes the line breaks in strings, so each one here is layout. */
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '\n') {
			size_t next = i + 1;

			while (text[next] == ' ')
				next++;

			const bool number = isdigit((unsigned char)text[next]);
			const bool joins = number || (in_numbers && text[next] == ']');

			in_numbers = number;
			if (joins) {
				i = next - 1;
				continue;
			}
		}
		fputc_unlocked(text[i], out);
	}
	free(text);
}

int document_save(const struct document *doc, const char *path, struct error *err)
{
	json_t *root = document_json(doc);
	char *text;
	size_t length;
	FILE *out = xmemstream(&text, &length);

	json_print_dense(out, root);
	fclose(out);
	json_decref(root);
	if (length > (size_t)MAX_RESULT_MIB << 20)
		say_warning("%s is larger than the %d MiB that syscost reads back", path,
			    MAX_RESULT_MIB);

	const int ret = replace_file(path, text, length, err);

	free(text);
	return ret;
}
