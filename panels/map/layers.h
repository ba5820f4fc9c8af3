/* For layout.c: one group of linked rules, in layers. */
#pragma once

#include "panels/map/layout.h"

struct group {
    size_t *at;
    size_t count, room;
};

/* Each rule's layer, such that every link leads to a later one. The caller frees it. */
int *layers_assign(const struct graph *graph) ALLOCATES;

/*
 * Fills in the group's cards and wires, with 0,0 at its top left, and gives its size. With a sight
 * on two of its rules, it stops once that is covered, and marks the layout as partial.
 */
struct point layers_arrange(const struct graph *graph, const struct group *group, const int *layers,
                            struct card_shape shape, const struct sight *sight,
                            struct layout *layout);
/* Whether the cards are placed, with all that is in sight of them inside `size`. */
bool layers_cover(const struct rect *cards, const struct sight *sight, struct point size);
