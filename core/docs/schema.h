/*
 * JSON Schema, for documents and for tools' arguments.
 *
 * docs/schemas.md lists what is checked. Any schema is safe to use: what is malformed, unknown or
 * elsewhere is passed over without refusing a good value, and the work is bounded.
 *
 * Our own keywords:
 *   x-key        an array's items are told apart by this property
 *   x-whole      the object's properties only make sense together, so they never merge apart
 *   x-ref        the string names something of this kind; x-also lists other allowed words
 *   x-ref-after  the same, loosely, for what follows one of these prefixes: {PREFIX: KIND}
 *   x-ref-by     more x-refs, where a property has some value: {PROPERTY: {VALUE: SCHEMA}}
 *   x-authority  true, or the sibling whose presence makes the field authority
 *   x-approval   imported, the field is inert until the operator approves it
 *
 * What a sketch borrows (see patch.h) is taken to be checked and tidy already.
 */
#pragma once

#include "core/base/json.h"

enum { SCHEMA_TIME_MS = 200, SCHEMA_DEPTH = 400 };

/*
 * The message names the field (starting from `path`, which may be empty) and what would be right.
 * On failure *where, if given, is the node at fault.
 */
bool schema_check(const cJSON *schema, const cJSON *value, const char *path, const cJSON **where,
                  struct error *err);

/* Whether it has only the keywords that our own use, and no list long enough to make them slow. */
bool schema_is_plain(const cJSON *schema);
/* schema_check for one that is known to be, since finding that out costs more than most checks. */
bool schema_check_plain(const cJSON *schema, const cJSON *value, const char *path,
                        const cJSON **where, struct error *err);

/* For a schema that a user writes: refuses a keyword that is malformed, misspelt or not checked. */
bool schema_is_checkable(const cJSON *schema, struct error *err);

/* The schema of an object's property, or NULL. */
const cJSON *schema_property(const cJSON *schema, const char *name);

/*
 * Puts a value in its one standard form: keys in the schema's order, defaults filled in, and
 * other optional properties left out when they are empty or false.
 */
void schema_tidy(const cJSON *schema, cJSON *value);
/* Whether tidying would leave this property out. */
bool schema_omits(const cJSON *parent_schema, const char *name, const cJSON *value);

/* A sketch with only the properties that matter to `subject`, with which to walk a long list. */
cJSON *schema_narrow(const cJSON *schema, bool (*matters)(const cJSON *, const char *),
                     const char *subject);
/* A copy with only the fields that carry `mark` and are not empty, or NULL if there are none. */
cJSON *schema_project(const cJSON *schema, const cJSON *value, const char *mark);
