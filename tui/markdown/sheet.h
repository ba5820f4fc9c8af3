/* Rows of styled text, each behind the margin that its quotes and lists give it. */
#pragma once

#include "tui/canvas/canvas.h"
#include "tui/markdown/flow.h"

struct sheet_row {
    struct range margin, text; /* in the sheet's `margins` and `flow` */
    size_t offset;             /* in the source; never less than that of the row before */
    bool ruled;                /* a line fills the rest of it */
};

/* Where the next row goes. */
struct sheet_place {
    struct range margin, later_margin;
    int room;
    size_t wrapped; /* the flow before this is in rows */
    size_t offset;  /* where the source's line starts */
    bool started;   /* that line has a row */
};

/* All zeros is empty. */
struct sheet {
    int width;
    struct flow flow;
    struct styled margins;
    VEC(struct sheet_row) rows;
    struct sheet_place place;
};

/* A moment to go back to. All zeros is the start. */
struct sheet_mark {
    size_t flow, margins, rows;
    int column;
    struct sheet_place place;
};

struct sheet_mark sheet_mark(const struct sheet *sheet);
void sheet_rewind(struct sheet *sheet, const struct sheet_mark *mark);
void sheet_free(struct sheet *sheet);

/* Starts the source's line at `offset`, inside `depth` containers of which `kept` are not new. */
void sheet_begin(struct sheet *sheet, const char *source, size_t offset,
                 const struct container *open, int depth, int kept);
/* Makes one row of what has been added to the flow. */
void sheet_row(struct sheet *sheet, bool ruled);
/* Makes the rows that the flow before `sure` decides, whatever follows it. */
void sheet_wrap_sure(struct sheet *sheet, size_t sure);
/* Makes rows of all that has been added, and at least one for the line. */
void sheet_wrap(struct sheet *sheet);

void sheet_draw(const struct sheet *sheet, size_t row, struct canvas canvas, int y);
