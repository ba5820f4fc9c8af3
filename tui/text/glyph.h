/* Grapheme clusters: what the cursor steps over, and what is drawn for each. */
#pragma once

#include "core/base/text.h"

enum { GLYPH_CODES = 8, TAB_COLUMNS = 4 };

/*
 * `codes` are safe for a terminal. Control and invisible characters have a stand-in, and a cluster
 * whose width terminals dispute is cut to its base. A tab is a space as wide as its stop is far.
 */
struct glyph {
    size_t bytes;
    int width; /* at least 1 */
    int count;
    int32_t codes[GLYPH_CODES];
};

/* The cluster that starts `text`, when drawn at `column`. `length` is not 0. */
struct glyph glyph_at(const char *text, size_t length, int column);
/* How many of the first `most` bytes are each a one-column cluster: the fast path for ASCII. */
size_t glyph_plain(const char *text, size_t length, size_t most);
/* Where the cluster that ends at `at` starts. `at` is not 0. */
size_t glyph_before(const char *text, size_t at);
/* The columns of one code point: 0 for a combining mark, -1 when it is unknown. */
int glyph_code_width(int32_t code);

/* The columns that the text takes on one row. */
int glyph_span(const char *text, size_t length);
int glyph_width(const char *text);
/* The bytes of the whole clusters that fit in `width` columns. */
size_t glyph_fit(const char *text, size_t length, int width);
