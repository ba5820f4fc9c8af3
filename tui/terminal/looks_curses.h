/* The part of looks.c that is for display.c. Include it after curses.h. */
#pragma once

#include "tui/canvas/canvas.h"

/* Chooses the locale and calls newterm. False when no description is installed. */
bool looks_open_screen(void);
/* Gives ncurses the theme's colours. Every cell must then be rewritten. */
void looks_apply(void);

/* False when a wide character is drawn as two narrow ones. */
bool looks_are_wide(void);
cchar_t looks_convert(const struct cell *cell);
