/*
 * Taking what was deleted out of the store's files. SQLite zeroes what it frees, but the WAL keeps
 * old pages, and a page that was once rebalanced keeps copies of the rows that left it. So a sweep
 * rebuilds the file, on a worker; writers wait for that, as for any other.
 */
#pragma once

#include <stdbool.h>

/* db_begin, durably, for a transaction that deletes what must leave no trace. */
void sweep_begin(void);
/* The same on an errand. The loop must have flushed the journal. */
void sweep_begin_on_errand(void);
/* Whether such a transaction has had no sweep since, as after a crash or on a full disk. */
bool sweep_is_owed(void);

/* `problem` is NULL on success. Comes from the loop. */
typedef void swept_fn(void *context, const char *problem);
void sweep_start(swept_fn *done, void *context);
