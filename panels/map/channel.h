/* For layers.c: leading links across the gap between two layers. */
#pragma once

#include "panels/map/layout.h"

static inline void wire_add(struct wire *wire, int x, int y)
{
    wire->at[wire->count++] = (struct point){x, y};
}

/* No two enter on one row, and no two leave on one row. */
struct crossing {
    int from, to; /* rows */
    struct wire *wire;
};

/*
 * Adds each crossing's corners to its wire, in a gap that starts at column `x`, and gives the
 * gap's width. All rows are below *height, which grows if a detour needs another.
 */
int channel_route(const struct crossing *crossings, size_t count, int x, int *height);
