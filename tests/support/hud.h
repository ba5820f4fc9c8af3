/*
 * The real `levi` in a pseudo-terminal, seen through libvterm.
 *
 *     AUTO_BOX struct sandbox *box = sandbox_open();
 *     AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "guide");
 *     press(hud, "f2 down e");
 *     type(hud, "Be brief.");
 *     expect_text(hud, "Be brief.");
 *
 * Keys are only sent. To know that one has taken effect, expect something that it changes.
 */
#pragma once

#include <termios.h>

#include "tests/support/sandbox.h"

struct hud;

/* hud_start(box, columns, rows, arguments...) returns once the HUD reads keys and has drawn. */
#define hud_start(...) hud_ready(levi_on_tty(__VA_ARGS__))
/* The same without waiting, for a plain command such as `levi ask`. */
#define levi_on_tty(box, ...) HERE(hud_open(box, (box)->levi, __VA_ARGS__, NULL))
#define shell_on_tty(box, columns, rows, line)                                                     \
    HERE(hud_open(box, "/bin/sh", columns, rows, "-c", line, NULL))
struct hud *hud_open(struct sandbox *box, const char *path, int columns, int rows, ...)
    __attribute__((sentinel));
struct hud *hud_ready(struct hud *hud);

/* Ends a program that still runs with SIGTERM, so that a sanitizer has its say. */
void hud_close(struct hud **slot);
#define AUTO_HUD __attribute__((cleanup(hud_close)))

/* Acting */

/*
 * Key names with spaces between them: a character, or enter, tab, esc, space, backspace, delete,
 * insert, up, down, left, right, home, end, pageup, pagedown or f1 to f12, after any of ctrl+,
 * alt+ and shift+.
 */
#define press(...) HERE(hud_press(__VA_ARGS__))
/* Sends the bytes as they are, so it also serves for escape sequences. */
#define type(...) HERE(hud_type(__VA_ARGS__))
#define paste(...) HERE(hud_paste(__VA_ARGS__))
#define resize(...) HERE(hud_resize(__VA_ARGS__))
void hud_press(struct hud *hud, const char *keys);
void hud_type(struct hud *hud, const char *text);
void hud_paste(struct hud *hud, const char *text);
void hud_resize(struct hud *hud, int columns, int rows);
void hud_signal(struct hud *hud, int number);
/* Closes the terminal, as a dropped link does. */
void hud_hang_up(struct hud *hud);
/* A stalled terminal takes no output, as when a link's buffers are full. */
void hud_stall(struct hud *hud, bool stalled);
/* The terminal answers questions whenever the test looks at it. A mute one loses its answers. */
void hud_mute(struct hud *hud, bool mute);
/* One for each key pressed, each character typed and each paste. */
int hud_keystrokes(const struct hud *hud);

/* Expecting. Each waits, and on failure prints the screen. */

/* Rows have no trailing spaces, and end in "\n". */
#define expect_text(hud, text) HERE(hud_expect(hud, text, HUD_SHOWS))
#define expect_no_text(hud, text) HERE(hud_expect(hud, text, HUD_LACKS))
/* Text that may wrap over several rows inside a frame. White space does not count. */
#define expect_wrapped(hud, text) HERE(hud_expect(hud, text, HUD_WRAPS))
/* In the raw output, rather than on the screen. */
#define expect_bytes(hud, bytes) HERE(hud_expect(hud, bytes, HUD_WROTE))
enum hud_test { HUD_SHOWS, HUD_LACKS, HUD_WRAPS, HUD_WROTE };
void hud_expect(struct hud *hud, const char *text, enum hud_test test);

/* The status is 128 plus the number for a signal. */
#define expect_exit(...) HERE(hud_expect_exit(__VA_ARGS__))
/* Stopped, as by Ctrl+Z. SIGCONT resumes it. */
#define expect_suspended(hud) HERE(hud_expect_suspended(hud))
/* The line settings are as they began, and every mode that was switched on is off again. */
#define expect_restored(hud) HERE(hud_expect_restored(hud))
void hud_expect_exit(struct hud *hud, int status);
void hud_expect_suspended(struct hud *hud);
void hud_expect_restored(struct hud *hud);
/* Waits for the end, and gives the status. */
int hud_wait(struct hud *hud);

/* Looking. Text is valid until the next call on this HUD. */

/* A colour is HUD_DEFAULT, a palette index, or HUD_RGB plus 0xRRGGBB. */
enum { HUD_DEFAULT = -1, HUD_RGB = 1 << 24 };

struct hud_cell {
    int row, column; /* from 0 */
    int foreground, background;
    bool bold, italic, underline, reverse;
};

/* The first cell of `text`, once that is on the screen. */
#define cell_at(...) HERE(hud_cell_at(__VA_ARGS__))
struct hud_cell hud_cell_at(struct hud *hud, const char *text);
struct hud_cell hud_cursor(struct hud *hud);
const char *hud_screen(struct hud *hud);
const struct buf *hud_bytes(struct hud *hud);
/* How often they occur in the raw output. */
int hud_count(struct hud *hud, const char *bytes);
/* A DEC private mode, such as 25 (the cursor shows), 1049 (alternate screen) or 2004 (paste). */
bool hud_mode(struct hud *hud, int mode);
struct termios hud_termios(struct hud *hud);
