#include <utf8proc.h>

#include "tests/tui/drawing.h"
#include "tui/text/fuzzy.h"
#include "tui/text/wrap.h"

static void in_utf8(void)
{
    drawing_start(1, 1);
}

TestSuite(glyph, .init = in_utf8);
TestSuite(wrap, .init = in_utf8);

static const char *wrapped(const char *text, int width)
{
    static struct buf rows;
    buf_cut(&rows, 0);
    for (struct wrap_row row; *text; text += row.next) {
        row = wrap_row(text, strlen(text), width);
        buf_format(&rows, "[%.*s]", (int)row.length, text);
    }
    return buf_text(&rows);
}

Test(glyph, measures_what_terminals_agree_on)
{
    cr_assert_eq(glyph_width("北京a"), 5);
    cr_assert_eq(glyph_width("e\u0301"), 1);
    cr_assert_eq(glyph_width("a\tb"), 5);
    cr_assert_eq(glyph_width("👨\u200d👩\u200d👧"), 2);
    cr_assert_eq(glyph_width("👍🏽"), 2);
    cr_assert_eq(glyph_fit("北京", 6, 3), 3);
}

Test(glyph, steps_back_over_the_same_clusters_as_forwards)
{
    AUTO_BUF struct buf text = {0};
    drawing_awkward(&text, 5000);
    for (size_t at = 0, next; at < text.length; at = next) {
        next = at + glyph_at(text.data + at, text.length - at, 0).bytes;
        cr_assert_eq(glyph_before(text.data, next), at);
    }
}

Test(wrap, breaks_at_spaces_and_line_ends)
{
    expect_same(wrapped("one two three", 7), "[one two][three]");
    expect_same(wrapped("one\n\ntwo\r\nthree\n", 9), "[one][][two][three]");
    expect_same(wrapped("a overlongword", 5), "[a][overl][ongwo][rd]");
    expect_same(wrapped("  indentation", 8), "[  indent][ation]");
    cr_assert_eq(wrap_height("", 5), 0);
    cr_assert_eq(wrap_height("one two\n", 5), 2);
}

Test(wrap, breaks_chinese_anywhere_but_before_its_punctuation)
{
    expect_same(wrapped("ab 北京欢迎你", 7), "[ab 北京][欢迎你]");
    expect_same(wrapped("北京欢。迎", 6), "[北京][欢。迎]");
    expect_same(wrapped("한글 입니다", 8), "[한글][입니다]");
}

Test(wrap, rows_fit_and_lose_only_the_break)
{
    for (int round = 0; round < 500; round++) {
        AUTO_BUF struct buf text = {0};
        drawing_awkward(&text, 40);
        int width = (int)drawing_random(24);
        for (size_t at = 0; at < text.length;) {
            const char *start = text.data + at;
            struct wrap_row row = wrap_row(start, text.length - at, width);
            bool single = row.length == glyph_at(start, text.length - at, 0).bytes;
            cr_assert(single || glyph_span(start, row.length) <= width);
            cr_assert_gt(row.next, 0);
            cr_assert_geq(strspn(start + row.length, " \t\r\n"), row.next - row.length);
            at += row.next;
        }
    }
}

Test(fuzzy, wants_every_word_with_its_letters_in_order)
{
    uint64_t hits;
    cr_assert_gt(fuzzy_score("PER new", "New persona", &hits), 0);
    cr_assert_eq(hits, 0x77);
    cr_assert_gt(fuzzy_score("é京", "École 北京", NULL), 0);
    cr_assert_eq(fuzzy_score("aw", "New persona", NULL), -1);
    cr_assert_eq(fuzzy_score("new map", "New persona", NULL), -1);
    cr_assert_eq(fuzzy_score(" ", "anything", NULL), 0);
}

Test(fuzzy, prefers_starts_of_words_and_runs)
{
    cr_assert_gt(fuzzy_score("map", "Rename map", NULL), fuzzy_score("map", "Make a copy", NULL));
    cr_assert_gt(fuzzy_score("np", "New persona", NULL), fuzzy_score("np", "Unpin", NULL));
}

Test(glyph, ordinary_characters_need_no_tables)
{
    for (int32_t code = 0xa0; code < 0x3000; code++) {
        utf8proc_uint8_t bytes[9] = {0};
        size_t size = (size_t)utf8proc_encode_char(code, bytes);
        utf8proc_encode_char(code, bytes + size);
        size_t expected = utf8proc_grapheme_break(code, code) ? size : 2 * size;
        cr_assert_eq(glyph_at((const char *)bytes, 2 * size, 0).bytes, expected, "U+%04X", code);
    }
}
