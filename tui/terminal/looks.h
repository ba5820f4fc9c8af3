/* How cells look on this terminal: its colours, its glyphs and the theme. */
#pragma once

#include "core/base/buf.h"
#include "tui/canvas/theme.h"
#include "tui/terminal/ascii.h"

/* Overrules what the environment says, NO_COLOR included. Call them before the terminal opens. */
void looks_force_depth(enum depth forced);
void looks_force_glyphs(enum glyphs forced);

/* What is, or would be, used. Neither needs the terminal to be open. */
enum depth looks_depth(void);
enum glyphs looks_glyphs(void);

/* The theme is copied. Once the terminal is open, follow this with terminal_repair. */
void looks_use(const struct theme *wanted);
/* What undoes the theme's colouring of the cursor, if any. Safe in a signal handler. */
const char *looks_farewell(void);

/* For display.c: takes up the theme, appending what that needs. Every cell must then be rewritten.
 */
void looks_apply(struct buf *out);
/* A cell's style and its character, as this terminal shows them. A stand-in is one column wide. */
struct look looks_of(unsigned style);
int32_t looks_glyph(int32_t code);
/* Whether erasing leaves the theme's background. */
bool looks_erase_well(void);
