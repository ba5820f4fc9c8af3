/* What the schema*.c files share while they walk a value. */
#pragma once

#include <stdint.h>

#include "core/base/index.h"
#include "core/base/pattern.h"
#include "core/docs/schema.h"

/* The way to a value, spelt out only when that is refused. */
struct step {
    const struct step *up;
    const char *key; /* NULL in a list */
    size_t position;
};

/* A schema within the root, and the address that its references are relative to. */
struct site {
    const cJSON *schema;
    const char *base;
};

/* One check against a schema that is not plain. Start with only `root`. */
struct foreign {
    const cJSON *root;
    size_t depth, steps;
    int64_t deadline;
    /* Keywords that were passed over. They only let values by, so a refusal is always certain. */
    size_t doubts;
    struct error gave_up; /* once set there is no verdict, whatever `not` would make of it */

    /* Filled in at the first $ref. */
    VEC(struct site) sites;
    VEC(const cJSON *) named; /* by their positions in `names` */
    struct index names;
    cJSON *texts;
};

void schema_foreign_free(struct foreign *foreign);
#define AUTO_FOREIGN __attribute__((cleanup(schema_foreign_free)))

struct check {
    const struct step *at;
    const cJSON **where;
    struct error *err;
    struct foreign *foreign; /* NULL for a plain schema */
    bool *seen;              /* by position, the parts that a keyword has covered; or NULL */
};

enum schema_shape {
    SHAPE_ANY,
    SHAPE_SCHEMA,
    SHAPE_SCHEMAS, /* from here to SHAPE_DEPENDENCIES, they hold several */
    SHAPE_ITEMS,   /* one schema, or a list of them */
    SHAPE_NAMED_SCHEMAS,
    SHAPE_PATTERN_SCHEMAS,
    SHAPE_DEPENDENCIES,
    SHAPE_NUMBER,
    SHAPE_BOUND,
    SHAPE_POSITIVE,
    SHAPE_BOOLEAN,
    SHAPE_LIST,
    SHAPE_NAMES,
    SHAPE_TYPES,
    SHAPE_PATTERN,
    SHAPE_REFERENCE,
    SHAPE_UNCHECKED,
};

/* One keyword of one schema, put to one value. */
struct test {
    const struct check *check;
    const cJSON *schema, *given, *value;
};

struct keyword {
    const char *name;
    enum schema_shape shape;
    bool (*run)(const struct test *test);
    int types; /* cJSON's bits for the values that it speaks of, or 0 for all */
};

/* schema.c */
bool schema_refuse(const struct check *check, const cJSON *node, const char *format, ...)
    PRINTF(3, 4);
bool schema_walk(const struct check *check, const cJSON *schema, const cJSON *value);
/* Steps into a member or an item. */
bool schema_walk_part(const struct check *check, const cJSON *schema, const cJSON *part,
                      const char *key, size_t position);
/* Only the keywords that our own schemas use. */
bool schema_walk_plain(const struct check *check, const cJSON *schema, const cJSON *value);

/* schema_foreign.c */
const struct keyword *schema_keyword(const char *name);
bool schema_walk_foreign(const struct check *check, const cJSON *schema, const cJSON *value);
/* Whether one of the schema's patternProperties speaks of this key, or might. */
bool schema_patterns_cover(const struct check *check, const cJSON *schema, const char *key);

/* schema_work.c */
/* Counts a step. False, with `gave_up` set, once the time is spent. */
bool schema_spend(struct foreign *foreign);
/* Looks for an ECMA-262 pattern. One that cannot be compiled is a doubt, and `err` says why. */
enum pattern_result schema_match(struct foreign *foreign, const char *pattern, const char *text,
                                 struct error *err);

/* schema_vet.c */
/* Whether a keyword's value has its shape, leaving aside the schemas inside it. */
bool schema_has_shape(const cJSON *given, enum schema_shape shape, struct error *err);
/* The first schema that a keyword holds, and the one after `inner`. NULL when there is none. */
const cJSON *schema_inner(const cJSON *given, const cJSON *inner);

/* schema_refs.c */
/* What the $ref of `schema` points to within the root, or NULL. Nothing is ever fetched. */
const cJSON *schema_resolve(struct foreign *foreign, const cJSON *schema);
/* After schema_resolve: whether the node stands where the root has a schema. */
bool schema_is_site(const struct foreign *foreign, const cJSON *node);
