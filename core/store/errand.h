/*
 * Slow work on the store, off the loop. The worker has a connection of its own, on which it may use
 * the statements and transactions of db.h. To the loop, it is like another process. While the store
 * cannot be written it has no connection, and so cannot read either.
 */
#pragma once

#include "core/loop/loop.h"

/* As worker_run. A failure that `work` did not report goes to db_trouble. `done` may be NULL. */
void errand_run(loop_fn *work, loop_fn *done, void *context);
/* The same, for work that keeps other writers out for long. The backlog waits for all of it. */
void errand_run_locking(loop_fn *work, loop_fn *done, void *context);
/* Whether a write would now have to wait for such work of this process's. */
bool errand_is_locking(void);
/* Returns once every `work` has. Their `done` still comes from the loop. */
void errand_wait(void);
