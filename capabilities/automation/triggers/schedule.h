/*
 * Fires a trigger at its `due` times, which are also its events' keys. Of those missed while the
 * machine slept or the clock jumped, the first fires late, and the rest are skipped.
 */
#pragma once

#include "capabilities/automation/triggers/trigger.h"

/* Where the clock is set back, one that `repeats` fires again for the times that come again. */
void schedule_arm(struct armed *armed, bool repeats);
void schedule_disarm(struct armed *armed);
/* Does a frame's worth of what is due when the clock reads `now`, and gives the next due time. */
int64_t schedule_reach(int64_t now);
