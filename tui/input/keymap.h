/* Which keys a command has: its defaults, parsed once, or what the user bound in their place. */
#pragma once

#include "tui/input/key.h"

enum { MOST_KEYS = 12 };

struct keys {
    int at[MOST_KEYS + 1]; /* ends in 0 */
    bool remapped;
};

/* From a list such as "j down", which may be NULL. */
struct keys keys_parse(const char *names);
bool keys_have(const struct keys *keys, int key);
/* Adds a key unless it is there. False when there is no room. */
bool keys_add(struct keys *keys, int key);

/* Both strings must be literals, since their addresses are the cache key. */
const struct keys *keymap_keys(const char *id, const char *defaults);
/* The same whatever the user has bound. */
const struct keys *keymap_defaults(const char *defaults);
/* `id` is borrowed for good. */
void keymap_bind(const char *id, const struct keys *keys);

/* Makes one key stand for another, or with 0 for none. Translations do not chain. */
void keymap_translate(int from, int to);
int keymap_translated(int key);
/* What to press for `key` to arrive, or 0 when nothing sends it. */
int keymap_pressed(int key);
/* What to press for each of the keys that can arrive. */
struct keys keymap_shown(const struct keys *keys);
