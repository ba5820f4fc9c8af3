#include "tests/support/emulator.h"

#include <ctype.h>

enum { SHIFT = 1, ALT = 2, CTRL = 4 };

/* Sent as CSI number ; modifiers final. A final of 'u' is a key with a character code. */
static const struct named_key {
    const char *name;
    int number;
    char final;
} named_keys[] = {
    {"enter", '\r', 'u'},    {"tab", '\t', 'u'}, {"esc", 27, 'u'},     {"space", ' ', 'u'},
    {"backspace", 127, 'u'}, {"up", 1, 'A'},     {"down", 1, 'B'},     {"right", 1, 'C'},
    {"left", 1, 'D'},        {"home", 1, 'H'},   {"end", 1, 'F'},      {"insert", 2, '~'},
    {"delete", 3, '~'},      {"pageup", 5, '~'}, {"pagedown", 6, '~'}, {"f1", 1, 'P'},
    {"f2", 1, 'Q'},          {"f3", 1, 'R'},     {"f4", 1, 'S'},       {"f5", 15, '~'},
    {"f6", 17, '~'},         {"f7", 18, '~'},    {"f8", 19, '~'},      {"f9", 20, '~'},
    {"f10", 21, '~'},        {"f11", 23, '~'},   {"f12", 24, '~'},
};

static int take_modifiers(const char **key)
{
    static const char *const prefixes[] = {"shift+", "alt+", "ctrl+"};
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        if (text_starts(*key, prefixes[i])) {
            *key += strlen(prefixes[i]);
            return 1 << i | take_modifiers(key);
        }
    }
    return 0;
}

/* The old encoding where there is one. Esc never has it: alone, it is told apart only by time. */
static void encode_character(struct buf *out, int code, int modifiers)
{
    int held = modifiers & ~ALT;
    bool control = held == CTRL && (islower(code) || strchr(" \\]^_", code));
    if (code == '\t' && modifiers == SHIFT) {
        buf_put(out, "\033[Z");
    } else if (code != 27 && (control || !held)) {
        buf_put(out, modifiers & ALT ? "\033" : "");
        buf_char(out, (char)(control ? code & 0x1f : code));
    } else if (modifiers) {
        buf_format(out, "\033[%d;%du", code, modifiers + 1);
    } else {
        buf_format(out, "\033[%du", code);
    }
}

static void encode_named(struct buf *out, const struct named_key *key, int modifiers)
{
    if (key->final == 'u')
        encode_character(out, key->number, modifiers);
    else if (modifiers)
        buf_format(out, "\033[%d;%d%c", key->number, modifiers + 1, key->final);
    else if (key->final == '~')
        buf_format(out, "\033[%d~", key->number);
    else
        buf_format(out, "\033%c%c", key->final >= 'P' ? 'O' : '[', key->final);
}

bool emulator_encode(struct buf *out, const char *key)
{
    int modifiers = take_modifiers(&key);
    for (size_t i = 0; i < COUNT(named_keys); i++) {
        if (text_same(key, named_keys[i].name)) {
            encode_named(out, &named_keys[i], modifiers);
            return true;
        }
    }
    if (strlen(key) == 1)
        encode_character(out, (unsigned char)*key, modifiers);
    else if (text_characters(key) == 1 && !modifiers)
        buf_put(out, key);
    else
        return false;
    return true;
}
