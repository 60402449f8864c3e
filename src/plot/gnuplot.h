/* Drawing a chart with gnuplot. */
#pragma once

#include "plot/chart.h"

/*
 * Finds out before any long work whether chart_save() could write there: the extension is known
 * and the path is writable. NULL stands for text on stdout.
 */
int chart_check_path(const char *path, struct error *err);
/* Fails, saying what to install, if the path needs gnuplot and there is none. */
int chart_check_gnuplot(const char *path, struct error *err);

/*
 * Writes .svg, .png, .pdf or .txt, or with NULL text to stdout. Two more need no gnuplot: .dat is
 * the data for the chart's script, and .gp is data and script in one file.
 */
int chart_save(const struct chart *chart, const char *path, struct error *err);
/* The picture as "svg", "png", "pdf" or "txt", in a new string; NULL on failure. */
char *chart_draw(const struct chart *chart, const char *medium, size_t *length, struct error *err);
