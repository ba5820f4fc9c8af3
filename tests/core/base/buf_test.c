#include "core/base/buf.h"

#include "tests/support/dice.h"

Test(buf, formatting_is_whole_at_every_size)
{
    for (int width = 1; width < 300; width++) {
        AUTO_BUF struct buf buf = {0};
        buf_format(&buf, "<%*s", width, ">");
        cr_assert(buf.length == (size_t)width + 1 && strlen(buf.data) == buf.length);
        cr_assert_eq(buf.data[width], '>');
    }
}

Test(buf, splicing_agrees_with_building_afresh)
{
    struct dice dice = {1};
    AUTO_BUF struct buf buf = {0};
    for (int step = 0; step < 2000; step++) {
        AUTO_FREE char *added = dice_text(&dice, 8);
        size_t at = dice_roll(&dice, buf.length + 1);
        size_t removed = dice_roll(&dice, buf.length - at + 1);
        const char *old = buf_text(&buf);
        AUTO_FREE char *wanted = xformat("%.*s%s%s", (int)at, old, added, old + at + removed);

        buf_splice(&buf, at, removed, added, strlen(added));

        expect_same(buf.data, wanted);
        cr_assert_eq(buf.length, strlen(wanted));
    }
}

Test(error, context_goes_in_front)
{
    struct error err;
    cr_assert_not(fail(&err, "must be %s", "text"));
    cr_assert_not(fail_in(&err, "rule %d", 2));
    expect_same(err.text, "rule 2: must be text");
}

Test(error, a_long_message_is_cut_between_characters)
{
    AUTO_BUF struct buf text = {0};
    for (int i = 0; i < 1000; i++)
        buf_put(&text, "日");
    struct error err;
    error_set(&err, "x%s", text.data);

    expect_contains(err.text, "日...");
    cr_assert_eq(text_valid(err.text, strlen(err.text)), strlen(err.text));
}
