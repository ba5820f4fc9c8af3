/* A call's work that grows with its input, done off the loop. */
#pragma once

#include "capabilities/call.h"

struct aside;
typedef bool aside_fn(struct aside *aside, struct error *err);

struct aside {
    cJSON *arguments, *result; /* copies of the call's */
    struct buf bytes;
    _Atomic bool cancelled;

    /* Private. */
    struct call *call;
    aside_fn *work;
    bool worked;
    struct error failure;
};

/* Defers the call, and answers it once `work` has run. Copies `bytes`, if given. Yields true. */
bool aside_run(struct call *call, aside_fn *work, const struct buf *bytes);
/* The same, taking `input` in place of the arguments. */
void aside_run_on(struct call *call, aside_fn *work, cJSON *input);
