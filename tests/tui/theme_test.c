#include "tests/support/check.h"
#include "tests/support/dice.h"
#include "tui/canvas/theme.h"

static struct theme shipped(const char *name)
{
    AUTO_JSON cJSON *problems = json_array();
    struct theme theme;
    theme_read(&(struct config){(char *)name, (cJSON *)theme_shipped(name), problems}, &theme);
    cr_assert_null(problems->child, "%s", problems->child->valuestring);
    return theme;
}

/* sRGB's curve. The power of 2.4 is a square times the fifth root of a square. */
static double linear(int channel)
{
    double value = channel / 255.0, base = (value + 0.055) / 1.055, root = 1;
    for (int i = 0; i < 40; i++)
        root = (4 * root + base * base / (root * root * root * root)) / 5;
    return value <= 0.04045 ? value / 12.92 : base * base * root;
}

static double luminance(int colour)
{
    int rgb = colour_rgb(colour);
    return 0.2126 * linear(rgb >> 16) + 0.7152 * linear(rgb >> 8 & 255) +
           0.0722 * linear(rgb & 255);
}

/* As WCAG 2 defines it. */
static double contrast(int a, int b)
{
    double first = luminance(a) + 0.05, second = luminance(b) + 0.05;
    return MAX(first, second) / MIN(first, second);
}

Test(theme, the_measure_of_contrast_gives_known_ratios)
{
    cr_assert_float_eq(contrast(COLOUR_RGB, COLOUR_RGB | 0xffffff), 21, 0.01);
    cr_assert_float_eq(contrast(COLOUR_RGB | 0x767676, 231), 4.54, 0.01);
}

Test(theme, every_shipped_role_is_readable_in_truecolour_and_in_256)
{
    const char *name;
    for (size_t i = 1; (name = theme_shipped_name(i)); i++) {
        struct theme theme = shipped(name);
        bool high = text_same(name, "contrast");
        for (enum depth depth = DEPTH_256; depth <= DEPTH_TRUE; depth++) {
            for (size_t role = 0; role < STYLE_ROLES; role++) {
                struct look look = theme.looks[depth][role];
                double least = high || role == STYLE_TEXT ? 7 : role == STYLE_FRAME ? 1.8 : 4.5;
                double ratio = contrast(look.foreground, look.background);
                cr_expect_geq(ratio, least, "%s %s at depth %d: %.2f", name, theme_roles[role],
                              depth, ratio);
            }
            const struct look *looks = theme.looks[depth];
            cr_expect_geq(contrast(looks[STYLE_SELECTED].background, looks[STYLE_TEXT].background),
                          1.2, "%s", name);
        }
    }
}

Test(theme, every_shipped_theme_sets_each_role_and_selects_with_few_colours)
{
    const char *name;
    for (size_t i = 0; (name = theme_shipped_name(i)); i++) {
        struct theme theme = shipped(name);
        cr_assert_eq(json_count(json_get(theme_shipped(name), "roles")), STYLE_ROLES);
        for (enum depth depth = DEPTH_NONE; depth <= DEPTH_16; depth++) {
            const struct look *looks = theme.looks[depth];
            cr_assert(looks[STYLE_SELECTED].attributes & STYLE_REVERSE ||
                      looks[STYLE_SELECTED].background != looks[STYLE_TEXT].background);
            for (const struct look *look = looks; look < looks + STYLE_ROLES; look++)
                cr_assert_lt(MAX(look->foreground, look->background), depth ? 16 : 0);
        }
    }
}

Test(theme, no_random_theme_hides_text_at_any_depth)
{
    struct dice dice = {6};
    for (int round = 0; round < 200; round++) {
        AUTO_JSON cJSON *tree = json_object();
        for (size_t role = 0; role < STYLE_ROLES; role++) {
            int near = (int)dice_roll(&dice, 16);
            AUTO_FREE char *look = dice_roll(&dice, 2) ? xformat("%06x on 00000a", near)
                                   : role              ? xformat("%d", near)
                                                       : xformat("plain on %d", near);
            json_set_text(json_object_at(tree, "roles"), theme_roles[role], look);
        }
        struct theme theme;
        theme_read(&(struct config){.tree = tree}, &theme);
        for (size_t depth = 0; depth < DEPTHS; depth++)
            for (size_t role = 0; role < STYLE_ROLES; role++) {
                struct look look = theme.looks[depth][role];
                cr_assert(look.foreground == COLOUR_OWN || look.foreground != look.background);
            }
    }
}

Test(colour, each_of_the_240_is_its_own_nearest)
{
    for (int index = 16; index < 256; index++)
        cr_assert_eq(colour_indexed(COLOUR_RGB | colour_rgb(index)), index);
    cr_assert_eq(colour_indexed(COLOUR_RGB | 0xfe0102), 196);
}
