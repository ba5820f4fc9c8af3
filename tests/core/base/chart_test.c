#include "core/base/chart.h"

#include <math.h>

#include "tests/support/dice.h"

Test(chart, little_shows_and_unknown_is_not_zero)
{
    const double values[] = {0, 1e-9, NAN, 4, 8};
    AUTO_BUF struct buf out = {0};
    chart_spark(&out, values, COUNT(values), false);
    chart_spark(&out, values, COUNT(values), true);
    expect_same(out.data, "·▁?▄█._?-#");
    buf_cut(&out, 0);
    for (size_t i = 0; i < COUNT(values); i++)
        chart_bar(&out, values[i], 8, 3, false);
    expect_same(out.data, "   ▏  ?  █▌ ███");
}

Test(chart, a_bar_is_as_wide_as_asked_and_grows_with_its_value)
{
    struct dice dice = {8};
    for (int round = 0; round < 2000; round++) {
        int width = (int)dice_roll(&dice, 40);
        double value = (double)dice_roll(&dice, 120), most = (double)dice_roll(&dice, 100);
        AUTO_BUF struct buf blocks = {0};
        AUTO_BUF struct buf less = {0};
        AUTO_BUF struct buf more = {0};
        chart_bar(&blocks, value, most, width, false);
        chart_bar(&less, value, most, width, true);
        chart_bar(&more, value + 7, most, width, true);
        cr_assert_eq(text_characters(buf_text(&blocks)), (size_t)width);
        cr_assert_eq(less.length, (size_t)width);
        cr_assert_leq(strspn(buf_text(&less), "#"), strspn(buf_text(&more), "#"));
    }
}
