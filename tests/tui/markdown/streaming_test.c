#include "tests/support/dice.h"
#include "tests/tui/markdown/rows.h"
#include "tui/markdown/layout.h"

enum { ROUNDS = 400 };

/* Z is in no markup and is never added, so counting it shows whether a word was lost. */
static char *random_text(struct dice *dice)
{
    static const char *const spans[] = {
        " ",
        " ",
        " ",
        " ",
        " Z ",
        "Z",
        "wordZ ",
        "some Z more words ",
        "*",
        "**",
        "_",
        "__",
        "`",
        "~~",
        "[",
        "](",
        ")",
        "![",
        " **Z b** ",
        " `Z` ",
        "[Z](Z \"Z\")",
        "\\",
        "&amp;",
        "&",
        "<Z>",
        "http://Z/_",
        "北京",
        "。",
        "\u0301",
        "👨\u200d👩",
        "\t",
        "\033",
        TEXT_NUL,
        "#",
        "\r",
        "|",
    };
    static const char *const lines[] = {
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\n- ",
        "\n  - ",
        "\n12. ",
        "\n- [x] ",
        "\n> ",
        "\n> - > ",
        "\n# ",
        "\n    ",
        "\n---",
        "\n```c\n",
        "\n```\n",
        "\n  ~~~",
        "\n|Z|b|\n|-|-:|\n|",
        "\n| ",
        " | ",
        "\n-|-\n",
        "/*",
        "\"",
    };
    static const size_t line_odds[] = {2, 4, 12, 60, 1500};
    size_t odds = DICE_PICK(dice, line_odds), calm = dice_roll(dice, 2) ? 8 : COUNT(spans);
    struct buf text = {0};
    /* Sometimes a table with more rows than are measured, whose later cells are wider. */
    for (size_t row = 0, rows = dice_roll(dice, 20) ? 0 : 90; row < rows; row++)
        buf_format(&text, row == 1 ? "|-|-|\n" : "|Z|%zu|\n", row * row * row);
    for (size_t count = dice_roll(dice, odds > 100 ? 2000 : 150) + 1; count; count--) {
        if (!text.length || !dice_roll(dice, odds))
            buf_put(&text, DICE_PICK(dice, lines));
        else
            buf_put(&text, spans[dice_roll(dice, dice_roll(dice, 12) ? calm : COUNT(spans))]);
    }
    return buf_take(&text);
}

static int random_width(struct dice *dice)
{
    return 1 + (int)dice_roll(dice, dice_roll(dice, 3) ? 70 : 6);
}

static size_t count_of(const char *text, char c)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == c;
    return count;
}

Test(markdown_streaming, any_cuts_give_the_same_rows_and_the_same_print)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        struct dice dice = {seed};
        AUTO_FREE char *text = random_text(&dice);
        int width = random_width(&dice);
        AUTO_MARKDOWN struct markdown *whole = rows_from(text, width);
        AUTO_MARKDOWN struct markdown *streamed = markdown_new();
        AUTO_BUF struct buf stepped = {0};
        size_t length = strlen(text), first = 0;
        markdown_update(streamed, text, length / 2, width + 1);
        for (size_t cut = 0; cut < length;) {
            cut += 1 + dice_roll(&dice, 2 + length / 100);
            cut = MIN(cut, length);
            /* With nothing after it, so that reading too far is caught. */
            AUTO_FREE char *part = memcpy(xmalloc(cut), text, cut);
            markdown_update(streamed, part, cut, width);
            first = markdown_print(streamed, first, false, &stepped);
        }
        markdown_print(streamed, first, true, &stepped);
        AUTO_FREE char *wanted = rows_printed(whole);
        AUTO_FREE char *final = rows_printed(streamed);
        cr_assert(text_same(final, wanted), "rows, seed %d", (int)seed);
        cr_assert(text_same(buf_text(&stepped), wanted), "print, seed %d", (int)seed);
        for (size_t row = 0; row < markdown_rows(whole); row++)
            if (markdown_offset_of(streamed, row) != markdown_offset_of(whole, row))
                check_fail("offset of row %zu, seed %d", row, (int)seed);
    }
}

static bool offsets_agree(const struct markdown *markdown, size_t length)
{
    for (size_t row = 0, last = 0; row < markdown_rows(markdown); row++) {
        size_t offset = markdown_offset_of(markdown, row), back = markdown_row_of(markdown, offset);
        if (offset < last || offset > length || back > row ||
            markdown_offset_of(markdown, back) != offset || (offset > last && back != row))
            return false;
        last = offset;
    }
    return true;
}

Test(markdown_streaming, every_word_fits_and_every_row_has_its_place)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        struct dice dice = {seed};
        AUTO_FREE char *text = random_text(&dice);
        int width = random_width(&dice);
        AUTO_MARKDOWN struct markdown *markdown = rows_from(text, width);
        const char *drawn = rows_drawn(markdown, width);
        /* A link whose label is its address shows it once. */
        size_t shared = 0;
        for (const char *at = text; (at = strstr(at, "Z](Z)")); at++)
            shared++;
        cr_assert_geq(count_of(drawn, 'Z') + shared, count_of(text, 'Z'), "seed %d", (int)seed);
        if (!strchr(text, '|'))
            cr_assert_leq(count_of(drawn, 'Z'), count_of(text, 'Z'), "seed %d", (int)seed);
        /* What is wider than its row is cut with an ellipsis, as is the label of a record. */
        if (width > 1 && !strchr(text, '|'))
            cr_assert_null(strstr(drawn, "…"), "seed %d", (int)seed);
        cr_assert(offsets_agree(markdown, strlen(text)), "seed %d", (int)seed);
    }
}

Test(markdown_streaming, a_long_paragraph_prints_before_it_ends)
{
    AUTO_BUF struct buf text = {0};
    for (int i = 0; i < 20; i++)
        buf_put(&text, "some **bold** ");
    buf_put(&text, "*and then an opening that may close later");
    AUTO_MARKDOWN struct markdown *markdown = rows_from(text.data, 10);
    AUTO_BUF struct buf out = {0};
    cr_assert_eq(markdown_print(markdown, 0, false, &out), 19);
}

/* An update repeats only the steps that were not final, so this is what keeps its cost level. */
Test(markdown_streaming, what_is_not_final_stays_small_in_any_huge_block)
{
    static const char *const shapes[][2] = {
        {"```c\n", "int a;\n"},
        {"```c\n/*", "x"},
        {"", "- item\n"},
        {"", "> quote *\n"},
        {"", "word "},
        {"", "line\n"},
        {"", "北"},
        {"a|b\n-|-\n", "c|d\n"},
        {"", "> "},
        {"", "- "},
        {"", "["},
        {"", "*a "},
        {"", "|"},
        {"", "\n"},
        {"", " "},
        {"# ", "`a "},
    };
    for (size_t i = 0; i < COUNT(shapes); i++) {
        AUTO_BUF struct buf text = {0};
        for (buf_put(&text, shapes[i][0]); text.length < 50000;)
            buf_put(&text, shapes[i][1]);
        struct sheet sheet = {.width = 40};
        struct markdown_layout layout = {0};
        size_t final = 0, sure;
        while (layout.at < text.length &&
               layout_step(&layout, &sheet, text.data, text.length, &sure))
            final = layout.at;
        cr_assert_leq(text.length - final, BLOCK_PIECE, "%s", shapes[i][1]);
        cr_assert_leq(flow_length(&sheet.flow), 8 * text.length, "%s", shapes[i][1]);
        sheet_free(&sheet);
    }
}
