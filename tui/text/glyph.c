#include "tui/text/glyph.h"

#include <utf8proc.h>
#include <wchar.h>

enum {
    SOFT_HYPHEN = 0xad,
    ZERO_WIDTH_JOINER = 0x200d,
    KEYCAP = 0x20e3,
    DOTTED_CIRCLE = 0x25cc,
    PLACEHOLDER = 0xfffd,
    FLAG_A = 0x1f1e6,
    FLAG_Z = 0x1f1ff,
    /* Far beyond any real cluster. It bounds the cost of a pile of combining marks. */
    LONGEST_CLUSTER = 128,
};

int glyph_code_width(int32_t code)
{
    /* Outside a UTF-8 locale wcwidth knows nothing but ASCII. */
    return MB_CUR_MAX > 1 ? wcwidth((wchar_t)code) : utf8proc_charwidth(code);
}

static bool is_flag(int32_t code)
{
    return code >= FLAG_A && code <= FLAG_Z;
}

/* European letters, punctuation, arrows and boxes: visible, and never joined to each other. */
static bool is_ordinary(int32_t code)
{
    return (code < 0x300 && code != SOFT_HYPHEN) || (code >= 0x370 && code <= 0x482) ||
           (code >= 0x2010 && code <= 0x2027) || (code >= 0x2030 && code <= 0x205e) ||
           (code >= 0x2190 && code <= 0x2bff);
}

static bool is_invisible(int32_t code)
{
    if (is_ordinary(code))
        return false;
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

/* Joiners, variation selectors, keycaps and skin tones change a width on some terminals only. */
static bool is_disputed(int32_t code)
{
    return is_invisible(code) || code == KEYCAP || (code >= 0xfe00 && code <= 0xfe0f) ||
           (code >= 0x1f3fb && code <= 0x1f3ff) || code >= 0xe0000;
}

static void push(struct glyph *glyph, int32_t code, int width)
{
    if (glyph->count < GLYPH_CODES) {
        glyph->codes[glyph->count++] = code;
        glyph->width += width;
    }
}

static void push_base(struct glyph *glyph, int32_t code)
{
    code = is_flag(code) ? 'A' + code - FLAG_A : text_visible(code);
    int width = glyph_code_width(code);
    if (width < 0 || is_invisible(code)) {
        push(glyph, PLACEHOLDER, 1);
        return;
    }
    if (width == 0)
        push(glyph, DOTTED_CIRCLE, 1);
    if (width > 0 || !is_disputed(code))
        push(glyph, code, width);
}

static void push_follower(struct glyph *glyph, int32_t code, bool joined)
{
    bool joined_emoji = joined && code >= 0x2000;
    int width = glyph_code_width(code);
    if (is_flag(code))
        push_base(glyph, code);
    else if (width >= 0 && !joined_emoji && !is_disputed(code))
        push(glyph, code, width);
}

size_t glyph_plain(const char *text, size_t length, size_t most)
{
    size_t count = 0, limit = MIN(length, most);
    while (count < limit && text[count] >= ' ' && text[count] < 0x7f)
        count++;
    /* A mark may follow the last one. */
    return count && count < length && (unsigned char)text[count] >= 0x80 ? count - 1 : count;
}

struct glyph glyph_at(const char *text, size_t length, int column)
{
    if (glyph_plain(text, length, 1))
        return (struct glyph){1, 1, 1, {*text}};
    if (*text == '\t')
        return (struct glyph){1, TAB_COLUMNS - MAX(column, 0) % TAB_COLUMNS, 1, {' '}};

    int32_t code, state = 0;
    struct glyph glyph = {.bytes = text_decode(text, length, &code)};
    push_base(&glyph, code);
    while (code >= ' ' && glyph.bytes < MIN(length, LONGEST_CLUSTER)) {
        int32_t next;
        size_t size = text_decode(text + glyph.bytes, length - glyph.bytes, &next);
        if ((is_ordinary(code) && is_ordinary(next)) ||
            utf8proc_grapheme_break_stateful(code, next, &state))
            break;
        push_follower(&glyph, next, code == ZERO_WIDTH_JOINER);
        glyph.bytes += size;
        code = next;
    }
    return glyph;
}

static size_t code_before(const char *text, size_t at)
{
    do
        at--;
    while (at && ((unsigned char)text[at] & 0xc0) == 0x80);
    return at;
}

/* Whether a cluster starts at `at`, whatever came earlier. */
static bool surely_starts(const char *text, size_t length, size_t at)
{
    int32_t previous, code;
    size_t before = code_before(text, at);
    text_decode(text + before, length - before, &previous);
    text_decode(text + at, length - at, &code);
    return previous != ZERO_WIDTH_JOINER && utf8proc_grapheme_break(previous, code);
}

size_t glyph_before(const char *text, size_t at)
{
    size_t start = code_before(text, at);
    while (start && at - start < 8 * LONGEST_CLUSTER && !surely_starts(text, at, start))
        start = code_before(text, start);
    for (;;) {
        size_t next = start + glyph_at(text + start, at - start, 0).bytes;
        if (next >= at)
            return start;
        start = next;
    }
}

/* Walks whole clusters while they fit in `most` columns. Gives their bytes. */
static size_t measure(const char *text, size_t length, int most, int *columns)
{
    size_t at = 0;
    for (*columns = 0; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at, *columns);
        if (glyph.width > most - *columns)
            break;
        at += glyph.bytes;
        *columns += glyph.width;
    }
    return at;
}

int glyph_span(const char *text, size_t length)
{
    int columns;
    measure(text, length, INT32_MAX, &columns);
    return columns;
}

int glyph_width(const char *text)
{
    return glyph_span(text, strlen(text));
}

size_t glyph_fit(const char *text, size_t length, int width)
{
    int columns;
    return measure(text, length, width, &columns);
}
