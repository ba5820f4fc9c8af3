/* Finding the rows that only moved between two frames, which the terminal can scroll itself. */
#pragma once

#include "tui/canvas/canvas.h"

struct shift {
    int top, bottom;
    int count; /* rows up; negative for down, and 0 when no scroll would pay */
};

/* The grids have one size. */
struct shift shift_find(const struct grid *old, const struct grid *new);
/* Does to the grid what the terminal does, with `blank` in the rows that come in. */
void shift_apply(struct grid *grid, struct shift shift, struct cell blank);
