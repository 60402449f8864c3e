/* What bug reports hold: the output of lscpu, and the vulnerability files with their names. */
#pragma once

#include "util/error.h"
#include "util/json.h"

/* Both are objects of texts, which the caller frees even after a failure. */
struct paste {
	json_t *fields;		 /* by lscpu's English names */
	json_t *vulnerabilities; /* by file name, in the kernel's wording */
};

int paste_read(struct paste *paste, const char *text, struct error *err);
