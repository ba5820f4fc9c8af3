#include "tui/markdown/flow.h"

#include "tui/text/glyph.h"

/* Only the column's place between two stops matters, and keeping no more cannot overflow. */
static void add_untabbed(struct flow *flow, enum style style, const char *text, size_t length)
{
    if (!length)
        return;
    styled_add(&flow->styled, style, text, length);
    size_t plain = glyph_plain(text, length, length);
    flow->column += (int)plain + glyph_span(text + plain, length - plain);
    flow->column %= TAB_COLUMNS;
}

static void add(struct flow *flow, enum style style, const char *text, struct range range,
                bool from_source)
{
    while (range.start < range.end) {
        const char *tab = memchr(text + range.start, '\t', range.end - range.start);
        size_t stop = tab ? (size_t)(tab - text) : range.end;
        if (from_source)
            VEC_PUSH(flow->origins, (struct flow_origin){flow_length(flow), {range.start, stop}});
        add_untabbed(flow, style, text + range.start, stop - range.start);
        for (int spaces = tab ? TAB_COLUMNS - flow->column : 0; spaces; spaces--)
            add_untabbed(flow, style, " ", 1);
        range.start = stop + 1;
    }
}

void flow_add(struct flow *flow, enum style style, const char *text, size_t length)
{
    add(flow, style, text, (struct range){0, length}, false);
}

void flow_put(struct flow *flow, enum style style, const char *text)
{
    flow_add(flow, style, text, strlen(text));
}

void flow_repeat(struct flow *flow, enum style style, const char *text, int count)
{
    for (; count > 0; count--)
        styled_put(&flow->styled, style, text);
}

void flow_copy(struct flow *flow, enum style style, const char *source, struct range range)
{
    add(flow, style, source, range, true);
}

void flow_slice(struct flow *flow, const struct styled *from, size_t start, size_t end)
{
    for (size_t stop; start < end; start = stop) {
        enum style style = styled_at(from, start, &stop);
        styled_add(&flow->styled, style, from->text.data + start, MIN(stop, end) - start);
    }
}

size_t flow_source(const struct flow *flow, size_t at)
{
    /* Rows are made from the flow's end, so what they ask for is never far from it. */
    size_t after = flow->origins.count;
    for (size_t stride = 64; stride; stride /= 8)
        while (after >= stride && flow->origins.at[after - stride].at > at)
            after -= stride;
    if (!after)
        return 0;
    const struct flow_origin *origin = &flow->origins.at[after - 1];
    return MIN(origin->source.start + at - origin->at, origin->source.end);
}

void flow_cut(struct flow *flow, size_t length)
{
    styled_cut(&flow->styled, length);
    while (flow->origins.count && VEC_LAST(flow->origins).at >= length)
        flow->origins.count--;
    flow->column = 0;
}

void flow_free(struct flow *flow)
{
    styled_free(&flow->styled);
    VEC_FREE(flow->origins);
}
