/* What this terminal can do, from ncurses' terminfo. An unknown TERM counts as xterm-256color. */
#pragma once

#include "core/base/buf.h"

/* False when not even that is installed. The others need it to have succeeded. */
bool description_load(void);

/* These take terminfo's names, such as "colors". */
int description_number(const char *name);
bool description_flag(const char *name);
/* NULL when the terminal has none. */
const char *description_string(const char *name);
/* Appends a string, if there is one, without its padding. */
void description_put(struct buf *out, const char *name);
