/* Files of earlier releases. */
#pragma once

#include "util/json.h"

/* Adds the keys that a file lacks, where what it does hold implies them. Changes nothing else. */
void result_upgrade(json_t *root);
