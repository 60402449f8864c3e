/* A short cut past Jansson's lexer, which takes half the time of reading a result. */
#pragma once

#include <jansson.h>

#define QUICK_JSON_DEPTH 16

/*
 * What json_loadb() with JSON_REJECT_DUPLICATES would give for an object, or NULL to say "ask
 * Jansson": for every fault, and for deeper nesting than that. text[length] must be NUL.
 */
json_t *quick_json_load(const char *text, size_t length);
