/* The locale, on which the width of every character depends. */
#pragma once

#include <stdbool.h>

/*
 * Sets LC_CTYPE on the first call: the user's if it is UTF-8, else C.UTF-8. False when only ASCII
 * may be drawn: with neither locale, or in a GNU screen that does not expect UTF-8.
 */
bool charset_choose(void);
