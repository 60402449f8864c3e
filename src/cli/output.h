/* The --format option. */
#pragma once

#include "cli/command.h"
#include "report/format.h"

/* table, markdown, csv and json */
extern const struct cli_option format_options[];
/* In its place, for commands that print a result: also the formats of other tools. */
extern const struct cli_option export_options[];
/* Or these, which also have commit: for ab and compare, for show, and for count. */
extern const struct cli_option comparison_format_options[], show_format_options[],
	count_format_options[];

/* The default is FORMAT_TABLE. */
int output_format(const struct args *args, enum format *format, struct error *err);
/* Fails if the format cannot hold counts, or times. */
int output_check(enum format format, bool counted, struct error *err);
/* Fails if it is for a comparison, and there is one side. */
int output_check_sides(enum format format, size_t nr_sides, struct error *err);
