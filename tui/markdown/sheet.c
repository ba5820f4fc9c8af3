#include "tui/markdown/sheet.h"

#include "tui/text/wrap.h"

struct sheet_mark sheet_mark(const struct sheet *sheet)
{
    return (struct sheet_mark){flow_length(&sheet->flow), sheet->margins.text.length,
                               sheet->rows.count, sheet->flow.column, sheet->place};
}

void sheet_rewind(struct sheet *sheet, const struct sheet_mark *mark)
{
    flow_cut(&sheet->flow, mark->flow);
    sheet->flow.column = mark->column;
    styled_cut(&sheet->margins, mark->margins);
    sheet->rows.count = mark->rows;
    sheet->place = mark->place;
}

void sheet_free(struct sheet *sheet)
{
    flow_free(&sheet->flow);
    styled_free(&sheet->margins);
    VEC_FREE(sheet->rows);
}

static int marker_width(const struct container *container)
{
    if (container->kind != CONTAINER_NUMBER)
        return container->task ? 4 : 2;
    return (int)(container->marker.end - container->marker.start) + (container->task ? 5 : 1);
}

static void add_marker(struct styled *out, const char *source, const struct container *container,
                       int level)
{
    if (container->kind == CONTAINER_QUOTE) {
        styled_put(out, STYLE_FRAME, "│ ");
    } else if (container->kind == CONTAINER_NUMBER) {
        styled_add(out, STYLE_MARKER, source + container->marker.start,
                   container->marker.end - container->marker.start);
        styled_put(out, STYLE_MARKER, " ");
    } else if (!container->task) {
        styled_put(out, STYLE_MARKER, level % 2 ? "◦ " : "• ");
    }
    if (container->task == ' ')
        styled_put(out, STYLE_MARKER, "[ ] ");
    else if (container->task)
        styled_put(out, STYLE_OK, "[✓] ");
}

static struct range add_margin(struct styled *out, const char *source, const struct container *open,
                               int shown, int kept)
{
    size_t start = out->text.length;
    for (int i = 0, level = 0; i < shown; level += open[i++].kind != CONTAINER_QUOTE) {
        if (i >= kept || open[i].kind == CONTAINER_QUOTE)
            add_marker(out, source, &open[i], level);
        else
            styled_format(out, STYLE_TEXT, "%*s", marker_width(&open[i]), "");
    }
    return (struct range){start, out->text.length};
}

void sheet_begin(struct sheet *sheet, const char *source, size_t offset,
                 const struct container *open, int depth, int kept)
{
    struct sheet_place *place = &sheet->place;
    *place = (struct sheet_place){
        .room = sheet->width, .wrapped = flow_length(&sheet->flow), .offset = offset};
    int shown = 0;
    while (shown < depth && 2 * (place->room - marker_width(&open[shown])) >= sheet->width)
        place->room -= marker_width(&open[shown++]);
    place->margin = place->later_margin = add_margin(&sheet->margins, source, open, shown, kept);
    if (kept < shown)
        place->later_margin = add_margin(&sheet->margins, source, open, shown, shown);
    /* A margin takes half the width at most. New markers beyond that wrap with the text. */
    for (int i = MAX(shown, kept); i < depth; i++)
        add_marker(&sheet->flow.styled, source, &open[i], i);
    sheet->flow.column = 0;
}

static void push_row(struct sheet *sheet, struct wrap_row row, bool ruled)
{
    struct sheet_place *place = &sheet->place;
    size_t offset = place->started ? flow_source(&sheet->flow, place->wrapped) : 0;
    offset = MAX(offset, place->offset);
    if (sheet->rows.count)
        offset = MAX(offset, VEC_LAST(sheet->rows).offset);
    struct range text = {place->wrapped, place->wrapped + row.length};
    VEC_PUSH(sheet->rows, (struct sheet_row){place->margin, text, offset, ruled});
    place->wrapped += row.next;
    place->margin = place->later_margin;
    place->started = true;
}

void sheet_row(struct sheet *sheet, bool ruled)
{
    size_t length = flow_length(&sheet->flow) - sheet->place.wrapped;
    push_row(sheet, (struct wrap_row){length, length}, ruled);
}

static struct wrap_row next_row(const struct sheet *sheet, size_t end)
{
    size_t start = sheet->place.wrapped;
    return wrap_row(buf_text(&sheet->flow.styled.text) + start, end - start, sheet->place.room);
}

void sheet_wrap_sure(struct sheet *sheet, size_t sure)
{
    size_t start = sheet->place.wrapped;
    if (sure <= start)
        return;
    /* The last cluster may yet grow. */
    size_t end = start + glyph_before(sheet->flow.styled.text.data + start, sure - start);
    for (struct wrap_row row; sheet->place.wrapped + (row = next_row(sheet, end)).next < end;)
        push_row(sheet, row, false);
}

void sheet_wrap(struct sheet *sheet)
{
    size_t end = flow_length(&sheet->flow);
    while (sheet->place.wrapped < end || !sheet->place.started)
        push_row(sheet, next_row(sheet, end), false);
}

/* By whole clusters, as the row was measured, even where a style changes inside one. */
static int draw_range(const struct styled *styled, struct range range, struct canvas row, int x)
{
    enum style style = STYLE_TEXT;
    for (size_t at = range.start, stop = 0; at < range.end && x < row.width;) {
        if (at >= stop)
            style = styled_at(styled, at, &stop);
        size_t plain = glyph_plain(styled->text.data + at, range.end - at,
                                   MIN(stop - at, (size_t)(row.width - x)));
        if (plain) {
            canvas_plain(row, x, 0, style, styled->text.data + at, (int)plain);
            x += (int)plain;
            at += plain;
            continue;
        }
        struct glyph glyph = glyph_at(styled->text.data + at, range.end - at, x);
        if (x + glyph.width <= row.width)
            canvas_glyph(row, x, 0, style, &glyph);
        else
            canvas_put(row, x, 0, style, U'…');
        x += glyph.width;
        at += glyph.bytes;
    }
    return x;
}

void sheet_draw(const struct sheet *sheet, size_t row, struct canvas canvas, int y)
{
    const struct sheet_row *drawn = &sheet->rows.at[row];
    canvas = canvas_part(canvas, (struct rect){0, y, MIN(canvas.width, sheet->width), 1});
    int x = draw_range(&sheet->margins, drawn->margin, canvas, 0);
    x = draw_range(&sheet->flow.styled, drawn->text, canvas, x);
    if (drawn->ruled && x < canvas.width)
        canvas_fill(canvas_take_right(&canvas, canvas.width - x), STYLE_FRAME, U'─');
}
