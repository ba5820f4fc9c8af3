/* The keywords that only other people's schemas use, and the table of them all. */
#include <float.h>
#include <math.h>

#include "core/base/text.h"
#include "core/docs/schema_walk.h"

enum verdict { VERDICT_NO, VERDICT_PERHAPS, VERDICT_YES };

/* A branch's failure is not yet the value's. `seen` is for a branch that counts as covering it. */
static enum verdict judge(const struct test *test, const cJSON *schema, const cJSON *value,
                          bool *seen, struct error *why)
{
    struct foreign *foreign = test->check->foreign;
    size_t doubts = foreign->doubts;
    if (schema_walk(&(struct check){test->check->at, NULL, why, foreign, seen}, schema, value))
        return doubts == foreign->doubts ? VERDICT_YES : VERDICT_PERHAPS;
    foreign->doubts = doubts;
    return VERDICT_NO;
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
    size_t possible = 0, certain = 0;
    JSON_EACH (branch, test->given) {
        struct error why = {""};
        enum verdict verdict = judge(test, branch, test->value, test->check->seen, &why);
        possible += verdict != VERDICT_NO;
        certain += verdict == VERDICT_YES;
        if (possible && !only_one && !test->check->seen)
            return true;
        if (!verdict && reasons.length < sizeof why.text)
            buf_join(&reasons, "; or ", why.text);
    }
    if (!possible)
        return schema_refuse(test->check, test->value, "fits no choice of %s (%s)",
                             test->given->string, buf_text(&reasons));
    return !only_one || certain <= 1 ||
           schema_refuse(test->check, test->value, "must fit one choice of oneOf, not %zu",
                         certain);
}

static bool negate(const struct test *test)
{
    return judge(test, test->given, test->value, NULL, NULL) != VERDICT_YES ||
           schema_refuse(test->check, test->value, "fits what \"not\" rules out");
}

static bool branch_on(const struct test *test)
{
    enum verdict verdict = judge(test, test->given, test->value, test->check->seen, NULL);
    return verdict == VERDICT_PERHAPS ||
           schema_walk(test->check, json_get(test->schema, verdict ? "then" : "else"), test->value);
}

static bool follow(const struct test *test)
{
    const cJSON *target = schema_resolve(test->check->foreign, test->schema);
    test->check->foreign->doubts += !target;
    return schema_walk(test->check, target, test->value);
}

static bool match(const struct test *test)
{
    const char *pattern = test->given->valuestring;
    return schema_match(test->check->foreign, pattern, test->value->valuestring, NULL) !=
               PATTERN_ABSENT ||
           schema_refuse(test->check, test->value, "must match %s", pattern);
}

/* In draft 4 and OpenAPI 3.0 it is a switch on `minimum` or `maximum`. */
static bool exceed(const struct test *test)
{
    bool above = text_same(test->given->string, "exclusiveMinimum");
    const cJSON *given = cJSON_IsTrue(test->given)
                             ? json_get(test->schema, above ? "minimum" : "maximum")
                             : test->given;
    if (!json_is_number(given))
        return true;
    double number = test->value->valuedouble, bound = given->valuedouble;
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

static bool contain(const struct test *test)
{
    double least = json_number(test->schema, "minContains", 1);
    double most = json_number(test->schema, "maxContains", HUGE_VAL), possible = 0, certain = 0;
    size_t position = 0;
    JSON_EACH (item, test->value) {
        enum verdict verdict = judge(test, test->given, item, NULL, NULL);
        possible += verdict != VERDICT_NO;
        certain += verdict == VERDICT_YES;
        if (verdict && test->check->seen)
            test->check->seen[position] = true;
        position++;
    }
    if (possible == 0 && least > 0)
        return schema_refuse(test->check, test->value, "has no item that fits \"contains\"");
    return (possible >= least && certain <= most) ||
           schema_refuse(test->check, test->value,
                         "must have at %s %.15g of the items that fit \"contains\", not %.15g",
                         possible < least ? "least" : "most", possible < least ? least : most,
                         possible);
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
        if (!judge(test, test->given, name, NULL, &why))
            return schema_refuse(test->check, member, "the key \"%.60s\" is not allowed (%s)",
                                 member->string, why.text);
    }
    return true;
}

bool schema_patterns_cover(const struct check *check, const cJSON *schema, const char *key)
{
    const cJSON *patterns = check->foreign ? json_get(schema, "patternProperties") : NULL;
    JSON_EACH (entry, cJSON_IsObject(patterns) ? patterns : NULL)
        if (schema_match(check->foreign, entry->string, key, NULL) != PATTERN_ABSENT)
            return true;
    return false;
}

static bool match_keys(const struct test *test)
{
    size_t position = 0;
    JSON_EACH (member, test->value) {
        JSON_EACH (entry, test->given)
            if (!schema_spend(test->check->foreign) ||
                (schema_match(test->check->foreign, entry->string, member->string, NULL) ==
                     PATTERN_FOUND &&
                 !schema_walk_part(test->check, entry, member, member->string, position)))
                return false;
        position++;
    }
    return true;
}

/* Each entry is a list of the other keys that a key needs, or a schema for the whole. */
static bool depend(const struct test *test)
{
    JSON_EACH (entry, test->given) {
        if (!schema_spend(test->check->foreign))
            return false;
        if (!json_get(test->value, entry->string))
            continue;
        if (!cJSON_IsArray(entry) && !schema_walk(test->check, entry, test->value))
            return false;
        JSON_EACH (name, cJSON_IsArray(entry) ? entry : NULL)
            if (!schema_spend(test->check->foreign) ||
                (cJSON_IsString(name) && !json_get(test->value, name->valuestring)))
                return schema_refuse(test->check, test->value,
                                     "\"%s\" is missing, and \"%s\" needs it",
                                     cJSON_IsString(name) ? name->valuestring : "", entry->string);
    }
    return true;
}

