/* A cursor and a scroll position over rows that the caller keeps. All zeros is at the top. */
#pragma once

#include "tui/canvas/frame.h"

struct list {
    size_t cursor, top;
    int height; /* when last shown */
};

/* Takes j, k, Up, Down, g, G, Home, End, PageUp and PageDown. False for any other key. */
bool list_key(struct list *list, size_t count, int key);
/* Brings the cursor inside `count` and into view, and says which items to draw. */
struct scroll list_scroll(struct list *list, size_t count, int height);

/* Draws one item a row, after a margin of two columns that marks the cursor. */
typedef void list_row_fn(void *context, size_t index, struct pen *pen);
struct scroll list_draw(struct list *list, size_t count, struct canvas canvas, bool focused,
                        list_row_fn *draw_row, void *context);
