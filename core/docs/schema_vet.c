/* Looking at a schema itself: whether it is well made, and whether all of it would be checked. */
#include "core/base/text.h"
#include "core/docs/schema_walk.h"

enum { WIDEST_PLAIN = 64 };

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

static bool is_schema(const cJSON *node)
{
    return cJSON_IsObject(node) || cJSON_IsBool(node);
}

bool schema_has_shape(const cJSON *given, enum schema_shape shape, struct error *err)
{
    switch (shape) {
    case SHAPE_SCHEMA:
    case SHAPE_ITEMS:
        return is_schema(given) || (shape == SHAPE_ITEMS && cJSON_IsArray(given)) ||
               fail(err, "a schema must be a mapping, such as {type: object}");
    case SHAPE_SCHEMAS:
        return (cJSON_IsArray(given) && given->child) || fail(err, "must be a list of schemas");
    case SHAPE_NAMED_SCHEMAS:
    case SHAPE_PATTERN_SCHEMAS:
        return cJSON_IsObject(given) || fail(err, "must be a mapping of names to schemas");
    case SHAPE_DEPENDENCIES:
        return cJSON_IsObject(given) || fail(err, "must be a mapping of names to what they need");
    case SHAPE_NUMBER:
    case SHAPE_BOUND:
        return json_is_number(given) || (shape == SHAPE_BOUND && cJSON_IsBool(given)) ||
               fail(err, "must be a number");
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
    case SHAPE_REFERENCE:
        return cJSON_IsString(given) || fail(err, "must be text");
    default:
        return shape == SHAPE_ANY;
    }
}

const cJSON *schema_inner(const cJSON *given, const cJSON *inner)
{
    const struct keyword *keyword = schema_keyword(given->string);
    enum schema_shape shape = keyword ? keyword->shape : SHAPE_ANY;
    if (shape == SHAPE_SCHEMA || (shape == SHAPE_ITEMS && !cJSON_IsArray(given)))
        return inner ? NULL : given;
    if (shape < SHAPE_SCHEMAS || shape > SHAPE_DEPENDENCIES)
        return NULL;
    inner = inner ? inner->next : given->child;
    while (shape == SHAPE_DEPENDENCIES && is_list_of(inner, is_text))
        inner = inner->next;
    return inner;
}

bool schema_is_plain(const cJSON *schema)
{
    size_t count = 0;
    JSON_EACH (given, cJSON_IsObject(schema) ? schema : NULL) {
        const struct keyword *keyword = schema_keyword(given->string);
        if (++count > WIDEST_PLAIN || json_count(given) > WIDEST_PLAIN ||
            (keyword && keyword->run) || *given->string == '$' ||
            text_starts(given->string, "unevaluated"))
            return false;
        for (const cJSON *inner = NULL; (inner = schema_inner(given, inner));)
            if (!schema_is_plain(inner))
                return false;
    }
    return true;
}

static bool compiles(struct foreign *foreign, const char *pattern, struct error *err)
{
    return schema_match(foreign, pattern, "", err) != PATTERN_FAILED;
}

static bool vet(struct foreign *foreign, const cJSON *schema, struct error *err);

static bool vet_keyword(struct foreign *foreign, const cJSON *schema, const cJSON *given,
                        enum schema_shape shape, struct error *err)
{
    if (!schema_has_shape(given, shape, err))
        return false;
    if (shape == SHAPE_PATTERN)
        return compiles(foreign, given->valuestring, err);
    if (shape == SHAPE_REFERENCE)
        return schema_is_site(foreign, schema_resolve(foreign, schema)) ||
               fail(err, "must point to a schema inside this one, as \"#/$defs/NAME\" does");
    for (const cJSON *inner = NULL; (inner = schema_inner(given, inner));)
        if ((shape == SHAPE_PATTERN_SCHEMAS && !compiles(foreign, inner->string, err)) ||
            !vet(foreign, inner, err))
            return inner != given && cJSON_IsObject(given) && fail_in(err, "%s", inner->string);
    return true;
}

static bool vet(struct foreign *foreign, const cJSON *schema, struct error *err)
{
    if (!schema_spend(foreign) || !schema_has_shape(schema, SHAPE_SCHEMA, err))
        return false;
    JSON_EACH (given, schema) {
        const struct keyword *keyword = schema_keyword(given->string);
        if (keyword ? keyword->shape == SHAPE_UNCHECKED : !text_starts(given->string, "x-"))
            return fail(err, "\"%s\" would not be checked; leave it out", given->string);
        if (keyword && !vet_keyword(foreign, schema, given, keyword->shape, err))
            return fail_in(err, "%s", given->string);
    }
    return true;
}

bool schema_is_checkable(const cJSON *schema, struct error *err)
{
    AUTO_FOREIGN struct foreign foreign = {schema};
    error_set(err, "%s", "");
    bool sound = !schema || vet(&foreign, schema, err);
    return *foreign.gave_up.text ? fail(err, "%s", foreign.gave_up.text) : sound;
}
