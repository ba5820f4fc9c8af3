/* Three-way merging by field, by key for keyed lists, and by item for sets. */
#pragma once

#include "core/base/json.h"

/* Who wins where both sides changed the same thing. */
enum side {
    SIDE_OURS,
    SIDE_THEIRS,
    /* Ours, except for a compound value, which would bring along parts that we did not write. */
    SIDE_OURS_ALONE,
};

/* Appends the path of each conflict to the array `conflicts`, if one is given. */
cJSON *merge(const cJSON *schema, const cJSON *base, const cJSON *ours, const cJSON *theirs,
             enum side winner, cJSON *conflicts);
/* The same as a sketch (see patch.h), which borrows from `ours` and `theirs`. */
cJSON *merge_sketch(const cJSON *schema, const cJSON *base, const cJSON *ours, const cJSON *theirs,
                    enum side winner, cJSON *conflicts);
