#include "tui/widgets/pager.h"

#include "tui/text/wrap.h"
#include "tui/widgets/list.h"

void pager_free(struct pager *pager)
{
    styled_free(&pager->content);
    VEC_FREE(pager->rows);
    *pager = (struct pager){0};
}

static size_t row_of(const struct pager *pager, size_t at)
{
    size_t row = pager->rows.count;
    while (row && pager->rows.at[--row].start > at)
        continue;
    return row;
}

/* Wraps the line that starts at `start`, and gives the start of the next. */
static size_t wrap_line(struct pager *pager, size_t start, size_t hang)
{
    const char *text = pager->content.text.data;
    size_t length = pager->content.text.length, at = start;
    int indent = 0;
    do {
        struct wrap_row row = wrap_row(text + at, length - at, pager->width - indent);
        VEC_PUSH(pager->rows, (struct pager_row){at, at + row.length, indent});
        if (at == start && hang < start + row.next) {
            indent = glyph_span(text + start, hang - start);
            indent = MIN(indent, pager->width / 2);
        }
        at += row.next;
    } while (at < length && text[at - 1] != '\n');
    return at;
}

static void wrap_from(struct pager *pager, size_t at)
{
    const struct styled *content = &pager->content;
    while (at && content->text.data[at - 1] != '\n')
        at--;
    while (pager->rows.count && VEC_LAST(pager->rows).start >= at)
        pager->rows.count--;
    size_t hang = content->hangs.count;
    while (hang && content->hangs.at[hang - 1] >= at)
        hang--;
    while (at < content->text.length) {
        while (hang < content->hangs.count && content->hangs.at[hang] < at)
            hang++;
        at = wrap_line(pager, at, hang < content->hangs.count ? content->hangs.at[hang] : SIZE_MAX);
    }
}

static void lay_out(struct pager *pager, int width)
{
    struct styled *content = &pager->content;
    if (width != pager->width) {
        size_t anchor = pager->top < pager->rows.count ? pager->rows.at[pager->top].start : 0;
        pager->width = width;
        wrap_from(pager, 0);
        pager->top = row_of(pager, anchor);
    } else if (content->intact != pager->laid_out || content->text.length != pager->laid_out) {
        wrap_from(pager, MIN(content->intact, pager->laid_out));
    }
    content->intact = pager->laid_out = content->text.length;
}

static size_t last_top(const struct pager *pager)
{
    return pager->rows.count - MIN(pager->rows.count, (size_t)pager->height);
}

bool pager_key(struct pager *pager, int key)
{
    struct list tops = {.cursor = pager->top, .height = pager->height};
    if (!list_key(&tops, last_top(pager) + 1, key))
        return false;
    pager->top = tops.cursor;
    return true;
}

void pager_show(struct pager *pager, size_t at)
{
    if (at)
        lay_out(pager, pager->width);
    pager->top = at ? row_of(pager, at) : 0;
}

int pager_height(struct pager *pager, int width)
{
    lay_out(pager, width);
    return (int)pager->rows.count;
}

struct scroll pager_draw(struct pager *pager, struct canvas canvas)
{
    lay_out(pager, canvas.width);
    pager->height = canvas.height;
    pager->top = MIN(pager->top, last_top(pager));

    size_t shown = MIN(pager->rows.count, (size_t)canvas.height);
    for (size_t i = 0; i < shown; i++) {
        const struct pager_row *row = &pager->rows.at[pager->top + i];
        struct canvas line = canvas_row(canvas, (int)i);
        canvas_take_left(&line, row->indent);
        struct pen pen = pen_at(line, 0, 0);
        pen_slice(&pen, &pager->content, row->start, row->end);
    }
    return (struct scroll){pager->top, shown, pager->rows.count};
}
