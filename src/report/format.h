#pragma once

enum format {
	FORMAT_TABLE,
	FORMAT_MARKDOWN,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_COMMIT, /* of a comparison */
	/* Only results can be written in the rest. */
	FORMAT_GO,
	FORMAT_GBENCH,
	FORMAT_UNIXBENCH,
	FORMAT_CALLGRIND,
	/* Parts of the page that `report` writes; not a value of --format. */
	FORMAT_HTML,
};
