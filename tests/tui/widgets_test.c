#include <unistd.h>

#include "core/loop/loop.h"
#include "tests/tui/drawing.h"
#include "tui/input/key.h"
#include "tui/widgets/external.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

static void draw_number(void *context, size_t index, struct pen *pen)
{
    pen_format(pen, STYLE_TEXT, "%zu", index);
}

static const char *listed(struct list *list, size_t count, int key)
{
    cr_assert(list_key(list, count, key));
    list_draw(list, count, drawing_start(5, 3), true, draw_number, NULL);
    return drawing_text();
}

Test(list, follows_its_cursor_and_survives_shrinking)
{
    struct list list = {0};
    expect_same(listed(&list, 9, 'k'), "▸ 0\n  1\n  2");
    expect_same(listed(&list, 9, 'G'), "  6\n  7\n▸ 8");
    expect_same(listed(&list, 9, KEY_PAGE_UP), "▸ 6\n  7\n  8");
    expect_same(listed(&list, 2, 'j'), "  0\n▸ 1\n");
    expect_same(listed(&list, 0, 'j'), "\n\n");
    cr_assert_not(list_key(&list, 9, 'x'));
}

static const char *paged(struct pager *pager, int width, int height)
{
    pager_draw(pager, drawing_start(width, height));
    return drawing_text();
}

Test(pager, hangs_wrapped_rows_and_keeps_their_styles)
{
    struct pager pager = {0};
    styled_put(&pager.content, STYLE_USER, "you ");
    styled_hang(&pager.content);
    styled_put(&pager.content, STYLE_CODE, "one two three\nfour five six");
    expect_same(paged(&pager, 11, 4), "you one two\n    three\nfour five\nsix");
    cr_assert_eq(drawing_style(0, 0), STYLE_USER);
    cr_assert_eq(drawing_style(4, 1), STYLE_CODE);
    pager_free(&pager);
}

Test(pager, keeps_its_place_as_the_text_grows)
{
    struct pager pager = {0};
    styled_put(&pager.content, STYLE_TEXT, "1\n2\n3\n");
    expect_same(paged(&pager, 4, 2), "1\n2");
    pager_key(&pager, KEY_END);
    styled_put(&pager.content, STYLE_TEXT, "4\n");
    expect_same(paged(&pager, 4, 2), "2\n3");
    pager_key(&pager, KEY_END);
    expect_same(paged(&pager, 4, 2), "3\n4");
    pager_show(&pager, 2);
    expect_same(paged(&pager, 3, 2), "2\n3");
    pager_free(&pager);
}

Test(pager, shows_the_same_after_random_changes_as_a_fresh_one)
{
    struct pager pager = {0};
    for (int round = 0; round < 1000; round++) {
        AUTO_BUF struct buf more = {0};
        drawing_awkward(&more, drawing_random(8));
        const char *text = buf_text(&pager.content.text);
        if (!drawing_random(4))
            styled_cut(&pager.content, text_fit(text, drawing_random(strlen(text) + 1)));
        if (!drawing_random(40))
            styled_free(&pager.content);
        if (more.length && !drawing_random(4))
            styled_hang(&pager.content);
        styled_put(&pager.content, STYLE_TEXT, buf_text(&more));

        struct pager fresh = {0};
        styled_append(&fresh.content, &pager.content);
        pager_height(&pager, 14);
        pager_height(&fresh, 14);
        pager.top = fresh.top = SIZE_MAX;
        AUTO_FREE char *wanted = xstrdup(paged(&fresh, 14, 8));
        expect_same(paged(&pager, 14, 8), wanted);
        pager_free(&fresh);
    }
    pager_free(&pager);
}

static struct buf outcome;

static void keep_outcome(void *done, const char *text, const char *problem)
{
    buf_put(&outcome, text ? text : problem);
    *(bool *)done = true;
}

/* The editor is a script that gets the file as $0. The file's folder has a hostile name. */
static const char *edited_by(const char *script, const char *text)
{
    char folder[] = "/tmp/levi test $(exit 9) 'XXXXXX", path[] = "PATH=/usr/bin:/bin";
    check_system(mkdtemp(folder) != NULL, "make a folder");
    AUTO_FREE char *command = xformat("sh -c '%s'", script);
    setenv("TMPDIR", folder, 1);
    setenv("VISUAL", command, 1);
    bool done = false;
    buf_cut(&outcome, 0);
    external_edit(text, ".md", (char *[]){path, NULL}, keep_outcome, &done);
    loop_run(&done);
    check_system(rmdir(folder) == 0, "remove the folder, which should be empty");
    return buf_text(&outcome);
}

Test(external, brings_back_the_edited_text)
{
    expect_same(edited_by("echo two >>\"$0\"", "one\n"), "one\ntwo\n");
    expect_same(edited_by("echo >>\"$0\"", "a" TEXT_NUL "b"), "a" TEXT_NUL "b");
}

Test(external, gives_a_private_file_and_only_the_callers_environment)
{
    setenv("SOME_KEY", "secret", 1);
    expect_contains(edited_by("ls -l \"$0\" >\"$0\"", ""), "-rw-------");
    expect_same(edited_by("echo \"[$SOME_KEY]\" >\"$0\"", ""), "[]");
}

Test(external, keeps_the_old_text_when_the_editor_fails)
{
    expect_contains(edited_by("echo new >\"$0\"; exit 3", "old"), "ended with status 3");
    expect_contains(edited_by("exit 127", "old"), "set VISUAL or EDITOR");
}
