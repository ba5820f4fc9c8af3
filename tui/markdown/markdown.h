/* Markdown laid out in rows, while it streams. Any text is safe, and none of its words is lost. */
#pragma once

#include "tui/canvas/canvas.h"

struct markdown;

struct markdown *markdown_new(void) ALLOCATES;
void markdown_free(struct markdown *markdown);

/*
 * `text` must start with the text of the last call, and is not kept. While the width stays the
 * same, this costs what was added, not what there is, even inside one long block.
 */
void markdown_update(struct markdown *markdown, const char *text, size_t length, int width);

size_t markdown_rows(const struct markdown *markdown);
/* Fills the canvas from row `first` on. Costs what is in view. */
void markdown_draw(const struct markdown *markdown, struct canvas canvas, size_t first);

/* Between rows and bytes of the text, to keep a place across a resize or to show a search hit. */
size_t markdown_row_of(const struct markdown *markdown, size_t offset);
size_t markdown_offset_of(const struct markdown *markdown, size_t row);

/*
 * For a terminal that only prints: appends the rows from `first` on that more text cannot change
 * (with `ended`, all of them), in the default theme's colours, each ending in a line end. Gives
 * the next `first`.
 */
size_t markdown_print(const struct markdown *markdown, size_t first, bool ended, struct buf *out);

/* The code blocks in a text, exactly as written: [{language, code}]. */
struct cJSON *markdown_code_blocks(const char *text) ALLOCATES;
