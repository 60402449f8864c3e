/* Finding out, by booting, which mitigations a guest has and what switches each off. */
#pragma once

#include "run/plan.h"

/*
 * Takes a plan whose one side is a guest, and adds the sides that result/attribution.h describes.
 * Says why if it fails, and returns a failure of schedule_run().
 */
int survey_mitigations(struct plan *plan);
