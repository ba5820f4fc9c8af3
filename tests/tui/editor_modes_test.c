/* Folds and vi mode. */
#include "tests/tui/drawing.h"
#include "tui/widgets/editor.h"

#define LONG "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"

static struct editor editor;

/* One key for each character, with control characters as a terminal sends them. */
static void keys(const char *typed)
{
    for (int32_t code; *typed;) {
        typed += text_decode(typed, strlen(typed), &code);
        int control = code == '\b' ? KEY_BACKSPACE : KEY_CTRL | (code == 037 ? '_' : code + '`');
        editor_key(&editor, code == '\033' ? KEY_ESC : code < ' ' ? control : code);
    }
}

static const char *drawn(int width)
{
    editor_draw(&editor, drawing_start(width, editor_height(&editor, width, 20)), true);
    return drawing_text();
}

static void start(void)
{
    drawing_start(1, 1);
    editor.mode = EDITOR_MESSAGE;
}

static void finish(void)
{
    editor_free(&editor);
}

TestSuite(folds, .init = start, .fini = finish);
TestSuite(vi, .init = start, .fini = finish);

Test(folds, a_long_paste_is_one_character_to_the_cursor)
{
    keys("앞 ");
    editor_insert(&editor, LONG);
    keys("後");
    expect_same(drawn(40), "앞 [pasted 12 lines]後");
    cr_assert_eq(drawing_style(3, 0), STYLE_ACCENT);
    expect_same(drawn(19), "앞\n[pasted 12 lines]\n後");
    keys("\002\002<\006>\001^\005$");
    expect_same(editor_text(&editor), "^앞 <" LONG ">後$");
    keys("\b\b\b\002\006\b");
    expect_same(editor_text(&editor), "^앞 <");
    keys("\037");
    expect_same(drawn(40), "^앞 <[pasted 12 lines]");

    editor_unfold(&editor);
    expect_same(drawn(40), "^앞 <" LONG);
    keys("\b\b");
    expect_contains(drawn(40), "11\n1");
    keys("\037\037");
    expect_same(drawn(40), "^앞 <[pasted 12 lines]");
}

Test(folds, only_a_message_has_them)
{
    editor.mode = EDITOR_DOCUMENT;
    editor_insert(&editor, LONG);
    expect_same(drawn(40), LONG);
    editor_load(&editor, "");
    editor.mode = EDITOR_LINE;
    editor_insert(&editor, LONG);
    expect_same(drawn(40), "1 2 3 4 5 6 7 8 9 10 11 12");
}

Test(folds, a_very_long_text_is_folded_however_it_arrives)
{
    AUTO_FREE char *text = xformat("%01000000d", 0);
    editor_load(&editor, text);
    expect_same(drawn(40), "[1000000 characters]");
    editor_load(&editor, "");
    editor_set(&editor, text);
    expect_same(drawn(40), "[1000000 characters]");
    text[500] = '1';
    editor_set(&editor, text);
    expect_same(editor_text(&editor), text);
    cr_assert_eq(editor_height(&editor, 40, 20), 1);
    editor_load(&editor, LONG);
    expect_same(drawn(40), LONG);
}

static const char *earlier(void *context, size_t back)
{
    return back < 2 ? (back ? LONG "a (b) c" : "sent") : NULL;
}

Test(folds, the_unsent_text_comes_back_from_the_history_folded)
{
    editor.history = earlier;
    editor_insert(&editor, LONG);
    editor_key(&editor, KEY_UP);
    expect_same(drawn(40), "sent");
    editor_key(&editor, KEY_DOWN);
    expect_same(drawn(40), "[pasted 12 lines]");
}

