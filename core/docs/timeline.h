/* A JSON object with undo and redo. A step is kept as a patch, so it costs what it changed. */
#pragma once

#include "core/base/json.h"

/* Printed patches, the nearest last: a fraction of the memory of their trees. */
struct steps {
    VEC(char *) patches;
    size_t bytes;
    cJSON *nearest; /* one more, not yet printed, since the edit that made it has cost enough */
};

/* Starts with only `now` set. */
struct timeline {
    cJSON *now;
    struct steps undo, redo;
    cJSON *sealed; /* while `now` is unsealed: what the steps were made for */
};

/* Makes `now` the same as `next`, which may be a sketch of it, in a new step. */
void timeline_step(struct timeline *timeline, const cJSON *next);
/* The same without a step: undo and redo lead where they did before. */
void timeline_amend(struct timeline *timeline, const cJSON *next);
/* Lets the caller amend `now` in place, until the next call that changes the timeline. */
void timeline_unseal(struct timeline *timeline);

/* False when there is no step to take. */
bool timeline_undo(struct timeline *timeline);
bool timeline_redo(struct timeline *timeline);
/* Drops every step. */
void timeline_forget(struct timeline *timeline);

/* Changes a state in place, the same way each time. */
typedef void rewrite_fn(cJSON *state, void *context);
/* Changes the past and the future as well as the present, so that no step takes the change back. */
void timeline_rewrite(struct timeline *timeline, rewrite_fn *rewrite, void *context);
/* Whether a step may bring back this string, which `now` does not have. */
bool timeline_mentions(const struct timeline *timeline, const char *text);
