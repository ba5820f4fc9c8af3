#include "core/base/assets.h"
#include "tests/tui/markdown/rows.h"

Test(markdown, styles_spans_and_headings)
{
    expect_same(rows_of("a **b** *c* `d` ~~e~~\n## f ##\n#g", 20), "a b c d ~~e~~\n\nf\n#g");
    cr_assert_eq(drawing_style(2, 0), STYLE_BOLD);
    cr_assert_eq(drawing_style(4, 0), STYLE_ITALIC);
    cr_assert_eq(drawing_style(6, 0), STYLE_LITERAL);
    cr_assert_eq(drawing_style(10, 0), STYLE_MUTED);
    cr_assert_eq(drawing_style(0, 2), STYLE_HEADING);
    expect_same(rows_of("> **one\n> two** 中**文。**字", 20), "│ one\n│ two 中文。字");
    cr_assert_eq(drawing_style(2, 1), STYLE_BOLD);
}

Test(markdown, leaves_what_chat_means_as_text)
{
    static const char *const texts[] = {
        "one\ntwo\n  three",
        "<stdio.h> Vec<T> <std::vector> <b>x</b>",
        "<div>\n<!-- note -->",
        "snake_case_names __init__.py",
        "2 * 3 * 4 and 2*3*4, *args, **kwargs",
        "~5 to ~10, ~/a~",
        "[note]: https://example.org/_a_/b",
        ">= 5\n42.",
        "C:\\dir\\\n&unknown; &#0; &#xd800;",
        "a | b\nc | d",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_same(rows_of(texts[i], 60), texts[i]);
}

Test(markdown, shows_addresses_and_entities)
{
    expect_same(rows_of("[a](http://x/~b_c?d&amp;e \"t\") ![cat](c.png) [f](f) &lt;&#x2192;", 70),
                "a (http://x/~b_c?d&e \"t\") image: cat (c.png) f <→");
    expect_same(rows_of("(see https://x.org/a).", 30), "(see https://x.org/a).");
    cr_assert_eq(drawing_style(19, 0), STYLE_LINK);
    cr_assert_eq(drawing_style(20, 0), STYLE_TEXT);
}

Test(markdown, hangs_lists_and_quotes)
{
    expect_same(rows_of("9. one two three\n  - four five six\n10. a\n\n    b\n- [x] c\n- [ ] d\n"
                        "> e\n>\n> - f\n***",
                        14),
                "9. one two\n   three\n   ◦ four five\n     six\n10. a\n\n    b\n[✓] c\n[ ] d\n"
                "│ e\n│\n│ • f\n──────────────");
}

Test(markdown, draws_code_once_with_nothing_at_its_left)
{
    expect_same(rows_of("- a\n  ```c\n  \t\tone(two, three);\n\n    x\n  ```\n> ~~~\n> *y*", 16),
                "• a\n── c ───────────\n        one(two,\nthree);\n\n  x\n────────────────\n"
                "│ ──────────────\n*y*");
    expect_same(rows_of("a\n\n    # *b*\n", 16), "a\n\n    # *b*");
}

#define FRUIT                                                                                      \
    "| Name | Qty | Notes |\n|-|-:|:-:|\n| fig | 3 | `a|b` |\n| 北京 | 12 | very good indeed |\n"

Test(markdown, fits_tables_to_the_width)
{
    expect_same(rows_of(FRUIT, 40), "Name │ Qty │      Notes\n"
                                    "─────┼─────┼─────────────────\n"
                                    "fig  │   3 │       a|b\n"
                                    "北京 │  12 │ very good indeed");
    expect_same(rows_of(FRUIT, 22), "Name │ Qty │   Notes\n"
                                    "─────┼─────┼──────────\n"
                                    "fig  │   3 │    a|b\n"
                                    "     │     │\n"
                                    "北京 │  12 │ very good\n"
                                    "     │     │  indeed");
    expect_same(rows_of(FRUIT, 18), "Name · Qty · Notes\n"
                                    "──────────────────\nName: fig\nQty: 3\nNotes: a|b\n"
                                    "──────────────────\nName: 北京\nQty: 12\n"
                                    "Notes: very good\nindeed");
    expect_contains(rows_of("a|b\n-|-\nc|d|e", 20), "c  │ d|e");
}

Test(markdown, a_half_arrived_row_moves_nothing)
{
    AUTO_FREE char *before = xstrdup(rows_of(FRUIT, 60));
    expect_contains(rows_of(FRUIT "| a much longer name | 1", 60), before);
    expect_contains(rows_of(FRUIT "| a much longer name | 1", 30), before);
}

/* One letter for the style of each character on a row of code. */
static void expect_colours(const char *language, const char *code, const char *wanted)
{
    static const char letters[STYLE_ROLES] = {
        [STYLE_TEXT] = '.',   [STYLE_KEYWORD] = 'k', [STYLE_TYPE] = 't',    [STYLE_FUNCTION] = 'f',
        [STYLE_STRING] = 's', [STYLE_NUMBER] = 'n',  [STYLE_COMMENT] = 'c', [STYLE_ADDED] = '+',
    };
    AUTO_FREE char *text = xformat("```%s\n%s", language, code);
    AUTO_MARKDOWN struct markdown *markdown = rows_from(text, 40);
    rows_drawn(markdown, 40);
    AUTO_BUF struct buf found = {0};
    for (int x = 0; wanted[x]; x++)
        buf_char(&found, letters[drawing_style(x, (int)markdown_rows(markdown) - 1)]);
    expect_same(buf_text(&found), wanted);
}

Test(markdown, colours_code_by_its_language)
{
    expect_colours("C", "if (f(1.5, '\"')) int // x", "kk..f.nnn..sss...ttt.cccc");
    expect_colours("c++", "/* a\nb */ new int", "cccc.kkk.ttt");
    expect_colours("rs", "&'a Vec 'b'", "....ttt.sss");
    expect_colours("py", "'''a\nb''' \"\\\"\" None", "ssss.ssss.nnnn");
    expect_colours("js", "'open\nlet a", "kkk..");
    expect_colours("bash", "echo $# $a # b", "kkkk....tt.ccc");
    expect_colours("sql", "SELECT 'a' -- b", "kkkkkk.sss.cccc");
    expect_colours("json", "{\"a\":\"b\"}", ".fff.sss.");
    expect_colours("yml", "a-b: it's http://c", "fff...............");
    expect_colours("xml", "<a b=\"c\">it's</a>", ".k.f.sss.......k.");
    expect_colours("lua", "--[[\n]] end", "cc.kkk");
    expect_colours("diff", "-a\n+b", "++");
    expect_colours("unknown", "if 1", "....");
}

Test(markdown, every_language_is_well_formed)
{
    const cJSON *languages = json_get(asset_json("seeds/languages"), "languages");
    JSON_EACH (language, languages) {
        const char *base = json_text(language, "extends");
        cr_assert(!base || json_get(languages, base));
        JSON_EACH (list, language) {
            cr_assert(cJSON_IsString(list), "%s: %s", language->string, list->string);
            expect_lacks(list->valuestring, "  ");
            size_t words = 1;
            for (const char *at = list->valuestring; *at; at++)
                words += *at == ' ';
            if (strstr(list->string, "strings") || text_same(list->string, "block_comments"))
                cr_assert_eq(words % 2, 0, "%s: %s", language->string, list->string);
        }
    }
}

Test(markdown, prints_in_colour_unless_refused_and_never_controls)
{
    unsetenv("NO_COLOR");
    AUTO_MARKDOWN struct markdown *markdown = rows_from("## a\n`b` \033[2J&#27;", 20);
    AUTO_FREE char *coloured = rows_printed(markdown);
    expect_same(coloured, "\033[1;36ma\033[m\n\033[36mb\033[m ␛[2J&#27;\n");
    setenv("NO_COLOR", "1", 1);
    AUTO_FREE char *mono = rows_printed(markdown);
    expect_same(mono, "\033[1ma\033[m\n\033[4mb\033[m ␛[2J&#27;\n");
}

Test(markdown, measures_wide_text_with_no_locale_set)
{
    setenv("LC_ALL", "C", 1);
    AUTO_MARKDOWN struct markdown *markdown = rows_from("北京北京北", 4);
    AUTO_FREE char *printed = rows_printed(markdown);
    expect_same(printed, "北京\n北京\n北\n");
}

Test(markdown, finds_the_row_of_a_word)
{
    const char *text = "# a\n\n- one **two** three four\n```\nx\n```";
    AUTO_MARKDOWN struct markdown *markdown = rows_from(text, 10);
    cr_assert_eq(markdown_row_of(markdown, (size_t)(strstr(text, "two") - text)), 2);
    cr_assert_eq(markdown_row_of(markdown, (size_t)(strstr(text, "our") - text)), 4);
    cr_assert(text_starts(text + markdown_offset_of(markdown, 3), "three"));
    cr_assert_eq(markdown_row_of(markdown, SIZE_MAX), 7);
}

Test(markdown, gives_code_blocks_as_written)
{
    AUTO_JSON cJSON *blocks = markdown_code_blocks(
        "1. a\n   ````md title\n   ```\n   \tb\n\n   ````\n\nc\n\n    d\n\n     e\n\n> ```sh\n> f");
    expect_json(blocks, "[{\"language\":\"md\",\"code\":\"```\\n\\tb\\n\\n\"},"
                        "{\"language\":\"\",\"code\":\"d\\n\\n e\\n\"},"
                        "{\"language\":\"sh\",\"code\":\"f\"}]");
    AUTO_FREE char *wide = xformat("```\n%9000s\n```", "x");
    AUTO_JSON cJSON *one = markdown_code_blocks(wide);
    cr_assert_eq(strlen(json_text(json_first(one), "code")), 9001);
}
