#include "tests/support/check.h"
#include "tui/input/keymap.h"

Test(key, is_read_as_people_write_it)
{
    static const char *const cases[][2] = {
        {"Ctrl+S", "ctrl+s"}, {"C-s", "ctrl+s"},        {"^S", "ctrl+s"},
        {"^", "^"},           {"M-x", "alt+x"},         {"Alt+N", "alt+n"},
        {"shift+a", "A"},     {"alt+shift+a", "alt+A"}, {"G", "G"},
        {"Escape", "esc"},    {"PgDn", "pagedown"},     {"alt+-", "alt+-"},
        {"alt++", "alt++"},   {"S-Tab", "shift+tab"},   {"-", "-"},
        {"é", "é"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        int key = key_read(cases[i][0]);
        cr_assert_eq(key, key_parse(cases[i][1], strlen(cases[i][1])), "%s", cases[i][0]);
        AUTO_BUF struct buf title = {0};
        key_title(&title, key);
        cr_assert_eq(key_read(title.data), key, "%s", title.data);
    }
    for (const char *const *name = WORDS("", "ctrl+", "ctrl", "f13", "cmd+s", "gg"); *name; name++)
        cr_assert_eq(key_read(*name), 0, "%s", *name);
}
