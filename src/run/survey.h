/* Finding out, by booting, which mitigations a side has and what switches each off. */
#pragma once

#include "run/plan.h"

/*
 * Takes a plan whose one side can be derived from, and adds the sides that compare/attribution.h
 * describes. Says why if it fails, and returns a failure of schedule_run().
 */
int survey_mitigations(struct plan *plan);
