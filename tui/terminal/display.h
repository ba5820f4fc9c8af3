/* The only user of ncurses, which turns grids into the fewest bytes. For terminal.c. */
#pragma once

#include "tui/canvas/canvas.h"

/* Chooses the locale, and leaves the terminal raw and on its alternate screen. */
bool display_open(struct error *err);
void display_close(void);

/* The terminal's string for a terminfo name, without padding. Empty when it has none. */
void display_capability(struct buf *out, const char *name);

/* Takes the terminal's size afresh, and makes the next frame rewrite every cell. */
void display_reset(void);
struct canvas display_canvas(void);
void display_show(void);
