#pragma once

#include "run/side.h"

/* A child of this process, behind the side's wrapper if it has one. */
extern const struct side_kind local_side;
