#include "tui/markdown/markdown.h"

#include "tui/markdown/ansi.h"
#include "tui/markdown/layout.h"
#include "tui/terminal/charset.h"

enum { WIDEST = 2000 };

struct markdown {
    struct sheet sheet;
    size_t length;
    /* After the last step that more text cannot change. Each update resumes from here. */
    struct markdown_layout layout;
    struct sheet_mark mark;
    size_t sure_rows;
};

struct markdown *markdown_new(void)
{
    charset_choose();
    return xcalloc(1, sizeof(struct markdown));
}

void markdown_free(struct markdown *markdown)
{
    if (markdown)
        sheet_free(&markdown->sheet);
    free(markdown);
}

/* Leaves out a character whose last bytes have not arrived. */
static size_t whole_characters(const char *text, size_t length)
{
    for (size_t back = 1; back <= MIN(length, 3); back++) {
        unsigned char byte = (unsigned char)text[length - back];
        if ((byte & 0xc0) != 0x80)
            return byte >= (0xff80U >> back & 0xff) ? length - back : length;
    }
    return length;
}

void markdown_update(struct markdown *markdown, const char *text, size_t length, int width)
{
    struct sheet *sheet = &markdown->sheet;
    width = CLAMP(width, 1, WIDEST);
    length = whole_characters(text, length);
    if (width == sheet->width && length == markdown->length)
        return;
    if (width != sheet->width || length < markdown->length)
        *markdown = (struct markdown){*sheet};
    sheet->width = width;
    markdown->length = length;
    sheet_rewind(sheet, &markdown->mark);

    struct markdown_layout layout = markdown->layout;
    for (bool final = true; layout.at < length;) {
        size_t unused;
        final &= layout_step(&layout, sheet, text, length, final ? &markdown->sure_rows : &unused);
        if (final) {
            markdown->layout = layout;
            markdown->mark = sheet_mark(sheet);
            markdown->sure_rows = sheet->rows.count;
        }
    }
}

size_t markdown_rows(const struct markdown *markdown)
{
    return markdown->sheet.rows.count;
}

void markdown_draw(const struct markdown *markdown, struct canvas canvas, size_t first)
{
    size_t rows = markdown_rows(markdown) - MIN(first, markdown_rows(markdown));
    int bottom = MIN(canvas.height, canvas.clip.y + canvas.clip.height - canvas.top);
    for (int y = MAX(canvas.clip.y - canvas.top, 0); y < bottom && (size_t)y < rows; y++)
        sheet_draw(&markdown->sheet, first + (size_t)y, canvas, y);
}

static size_t rows_before(const struct markdown *markdown, size_t offset)
{
    size_t low = 0;
    for (size_t high = markdown_rows(markdown); low < high;) {
        size_t middle = (low + high) / 2;
        if (markdown_offset_of(markdown, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Rows can share an offset, as those of a table's wrapped cells do. This gives the first. */
size_t markdown_row_of(const struct markdown *markdown, size_t offset)
{
    size_t after = rows_before(markdown, MIN(offset, markdown->length) + 1);
    return after ? rows_before(markdown, markdown_offset_of(markdown, after - 1)) : 0;
}

size_t markdown_offset_of(const struct markdown *markdown, size_t row)
{
    if (row >= markdown_rows(markdown))
        return markdown->length;
    return row ? markdown->sheet.rows.at[row].offset : 0;
}

size_t markdown_print(const struct markdown *markdown, size_t first, bool ended, struct buf *out)
{
    struct grid grid = {0};
    for (; first < (ended ? markdown_rows(markdown) : markdown->sure_rows); first++) {
        markdown_draw(markdown, grid_reset(&grid, markdown->sheet.width, 1), first);
        ansi_row(out, grid.cells, grid.width);
    }
    grid_free(&grid);
    return first;
}
