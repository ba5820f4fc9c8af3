/* A colour is an int: COLOUR_OWN, an index into the terminal's 256, or COLOUR_RGB plus 0xRRGGBB. */
#pragma once

#include <stdbool.h>

enum { COLOUR_OWN = -1, COLOUR_RGB = 1 << 24 };

/* How many colours a terminal shows. */
enum depth { DEPTH_NONE, DEPTH_16, DEPTH_256, DEPTH_TRUE, DEPTHS };

/* In the order of the palette. */
extern const char *const colour_names[16];

/* Reads a name, a number up to 255, or six hex digits with or without a #. */
bool colour_parse(const char *word, int *out);
/* The nearest of the 240 colours that are the same in every terminal. An index stays as it is. */
int colour_indexed(int colour);
/* As 0xRRGGBB. The first 16 are a guess, since users change them. Not for COLOUR_OWN. */
int colour_rgb(int colour);
/* Black or white, whichever shows on this background. */
int colour_against(int background);
