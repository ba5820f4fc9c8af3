/* The stage's view of the map: the canvas at some zoom, or on a narrow terminal the outline. */
#pragma once

#include "panels/map/drawing.h"
#include "tui/widgets/list.h"

/* All zeros is ready. */
struct viewport {
    enum zoom zoom;
    bool zoomed;  /* by the operator; until then the zoom suits the room */
    bool flipped; /* the outline on a wide stage, or the canvas on a narrow one */
    struct list outline;

    struct doc *map;
    struct layout layout;
    unsigned long shape;
    enum zoom laid_zoom;
    int laid_flow;
    struct point origin;
    int width, height;    /* of the stage */
    int flow;             /* the columns that cards flow into */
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
