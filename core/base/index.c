#include "core/base/index.h"

#include "core/base/text.h"

static struct index_slot *slot_for(const struct index *index, const char *key)
{
    size_t mask = index->room - 1, at = (size_t)text_hash(key, strlen(key)) & mask;
    while (index->slots[at].key && strcmp(index->slots[at].key, key) != 0)
        at = (at + 1) & mask;
    return &index->slots[at];
}

static void grow(struct index *index)
{
    struct index old = *index;
    index->room = MAX(old.room * 2, 64);
    index->slots = xcalloc(index->room, sizeof *index->slots);
    for (size_t i = 0; i < old.room; i++)
        if (old.slots[i].key)
            *slot_for(index, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

bool index_add(struct index *index, const char *key, size_t position)
{
    if (index->count * 4 >= index->room * 3)
        grow(index);
    struct index_slot *slot = slot_for(index, key);
    if (slot->key)
        return false;
    *slot = (struct index_slot){key, position};
    index->count++;
    return true;
}

ssize_t index_find(const struct index *index, const char *key)
{
    const struct index_slot *slot = key && index->room ? slot_for(index, key) : NULL;
    return slot && slot->key ? (ssize_t)slot->position : -1;
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}