/* The bar is the cursor, on the character after it. */
static const struct {
    const char *before, *keys, *after;
} cases[] = {
    {"|one two three", "2w", "one two |three"},
    {"|a.b c", "wwW", "a.b |c"},
    {"|a.b c.d", "EEbB", "a.b |c.d"},
    {"|one\n\ntwo", "w", "one\n|\ntwo"},
    {"|one two", "e9l2h", "one |two"},
    {"  on|e", "0", "|  one"},
    {"  on|e", "^", "  |one"},
    {"ab|c\nx\nabcd", "jj", "abc\nx\nab|cd"},
    {"|ab\nabcd", "$j", "ab\nabc|d"},
    {"a\n b\n|c", "2G", "a\n |b\nc"},
    {"a\n|b\nc", "ggGk", "a\n|b\nc"},
    {"|a,b,c,d", "f,;;,", "a,b|,c,d"},
    {"|ab,cd,e", "t,;", "ab,c|d,e"},
    {"a北b北|c", "2F北", "a|北b北c"},
    {"|one two\nnext", "wdw", "one| \nnext"},
    {"|a b c d e f g", "2d3w", "|g"},
    {"|one two", "cwx\033w.", "x |x"},
    {"|a b", "cwxy\033", "x|y b"},
    {"one |two", "db", "|two"},
    {"one two\n|x", "db", "one| \nx"},
    {"|f(a)", "di(", "f(|)"},
    {"a\n|\nb", "ciwx\033", "a\n|x\nb"},
    {"|one two", "de", "| two"},
    {"|a,b,c", "dt,", "|,b,c"},
    {"|a,b", "dfz", "|a,b"},
    {"a\n|b\nc", "dd", "a\n|c"},
    {"a\n|b\nc", "dj", "|a"},
    {"a\n|b\nc", "dgg", "|c"},
    {"|a\nb", "ddp", "b\n|a"},
    {"|a\nb", "yy2P", "|a\na\na\nb"},
    {"|ab cd", "yw$p", "ab cdab| "},
    {"one t|wo three", "diw", "one | three"},
    {"one t|wo three", "daw", "one |three"},
    {"one t|wo", "daw", "on|e"},
    {"|say \"a \\\" b\" c", "ci\"x\033", "say \"|x\" c"},
    {"say 'a|b' c", "da'", "say |c"},
    {"f(a, (b)|, c)", "dib", "f(|)"},
    {"f(a, (|b), c)", "2da)", "|f"},
    {"f|()", "ci(x\033", "f(|x)"},
    {"{\n |a\n}", "di{", "{\n|}"},
    {"|abc", "xp", "b|ac"},
    {"ab|c", "2X", "|c"},
    {"|abc", "2sx\033", "|xc"},
    {"a|b\nc", "Sx\033", "|x\nc"},
    {"a|bc\nd", "D", "|a\nd"},
    {"a|bc", "Cx\033", "a|x"},
    {"|abc", "2r北", "北|北c"},
    {"|abc", "4rx", "|abc"},
    {"|aÉ1b", "3~", "Aé1|b"},
    {"|a\n  b\nc", "3J", "a b| c"},
    {"|a", "ob\033Oc\033", "a\n|c\nb"},
    {"|a", "2ob\033", "a\nb\n|b"},
    {" |a", "Ax\033Iy\033az\033", " y|zax"},
    {"|a", "3ixq\b\033", "xx|xa"},
    {"|a b c d", "dw2.", "|d"},
    {"|one", "cwa b c\033u", "|one"},
    {"|abc", "xxx3u2\022", "|c"},
    {"|abc", "d\033l", "a|bc"},
    {"e\u0301|🇬🇧z", "xX", "|z"},
};

Test(vi, commands_do_what_they_do_in_vi)
{
    editor_use_vi(true);
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BUF struct buf text = {0};
        size_t cursor = strcspn(cases[i].before, "|");
        buf_put(&text, cases[i].before);
        buf_splice(&text, cursor, 1, "", 0);
        editor_load(&editor, text.data);
        keys("\033");
        editor_move(&editor, cursor);
        keys(cases[i].keys);
        buf_cut(&text, 0);
        buf_put(&text, editor_text(&editor));
        buf_splice(&text, editor.cursor, 0, "|", 1);
        cr_expect_str_eq(text.data, cases[i].after, "%s on \"%s\" gave \"%s\"", cases[i].keys,
                         cases[i].before, text.data);
    }
}

Test(vi, leaves_enter_and_a_second_escape_to_its_owner)
{
    cr_assert_not(editor_key(&editor, KEY_ESC));
    editor_use_vi(true);
    keys("text");
    cr_assert(editor_key_first(&editor, KEY_ESC));
    cr_assert_not(editor_key(&editor, KEY_ESC));
    cr_assert_not(editor_key(&editor, KEY_ENTER));
    keys("2d");
    expect_same(editor_vi_pending(&editor), "2d");
    editor_set(&editor, "");
    cr_assert_null(editor_vi_pending(&editor));
}

