/* One frame of the HUD. */
#pragma once

#include "tui/canvas/canvas.h"

/* `screen` is a whole grid, and blank. */
void paint_screen(struct canvas screen);
