/*
 * The terminal's cursor and its current look, moved and changed in the fewest bytes. It uses only
 * what a VT100 knows, and colours.
 */
#pragma once

#include "tui/canvas/canvas.h"

enum { BRUSH_LOST = -1 };
#define LOOK_PLAIN ((struct look){COLOUR_OWN, COLOUR_OWN, 0})

struct brush {
    struct buf out;
    int x, y; /* or BRUSH_LOST */
    struct look look;
};

void brush_move(struct brush *brush, int x, int y);
void brush_dip(struct brush *brush, struct look look);
/* Whether writing this cell needs no change of look. */
bool brush_suits(const struct brush *brush, const struct cell *cell);
/* Writes the cell at `x` of a row, where the brush must be, and returns its width. */
int brush_write(struct brush *brush, const struct cell *row, int x, int width);
/* Moves rows `top` to `bottom` up by `count`, or down if that is negative. */
void brush_scroll(struct brush *brush, int top, int bottom, int count);
