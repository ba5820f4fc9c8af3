#include "core/base/index.h"

#include "core/base/text.h"

static uint32_t hash_of(const char *key)
{
    return (uint32_t)text_hash(key, strlen(key));
}

static struct index_slot *slot_for(const struct index *index, const char *key, uint32_t hash)
{
    size_t mask = index->room - 1, at = hash & mask;
    while (index->slots[at].key &&
           (index->slots[at].hash != hash || strcmp(index->slots[at].key, key) != 0))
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
            *slot_for(index, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    free(old.slots);
}

bool index_add(struct index *index, const char *key, size_t position)
{
    if (index->count * 4 >= index->room * 3)
        grow(index);
    uint32_t hash = hash_of(key);
    struct index_slot *slot = slot_for(index, key, hash);
    if (slot->key)
        return false;
    *slot = (struct index_slot){key, (uint32_t)position, hash};
    index->count++;
    return true;
}

ssize_t index_find(const struct index *index, const char *key)
{
    const struct index_slot *slot = key && index->room ? slot_for(index, key, hash_of(key)) : NULL;
    return slot && slot->key ? (ssize_t)slot->position : -1;
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}
