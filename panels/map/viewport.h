/* The stage's view of the map: the canvas at some zoom, or on a narrow terminal the outline. */
#pragma once

#include "panels/map/drawing.h"
#include "tui/widgets/list.h"

/* All zeros is ready. */
struct viewport {
    enum zoom zoom;
    bool flipped; /* the outline on a wide stage, or the canvas on a narrow one */
    struct list outline;

    struct doc *map;
    struct layout layout;
    unsigned long shape;
    enum zoom laid_zoom;
    int laid_width;
    struct point origin;
    struct rect view; /* the size of the stage, and the part of it that nothing covers */
    int width, height;
    struct rect selected; /* where the selected rule was last drawn */
    char *anchor;         /* that rule's id */
};

void viewport_free(struct viewport *viewport);
bool viewport_narrow(const struct viewport *viewport);
bool viewport_is_outline(const struct viewport *viewport);

/* Keeps the selection inside `uncovered`. */
void viewport_draw(struct viewport *viewport, struct canvas canvas, struct rect uncovered,
                   bool focused);
/* Arrows toward what the last draw left out of view. */
void viewport_put_beyond(const struct viewport *viewport, struct styled *out);
/* Moves the selection in a direction. */
void viewport_move(struct viewport *viewport, int dx, int dy);
/* Gives the rules in view the letters of `keys` as labels, nearest first. NULL removes them. */
void viewport_label(struct viewport *viewport, const char *keys);
