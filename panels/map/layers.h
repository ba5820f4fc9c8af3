/* For layout.c: one group of linked rules, in layers. */
#pragma once

#include "panels/map/layout.h"

struct group {
    size_t *at;
    size_t count, room;
};

/* Each rule's layer, such that every link leads to a later one. The caller frees it. */
int *layers_assign(const struct graph *graph) ALLOCATES;

/* Fills in the group's cards and wires, with 0,0 at its top left, and gives its size. */
struct point layers_arrange(const struct graph *graph, const struct group *group, const int *layers,
                            struct card_shape shape, struct layout *layout);
