/* Markdown's rows as text. */
#pragma once

#include "tests/tui/drawing.h"
#include "tui/markdown/markdown.h"

static inline void markdown_release(struct markdown **markdown)
{
    markdown_free(*markdown);
}
#define AUTO_MARKDOWN __attribute__((cleanup(markdown_release)))

struct markdown *rows_from(const char *text, int width) ALLOCATES;
/* Draws every row on the test's grid, and gives its drawing_text. */
const char *rows_drawn(const struct markdown *markdown, int width);
/* Both in one. */
const char *rows_of(const char *text, int width);
/* Every row, as markdown_print gives it. */
char *rows_printed(const struct markdown *markdown) ALLOCATES;
