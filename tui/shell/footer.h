/* The bottom of the screen: the keys that work now, or a toast. */
#pragma once

#include "tui/canvas/canvas.h"

/* Cuts the rows that it needs off the screen, and draws them. */
void footer_draw(struct canvas *screen);
void footer_drop_toast(void);
