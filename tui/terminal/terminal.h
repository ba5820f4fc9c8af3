/* The terminal on stdin and stdout. It is restored on every way out, and never queried. */
#pragma once

#include "tui/canvas/canvas.h"

/* Called from the loop. */
struct terminal_hooks {
    void (*key)(void *context, int key);
    void (*paste)(void *context, const char *text); /* as in struct decoder */
    void (*stale)(void);                            /* resized or regained: draw again */
    void (*lost)(void); /* end of input, a hang-up or a signal to end: save and close */
};

/* Fails when stdin or stdout is no terminal that can be drawn on. `hooks` is borrowed. */
bool terminal_open(const struct terminal_hooks *hooks, struct error *err);
void terminal_close(void);

/* A frame is terminal_canvas, which is blank, then drawing, then terminal_show. */
struct canvas terminal_canvas(void);
void terminal_show(void);
/* Makes the next frame rewrite every cell. */
void terminal_repair(void);
/* Writes a sequence that draws nothing. False while the terminal is closed or lent. */
bool terminal_send(const struct buf *sequence);

/* Stops the process as Ctrl+Z does in a shell, and returns when it is continued. */
void terminal_suspend(void);
/* Leaves the terminal to another program. Until terminal_reclaim nothing is read or shown. */
void terminal_lend(void);
void terminal_reclaim(void);
