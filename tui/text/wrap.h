/* Word wrap. Rows break at line ends, after spaces and between CJK characters, else anywhere. */
#pragma once

#include <stddef.h>

struct wrap_row {
    size_t length; /* the bytes to draw, without the line end or space that the row broke at */
    size_t next;   /* where the next row starts; more than 0 unless the text is empty */
};

/* The first row of the text. Its cost depends on `width`, not on `length`. */
struct wrap_row wrap_row(const char *text, size_t length, int width);
/* How many rows the text takes. A final line end adds none, and empty text has none. */
int wrap_height(const char *text, int width);
