/* Drawing on a grid of cells. Everything is clipped, so any coordinate or size is safe. */
#pragma once

#include "tui/canvas/theme.h"
#include "tui/text/glyph.h"

struct rect {
    int x, y, width, height;
};

/* What the two have in common, which has no width or height when they are apart. */
struct rect rect_overlap(struct rect a, struct rect b);

enum { CELL_MARKS = 3, CELL_CONTINUED = -1 };

/* All zeros is blank. */
struct cell {
    int32_t code; /* CELL_CONTINUED in the right half of a wide character */
    uint16_t marks[CELL_MARKS];
    uint16_t style;
};

struct grid {
    int width, height;
    struct cell *cells;
    bool has_cursor;
    int cursor_x, cursor_y;
};

/* A window on a grid, with 0,0 at its own top left. Passed by value. */
struct canvas {
    int width, height;
    struct grid *grid;
    int left, top;    /* in the grid */
    struct rect clip; /* in the grid */
};

/* Blanks the grid at this size and gives all of it. A grid starts as all zeros. */
struct canvas grid_reset(struct grid *grid, int width, int height);
void grid_free(struct grid *grid);

/* The part may reach outside its parent, which still clips it: that is how a view scrolls. */
struct canvas canvas_part(struct canvas canvas, struct rect part);
struct canvas canvas_inset(struct canvas canvas, int columns, int rows);
struct canvas canvas_row(struct canvas canvas, int y);
/* Each cuts a strip off *canvas, or all that there is, and gives the strip. */
struct canvas canvas_take_top(struct canvas *canvas, int rows);
struct canvas canvas_take_bottom(struct canvas *canvas, int rows);
struct canvas canvas_take_left(struct canvas *canvas, int columns);
struct canvas canvas_take_right(struct canvas *canvas, int columns);

/* Characters are code points, such as U'─'. Covering half of a wide one blanks the other half. */
void canvas_put(struct canvas canvas, int x, int y, enum style style, int32_t code);
void canvas_glyph(struct canvas canvas, int x, int y, enum style style, const struct glyph *glyph);
/* Bytes that glyph_plain has counted. */
void canvas_plain(struct canvas canvas, int x, int y, enum style style, const char *text,
                  int count);
/* The character in a cell: a space when it is blank, and 0 when it is clipped. */
int32_t canvas_get(struct canvas canvas, int x, int y);
/* `code` is one column wide. */
void canvas_fill(struct canvas canvas, enum style style, int32_t code);
void canvas_clear(struct canvas canvas);
/* Changes the style and keeps the characters. */
void canvas_restyle(struct canvas canvas, enum style style);
/* Shows the terminal's cursor here, until something is drawn over it with canvas_clear. */
void canvas_cursor(struct canvas canvas, int x, int y);
