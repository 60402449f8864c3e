/* What predict prints. */
#pragma once

#include "analysis/predict/model.h"
#include "report/format.h"

/* subject names the program. Warnings are left to the caller, except in JSON. */
void prediction_print(FILE *out, const struct prediction *prediction, const char *subject,
		      enum format format);
