#include "tests/tui/drawing.h"
#include "tui/canvas/frame.h"
#include "tui/terminal/ascii.h"

static const char *written(int width, const char *text)
{
    pen_line(drawing_start(width, 1), 0, STYLE_TEXT, "%s", text);
    return drawing_text();
}

Test(pen, ends_in_an_ellipsis_only_when_something_is_lost)
{
    expect_same(written(5, "hello"), "hello");
    expect_same(written(5, "hello  "), "hello");
    expect_same(written(5, "hello!"), "hell…");
    expect_same(written(5, "北京欢"), "北京…");
    expect_same(written(4, "北京欢"), "北 …");
    expect_same(written(1, "北"), "…");
}

Test(pen, shows_stand_ins_for_what_could_command_or_deceive)
{
    expect_same(written(20, "\033[2J\a\177" TEXT_NUL), "␛[2J␇␡␀");
    expect_same(written(20, "a\nb\xc2\x9b\xff"), "a↵b\ufffd\ufffd");
    expect_same(written(20, "a\xe2\x80\xae"
                            "b\u200bc\xe2\x80\xac"),
                "a\ufffdb\ufffdc\ufffd");
    expect_same(written(20, "👨\u200d👩\u200d👧 👍🏽 ❤\ufe0f 🇬🇧"), "👨 👍 ❤ GB");
    expect_same(written(20, "\u0301e\u0301कि"), "◌\u0301e\u0301कि");
}

Test(pen, keeps_the_right_end_for_what_was_put_there)
{
    struct pen pen = pen_at(drawing_start(12, 1), 0, 0);
    pen_right(&pen, STYLE_MUTED, "%d tok", 9);
    pen_put(&pen, STYLE_KEY, "reviewer");
    expect_same(drawing_text(), "revie… 9 tok");
    cr_assert_eq(drawing_style(0, 0), STYLE_KEY);
    cr_assert_eq(drawing_style(11, 0), STYLE_MUTED);
}

Test(pen, marks_a_paragraph_that_is_cut_short)
{
    cr_assert_eq(pen_paragraph(drawing_start(8, 2), STYLE_TEXT, "one two three four"), 2);
    expect_same(drawing_text(), "one two\nthree…");
}

Test(canvas, blanks_the_other_half_of_a_covered_wide_character)
{
    struct canvas canvas = drawing_start(6, 1);
    pen_line(canvas, 0, STYLE_TEXT, "北京欢");
    pen_line(canvas_part(canvas, (struct rect){1, 0, 2, 1}), 0, STYLE_TEXT, "ab");
    expect_same(drawing_text(), " ab 欢");
}

Test(canvas, clips_a_part_that_reaches_outside_its_parent)
{
    struct canvas window = canvas_inset(drawing_start(6, 1), 1, 0);
    pen_line(canvas_part(window, (struct rect){-1, 0, 20, 1}), 0, STYLE_TEXT, "北京欢迎");
    expect_same(drawing_text(), "  京");
    cr_assert_eq(canvas_get(window, 1, 0), U'京');
    cr_assert_eq(canvas_get(window, -1, 0), 0);
}

static int somewhere(void)
{
    return (int)drawing_random(24) - 6;
}

Test(canvas, any_drawing_leaves_rows_of_the_right_width_without_controls)
{
    struct canvas canvas = drawing_start(12, 6);
    for (int round = 0; round < 3000; round++) {
        AUTO_FRAME struct frame frame = {0};
        AUTO_BUF struct buf text = {0};
        drawing_awkward(&text, 6);
        struct rect place = {somewhere(), somewhere(), somewhere(), somewhere()};
        styled_put(&frame.title, STYLE_TEXT, text.data);
        frame_draw(&frame, canvas_part(canvas, place));
        pen_paragraph(canvas_part(canvas, place), STYLE_TEXT, text.data);

        for (int y = 0; y < canvas.height; y++) {
            for (int x = 0; x < canvas.width; x++) {
                int32_t code = canvas_get(canvas, x, y);
                bool continued = canvas_get(canvas, x + 1, y) == CELL_CONTINUED;
                if (code != text_visible(code) || glyph_code_width(code) != 1 + continued)
                    check_fail("U+%X at %d,%d in\n%s", (unsigned)code, x, y, drawing_text());
                x += continued;
            }
        }
    }
}

Test(frame, carries_its_labels_and_shows_focus_by_weight)
{
    AUTO_FRAME struct frame frame = {.scroll = {2, 2, 8}};
    styled_put(&frame.title, STYLE_STRONG, "guide");
    styled_put(&frame.status, STYLE_MUTED, "3 tools");
    styled_put(&frame.note, STYLE_MUTED, "draft");
    frame_divide(&frame, 1);
    frame_draw(&frame, drawing_start(22, 4));
    expect_same(drawing_text(), "╭ guide ──── 3 tools ╮\n"
                                "│                    │\n"
                                "├────────────────────┤\n"
                                "╰ draft ───── ↑↓ 50% ╯");
    frame.focused = true;
    frame_draw(&frame, drawing_start(12, 2));
    expect_same(drawing_text(), "┏ guide ━━━┓\n"
                                "┗ draft ━━━┛");
}

Test(frame, has_an_ascii_form)
{
    static const wchar_t glyphs[] = L"╭─┤┏━┃▸…é北";
    AUTO_BUF struct buf text = {0};
    for (const wchar_t *glyph = glyphs; *glyph; glyph++)
        buf_char(&text, ascii_for(*glyph));
    expect_same(text.data, "+-++=#>~e?");
}
