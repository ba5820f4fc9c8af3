/* Cells as text and escape sequences, for output that scrolls by. */
#pragma once

#include "tui/canvas/canvas.h"

/* Appends a row in the default theme's looks, without trailing blanks, and then a line end. */
void ansi_row(struct buf *out, const struct cell *cells, int width);
