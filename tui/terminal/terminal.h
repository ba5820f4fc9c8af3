/*
 * The terminal on stdin and stdout. It is restored on every way out, and nothing on screen
 * waits for it to answer a question.
 */
#pragma once

#include "tui/canvas/canvas.h"

/* Called from the loop. */
struct terminal_hooks {
    void (*key)(void *context, int key);
    void (*paste)(void *context, const char *text); /* as in struct decoder */
    void (*stale)(void);                            /* resized or regained: draw again */
    void (*lost)(void); /* end of input, a hang-up or a signal to end: save and close */
};

/* Whether stdin and stdout are a terminal. The message says what to use without one. */
bool terminal_present(struct error *err);
/* A console or a hardware terminal, which may print a sequence that is newer than it is. */
bool terminal_basic(void);

/* Fails when stdin or stdout is no terminal that can be drawn on. `hooks` is borrowed. */
bool terminal_open(const struct terminal_hooks *hooks, struct error *err);
void terminal_close(void);

/*
 * False while earlier paint is still on its way, or the terminal is lent: draw nothing, and ask
 * again before the loop's next wait. A frame that shows the effect of a key is held back less.
 */
bool terminal_ready(bool for_key);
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
