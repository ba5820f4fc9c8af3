/* What a panel shows while it has nothing to show. */
#pragma once

#include "tui/canvas/canvas.h"

/* Centres a line that says so, over wrapped advice on what would be here and how to get it. */
void vacant_draw(struct canvas canvas, const char *headline, const char *advice);