Test(vi, a_count_cannot_pass_the_limit)
{
    editor_use_vi(true);
    AUTO_FREE char *text = xformat("%010000d", 0);
    editor_load(&editor, text);
    keys("\033yy99999999p");
    expect_same(editor_text(&editor), text);
}

static void act_at_random(void)
{
    static const char letters[] = "hjklwbeWBE0^$gGfFtT;,ddccyyxXsSDCr~JpPoOiiaaIAu./2 \"()";
    static const char *const others[] = {
        "esc",    "esc",    "esc",    "enter",  "北",    "\u0301", "backspace", "delete",
        "left",   "right",  "up",     "down",   "home",  "end",    "ctrl+j",    "ctrl+w",
        "ctrl+u", "ctrl+k", "ctrl+y", "ctrl+_", "alt+_", "alt+d",  "ctrl+r",
    };
    AUTO_BUF struct buf text = {0};
    const char *name = others[drawing_random(COUNT(others))];
    size_t choice = drawing_random(40);
    if (choice < 20) {
        editor_key(&editor, letters[drawing_random(sizeof letters - 1)]);
    } else if (choice < 35) {
        editor_key(&editor, key_next(&name));
    } else if (choice < 38) {
        drawing_awkward(&text, drawing_random(3));
        buf_put(&text, choice == 35 ? "" : LONG);
        drawing_awkward(&text, drawing_random(3));
        editor_insert(&editor, text.data);
    } else if (choice == 38) {
        editor_unfold(&editor);
    } else {
        buf_put(&text, editor_text(&editor));
        buf_splice(&text, text_fit(text.data, drawing_random(text.length + 1)), 0, "set", 3);
        editor_set(&editor, text.data);
        expect_same(editor_text(&editor), text.data);
    }
}

static void expect_sound(int width)
{
    const char *text = editor_text(&editor);
    cr_assert(editor.cursor <= editor.text.length &&
              text_fit(text, editor.cursor) == editor.cursor);
    size_t end = 0;
    VEC_EACH (fold, editor.folds.list) {
        bool inside = fold->start < editor.cursor && editor.cursor < fold->end;
        if (inside || fold->start < end || fold->end > editor.text.length ||
            text_fit(text, fold->start) != fold->start || text_fit(text, fold->end) != fold->end)
            check_fail("a bad fold, %zu to %zu, in \"%s\"", fold->start, fold->end, text);
        end = fold->end;
    }
    AUTO_BUF struct buf bytes = {0};
    text_release(&bytes, text, editor.text.length);
    if (text_valid(buf_text(&bytes), bytes.length) != bytes.length)
        check_fail("corrupt: \"%s\"", text);

    struct canvas canvas = drawing_start(width, 4);
    editor_draw(&editor, canvas, true);
    if (editor.search)
        return;
    if (!canvas.grid->has_cursor)
        check_fail("no cursor at width %d in \"%s\"", width, text);
    struct editor fresh = {.text = editor.text, .folds = editor.folds};
    editor_height(&fresh, width, (int)editor.rows.count);
    if (memcmp(fresh.rows.at, editor.rows.at, editor.rows.count * sizeof(size_t)) != 0)
        check_fail("stale rows at width %d in \"%s\"", width, text);
    VEC_FREE(fresh.rows);
}

Test(vi, random_keys_in_either_mode_corrupt_nothing_and_undo_whole)
{
    editor.history = earlier;
    for (int round = 0; round < 300; round++) {
        const char *original = "one (two \"北京\")\n  e\u0301 three";
        editor_use_vi(round % 4);
        editor.mode = round % 7 ? EDITOR_MESSAGE : EDITOR_LINE;
        editor_load(&editor, original);
        buf_cut(&editor.killed, 0);
        int width = 6 + (int)drawing_random(40);
        for (int i = 0; i < 100; i++) {
            act_at_random();
            expect_sound(width);
        }
        editor_use_vi(false);
        keys("\033z");
        AUTO_FREE char *edited = xstrdup(editor_text(&editor));
        size_t folds = editor.folds.list.count;
        while (editor.steps_done)
            keys("\037");
        expect_same(editor_text(&editor), original);
        cr_assert_eq(editor.folds.list.count, 0);
        while (editor.steps_done < editor.steps.count)
            editor_key(&editor, KEY_ALT | '_');
        expect_same(editor_text(&editor), edited);
        cr_assert_eq(editor.folds.list.count, folds);
    }
}
