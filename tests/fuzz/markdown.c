/* Markdown at any width is harmless, fits, and comes out the same when it is streamed. */
#include "tui/markdown/markdown.h"
#include "tests/fuzz/fuzz.h"

/* No escape reaches a cell, so every colour that is printed is our own. */
static void check_cells(const struct markdown *markdown, int width)
{
    struct grid grid = {0};
    for (size_t row = 0; row < markdown_rows(markdown); row++) {
        markdown_draw(markdown, grid_reset(&grid, width, 1), row);
        for (const struct cell *cell = grid.cells; cell < grid.cells + width; cell++) {
            REQUIRE(cell->code != '\033');
            for (size_t i = 0; i < CELL_MARKS; i++)
                REQUIRE(cell->marks[i] != '\033');
        }
    }
    grid_free(&grid);
}

static void check_rows(const char *printed, size_t rows, int width)
{
    for (; *printed; printed++, rows--) {
        AUTO_BUF struct buf row = {0};
        while (*printed != '\n') {
            if (text_starts(printed, "\033["))
                printed += strcspn(printed, "m") + 1;
            else
                buf_char(&row, *printed++);
        }
        fuzz_harmless(buf_text(&row), row.length);
        int columns = 0;
        for (size_t at = 0; at < row.length;) {
            int32_t code;
            at += text_decode(row.data + at, row.length - at, &code);
            columns += glyph_code_width(code);
        }
        REQUIRE(columns <= width);
    }
    REQUIRE(rows == 0);
}

static void check_offsets(const struct markdown *whole, const struct markdown *streamed)
{
    REQUIRE(markdown_rows(streamed) == markdown_rows(whole));
    for (size_t row = 0; row < markdown_rows(whole); row++) {
        size_t offset = markdown_offset_of(whole, row);
        REQUIRE(offset <= markdown_offset_of(whole, row + 1));
        REQUIRE(offset == markdown_offset_of(streamed, row));
        REQUIRE(markdown_row_of(whole, offset) <= row);
    }
}

/* The first byte is the width. */
void fuzz_input(const char *bytes, size_t length)
{
    if (length < 2)
        return;
    int width = MAX((unsigned char)*bytes, 1);
    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf wanted = {0};
    AUTO_BUF struct buf stepped = {0};
    text_adopt(&text, bytes + 1, length - 1);
    struct markdown *whole = markdown_new(), *streamed = markdown_new();
    markdown_update(whole, text.data, text.length, width);
    markdown_print(whole, 0, true, &wanted);
    check_cells(whole, width);
    check_rows(buf_text(&wanted), markdown_rows(whole), width);

    size_t first = 0;
    markdown_update(streamed, text.data, text.length / 2, width + 1);
    for (size_t cut = 0; cut < text.length;) {
        cut += fuzz_piece(text.length - cut);
        AUTO_FREE char *part = memcpy(xmalloc(cut), text.data, cut);
        markdown_update(streamed, part, cut, width);
        first = markdown_print(streamed, first, false, &stepped);
    }
    markdown_print(streamed, first, true, &stepped);
    fuzz_same(buf_text(&stepped), buf_text(&wanted));
    check_offsets(whole, streamed);
    markdown_free(whole);
    markdown_free(streamed);

    AUTO_JSON cJSON *blocks = markdown_code_blocks(text.data);
    fuzz_tree(blocks);
}
