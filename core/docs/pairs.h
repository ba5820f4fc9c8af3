/* Lining up the children of two versions of an array or an object, at a cost linear in them. */
#pragma once

#include "core/base/json.h"

/* One of the two is NULL for a child that came or went. A child that moved did both. */
struct pair {
    const cJSON *from, *to;
};

struct pairs {
    struct pair *at;
    size_t count, room;
};

/* Every child of both, in order. An object's pair up by key, and a list's by their first value. */
struct pairs pairs_of(const cJSON *from, const cJSON *to);
void pairs_free(struct pairs *pairs);
#define AUTO_PAIRS __attribute__((cleanup(pairs_free)))

/* Whether both are there, and one can be made the other by changing only what is inside it. */
bool pair_alike(struct pair pair);
/* Unlike json_equal, this minds the order of keys. */
bool pair_same(struct pair pair);
