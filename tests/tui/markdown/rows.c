#include "tests/tui/markdown/rows.h"

struct markdown *rows_from(const char *text, int width)
{
    struct markdown *markdown = markdown_new();
    markdown_update(markdown, text, strlen(text), width);
    return markdown;
}

const char *rows_drawn(const struct markdown *markdown, int width)
{
    markdown_draw(markdown, drawing_start(width, (int)markdown_rows(markdown)), 0);
    return drawing_text();
}

const char *rows_of(const char *text, int width)
{
    AUTO_MARKDOWN struct markdown *markdown = rows_from(text, width);
    return rows_drawn(markdown, width);
}

char *rows_printed(const struct markdown *markdown)
{
    struct buf out = {0};
    cr_assert_eq(markdown_print(markdown, 0, true, &out), markdown_rows(markdown));
    return buf_take(&out);
}
