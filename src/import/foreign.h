/* The output of benchmarks that syscost does not import. */
#pragma once

#include "util/error.h"

/* Fails if the text is such output, with the tool's name and our command for the same job. */
int foreign_refuse(const char *text, struct error *err);
