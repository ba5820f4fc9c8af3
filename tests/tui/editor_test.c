#include "tests/tui/drawing.h"
#include "tui/widgets/editor.h"

static struct editor editor;

static void press(const char *names)
{
    for (int key; (key = key_next(&names));)
        editor_key(&editor, key);
}

/* The text, with a bar at the cursor. */
static const char *marked(void)
{
    static struct buf text;
    buf_cut(&text, 0);
    buf_put(&text, editor_text(&editor));
    buf_splice(&text, editor.cursor, 0, "|", 1);
    return text.data;
}

static const char *after(const char *text, const char *keys)
{
    editor_load(&editor, text);
    press(keys);
    return marked();
}

static const char *drawn(int width, int height)
{
    editor_draw(&editor, drawing_start(width, height), true);
    return drawing_text();
}

static void start(void)
{
    drawing_start(1, 1);
    editor.mode = EDITOR_DOCUMENT;
}

static void finish(void)
{
    editor_free(&editor);
}

TestSuite(editor, .init = start, .fini = finish);

Test(editor, moves_and_deletes_by_cluster)
{
    expect_same(after("ae\u0301👨\u200d👩\u200d👧", "backspace"), "ae\u0301|");
    expect_same(after("ae\u0301🇬🇧🇫🇷", "left left left delete"), "a|🇬🇧🇫🇷");
}

Test(editor, has_the_readline_keys)
{
    expect_same(after("one\ntwo", "ctrl+a ctrl+f ctrl+d ctrl+e ctrl+b"), "one\nt|o");
    expect_same(after("a path/name", "alt+backspace"), "a path/|");
    expect_same(after("a path/name ", "ctrl+w"), "a |");
    expect_same(after("one two three", "alt+b alt+b alt+d"), "one | three");
    expect_same(after("one\ntwo", "ctrl+home alt+f ctrl+k"), "one|two");
    expect_same(after("one two three", "ctrl+w ctrl+w home ctrl+y"), "two three|one ");
}

Test(editor, undoes_by_word_and_brings_back_a_cleared_text)
{
    expect_same(after("", "a b space c d ctrl+_"), "ab |");
    expect_same(after("abc", "backspace backspace ctrl+_"), "abc|");
    expect_same(after("abc", "ctrl+u ctrl+_ alt+_"), "|");
    editor_load(&editor, "sent");
    editor_set(&editor, "");
    editor_insert(&editor, "a whole\npaste");
    press("ctrl+_ ctrl+_");
    expect_same(marked(), "sent|");
}

Test(editor, ends_lines_as_its_mode_says)
{
    expect_same(after("", "enter"), "\n|");
    editor.mode = EDITOR_MESSAGE;
    expect_same(after("", "enter ctrl+j alt+enter shift+enter"), "\n\n\n|");
    editor.mode = EDITOR_LINE;
    expect_same(after("", "enter ctrl+j"), "|");
    editor_insert(&editor, "one\ntwo\n");
    expect_same(marked(), "one two|");
}

Test(editor, goes_up_and_down_by_rows_on_screen_and_keeps_its_column)
{
    editor_load(&editor, "first row then\nx\nlast one");
    expect_same(drawn(11, 4), "first row\nthen\nx\nlast one");
    cr_assert_not(editor_key(&editor, KEY_DOWN));
    press("left up up up");
    expect_same(marked(), "first r|ow then\nx\nlast one");
    cr_assert_not(editor_key(&editor, KEY_UP));
    cr_assert_eq(editor_height(&editor, 11, 9), 4);
    cr_assert_eq(editor_height(&editor, 11, 3), 3);
}

Test(editor, scrolls_to_its_cursor)
{
    editor_load(&editor, "1\n2\n3\n4\n5\n6\n");
    expect_same(drawn(4, 3), "5\n6\n");
    press("pageup");
    expect_same(drawn(4, 3), "3\n4\n5");

    editor.mode = EDITOR_LINE;
    editor_load(&editor, "0123456789");
    expect_same(drawn(6, 1), "…6789");
    press("home");
    expect_same(drawn(6, 1), "01234…");
}

Test(editor, keeps_its_cursor_with_the_text_when_that_is_set)
{
    after("one two", "alt+b");
    editor_set(&editor, "zero one two");
    expect_same(marked(), "zero one |two");
    editor_set(&editor, "zero one two 北");
    editor_set(&editor, "zero one two 匘");
    expect_same(marked(), "zero one |two 匘");

    unsigned long changes = editor.changes;
    editor_set(&editor, "zero one two 匘");
    press("left");
    cr_assert_eq(editor.changes, changes);
}

Test(editor, shows_a_placeholder_and_highlights_until_the_text_changes)
{
    editor.placeholder = "Ask";
    expect_same(drawn(9, 1), "Ask");
    editor_load(&editor, "old new");
    editor_highlight(&editor, 4, 7);
    drawn(9, 1);
    cr_assert_eq(drawing_style(3, 0), STYLE_TEXT);
    cr_assert_eq(drawing_style(4, 0), STYLE_AGENT);
    press("x");
    drawn(9, 1);
    cr_assert_eq(drawing_style(4, 0), STYLE_TEXT);
}

