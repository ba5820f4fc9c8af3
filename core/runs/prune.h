/* Deleting old runs, with their events, holds and edits. What they spent still counts. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "core/base/mem.h"

struct prune {
    VEC(int64_t) runs;
    size_t undoable; /* how many of them have edits on record */
    size_t done;     /* reaches their number only when nothing is left to do */

    /* Private. */
    int64_t before;
    size_t deleted;
    int64_t event, blob; /* the last of each that was looked at */
    VEC(bool) in_use;    /* by a blob's id */
};

/* Finds the runs that were over before a time. It reads them all, and changes nothing. */
struct prune prune_plan(int64_t before);
/* Does a few milliseconds of it, in one transaction. Leave other writers time between two. */
bool prune_step(struct prune *prune, struct error *err);
/* Does all of it, with such pauses. It blocks: not for the HUD. */
bool prune_apply(struct prune *prune, struct error *err);
void prune_free(struct prune *prune);
#define AUTO_PRUNE __attribute__((cleanup(prune_free)))
