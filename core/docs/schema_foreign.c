/* Other people's schemas: which of them can be checked, and the keywords that only they use. */
#include <ctype.h>
#include <float.h>
#include <math.h>

#include "core/base/pattern.h"
#include "core/base/text.h"
#include "core/docs/schema_walk.h"

enum { DEEPEST = 400, MOST_REFERENCES = 200000 };

enum shape {
    SHAPE_ANY,
    SHAPE_SCHEMA,
    SHAPE_SCHEMAS,
    SHAPE_NAMED_SCHEMAS,
    SHAPE_NUMBER,
    SHAPE_POSITIVE,
    SHAPE_BOOLEAN,
    SHAPE_LIST,
    SHAPE_NAMES,
    SHAPE_TYPES,
    SHAPE_PATTERN,
    SHAPE_REFERENCE,
};

/* One keyword of one schema, put to one value. */
struct test {
    const struct check *check;
    const cJSON *schema, *given, *value;
};

static const cJSON *resolve(const cJSON *root, const char *reference);

/* A branch's failure is not yet the value's. */
static bool passes(const struct test *test, const cJSON *schema, const cJSON *value,
                   struct error *why)
{
    return schema_walk(&(struct check){test->check->at, NULL, why, test->check->foreign}, schema,
                       value);
}

static bool all_of(const struct test *test)
{
    JSON_EACH (branch, test->given)
        if (!schema_walk(test->check, branch, test->value))
            return false;
    return true;
}

static bool choose(const struct test *test)
{
    bool only_one = text_same(test->given->string, "oneOf");
    AUTO_BUF struct buf reasons = {0};
    size_t fitting = 0;
    JSON_EACH (branch, test->given) {
        struct error why = {""};
        if (!passes(test, branch, test->value, &why))
            buf_join(&reasons, "; or ", why.text);
        else if (++fitting && !only_one)
            return true;
    }
    if (!fitting)
        return schema_refuse(test->check, test->value, "fits no choice of %s (%s)",
                             test->given->string, buf_text(&reasons));
    return fitting == 1 || schema_refuse(test->check, test->value,
                                         "must fit one choice of oneOf, not %zu", fitting);
}

static bool negate(const struct test *test)
{
    return !passes(test, test->given, test->value, NULL) ||
           schema_refuse(test->check, test->value, "fits what \"not\" rules out");
}

static bool branch_on(const struct test *test)
{
    const char *branch = passes(test, test->given, test->value, NULL) ? "then" : "else";
    return schema_walk(test->check, json_get(test->schema, branch), test->value);
}

static bool follow(const struct test *test)
{
    struct foreign *foreign = test->check->foreign;
    if (++foreign->references > MOST_REFERENCES)
        return fail(foreign->gave_up, "gave up after following $ref %d times", MOST_REFERENCES);
    return schema_walk(test->check, resolve(foreign->root, test->given->valuestring), test->value);
}

static bool match(const struct test *test)
{
    const char *pattern = test->given->valuestring;
    return pattern_search(pattern, test->value->valuestring, test->check->foreign->gave_up) ==
               PATTERN_FOUND ||
           schema_refuse(test->check, test->value, "must match %s", pattern);
}

static bool exceed(const struct test *test)
{
    bool above = text_same(test->given->string, "exclusiveMinimum");
    double number = test->value->valuedouble, bound = test->given->valuedouble;
    return (above ? number > bound : number < bound) ||
           schema_refuse(test->check, test->value, "must be %s than %.15g, not %.15g",
                         above ? "more" : "less", bound, number);
}

/* A decimal such as 0.01 has no exact double, so its quotient may be a rounding error off. */
static bool divide(const struct test *test)
{
    double number = test->value->valuedouble, unit = test->given->valuedouble;
    double times = number / unit;
    bool whole = floor(unit) == unit ? fmod(number, unit) == 0
                                     : fabs(times - round(times)) <= 2 * DBL_EPSILON * fabs(times);
    return whole || schema_refuse(test->check, test->value,
                                  "must be a multiple of %.15g, not %.15g", unit, number);
}

static bool prefix_items(const struct test *test)
{
    size_t position = 0;
    for (const cJSON *schema = test->given->child, *item = test->value->child; schema && item;
         schema = schema->next, item = item->next)
        if (!schema_walk_part(test->check, schema, item, NULL, position++))
            return false;
    return true;
}

static bool contain(const struct test *test)
{
    JSON_EACH (item, test->value)
        if (passes(test, test->given, item, NULL))
            return true;
    return schema_refuse(test->check, test->value, "has no item that fits \"contains\"");
}