/* Those without `run` are checked in schema.c, serve another keyword, or are remarks. */
static const struct keyword keywords[] = {
    {"type", SHAPE_TYPES},
    {"description", SHAPE_ANY},
    {"properties", SHAPE_NAMED_SCHEMAS},
    {"required", SHAPE_NAMES},
    {"additionalProperties", SHAPE_SCHEMA},
    {"enum", SHAPE_LIST},
    {"const", SHAPE_ANY},
    {"items", SHAPE_ITEMS},
    {"prefixItems", SHAPE_SCHEMAS},
    {"additionalItems", SHAPE_SCHEMA},
    {"nullable", SHAPE_BOOLEAN},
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
    {"exclusiveMinimum", SHAPE_BOUND, exceed, cJSON_Number | cJSON_Raw},
    {"exclusiveMaximum", SHAPE_BOUND, exceed, cJSON_Number | cJSON_Raw},
    {"multipleOf", SHAPE_POSITIVE, divide, cJSON_Number | cJSON_Raw},
    {"contains", SHAPE_SCHEMA, contain, cJSON_Array},
    {"minProperties", SHAPE_NUMBER, count_keys, cJSON_Object},
    {"maxProperties", SHAPE_NUMBER, count_keys, cJSON_Object},
    {"propertyNames", SHAPE_SCHEMA, name_keys, cJSON_Object},
    {"patternProperties", SHAPE_PATTERN_SCHEMAS, match_keys, cJSON_Object},
    {"dependentRequired", SHAPE_DEPENDENCIES, depend, cJSON_Object},
    {"dependentSchemas", SHAPE_NAMED_SCHEMAS, depend, cJSON_Object},
    {"dependencies", SHAPE_DEPENDENCIES, depend, cJSON_Object},
    {"minContains", SHAPE_NUMBER},
    {"maxContains", SHAPE_NUMBER},
    {"unevaluatedProperties", SHAPE_SCHEMA},
    {"unevaluatedItems", SHAPE_SCHEMA},
    {"$dynamicRef", SHAPE_UNCHECKED},
    {"$recursiveRef", SHAPE_UNCHECKED},
    {"$schema", SHAPE_ANY},
    {"$anchor", SHAPE_ANY},
    {"$dynamicAnchor", SHAPE_ANY},
    {"format", SHAPE_ANY},
    {"contentEncoding", SHAPE_ANY},
    {"contentMediaType", SHAPE_ANY},
    {"contentSchema", SHAPE_ANY},
    {"discriminator", SHAPE_ANY},
    {"example", SHAPE_ANY},
    {"enumNames", SHAPE_ANY},
    {"enumDescriptions", SHAPE_ANY},
    {"markdownDescription", SHAPE_ANY},
    {"propertyOrdering", SHAPE_ANY},
    {"$id", SHAPE_ANY},
    {"$comment", SHAPE_ANY},
    {"title", SHAPE_ANY},
    {"default", SHAPE_ANY},
    {"examples", SHAPE_ANY},
    {"deprecated", SHAPE_ANY},
    {"readOnly", SHAPE_ANY},
    {"writeOnly", SHAPE_ANY},
};

const struct keyword *schema_keyword(const char *name)
{
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (*keywords[i].name == *name && text_same(keywords[i].name, name))
            return &keywords[i];
    return NULL;
}

static bool run_keywords(const struct check *check, const cJSON *schema, const cJSON *value)
{
    JSON_EACH (given, cJSON_IsObject(schema) ? schema : NULL) {
        const struct keyword *keyword = schema_keyword(given->string);
        if (!keyword || (keyword->types && !(keyword->types & value->type)))
            continue;
        if (!schema_has_shape(given, keyword->shape, NULL))
            check->foreign->doubts++;
        else if (keyword->run && !keyword->run(&(struct test){check, schema, given, value}))
            return false;
    }
    return true;
}

static bool check_unseen(const struct check *check, const cJSON *schema, const cJSON *value)
{
    size_t position = 0;
    JSON_EACH (part, value) {
        const char *key = cJSON_IsObject(value) ? part->string : NULL;
        if (!check->seen[position] && !schema_walk_part(check, schema, part, key, position))
            return false;
        position++;
    }
    return true;
}

/* What a schema has covered counts for those around it only if the value fits it. */
bool schema_walk_foreign(const struct check *check, const cJSON *schema, const cJSON *value)
{
    struct foreign *foreign = check->foreign;
    if (!schema_spend(foreign))
        return false;
    if (foreign->depth >= SCHEMA_DEPTH)
        return fail(&foreign->gave_up,
                    "gave up %d schemas deep: a $ref leads back to itself, or the value is nested "
                    "too far",
                    SCHEMA_DEPTH);
    const cJSON *rest =
        json_get(schema, cJSON_IsArray(value) ? "unevaluatedItems" : "unevaluatedProperties");
    size_t count = rest || check->seen ? json_count(value) : 0, doubts = foreign->doubts;
    AUTO_FREE bool *seen = count ? xcalloc(count, sizeof *seen) : NULL;
    struct check own = {check->at, check->where, check->err, foreign, seen};
    foreign->depth++;
    bool fits = schema_walk_plain(&own, schema, value) && run_keywords(&own, schema, value) &&
                (!rest || !seen || doubts != foreign->doubts || check_unseen(&own, rest, value));
    foreign->depth--;
    for (size_t i = 0; fits && seen && check->seen && i < count; i++)
        check->seen[i] |= seen[i];
    return fits;
}