Test(editor, refuses_to_grow_past_its_limit)
{
    AUTO_FREE char *full = xformat("%*s", EDITOR_LIMIT, "");
    editor_load(&editor, "kept");
    cr_assert_not(editor_insert(&editor, full));
    expect_same(marked(), "kept|");
}

Test(editor, typing_in_a_long_line_wraps_only_what_is_in_view)
{
    AUTO_FREE char *text = xformat("%0230000d", 0);
    after(text, "ctrl+home x");
    drawn(80, 10);
    cr_assert_leq(editor.rows.count, 12);
}

static void edit_at_random(void)
{
    static const char *const keys[] = {
        "a",     "北",    "space",  "\u0301", "enter",    "backspace", "delete", "left",
        "right", "up",    "down",   "pageup", "pagedown", "home",      "end",    "alt+b",
        "alt+f", "alt+d", "ctrl+w", "ctrl+u", "ctrl+k",   "ctrl+y",    "ctrl+_", "alt+_",
    };
    AUTO_BUF struct buf text = {0};
    size_t choice = drawing_random(COUNT(keys) + 3);
    drawing_awkward(&text, 1 + drawing_random(20));
    if (choice < COUNT(keys))
        press(keys[choice]);
    else if (choice == COUNT(keys))
        editor_set(&editor, text.data);
    else if (choice == COUNT(keys) + 1)
        editor_insert(&editor, text.data);
    else
        editor_move(&editor, drawing_random(editor.text.length + 2));
}

/* The rows that it kept through its edits must be those of a fresh start. */
static void expect_fresh_rows(int width)
{
    struct editor fresh = {EDITOR_DOCUMENT};
    editor_load(&fresh, editor_text(&editor));
    editor_height(&fresh, width, 100000);
    cr_assert_leq(editor.rows.count, fresh.rows.count);
    for (size_t row = 0; row < editor.rows.count; row++)
        if (editor.rows.at[row] != fresh.rows.at[row])
            check_fail("row %zu is stale at width %d in \"%s\"", row, width, marked());
    editor_free(&fresh);
}

Test(editor, random_edits_keep_the_cursor_in_view_and_undo_and_redo_whole)
{
    for (int round = 0; round < 150; round++) {
        AUTO_BUF struct buf original = {0};
        drawing_awkward(&original, 30);
        editor.mode = round % 3 ? EDITOR_DOCUMENT : EDITOR_LINE;
        editor_load(&editor, original.data);
        int width = 6 + (int)drawing_random(20), height = 1 + (int)drawing_random(4);
        for (int i = 0; i < 100; i++) {
            edit_at_random();
            struct canvas canvas = drawing_start(width, height);
            editor_draw(&editor, canvas, true);
            if (!canvas.grid->has_cursor)
                check_fail("no cursor at %dx%d in \"%s\"", width, height, marked());
            expect_fresh_rows(width);
        }
        press("z");
        AUTO_FREE char *edited = xstrdup(editor_text(&editor));
        for (int i = 0; i <= 100; i++)
            press("ctrl+_");
        expect_same(editor_text(&editor), original.data);
        for (int i = 0; i <= 100; i++)
            press("alt+_");
        expect_same(editor_text(&editor), edited);
    }
}

static const char *earlier(void *context, size_t back)
{
    static const char *const sent[] = {"Fix the tests", "two\nlines", "Fix the tests", "fix 北京"};
    return back < COUNT(sent) ? sent[back] : NULL;
}

Test(editor, walks_its_history_and_comes_back_to_the_unsent_text)
{
    editor.history = earlier;
    expect_same(after("unsent", "up"), "Fix the tests|");
    cr_assert(editor_is_recalling(&editor));
    press("!");
    cr_assert_not(editor_is_recalling(&editor));
    press("up up");
    expect_same(marked(), "two|\nlines");
    press("up up");
    cr_assert_not(editor_key(&editor, KEY_UP));
    press("down down down");
    expect_same(marked(), "Fix the tests!|");
    press("down");
    expect_same(marked(), "unsent|");
    cr_assert_not(editor_key(&editor, KEY_DOWN));

    press("up up");
    editor_set(&editor, "");
    press("up");
    expect_same(marked(), "Fix the tests|");
}

Test(editor, searches_its_history_backwards)
{
    editor.history = earlier;
    expect_same(after("unsent", "ctrl+r f i"), "unsent|");
    cr_assert(editor_is_recalling(&editor));
    expect_same(drawn(20, editor_height(&editor, 20, 5)), "Fix the tests\nsearch: fi");
    cr_assert_eq(drawing_style(1, 0), STYLE_MATCH);
    press("ctrl+r");
    expect_same(drawn(30, 1), "search: fi  fix 北京");
    press("z");
    expect_same(drawn(20, 2), "fix 北京\nno match: fiz");
    press("esc");
    expect_same(drawn(20, 1), "unsent");

    press("ctrl+r 京");
    cr_assert(editor_key_first(&editor, KEY_ENTER));
    expect_same(marked(), "fix 北|京");
    expect_same(after("unsent", "ctrl+r t e s ctrl+e ? down"), "unsent|");
}
