#pragma once

/* The parent's side of step.h: which steps its next worker is to refuse. */

#include "base/step.h"

/* Notes the step that `log` was cut off in. Returns false if there is none, or no room. */
bool hung_steps_add(HungSteps *hung, const StepLog *log, pid_t stuck);

/* Gives each step another chance. Stuck workers must not pile up, so a step that still has one gets it only
 * once its mount has been replaced. */
void hung_steps_forgive(HungSteps *hung);
