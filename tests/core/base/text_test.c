#include <utf8proc.h>

#include "core/base/text.h"

#include "tests/support/dice.h"

#define BAD "\uFFFD"

typedef void filter_fn(struct buf *out, const char *bytes, size_t length);

static void expect_filtered(filter_fn *filter, const char *bytes, size_t length, const char *wanted)
{
    AUTO_BUF struct buf out = {0};
    filter(&out, bytes, length);
    expect_same(buf_text(&out), wanted);
}
#define expect_adopted(bytes, wanted) expect_filtered(text_adopt, bytes, sizeof(bytes) - 1, wanted)
#define expect_shown(bytes, wanted) expect_filtered(text_harmless, bytes, sizeof(bytes) - 1, wanted)

static const char *nearest_to(const char *word)
{
    struct nearest nearest = {.word = word};
    for (const char *const *key = WORDS("name", "maps", "prompt", "provider"); *key; key++)
        text_consider(&nearest, *key);
    return nearest.best;
}

Test(text, outside_bytes_become_valid_text)
{
    expect_adopted("é日🙂", "é日🙂");
    expect_adopted("x\0y", "x" TEXT_NUL "y");
    expect_adopted("x\xffy", "x" BAD "y");
    expect_adopted("cut \xe6\x97", "cut " BAD BAD);
    expect_adopted("\xed\xa0\x80", BAD BAD BAD);
    expect_adopted(TEXT_NUL, BAD BAD);
}

Test(text, long_text_is_adopted_whole_however_its_characters_fall)
{
    for (int shift = 0; shift < 4; shift++) {
        AUTO_BUF struct buf text = {0};
        buf_format(&text, "%*s", shift, "");
        for (int i = 0; i < 3000; i++)
            buf_put(&text, "🙂");
        expect_filtered(text_adopt, text.data, text.length, text.data);
    }
}

Test(text, controls_are_shown_rather_than_obeyed)
{
    expect_shown("\033]0;title\a", "␛]0;title␇");
    expect_shown("x\ty\r\nz\rover\177", "x\ty\nz␍over␡");
    expect_shown("x" TEXT_NUL "y\0z", "x␀y␀z");
    expect_shown("\xc2\x9bm \x9bm", BAD "m " BAD "m");
    cr_assert_eq(text_visible(0x202e), 0xfffd);
    cr_assert_eq(text_visible(0x2066), 0xfffd);
}

Test(text, no_bytes_reach_a_terminal_as_controls)
{
    for (unsigned seed = 0; seed < 2000; seed++) {
        struct dice dice = {seed};
        AUTO_FREE char *bytes = dice_text(&dice, 12);
        size_t length = strlen(bytes);
        if (length)
            bytes[dice_roll(&dice, length)] = (char)dice_roll(&dice, 256);
        AUTO_BUF struct buf shown = {0};
        text_harmless(&shown, bytes, length);

        bool safe = text_valid(buf_text(&shown), shown.length) == shown.length;
        for (size_t at = 0; at < shown.length;) {
            int32_t c;
            at += text_decode(shown.data + at, shown.length - at, &c);
            safe &= c == '\n' || c == '\t' || (c >= ' ' && c < 0x7f) || c >= 0xa0;
        }
        if (!safe)
            check_fail("seed %u is not safe to show", seed);
    }
}

Test(text, fitting_never_splits_a_character)
{
    const char *text = "xé" TEXT_NUL "🙂";
    const size_t fits[] = {0, 1, 1, 3, 3, 5, 5, 5, 5, 9, 9};
    for (size_t limit = 0; limit < COUNT(fits); limit++)
        cr_assert_eq(text_fit(text, limit), fits[limit], "limit %zu", limit);
    cr_assert_eq(text_characters(text), 4);
}

Test(text, folding_ignores_case_and_composition)
{
    const char *const pairs[][2] = {
        {"CAFE\xcc\x81", "café"},
        {"Straße", "strasse"},
        {"ＡＢ", "ab"},
        {"X" TEXT_NUL "É", "x" TEXT_NUL "é"},
    };
    for (size_t i = 0; i < COUNT(pairs); i++) {
        AUTO_FREE char *folded = text_folded(pairs[i][0]);
        expect_same(folded, pairs[i][1]);
    }
}

Test(text, trimming_keeps_the_middle)
{
    AUTO_FREE char *some = text_trimmed(" \t a  b\r\n");
    AUTO_FREE char *none = text_trimmed(" \n");
    expect_same(some, "a  b");
    expect_same(none, "");
    cr_assert(text_blank(NULL) && text_blank(" \n") && !text_blank(" ."));
}

Test(text, a_slip_suggests_the_word_and_a_stranger_nothing)
{
    expect_same(nearest_to("promt"), "prompt");
    expect_same(nearest_to("nmae"), "name");
    expect_same(nearest_to("PROVIDER"), "provider");
    expect_same(nearest_to("map"), "maps");
    cr_assert_null(nearest_to("colour"));
    cr_assert_null(nearest_to(""));
}

Test(text, tokens_are_estimated_by_script)
{
    cr_assert_eq(text_tokens("", 0), 0);
    cr_assert_eq(text_tokens("nine byte", 9), 3);
    cr_assert_eq(text_tokens("日本語", 9), 3);
}

Test(text, folding_by_stretches_matches_folding_the_whole)
{
    static const char *const pieces[] = {"A",  "e", " ",      "\u0301", "ß",  "\u00ad", "ﬁ",
                                         "北", "=", "\u0338", "ᄒ",     "ᅡ", "Σ",      "\n"};
    struct dice dice = {7};
    for (int round = 0; round < 2000; round++) {
        AUTO_BUF struct buf text = {0};
        for (int i = 0; i < 8; i++)
            buf_put(&text, DICE_PICK(&dice, pieces));
        AUTO_FREE char *whole = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text.data);
        AUTO_FREE char *folded = text_folded(text.data);
        cr_assert_str_eq(folded, whole);
    }
}
