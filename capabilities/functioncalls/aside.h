/* A call's work that grows with its input, done off the loop. */
#pragma once

#include "capabilities/call.h"

struct aside {
    cJSON *arguments, *result; /* copies of the call's */
    struct buf bytes;
    _Atomic bool cancelled;

    /* Private. */
    struct call *call;
    bool (*work)(struct aside *aside, struct error *err);
    bool worked;
    struct error failure;
};

/* Defers the call, and answers it once `work` has run. Copies `bytes`, if given. Yields true. */
bool aside_run(struct call *call, bool (*work)(struct aside *aside, struct error *err),
               const struct buf *bytes);
