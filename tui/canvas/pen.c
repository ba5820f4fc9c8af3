#include "tui/canvas/pen.h"

#include "tui/text/wrap.h"

struct pen pen_at(struct canvas canvas, int x, int y)
{
    return (struct pen){canvas, x, y, canvas.width, x >= canvas.width};
}

static void run_out(struct pen *pen, enum style style)
{
    canvas_put(pen->canvas, MIN(pen->x, pen->end - 1), pen->y, style, U'…');
    pen->x = pen->end;
    pen->full = true;
}

void pen_add(struct pen *pen, enum style style, const char *text, size_t length)
{
    for (size_t at = 0; at < length && !pen->full;) {
        size_t plain = glyph_plain(text + at, length - at, (size_t)MAX(pen->end - pen->x, 0));
        if (plain) {
            canvas_plain(pen->canvas, pen->x, pen->y, style, text + at, (int)plain);
            pen->x += (int)plain;
            at += plain;
            continue;
        }
        struct glyph glyph = glyph_at(text + at, length - at, pen->x);
        if (text[at] == '\n')
            glyph.codes[0] = U'↵';
        if (pen->x + glyph.width <= pen->end) {
            canvas_glyph(pen->canvas, pen->x, pen->y, style, &glyph);
            pen->x += glyph.width;
        } else if (text[at] != ' ') {
            run_out(pen, style);
        }
        at += glyph.bytes;
    }
}

void pen_put(struct pen *pen, enum style style, const char *text)
{
    pen_add(pen, style, text, strlen(text));
}

void pen_format(struct pen *pen, enum style style, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    pen_add(pen, style, text.data, text.length);
}

void pen_slice(struct pen *pen, const struct styled *styled, size_t start, size_t end)
{
    for (size_t stop; start < MIN(end, styled->text.length) && !pen->full; start = stop) {
        enum style style = styled_at(styled, start, &stop);
        pen_add(pen, style, styled->text.data + start, MIN(stop, end) - start);
    }
}

void pen_styled(struct pen *pen, const struct styled *styled)
{
    pen_slice(pen, styled, 0, styled->text.length);
}

void pen_matched(struct pen *pen, enum style style, const char *text, uint64_t hits)
{
    size_t at = 0, length = strlen(text);
    while (at < MIN(length, 64) && hits >> at) {
        size_t bytes = glyph_at(text + at, length - at, 0).bytes;
        pen_add(pen, hits >> at & 1 ? STYLE_MATCH : style, text + at, bytes);
        at += bytes;
    }
    pen_add(pen, style, text + at, length - at);
}

void pen_to(struct pen *pen, int column)
{
    pen->x = MAX(pen->x, MIN(column, pen->end));
}

void pen_right(struct pen *pen, enum style style, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    struct pen right = *pen;
    right.x = pen->end - glyph_span(text.data, text.length);
    if (!text.length || right.x < pen->x)
        return;
    pen->end = right.x - 1;
    pen->full |= pen->x >= pen->end;
    pen_add(&right, style, text.data, text.length);
}

void pen_line(struct canvas canvas, int y, enum style style, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    struct pen pen = pen_at(canvas, 0, y);
    pen_add(&pen, style, text.data, text.length);
}

void pen_centred(struct canvas canvas, int y, enum style style, const char *text)
{
    int spare = canvas.width - glyph_width(text);
    struct pen pen = pen_at(canvas, MAX(spare, 0) / 2, y);
    pen_put(&pen, style, text);
}

int pen_paragraph(struct canvas canvas, enum style style, const char *text)
{
    int y = 0;
    for (size_t at = 0, length = strlen(text); at < length && y < canvas.height; y++) {
        struct wrap_row row = wrap_row(text + at, length - at, canvas.width);
        struct pen pen = pen_at(canvas, 0, y);
        pen_add(&pen, style, text + at, row.length);
        at += row.next;
        if (y == canvas.height - 1 && !text_blank(text + at))
            run_out(&pen, style);
    }
    return y;
}
