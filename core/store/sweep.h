/*
 * Taking what was deleted out of the store's files. SQLite zeroes what it frees, but the WAL keeps
 * old pages, and a page that was once rebalanced keeps copies of the rows that left it. So a sweep
 * rebuilds the file, on a worker; writers wait for that, as for any other.
 */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* Runs an errand that deletes what must leave no trace, in a transaction between the next two. */
void sweep_errand(loop_fn *work, loop_fn *done, void *context);
void sweep_begin(void);
/* As db_end. */
bool sweep_end(bool ok, struct error *err);
/* Whether such a transaction has had no sweep since, as after a crash or on a full disk. */
bool sweep_is_owed(void);

/* `problem` is NULL on success. Comes from the loop. */
typedef void swept_fn(void *context, const char *problem);
void sweep_start(swept_fn *done, void *context);
