#include "tui/text/wrap.h"

#include <wchar.h>

#include "tui/text/glyph.h"

/* Korean is wide too, but it has spaces to break at. */
static bool breaks_around(const struct glyph *glyph)
{
    int32_t code = glyph->codes[0];
    return glyph->width == 2 && code >= 0x2e80 && (code < 0xac00 || code > 0xd7a3);
}

static bool may_break(const struct glyph *before, const struct glyph *after)
{
    return (breaks_around(before) || breaks_around(after)) &&
           !wcschr(L"（「『【〈《(", (wchar_t)before->codes[0]) &&
           !wcschr(L"、。，．！？：；）」』】〉》ー,.!?:;)", (wchar_t)after->codes[0]);
}

/* In a run of ASCII that fits, no other break can matter. */
static void note_last_space(const char *text, size_t start, size_t end, struct wrap_row *best)
{
    while (end > start && text[end - 1] != ' ')
        end--;
    if (end > start)
        *best = (struct wrap_row){end - 1, end};
}

struct wrap_row wrap_row(const char *text, size_t length, int width)
{
    struct wrap_row best = {0};
    struct glyph before = {0};
    bool has_word = false; /* breaking inside an indent would leave a blank row */
    int column = 0;
    for (size_t at = 0; at < length;) {
        size_t return_first = text[at] == '\r' && at + 1 < length;
        if (text[at + return_first] == '\n')
            return (struct wrap_row){at, at + return_first + 1};

        struct glyph glyph = glyph_at(text + at, length - at, column);
        bool space = glyph.count == 1 && glyph.codes[0] == ' ';
        bool overflows = at && column + glyph.width > width;
        if (space && (has_word || overflows))
            best = (struct wrap_row){at, at + glyph.bytes};
        else if (has_word && best.next != at && may_break(&before, &glyph))
            best = (struct wrap_row){at, at};
        if (overflows)
            return best.next ? best : (struct wrap_row){at, at};

        has_word |= !space;
        before = glyph;
        column += glyph.width;
        at += glyph.bytes;
        if (has_word && glyph.width == 1) {
            size_t plain = glyph_plain(text + at, length - at, (size_t)MAX(width - column, 0));
            note_last_space(text, at, at + plain, &best);
            before.codes[0] = plain ? text[at + plain - 1] : before.codes[0];
            column += (int)plain;
            at += plain;
        }
    }
    return (struct wrap_row){length, length};
}

int wrap_height(const char *text, int width)
{
    int rows = 0;
    for (size_t at = 0, length = strlen(text); at < length; rows++)
        at += wrap_row(text + at, length - at, width).next;
    return rows;
}
