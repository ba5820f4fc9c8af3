/* Cells as text and escape sequences, for a terminal that ncurses does not drive. */
#pragma once

#include "tui/canvas/canvas.h"

/* Appends a row in the theme's looks, without trailing blanks, and then a line end. */
void ansi_row(struct buf *out, const struct cell *cells, int width);