static bool count_keys(const struct test *test)
{
    bool least = text_same(test->given->string, "minProperties");
    double count = (double)json_count(test->value), bound = test->given->valuedouble;
    return (least ? count >= bound : count <= bound) ||
           schema_refuse(test->check, test->value, "must have at %s %.15g key%s, not %.15g",
                         least ? "least" : "most", bound, bound == 1 ? "" : "s", count);
}

static bool name_keys(const struct test *test)
{
    JSON_EACH (member, test->value) {
        AUTO_JSON cJSON *name = json_string(member->string);
        struct error why = {""};
        if (!passes(test, test->given, name, &why))
            return schema_refuse(test->check, member, "the key \"%.60s\" is not allowed (%s)",
                                 member->string, why.text);
    }
    return true;
}

/* Those without `run` are checked in schema.c, serve another keyword, or are remarks. */
static const struct keyword {
    const char *name;
    enum shape shape;
    bool (*run)(const struct test *test);
    int types; /* cJSON's bits for the values that it speaks of, or 0 for all */
} keywords[] = {
    {"type", SHAPE_TYPES},
    {"description", SHAPE_ANY},
    {"properties", SHAPE_NAMED_SCHEMAS},
    {"required", SHAPE_NAMES},
    {"additionalProperties", SHAPE_SCHEMA},
    {"enum", SHAPE_LIST},
    {"const", SHAPE_ANY},
    {"items", SHAPE_SCHEMA},
    {"minItems", SHAPE_NUMBER},
    {"maxItems", SHAPE_NUMBER},
    {"uniqueItems", SHAPE_BOOLEAN},
    {"minLength", SHAPE_NUMBER},
    {"maxLength", SHAPE_NUMBER},
    {"minimum", SHAPE_NUMBER},
    {"maximum", SHAPE_NUMBER},
    {"allOf", SHAPE_SCHEMAS, all_of},
    {"anyOf", SHAPE_SCHEMAS, choose},
    {"oneOf", SHAPE_SCHEMAS, choose},
    {"not", SHAPE_SCHEMA, negate},
    {"if", SHAPE_SCHEMA, branch_on},
    {"then", SHAPE_SCHEMA},
    {"else", SHAPE_SCHEMA},
    {"$ref", SHAPE_REFERENCE, follow},
    {"$defs", SHAPE_NAMED_SCHEMAS},
    {"definitions", SHAPE_NAMED_SCHEMAS},
    {"pattern", SHAPE_PATTERN, match, cJSON_String},
    {"exclusiveMinimum", SHAPE_NUMBER, exceed, cJSON_Number | cJSON_Raw},
    {"exclusiveMaximum", SHAPE_NUMBER, exceed, cJSON_Number | cJSON_Raw},
    {"multipleOf", SHAPE_POSITIVE, divide, cJSON_Number | cJSON_Raw},
    {"prefixItems", SHAPE_SCHEMAS, prefix_items, cJSON_Array},
    {"contains", SHAPE_SCHEMA, contain, cJSON_Array},
    {"minProperties", SHAPE_NUMBER, count_keys, cJSON_Object},
    {"maxProperties", SHAPE_NUMBER, count_keys, cJSON_Object},
    {"propertyNames", SHAPE_SCHEMA, name_keys, cJSON_Object},
    {"$schema", SHAPE_ANY},
    {"$id", SHAPE_ANY},
    {"$comment", SHAPE_ANY},
    {"title", SHAPE_ANY},
    {"default", SHAPE_ANY},
    {"examples", SHAPE_ANY},
    {"deprecated", SHAPE_ANY},
    {"readOnly", SHAPE_ANY},
    {"writeOnly", SHAPE_ANY},
};

static const struct keyword *keyword_named(const char *name)
{
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (*keywords[i].name == *name && text_same(keywords[i].name, name))
            return &keywords[i];
    return NULL;
}

bool schema_walk_foreign(const struct check *check, const cJSON *schema, const cJSON *value)
{
    if (check->foreign->depth > DEEPEST)
        return fail(check->foreign->gave_up,
                    "gave up %d schemas deep: a $ref leads back to itself, or the value is nested "
                    "too far",
                    DEEPEST);
    JSON_EACH (given, schema) {
        const struct keyword *keyword = keyword_named(given->string);
        if (*check->foreign->gave_up->text)
            return false;
        if (keyword && keyword->run && (!keyword->types || keyword->types & value->type) &&
            !keyword->run(&(struct test){check, schema, given, value}))
            return false;
    }
    return true;
}

/* The next part of a JSON pointer in a URL's fragment, past its slash. */
static char *take_part(const char **pointer)
{
    struct buf part = {0};
    const char *at = *pointer + 1;
    for (; *at && *at != '/'; at++) {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            buf_char(&part, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
            at += 2;
        } else if (*at == '~' && (at[1] == '0' || at[1] == '1')) {
            buf_char(&part, *++at == '0' ? '~' : '/');
        } else {
            buf_char(&part, *at);
        }
    }
    *pointer = at;
    return buf_take(&part);
}

