#pragma once

#include "analysis/predict/model.h"
#include "plot/chart.h"

/* Overhead against calls per second. */
void prediction_chart(struct chart *chart, const struct prediction *prediction);
