/* Writing text. Any text is safe here: control characters are drawn as stand-ins. */
#pragma once

#include "tui/canvas/canvas.h"
#include "tui/canvas/styled.h"

/* Writes along one row. What does not fit ends in an ellipsis, and a line end shows as ↵. */
struct pen {
    struct canvas canvas;
    int x, y;
    int end; /* the column where its room stops */
    bool full;
};

struct pen pen_at(struct canvas canvas, int x, int y);

void pen_put(struct pen *pen, enum style style, const char *text);
void pen_add(struct pen *pen, enum style style, const char *text, size_t length);
void pen_format(struct pen *pen, enum style style, const char *format, ...) PRINTF(3, 4);
void pen_styled(struct pen *pen, const struct styled *styled);
/* The bytes from `start` to `end` of it. */
void pen_slice(struct pen *pen, const struct styled *styled, size_t start, size_t end);
/* Marks the `hits` of fuzzy_score. */
void pen_matched(struct pen *pen, enum style style, const char *text, uint64_t hits);
/* Moves right to `column`, unless it is past it. */
void pen_to(struct pen *pen, int column);
/* Writes at the right end, and takes that and a space out of the pen's room. So call it first. */
void pen_right(struct pen *pen, enum style style, const char *format, ...) PRINTF(3, 4);

/* One run on row `y`, from the left or centred. */
void pen_line(struct canvas canvas, int y, enum style style, const char *format, ...) PRINTF(4, 5);
void pen_centred(struct canvas canvas, int y, enum style style, const char *text);
/* Wraps text from the top, with an ellipsis if the rows run out. Gives the rows used. */
int pen_paragraph(struct canvas canvas, enum style style, const char *text);
