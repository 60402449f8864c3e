/* What predict prints and draws. */
#pragma once

#include "predict/model.h"
#include "report/format.h"
#include "report/plot/chart.h"

/* subject names the program. Warnings are left to the caller, except in JSON. */
void prediction_print(FILE *out, const struct prediction *prediction, const char *subject,
		      enum format format);
/* Overhead against calls per second. */
void prediction_chart(struct chart *chart, const struct prediction *prediction,
		      const char *subject);
