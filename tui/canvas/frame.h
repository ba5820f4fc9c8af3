/* Borders that carry information: rounded when plain, heavy when focused. */
#pragma once

#include "tui/canvas/pen.h"

/* Which part of something is in view, in any one unit. All zeros shows nothing. */
struct scroll {
    size_t first, shown, total;
};

/* All zeros is a plain frame. Labels are cut to fit, and the title is the last to go. */
struct frame {
    bool focused;
    enum style style;     /* of the border; STYLE_TEXT means the theme's frame or focus */
    struct styled title;  /* top left */
    struct styled status; /* top right */
    struct styled note;   /* bottom left */
    struct scroll scroll; /* bottom right, when something is out of view */
    VEC(int) dividers;
};

/* The columns and rows that a frame takes from its canvas: the border, and a space at each side. */
enum { FRAME_COLUMNS = 4, FRAME_ROWS = 2 };

struct canvas frame_inside(struct canvas canvas);
/* Asks for a line across row `y` of the inside, joined to the border. */
void frame_divide(struct frame *frame, int y);
/* Draws along the edge of the canvas, and leaves the inside alone. */
void frame_draw(const struct frame *frame, struct canvas canvas);

/* Makes it all zeros again. */
void frame_free(struct frame *frame);
#define AUTO_FRAME __attribute__((cleanup(frame_free)))
