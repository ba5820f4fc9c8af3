/* Turns the source into rows, in steps that each read a bounded amount of it. */
#pragma once

#include "tui/markdown/lexer.h"
#include "tui/markdown/table.h"

/* All that carries from step to step, so a copy is a place to resume. All zeros is the start. */
struct markdown_layout {
    size_t at;
    struct blocks blocks;
    struct table table;
    struct lexer lexer;
    enum line_kind kind; /* of the last line */
    enum style style;    /* of its prose */
    bool in_line;        /* `at` is inside a long line */
    bool gap;            /* a blank row is owed */
};

/*
 * Adds the rows for the text at `layout->at`, and moves past it. Gives whether they are final.
 * When they are not, *sure is the number of the sheet's rows that are.
 */
bool layout_step(struct markdown_layout *layout, struct sheet *sheet, const char *text,
                 size_t length, size_t *sure);
