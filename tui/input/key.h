/* A key is an int: a code point or a KEY_ name, with modifier bits. 0 is no key. */
#pragma once

#include "core/base/buf.h"

enum {
    KEY_ENTER = 0x110000,
    KEY_TAB,
    KEY_ESC,
    KEY_BACKSPACE,
    KEY_DELETE,
    KEY_INSERT,
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_F1, /* the others follow it */
    KEY_F12 = KEY_F1 + 11,

    /* A shifted character is just that character: 'G', never KEY_SHIFT | 'g'. */
    KEY_SHIFT = 1 << 24,
    KEY_ALT = 1 << 25,
    KEY_CTRL = 1 << 26,
    KEY_MODIFIERS = KEY_SHIFT | KEY_ALT | KEY_CTRL,
};

/* Whether the key types a character. */
bool key_printable(int key);

/*
 * Names are "j", "G", "ctrl+s", "alt+1", "shift+tab", "f2", "space", "enter", "esc", "backspace",
 * "delete", "insert", "up", "down", "left", "right", "home", "end", "pageup" and "pagedown".
 * An unknown name gives 0.
 */
int key_parse(const char *name, size_t length);
/* Takes the next name off a list such as "j down". Gives 0 at its end. `*names` may be NULL. */
int key_next(const char **names);
bool key_among(int key, const char *names);

/* As key_parse, for what people write too: "Ctrl+S", "C-s", "^S", "shift+a", "Escape". */
int key_read(const char *name);
/* The name of the special key that a wrong name most resembles, or NULL. */
const char *key_nearest(const char *name);
/* What the decoder makes of a key: Ctrl+I cannot be told from Tab. */
int key_as_sent(int key);

/* Appends the name that key_parse reads. */
void key_spell(struct buf *out, int key);
/* Appends the short form for a footer: ^S, ⏎, Tab, F1. */
void key_label(struct buf *out, int key);
/* Appends the form for a sentence: Ctrl+S, Enter, Alt+N. */
void key_title(struct buf *out, int key);
