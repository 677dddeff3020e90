#pragma once

/* The parent's side of step.h: which steps its next worker is to refuse. */

#include "base/mounts.h"
#include "base/step.h"

/* `stuck` is the process, or minus the group, that may have outlived SIGKILL in the step; or 0.
 * Returns false if there is no step, or no room. */
bool hung_steps_add(HungSteps *hung, const Step *step, pid_t stuck);

/* Gives each step another chance, and reaps every child that has ended. Stuck processes must not pile up, so
 * a step that still has one gets its chance only on a new mount, or when it has hung twice as long. */
void hung_steps_forgive(HungSteps *hung);

/* Whether the step is on a path, and that is no longer on the mount that it was on `before`. */
bool step_was_remounted(const Step *step, Mounts before);
