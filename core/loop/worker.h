/* The one way to do work that takes longer than a frame. */
#pragma once

#include "core/loop/loop.h"

/*
 * Runs `work` on another thread, then `done` from the loop. `work` may touch only its context:
 * the store, the documents and the screen belong to the loop.
 */
void worker_run(loop_fn *work, loop_fn *done, void *context);
/*
 * The same on a thread for each core, up to eight, with `done` once all have returned. `work` must
 * share the task out, and lock what it shares.
 */
void worker_spread(loop_fn *work, loop_fn *done, void *context);
/* From now on that leaves one core to the loop, for a process that someone types into. */
void worker_spare_a_core(void);
