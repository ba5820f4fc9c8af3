#include "tui/input/keymap.h"

#include "core/base/text.h"

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

struct binding {
    const char *id, *defaults;
    struct keys keys;
};

struct translation {
    int from, to;
};

static struct binding *slots[SLOTS];
static VEC(struct binding) bound;
static VEC(struct translation) translations;

bool keys_have(const struct keys *keys, int key)
{
    for (const int *own = keys->at; *own; own++)
        if (*own == key)
            return true;
    return false;
}

bool keys_add(struct keys *keys, int key)
{
    size_t i = 0;
    while (keys->at[i] && keys->at[i] != key)
        i++;
    if (i < MOST_KEYS)
        keys->at[i] = key;
    return i < MOST_KEYS;
}

struct keys keys_parse(const char *names)
{
    struct keys keys = {0};
    for (int key; (key = key_next(&names));)
        keys_add(&keys, key);
    return keys;
}

static struct binding *resolve(const char *id, const char *defaults)
{
    struct binding *binding = xmalloc(sizeof *binding);
    *binding = (struct binding){id, defaults, keys_parse(defaults)};
    VEC_EACH (own, bound)
        if (text_same(own->id, id))
            binding->keys = own->keys;
    return binding;
}

const struct keys *keymap_keys(const char *id, const char *defaults)
{
    size_t first = (size_t)((uint64_t)(uintptr_t)id * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS));
    for (size_t i = 0; i < SLOTS; i++) {
        struct binding **slot = &slots[(first + i) % SLOTS];
        if (!*slot)
            *slot = resolve(id, defaults);
        if ((*slot)->id == id && (*slot)->defaults == defaults)
            return &(*slot)->keys;
    }
    die("there are more than %d commands", SLOTS);
}

const struct keys *keymap_defaults(const char *defaults)
{
    return keymap_keys(NULL, defaults);
}

void keymap_bind(const char *id, const struct keys *keys)
{
    VEC_PUSH(bound, (struct binding){id, .keys = *keys});
    VEC_LAST(bound).keys.remapped = true;
    for (size_t i = 0; i < SLOTS; i++)
        if (slots[i] && text_same(slots[i]->id, id))
            slots[i]->keys = VEC_LAST(bound).keys;
}

void keymap_translate(int from, int to)
{
    VEC_PUSH(translations, (struct translation){from, to});
}

int keymap_translated(int key)
{
    VEC_EACH (translation, translations)
        if (translation->from == key)
            return translation->to;
    return key;
}

int keymap_pressed(int key)
{
    if (keymap_translated(key) == key)
        return key;
    VEC_EACH (translation, translations)
        if (translation->to == key)
            return translation->from;
    return 0;
}

struct keys keymap_shown(const struct keys *keys)
{
    struct keys shown = {.remapped = keys->remapped};
    for (const int *key = keys->at; *key; key++) {
        int pressed = keymap_pressed(*key);
        shown.remapped |= pressed != *key;
        keys_add(&shown, pressed);
    }
    return shown;
}
