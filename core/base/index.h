/* A hash table from strings to positions. All zeros is empty. Keys are borrowed. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "core/base/mem.h"

struct index {
    struct index_slot {
        const char *key;
        uint32_t position, hash;
    } * slots;
    size_t count, room;
};

/* Returns false, changing nothing, when the key is already there. */
bool index_add(struct index *index, const char *key, size_t position);
/* -1 when the key is absent or NULL. */
ssize_t index_find(const struct index *index, const char *key);
void index_free(struct index *index);
#define AUTO_INDEX __attribute__((cleanup(index_free)))
