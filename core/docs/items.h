/* An array's items, each known by the property that x-key names, or else by its whole value. */
#pragma once

#include "core/base/index.h"
#include "core/base/json.h"

struct item {
    const cJSON *value; /* borrowed */
    const char *id;
};

struct items {
    VEC(struct item) all;
    struct index index;  /* of the ids */
    VEC(char *) printed; /* the ids of items without a key */
};

/* Either may be NULL. */
struct items items_of(const cJSON *array, const char *key);
/* NULL if there is none. */
const cJSON *items_find(const struct items *items, const char *id);
void items_free(struct items *items);
#define AUTO_ITEMS __attribute__((cleanup(items_free)))
