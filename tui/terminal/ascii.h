/* How the screen looks where its glyphs cannot be had. */
#pragma once

#include <stdint.h>

enum glyphs { GLYPHS_UNICODE, GLYPHS_CONSOLE, GLYPHS_ASCII, GLYPH_SETS };

/* The nearest ASCII character, or a question mark. */
char ascii_for(int32_t code);
/* A likeness from the Linux console's fonts for one of our glyphs. Any other stays as it is. */
int32_t ascii_for_console(int32_t code);
