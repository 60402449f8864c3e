/* The stderr of a user's own row, which explains a failure. */
#pragma once

#include "util/json.h"

/* Gives a descriptor, or 0. What is written past its limit is lost. */
int stderr_create(void);
/* Adds its last lines to the reply's reason. */
void stderr_append(int fd, json_t *reply);
