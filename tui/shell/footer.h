/* The bottom of the screen: the keys that work now, or the toasts. */
#pragma once

#include "tui/canvas/canvas.h"

/* Cuts the rows that it needs off the screen, and draws them. */
void footer_draw(struct canvas *screen);
