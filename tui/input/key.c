#include "tui/input/key.h"

#include <ctype.h>
#include <utf8proc.h>

#include "core/base/text.h"

struct named {
    int key;
    const char *name, *label;
};

static const struct named modifiers[] = {
    {KEY_CTRL, "ctrl+", "^"},
    {KEY_ALT, "alt+", "Alt+"},
    {KEY_SHIFT, "shift+", "Shift+"},
};

static const struct named specials[] = {
    {KEY_ENTER, "enter", "⏎"},
    {KEY_TAB, "tab", "Tab"},
    {KEY_ESC, "esc", "Esc"},
    {' ', "space", "Space"},
    {KEY_BACKSPACE, "backspace", "Bksp"},
    {KEY_DELETE, "delete", "Del"},
    {KEY_INSERT, "insert", "Ins"},
    {KEY_UP, "up", "↑"},
    {KEY_DOWN, "down", "↓"},
    {KEY_LEFT, "left", "←"},
    {KEY_RIGHT, "right", "→"},
    {KEY_HOME, "home", "Home"},
    {KEY_END, "end", "End"},
    {KEY_PAGE_UP, "pageup", "PgUp"},
    {KEY_PAGE_DOWN, "pagedown", "PgDn"},
    {KEY_F1, "f1", "F1"},
    {KEY_F1 + 1, "f2", "F2"},
    {KEY_F1 + 2, "f3", "F3"},
    {KEY_F1 + 3, "f4", "F4"},
    {KEY_F1 + 4, "f5", "F5"},
    {KEY_F1 + 5, "f6", "F6"},
    {KEY_F1 + 6, "f7", "F7"},
    {KEY_F1 + 7, "f8", "F8"},
    {KEY_F1 + 8, "f9", "F9"},
    {KEY_F1 + 9, "f10", "F10"},
    {KEY_F1 + 10, "f11", "F11"},
    {KEY_F12, "f12", "F12"},
};

bool key_printable(int key)
{
    return key >= ' ' && key < KEY_ENTER && (key < 0x7f || key >= 0xa0);
}

int key_parse(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(modifiers); i++) {
        size_t size = strlen(modifiers[i].name);
        if (length > size && memcmp(name, modifiers[i].name, size) == 0) {
            int key = key_parse(name + size, length - size);
            return key ? key | modifiers[i].key : 0;
        }
    }
    int32_t code;
    if (length && text_decode(name, length, &code) == length)
        return key_printable(code) ? code : 0;
    for (size_t i = 0; i < COUNT(specials); i++)
        if (strncmp(name, specials[i].name, length) == 0 && !specials[i].name[length])
            return specials[i].key;
    return 0;
}

int key_next(const char **names)
{
    if (!*names)
        return 0;
    const char *name = *names + strspn(*names, " ");
    size_t length = strcspn(name, " ");
    *names = name + length;
    return key_parse(name, length);
}

bool key_among(int key, const char *names)
{
    for (int named; (named = key_next(&names));)
        if (named == key)
            return true;
    return false;
}

static void describe(struct buf *out, int key, bool label)
{
    for (size_t i = 0; i < COUNT(modifiers); i++)
        if (key & modifiers[i].key)
            buf_put(out, label ? modifiers[i].label : modifiers[i].name);
    int code = key & ~KEY_MODIFIERS;
    for (size_t i = 0; i < COUNT(specials); i++) {
        if (specials[i].key == code) {
            buf_put(out, label ? specials[i].label : specials[i].name);
            return;
        }
    }
    if (label && (key & KEY_CTRL) && code < 0x80)
        code = toupper(code);
    utf8proc_uint8_t bytes[4];
    buf_add(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

void key_spell(struct buf *out, int key)
{
    describe(out, key, false);
}

void key_label(struct buf *out, int key)
{
    describe(out, key, true);
}
