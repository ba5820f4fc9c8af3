/* A read-only view of styled text that wraps and scrolls. All zeros is empty. */
#pragma once

#include "tui/canvas/frame.h"

struct pager_row {
    size_t start, end;
    int indent;
};

struct pager {
    /* Change it at any time. Only the lines from the first change on are wrapped again. */
    struct styled content;

    VEC(struct pager_row) rows;
    int width, height;
    size_t top, laid_out;
};

void pager_free(struct pager *pager);

/* Takes the same keys as list_key. */
bool pager_key(struct pager *pager, int key);
/* Scrolls so that byte `at` of the content is on the top row, or as near as it goes. */
void pager_show(struct pager *pager, size_t at);

/* The rows that all of it takes. Pass the width that it will be drawn at. */
int pager_height(struct pager *pager, int width);
struct scroll pager_draw(struct pager *pager, struct canvas canvas);
