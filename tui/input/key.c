#include "tui/input/key.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/base/utf8.h"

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

/* Cuts one modifier off the front of a name. 0 when there is none. */
static int read_modifier(const char **name)
{
    static const struct named spellings[] = {
        {KEY_CTRL, "ctrl"}, {KEY_CTRL, "control"}, {KEY_CTRL, "c"},      {KEY_ALT, "alt"},
        {KEY_ALT, "meta"},  {KEY_ALT, "m"},        {KEY_SHIFT, "shift"}, {KEY_SHIFT, "s"},
    };
    if (**name == '^' && (*name)[1]) {
        ++*name;
        return KEY_CTRL;
    }
    size_t length = strcspn(*name, "+-");
    for (size_t i = 0; i < COUNT(spellings) && (*name)[length] && (*name)[length + 1]; i++) {
        if (!strncasecmp(*name, spellings[i].name, length) && !spellings[i].name[length]) {
            *name += length + 1;
            return spellings[i].key;
        }
    }
    return 0;
}

static int read_special(const char *name)
{
    static const struct named others[] = {{KEY_ESC, "escape"}, {KEY_ENTER, "return"}};
    for (size_t i = 0; i < COUNT(specials); i++)
        if (!strcasecmp(name, specials[i].name) || !strcasecmp(name, specials[i].label))
            return specials[i].key;
    for (size_t i = 0; i < COUNT(others); i++)
        if (!strcasecmp(name, others[i].name))
            return others[i].key;
    return 0;
}

int key_read(const char *name)
{
    int held = 0;
    for (int modifier; (modifier = read_modifier(&name));)
        held |= modifier;
    int code = read_special(name) ? read_special(name) : key_parse(name, strlen(name));
    if (!code || code >= 0x80 || !isalpha(code))
        return code ? code | held : 0;
    /* Alt+N is how a sentence writes alt+n, so a capital counts only alone or with shift. */
    bool capital = !(held & KEY_CTRL) && (held & KEY_SHIFT || (!held && isupper(code)));
    return (capital ? toupper(code) : tolower(code)) | (held & ~KEY_SHIFT);
}

const char *key_nearest(const char *name)
{
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < COUNT(specials); i++)
        text_consider(&nearest, specials[i].name);
    return nearest.best;
}

int key_as_sent(int key)
{
    static const int twins[][2] = {
        {'i', KEY_TAB},        {'m', KEY_ENTER},      {'h', KEY_BACKSPACE},  {'[', KEY_ESC},
        {'-', KEY_CTRL | '_'}, {'/', KEY_CTRL | '_'}, {'@', KEY_CTRL | ' '},
    };
    int code = key & ~KEY_MODIFIERS;
    for (size_t i = 0; i < COUNT(twins); i++)
        if ((key & KEY_CTRL) && code == twins[i][0])
            return twins[i][1] | (key & KEY_ALT);
    return key_printable(code) ? key & ~KEY_SHIFT : key;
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
    if (label && code != key && code < 0x80) {
        buf_put(out, isupper(code) ? "Shift+" : "");
        code = toupper(code);
    }
    utf8_put(out, code);
}

void key_spell(struct buf *out, int key)
{
    describe(out, key, false);
}

void key_label(struct buf *out, int key)
{
    describe(out, key, true);
}

void key_title(struct buf *out, int key)
{
    int code = key & ~KEY_MODIFIERS;
    bool capital = code < 0x80 && isupper(code);
    buf_put(out, key & KEY_CTRL ? "Ctrl+" : "");
    buf_put(out, key & KEY_ALT ? "Alt+" : "");
    buf_put(out, key & KEY_SHIFT || (capital && code != key) ? "Shift+" : "");
    if (code == KEY_ENTER)
        buf_put(out, "Enter");
    else
        key_label(out, code < 0x80 && code != key ? toupper(code) : code);
}
