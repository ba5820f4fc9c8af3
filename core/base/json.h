/*
 * cJSON, wrapped once. Keys are case-sensitive, strings keep their NULs (as TEXT_NUL), and a
 * number that a double cannot hold keeps its digits. Every reader accepts NULL.
 */
#pragma once

#include <cJSON.h>

#include "core/base/buf.h"
#include "core/base/error.h"

static inline void json_release(cJSON **json)
{
    cJSON_Delete(*json);
}
#define AUTO_JSON __attribute__((cleanup(json_release)))

/* Declares `item` as each member of an array or object in turn. */
#define JSON_EACH(item, parent)                                                                    \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (cJSON *item = json_first(parent); (item); (item) = (item)->next)

static inline cJSON *json_first(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}

/* The caller owns the result. Bad UTF-8 and lone surrogates become U+FFFD. */
cJSON *json_parse(const char *text, struct error *err);
cJSON *json_parse_bytes(const char *bytes, size_t length, struct error *err);
/* The same, faster, for the events of a stream. Delete each before parsing the next. */
cJSON *json_parse_event(const char *bytes, size_t length);
/* A number node for a valid JSON number literal. */
cJSON *json_literal(const char *digits, size_t length) ALLOCATES;

/* Compact, or indented for people. NULL prints as null. */
char *json_print(const cJSON *json) ALLOCATES;
char *json_pretty(const cJSON *json) ALLOCATES;

/* Readers. Results are borrowed; a missing or mistyped member gives NULL or the fallback. */
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
const char *json_text_or(const cJSON *object, const char *key, const char *fallback);
/* NULL for a blank text too. */
const char *json_filled(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key, double fallback);
/* Saturates rather than overflowing. */
long json_long(const cJSON *object, const char *key, long fallback);
bool json_true(const cJSON *object, const char *key);
bool json_is_number(const cJSON *json);
size_t json_count(const cJSON *parent);
/* The string `text` in an array of strings. */
cJSON *json_find(const cJSON *array, const char *text);
/* The first object in an array whose `key` is the string `text`. */
cJSON *json_find_by(const cJSON *array, const char *key, const char *text);
/* Deep equality; the order of an object's keys does not count. NULL equals only NULL. */
bool json_equal(const cJSON *a, const cJSON *b);
/* Appends an array's strings with `separator` between them. */
void json_join(struct buf *out, const cJSON *array, const char *separator);

cJSON *json_object(void) ALLOCATES;
cJSON *json_array(void) ALLOCATES;
cJSON *json_string(const char *text) ALLOCATES;
/* NULL copies to NULL. */
cJSON *json_copy(const cJSON *json);

/* Adds or replaces a member in place, taking `value` and returning it. NULL removes the member. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
void json_set_text(cJSON *object, const char *key, const char *text);
void json_set_number(cJSON *object, const char *key, double number);
void json_set_bool(cJSON *object, const char *key, bool value);
/* Appends, taking `value` and returning it. */
cJSON *json_push(cJSON *array, cJSON *value);
/* Inserts before position `index`, or at the end when there is none. */
void json_insert(cJSON *array, size_t index, cJSON *value);
/* Frees a member of an array or object. `item` may be NULL. */
void json_remove(cJSON *parent, cJSON *item);
/* The array or object under `key`, added if it is missing. */
cJSON *json_array_at(cJSON *object, const char *key);
cJSON *json_object_at(cJSON *object, const char *key);
