/*
 * Writing without holding up the loop. The store has one writer at a time, so while that is an
 * errand or another process, writes are put off here, and then made in order. Only a process that
 * listens (peers.h) puts anything off: nobody else waits on the others.
 */
#pragma once

#include "core/loop/loop.h"

/*
 * For what cannot go on until it has written. False if it can write now. Otherwise `again` runs
 * from the loop once it can, in its turn, and should ask again.
 */
bool backlog_wait(loop_fn *again, void *context);
/* Forgets whatever waits with this context. */
void backlog_leave(void *context);

/*
 * For a write whose outcome nobody needs at once. `write` runs now if it can, or inside a
 * transaction; otherwise later, but before any later write of the loop's. With many `bytes` it may
 * be on an errand. `done` comes after it, and must not use the store; it may be NULL.
 */
void backlog_post(loop_fn *write, loop_fn *done, void *context, size_t bytes);
/* Whether a write of this many bytes would go to an errand. */
bool backlog_is_heavy(size_t bytes);
/*
 * Returns once all that was posted is written, or its failure is in db_trouble. db_begin and
 * db_close do this first.
 */
void backlog_flush(void);