static const cJSON *member_named(const cJSON *parent, const char *name)
{
    size_t digits = strspn(name, "0123456789");
    if (cJSON_IsArray(parent) && digits && digits < 9 && !name[digits])
        return cJSON_GetArrayItem(parent, (int)strtol(name, NULL, 10));
    return json_get(parent, name);
}

/* Only by way of keywords that hold schemas, so that the target is one that has been vetted. */
static const cJSON *resolve(const cJSON *root, const char *reference)
{
    if (!reference || *reference++ != '#')
        return NULL;
    const cJSON *at = root;
    enum shape shape = SHAPE_SCHEMA;
    while (at && *reference == '/') {
        AUTO_FREE char *part = take_part(&reference);
        const struct keyword *keyword = keyword_named(part);
        at = member_named(at, part);
        if (shape == SHAPE_SCHEMAS || shape == SHAPE_NAMED_SCHEMAS)
            shape = SHAPE_SCHEMA;
        else
            shape = shape == SHAPE_SCHEMA && keyword ? keyword->shape : SHAPE_ANY;
    }
    return !*reference && shape == SHAPE_SCHEMA ? at : NULL;
}

static bool names_type(const cJSON *name)
{
    static const char *const types[] = {"object",  "string",  "array", "number",
                                        "integer", "boolean", "null"};
    for (size_t i = 0; i < COUNT(types); i++)
        if (text_same(cJSON_GetStringValue(name), types[i]))
            return true;
    return false;
}

static bool is_text(const cJSON *name)
{
    return cJSON_IsString(name);
}

static bool is_list_of(const cJSON *list, bool (*fits)(const cJSON *item))
{
    JSON_EACH (item, list)
        if (!fits(item))
            return false;
    return cJSON_IsArray(list);
}

static bool vet(const cJSON *root, const cJSON *schema, struct error *err);

static bool vet_each(const cJSON *root, const cJSON *schemas, struct error *err)
{
    JSON_EACH (schema, schemas)
        if (!vet(root, schema, err))
            return cJSON_IsObject(schemas) && fail_in(err, "%s", schema->string);
    return true;
}

static bool vet_keyword(const cJSON *root, const cJSON *given, enum shape shape, struct error *err)
{
    switch (shape) {
    case SHAPE_SCHEMA:
        return vet(root, given, err);
    case SHAPE_SCHEMAS:
        return cJSON_IsArray(given) && given->child ? vet_each(root, given, err)
                                                    : fail(err, "must be a list of schemas");
    case SHAPE_NAMED_SCHEMAS:
        return cJSON_IsObject(given) ? vet_each(root, given, err)
                                     : fail(err, "must be a mapping of names to schemas");
    case SHAPE_NUMBER:
        return json_is_number(given) || fail(err, "must be a number");
    case SHAPE_POSITIVE:
        return (json_is_number(given) && given->valuedouble > 0) ||
               fail(err, "must be a number above 0");
    case SHAPE_BOOLEAN:
        return cJSON_IsBool(given) || fail(err, "must be true or false");
    case SHAPE_LIST:
        return cJSON_IsArray(given) || fail(err, "must be a list");
    case SHAPE_NAMES:
        return is_list_of(given, is_text) || fail(err, "must be a list of names");
    case SHAPE_TYPES:
        return names_type(given) || (given->child && is_list_of(given, names_type)) ||
               fail(err, "must be object, array, string, number, integer, boolean or \"null\" "
                         "(in quotes), or a list of those");
    case SHAPE_PATTERN:
        return cJSON_IsString(given) ? pattern_search(given->valuestring, "", err) != PATTERN_FAILED
                                     : fail(err, "must be text");
    case SHAPE_REFERENCE:
        return resolve(root, cJSON_GetStringValue(given)) ||
               fail(err, "must point to a schema inside this one, as \"#/$defs/NAME\" does");
    default:
        return true;
    }
}

static bool vet(const cJSON *root, const cJSON *schema, struct error *err)
{
    if (!cJSON_IsObject(schema))
        return cJSON_IsBool(schema) ||
               fail(err, "a schema must be a mapping, such as {type: object}");
    JSON_EACH (given, schema) {
        const struct keyword *keyword = keyword_named(given->string);
        /* An inner $id would change what the references under it mean. */
        if (!keyword || (schema != root && text_same(given->string, "$id")))
            return fail(err, "\"%s\" would not be checked; leave it out", given->string);
        if (!vet_keyword(root, given, keyword->shape, err))
            return fail_in(err, "%s", given->string);
    }
    return true;
}

bool schema_is_checkable(const cJSON *schema, struct error *err)
{
    return !schema || vet(schema, schema, err);
}
