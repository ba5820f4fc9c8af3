/*
 * Tables. The first rows set the columns' widths, so that later rows never move earlier ones.
 * When the columns cannot fit, each row becomes a record of "heading: value" lines.
 */
#pragma once

#include "tui/markdown/sheet.h"

enum {
    /* A table with more columns shows as written. */
    TABLE_COLUMNS = 32,
    /* A heading row has a bar within this many bytes, so prose need not wait to be printed. */
    TABLE_REACH = 80,
};

/* All zeros is no table. */
struct table {
    int columns;
    struct range heading;
    bool as_records;
    bool spaced; /* cells wrap, so rows need something between them */
    bool has_row;
    int widths[TABLE_COLUMNS];
    char alignments[TABLE_COLUMNS];
};

bool table_may_start(const char *text, const struct line *line);
/*
 * Adds the heading if `line` is one, and moves it past the row of dashes. Either way, clears
 * `line->complete` when more text could change the outcome.
 */
bool table_start(struct table *table, struct sheet *sheet, const struct blocks *blocks,
                 const char *text, size_t length, struct line *line);
/* Reads the line at `at` if it is another row. */
bool table_continues(const struct blocks *blocks, const char *text, size_t length, size_t at,
                     struct line *line);
void table_row(struct table *table, struct sheet *sheet, const char *text, const struct line *line);
