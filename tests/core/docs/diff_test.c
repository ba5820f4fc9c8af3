#include "core/docs/diff.h"
#include "tests/support/dice.h"

enum { MOST_LINES = 10 };

/* Each line is one letter. */
static char *random_lines(struct dice *dice)
{
    struct buf text = {0};
    for (size_t left = dice_roll(dice, MOST_LINES + 1); left; left--)
        buf_format(&text, "%c\n", 'a' + (int)dice_roll(dice, 3));
    return buf_take(&text);
}

static size_t longest_shared(const char *a, const char *b)
{
    size_t table[MOST_LINES + 1][MOST_LINES + 1] = {{0}}, n = strlen(a) / 2, m = strlen(b) / 2;
    for (size_t x = 0; x < n; x++)
        for (size_t y = 0; y < m; y++)
            table[x + 1][y + 1] =
                a[2 * x] == b[2 * y] ? table[x][y] + 1 : MAX(table[x][y + 1], table[x + 1][y]);
    return table[n][m];
}

static void expect_side(const struct diff *diff, char without, const char *wanted)
{
    AUTO_BUF struct buf text = {0};
    VEC_EACH (line, diff->lines)
        if (line->mark != without)
            buf_format(&text, "%.*s\n", (int)line->length, line->text);
    expect_same(buf_text(&text), wanted);
}

Test(line_diff, it_holds_both_texts_and_is_minimal)
{
    struct dice dice = {1};
    for (int i = 0; i < 1000; i++) {
        AUTO_FREE char *before = random_lines(&dice);
        AUTO_FREE char *after = random_lines(&dice);

        AUTO_DIFF struct diff diff = diff_lines(before, after);

        expect_side(&diff, '+', before);
        expect_side(&diff, '-', after);
        cr_assert_eq(diff.lines.count - diff.added - diff.removed, longest_shared(before, after));
    }
}

Test(line_diff, a_long_insertion_removes_nothing)
{
    AUTO_BUF struct buf after = {0};
    buf_put(&after, "first\n");
    for (int i = 0; i < 1500; i++)
        buf_format(&after, "%d\n", i);
    buf_put(&after, "last\n");

    AUTO_DIFF struct diff diff = diff_lines("first\nlast\n", after.data);

    cr_assert(diff.added == 1500 && diff.removed == 0);
    expect_side(&diff, '-', after.data);
}

Test(line_diff, thousands_of_scattered_changes_stay_apart)
{
    AUTO_BUF struct buf before = {0};
    AUTO_BUF struct buf after = {0};
    for (int i = 0; i < 20000; i++) {
        buf_format(&before, "%d\n", i);
        buf_format(&after, "%s%d\n", i % 10 ? "" : "new ", i);
    }

    AUTO_DIFF struct diff diff = diff_lines(before.data, after.data);

    cr_assert(diff.added == 2000 && diff.removed == 2000);
    expect_side(&diff, '+', before.data);
    expect_side(&diff, '-', after.data);
}

Test(line_diff, it_holds_both_texts_however_they_differ)
{
    struct dice dice = {2};
    for (size_t odds = 1; odds < 12; odds++) {
        AUTO_BUF struct buf before = {0};
        AUTO_BUF struct buf after = {0};
        for (int i = 0; i < 8000; i++) {
            size_t line = dice_roll(&dice, 4 * odds);
            if (dice_roll(&dice, odds + 1))
                buf_format(&before, "%zu\n", line);
            if (dice_roll(&dice, odds + 1) && (odds % 2 || i < 7000))
                buf_format(&after, "%zu\n", line);
        }

        AUTO_DIFF struct diff diff = diff_lines(before.data, after.data);

        expect_side(&diff, '+', before.data);
        expect_side(&diff, '-', after.data);
    }
}
