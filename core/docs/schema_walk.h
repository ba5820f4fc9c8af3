/* What schema.c and schema_foreign.c share while they walk a value. */
#pragma once

#include "core/docs/schema.h"

/* The way to a value, spelt out only when that is refused. */
struct step {
    const struct step *up;
    const char *key; /* NULL in a list */
    size_t position;
};

/* One check against a schema that passed schema_is_checkable. */
struct foreign {
    const cJSON *root;
    size_t depth, references;
    struct error *gave_up; /* once set there is no verdict, whatever `not` would make of it */
};

struct check {
    const struct step *at;
    const cJSON **where;
    struct error *err;
    struct foreign *foreign; /* NULL for any other schema */
};

bool schema_refuse(const struct check *check, const cJSON *node, const char *format, ...)
    PRINTF(3, 4);
bool schema_walk(const struct check *check, const cJSON *schema, const cJSON *value);
/* Steps into a member by its key, or with NULL, an item by its position. */
bool schema_walk_part(const struct check *check, const cJSON *schema, const cJSON *part,
                      const char *key, size_t position);
/* The keywords that our own schemas never use. */
bool schema_walk_foreign(const struct check *check, const cJSON *schema, const cJSON *value);
