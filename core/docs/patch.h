/*
 * Changing a JSON tree at a cost that follows the change, not the tree.
 *
 * A sketch is a working copy that borrows whatever it has not opened. It reads like any tree, and
 * lasts no longer than the original stays unchanged. What it borrows is known to be the same, so
 * checks and comparisons pass over it.
 *
 * A patch is a list of splices, each {at, cut, put}: the positions that lead from the root to a
 * child, how many children go from there on, and those that come instead. It fits only the tree
 * that it was made for, with the keys in the same order.
 */
#pragma once

#include "core/base/json.h"

/* Its own members may be added, replaced and removed. NULL gives NULL. */
cJSON *sketch_of(const cJSON *original);
/* Allows the same for a part whose parent is open, and returns it. Accepts NULL. */
cJSON *sketch_open(cJSON *part);
/* The same, borrowing its strings too, which must then never be changed in place. */
cJSON *sketch_open_lightly(cJSON *part);
/* A node for a sketch that stands for `original`. NULL gives NULL. */
cJSON *sketch_borrow(const cJSON *original);
/* A sketch of one object that reads as another. It borrows the items that their lists share. */
cJSON *sketch_toward(const cJSON *original, const cJSON *target) ALLOCATES;

static inline bool sketch_borrows(const cJSON *part)
{
    return part && part->type & cJSON_IsReference;
}

/* Both are objects, or both arrays. The patch borrows from neither. */
cJSON *patch_between(const cJSON *from, const cJSON *to) ALLOCATES;
/* Takes the patch, and returns the one that reverses it. */
cJSON *patch_apply(cJSON *tree, cJSON *patch) ALLOCATES;
