/* Holds that wait in the store, since their process has no operator. Any other may answer. */
#pragma once

#include "capabilities/holds/stored.h"

enum { HOLDS_PATIENCE_MS = 10 * 60 * 1000 };

/* From now on, each hold of this process waits there, for this long at most. */
void holds_publish(int64_t patience_ms);
/* After a poke: acts on the answers that have been given, and looks for others' holds. */
void holds_collect(void);

/*
 * From now on `changed` runs when a hold begins or ends its wait, here or in the store, and must
 * not answer one itself. Until the first call, the store is not read for those below.
 */
void holds_observe(loop_fn *changed, void *context);
/* Those of other processes, oldest first. Valid until they change. */
const struct stored_holds *holds_elsewhere(void);

struct holds_tally {
    size_t count;
    int64_t oldest; /* on loop_wall's clock; 0 for none */
};

/* Those and this process's own. It reads nothing. */
struct holds_tally holds_tally(void);
