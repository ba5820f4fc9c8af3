/*
 * Turns each frame into the bytes that change the last one into it. For terminal.c.
 *
 * ncurses' own screen would do this too, but is a third of the HUD's start and of its heap, blocks
 * on a slow link, and knows only the colours that a description admits to.
 */
#pragma once

#include "tui/canvas/canvas.h"

/* Between these a terminal holds its paint back. */
#define FRAME_ON "\033[?2026h"
#define FRAME_OFF "\033[?2026l"

/* Fails on a terminal that cannot be drawn on. */
bool display_open(struct error *err);
void display_close(void);

/* Takes the size afresh, and makes the next frame rewrite every cell. 0 is an unknown size. */
void display_reset(int width, int height);
struct canvas display_canvas(void);
/* The bytes for what was drawn on that canvas, valid until the next call. */
const struct buf *display_frame(void);
