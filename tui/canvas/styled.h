/* Text in several styles, for titles, statuses and pagers. All zeros is empty. */
#pragma once

#include "tui/canvas/theme.h"

struct styled_run {
    size_t start;
    enum style style;
};

struct styled {
    struct buf text;
    VEC(struct styled_run) runs;
    VEC(size_t) hangs;
    size_t intact; /* bytes that no cut has touched since a pager last laid them out */
};

void styled_put(struct styled *styled, enum style style, const char *text);
void styled_add(struct styled *styled, enum style style, const char *text, size_t length);
void styled_format(struct styled *styled, enum style style, const char *format, ...) PRINTF(3, 4);
void styled_append(struct styled *styled, const struct styled *more);
/* Adds spaces until the last line is `column` columns wide. */
void styled_pad(struct styled *styled, int column);
/* When a pager wraps the last line, its further rows start under this point. */
void styled_hang(struct styled *styled);

/* Shortens the text to at most `length` bytes. 0 empties it. */
void styled_cut(struct styled *styled, size_t length);
void styled_free(struct styled *styled);
#define AUTO_STYLED __attribute__((cleanup(styled_free)))

/* The columns that it takes on one row. */
int styled_width(const struct styled *styled);
/* The style at byte `at`, and in *end where that style stops. */
enum style styled_at(const struct styled *styled, size_t at, size_t *end);
