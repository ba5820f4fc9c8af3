#include "tui/canvas/styled.h"

#include "tui/text/glyph.h"

static void start_run(struct styled *styled, enum style style)
{
    if (!styled->runs.count || VEC_LAST(styled->runs).style != style)
        VEC_PUSH(styled->runs, (struct styled_run){styled->text.length, style});
}

void styled_add(struct styled *styled, enum style style, const char *text, size_t length)
{
    start_run(styled, style);
    buf_add(&styled->text, text, length);
}

void styled_put(struct styled *styled, enum style style, const char *text)
{
    styled_add(styled, style, text, strlen(text));
}

void styled_format(struct styled *styled, enum style style, const char *format, ...)
{
    start_run(styled, style);
    BUF_ARGUMENTS(&styled->text, format);
}

void styled_append(struct styled *styled, const struct styled *more)
{
    VEC_EACH (hang, more->hangs)
        VEC_PUSH(styled->hangs, styled->text.length + *hang);
    for (size_t at = 0, end; at < more->text.length; at = end) {
        enum style style = styled_at(more, at, &end);
        styled_add(styled, style, more->text.data + at, end - at);
    }
}

void styled_pad(struct styled *styled, int column)
{
    const char *text = buf_text(&styled->text);
    size_t start = styled->text.length;
    while (start && text[start - 1] != '\n')
        start--;
    int missing = column - glyph_width(text + start);
    if (missing > 0)
        styled_format(styled, STYLE_TEXT, "%*s", missing, "");
}

void styled_hang(struct styled *styled)
{
    VEC_PUSH(styled->hangs, styled->text.length);
}

void styled_cut(struct styled *styled, size_t length)
{
    buf_cut(&styled->text, length);
    while (styled->runs.count && VEC_LAST(styled->runs).start >= length)
        styled->runs.count--;
    while (styled->hangs.count && VEC_LAST(styled->hangs) > length)
        styled->hangs.count--;
    styled->intact = MIN(styled->intact, length);
}

void styled_free(struct styled *styled)
{
    buf_free(&styled->text);
    VEC_FREE(styled->runs);
    VEC_FREE(styled->hangs);
    styled->intact = 0;
}

int styled_width(const struct styled *styled)
{
    return glyph_span(buf_text(&styled->text), styled->text.length);
}

enum style styled_at(const struct styled *styled, size_t at, size_t *end)
{
    size_t after = 0; /* becomes the first run that starts after `at` */
    for (size_t high = styled->runs.count; after < high;) {
        size_t middle = (after + high) / 2;
        if (styled->runs.at[middle].start <= at)
            after = middle + 1;
        else
            high = middle;
    }
    *end = after < styled->runs.count ? styled->runs.at[after].start : styled->text.length;
    return after ? styled->runs.at[after - 1].style : STYLE_TEXT;
}
