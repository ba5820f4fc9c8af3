/* A field's address in a document, such as "prompt" or "rules/secrets/why". */
#pragma once

#include "core/base/json.h"

struct spot {
    cJSON *parent, *value; /* either may be NULL */
    const cJSON *parent_schema, *schema;
    const char *name; /* the last step, inside the path */
};

/* Steps into an array by its items' x-key; or, on the way to a field of one, by number from 0. */
struct spot path_find(const cJSON *schema, const cJSON *root, const char *path);
/* The same in a sketch, which it opens as far as the parent. */
struct spot path_open(const cJSON *schema, cJSON *sketch, const char *path);
/* Sets a property, in the form that schema_tidy would give it. Takes `value`; NULL clears it. */
void path_set(const struct spot *place, cJSON *value);
