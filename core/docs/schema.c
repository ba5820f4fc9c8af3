#include "core/docs/schema.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/docs/schema_walk.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { LONGEST_LIST = 700 };

static void spell_path(struct buf *out, const struct step *step)
{
    if (step->up)
        spell_path(out, step->up);
    if (step->key)
        buf_join(out, ".", step->key);
    else
        buf_format(out, "[%zu]", step->position);
}

bool schema_refuse(const struct check *check, const cJSON *node, const char *format, ...)
{
    if (!check->err && !check->where)
        return false;
    AUTO_BUF struct buf message = {0};
    spell_path(&message, check->at);
    buf_put(&message, message.length ? ": " : "");
    BUF_ARGUMENTS(&message, format);
    if (check->where)
        *check->where = node;
    return fail(check->err, "%s", buf_text(&message));
}

static bool may_go_on(const struct check *check)
{
    return !check->foreign || schema_spend(check->foreign);
}

static char *quoted(const cJSON *value)
{
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        return xstrdup(cJSON_IsArray(value) ? "a list" : "a mapping");
    AUTO_FREE char *text = json_print(value);
    size_t length = text_fit(text, 48);
    return xformat("%.*s%s", (int)length, text, text[length] ? "..." : "");
}

static bool is_type(const cJSON *value, const char *type)
{
    if (json_is_number(value))
        return isfinite(value->valuedouble) &&
               (text_same(type, "number") ||
                (text_same(type, "integer") && floor(value->valuedouble) == value->valuedouble));
    return text_same(type, cJSON_IsString(value)   ? "string"
                           : cJSON_IsBool(value)   ? "boolean"
                           : cJSON_IsArray(value)  ? "array"
                           : cJSON_IsObject(value) ? "object"
                                                   : "null");
}

static const char *type_in_words(const char *type)
{
    static const char *const words[][2] = {
        {"string", "text"},           {"integer", "a whole number"},
        {"number", "a number"},       {"array", "a list, such as [a, b]"},
        {"boolean", "true or false"}, {"object", "a mapping, such as {key: value}"},
    };
    for (size_t i = 0; i < COUNT(words); i++)
        if (text_same(type, words[i][0]))
            return words[i][1];
    return "null";
}

static bool check_type(const struct check *check, const cJSON *types, const cJSON *value)
{
    AUTO_BUF struct buf wanted = {0};
    bool several = cJSON_IsArray(types);
    for (const cJSON *type = several ? types->child : types; type;
         type = several ? type->next : NULL) {
        if (is_type(value, cJSON_GetStringValue(type)))
            return true;
        buf_join(&wanted, " or ", type_in_words(cJSON_GetStringValue(type)));
    }
    if (!wanted.length || !schema_has_shape(types, SHAPE_TYPES, NULL))
        return true;
    AUTO_FREE char *given = quoted(value);
    bool needs_quotes = text_same(cJSON_GetStringValue(types), "string") && json_first(value);
    return schema_refuse(check, value, "must be %s, not %s%s", wanted.data, given,
                         needs_quotes ? "; quote text that starts with [ or { or contains \": \""
                                      : "");
}

/* The length of a long number's digits, without a fraction that is all zeros. */
static size_t significant(const char *digits)
{
    const char *point = strchr(digits, '.');
    return point && !point[1 + strspn(point + 1, "0")] ? (size_t)(point - digits) : strlen(digits);
}

static bool same_value(const cJSON *a, const cJSON *b)
{
    if (json_equal(a, b))
        return true;
    return cJSON_IsRaw(a) && cJSON_IsRaw(b) &&
           significant(a->valuestring) == significant(b->valuestring) &&
           !strncmp(a->valuestring, b->valuestring, significant(a->valuestring));
}

static bool check_enum(const struct check *check, const cJSON *choices, const cJSON *value)
{
    JSON_EACH (choice, choices)
        if (same_value(choice, value))
            return true;
    if (!cJSON_IsArray(choices))
        return true;
    AUTO_BUF struct buf list = {0};
    JSON_EACH (choice, choices) {
        if (list.length > LONGEST_LIST) {
            buf_put(&list, " and others");
            break;
        }
        AUTO_FREE char *text =
            cJSON_IsString(choice) ? xstrdup(choice->valuestring) : json_print(choice);
        buf_join(&list, ", ", text);
    }
    AUTO_FREE char *given = quoted(value);
    return schema_refuse(check, value, "must be one of %s, not %s", buf_text(&list), given);
}

static bool is_line(const char *text)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        int32_t c;
        at += text_decode(text + at, length - at, &c);
        if (c != text_visible(c))
            return false;
    }
    return true;
}

static bool is_name(const char *text)
{
    return *text && is_line(text) && *text != ' ' && *text != '-' && text[strlen(text) - 1] != ' ';
}

static bool is_id(const char *text)
{
    return is_name(text) && !strpbrk(text, " /");
}

static bool is_variable(const char *text)
{
    return strspn(text, LETTERS "_") && !text[strspn(text, LETTERS DIGITS "_")];
}

static const struct format {
    const char *name;
    bool (*fits)(const char *text);
    const char *wanted;
} formats[] = {
    {"line", is_line, "one line, without control characters"},
    {"name", is_name, "one line that does not start with a space or a dash, or end with a space"},
    {"id", is_id, "one word, without slashes"},
    /* The message never quotes the value, which may be a pasted key. */
    {"variable", is_variable, "the name of an environment variable, such as LOCAL_KEY, not a key"},
};

static bool check_range(const struct check *check, const cJSON *schema, const cJSON *value,
                        double size, const char *const keywords[2], const char *unit)
{
    double low = json_number(schema, keywords[0], -HUGE_VAL);
    double high = json_number(schema, keywords[1], HUGE_VAL);
    if (*unit && size == 0 && low > 0)
        return schema_refuse(check, value, "must not be empty");
    return (size >= low && size <= high) ||
           schema_refuse(check, value, "must be at %s %.15g%s, not %.15g",
                         size < low ? "least" : "most", size < low ? low : high, unit, size);
}

/* A schema that names its dialect means nothing of ours by `format: id` or `x-key`. */
static const char *own_keyword(const struct check *check, const cJSON *schema, const char *name)
{
    return check->foreign && json_get(check->foreign->root, "$schema") ? NULL
                                                                       : json_text(schema, name);
}

static bool check_string(const struct check *check, const cJSON *schema, const cJSON *value)
{
    const char *text = value->valuestring, *format = own_keyword(check, schema, "format");
    if (!check_range(check, schema, value, (double)text_characters(text),
                     (const char *[]){"minLength", "maxLength"}, " characters"))
        return false;
    for (size_t i = 0; format && i < COUNT(formats); i++)
        if (text_same(format, formats[i].name) && !formats[i].fits(text))
            return schema_refuse(check, value, "must be %s", formats[i].wanted);
    return true;
}

bool schema_walk_part(const struct check *check, const cJSON *schema, const cJSON *part,
                      const char *key, size_t position)
{
    struct step step = {check->at, key, position};
    if (schema && check->seen)
        check->seen[position] = true;
    return schema_walk(&(struct check){&step, check->where, check->err, check->foreign}, schema,
                       part);
}

static const cJSON *identity_of(const cJSON *item, const char *key)
{
    return key ? json_get(item, key) : item;
}

/* Borrowed items differ from each other, so a few new ones are only compared with the rest. */
static bool plainly_unique(const cJSON *array, const char *key)
{
    enum { FEW = 8 };
    size_t fresh = 0;
    JSON_EACH (item, array) {
        if (sketch_borrows(item))
            continue;
        if (++fresh > FEW)
            return false;
        const cJSON *identity = identity_of(item, key);
        JSON_EACH (other, array)
            if (other != item && json_equal(identity, identity_of(other, key)))
                return false;
    }
    return true;
}

/* The same for equal values, whatever the order of their keys. */
static uint64_t digest(const cJSON *value)
{
    if (!value->child) {
        AUTO_FREE char *text = json_print(value);
        return text_hash(text, strlen(text));
    }
    uint64_t sum = 0, position = 0;
    JSON_EACH (part, value) {
        uint64_t pair[] = {digest(part), cJSON_IsObject(value)
                                             ? text_hash(part->string, strlen(part->string))
                                             : position++};
        sum += text_hash((const char *)pair, sizeof pair);
    }
    return sum;
}

static bool check_unique(const struct check *check, const cJSON *schema, const cJSON *array)
{
    const char *key = own_keyword(check, schema, "x-key");
    if ((!key && !json_true(schema, "uniqueItems")) || plainly_unique(array, key))
        return true;
    AUTO_JSON cJSON *kept = json_array();
    AUTO_INDEX struct index seen = {0};
    JSON_EACH (item, array) {
        if (!may_go_on(check))
            return false;
        const cJSON *identity = identity_of(item, key);
        AUTO_FREE char *mark =
            json_first(identity) ? xformat("#%" PRIx64, digest(identity)) : json_print(identity);
        if (!identity || index_add(&seen, json_push(kept, json_string(mark))->valuestring, 0))
            continue;
        AUTO_FREE char *text = json_print(identity);
        return schema_refuse(check, item, "%s%s%s is there twice; keep one%s", key ? key : "",
                             key ? " " : "", text, key ? ", or change the other" : "");
    }
    return true;
}

static bool check_array(const struct check *check, const cJSON *schema, const cJSON *array)
{
    if (!check_range(check, schema, array, (double)json_count(array),
                     (const char *[]){"minItems", "maxItems"}, " items"))
        return false;
    /* Draft 7 has a list under `items` where later drafts have `prefixItems`. */
    const cJSON *items = json_get(schema, "items");
    const cJSON *own = json_first(cJSON_IsArray(items) ? items : json_get(schema, "prefixItems"));
    const cJSON *rest = cJSON_IsArray(items) ? json_get(schema, "additionalItems") : items;
    size_t position = 0;
    JSON_EACH (item, array) {
        if (!schema_walk_part(check, own ? own : rest, item, NULL, position++))
            return false;
        own = own ? own->next : NULL;
    }
    return check_unique(check, schema, array);
}

static bool refuse_key(const struct check *check, const cJSON *schema, const cJSON *member)
{
    struct nearest nearest = {.word = member->string};
    AUTO_BUF struct buf known = {0};
    const cJSON *properties = json_get(schema, "properties");
    JSON_EACH (property, cJSON_IsObject(properties) ? properties : NULL) {
        if (known.length > LONGEST_LIST)
            break;
        text_consider(&nearest, property->string);
        buf_join(&known, ", ", property->string);
    }
    if (!nearest.best && cJSON_IsNull(member) && known.length)
        buf_put(&known, "; inside { }, quote text that contains a comma");
    if (nearest.best)
        return schema_refuse(check, member, "unknown key \"%s\"; did you mean \"%s\"?",
                             member->string, nearest.best);
    return schema_refuse(check, member, "unknown key \"%.60s\"; %s%s", member->string,
                         known.length ? "the keys are " : "there are no keys", buf_text(&known));
}

static bool check_object(const struct check *check, const cJSON *schema, const cJSON *object)
{
    const cJSON *others = json_get(schema, "additionalProperties");
    size_t position = 0;
    JSON_EACH (member, object) {
        if (!may_go_on(check))
            return false;
        const cJSON *property = schema_property(schema, member->string);
        if (property && json_get(object, member->string) != member)
            return schema_refuse(check, member, "duplicate key \"%s\"; keep one", member->string);
        if (!property && others && !schema_patterns_cover(check, schema, member->string)) {
            if (cJSON_IsFalse(others))
                return refuse_key(check, schema, member);
            property = others;
        }
        if (!schema_walk_part(check, property, member, member->string, position++))
            return false;
    }
    JSON_EACH (name, json_get(schema, "required")) {
        if (!may_go_on(check))
            return false;
        if (!cJSON_IsString(name) || json_get(object, name->valuestring))
            continue;
        AUTO_BUF struct buf choices = {0};
        json_join(&choices, json_get(schema_property(schema, name->valuestring), "enum"), ", ");
        return schema_refuse(check, object, "\"%s\" is missing%s%s", name->valuestring,
                             choices.length ? "; it is one of " : "", buf_text(&choices));
    }
    return true;
}

bool schema_walk_plain(const struct check *check, const cJSON *schema, const cJSON *value)
{
    if (cJSON_IsNull(value) && json_true(schema, "nullable"))
        return true;
    if (!check_type(check, json_get(schema, "type"), value) ||
        !check_enum(check, json_get(schema, "enum"), value))
        return false;
    if (json_get(schema, "const") && !same_value(json_get(schema, "const"), value)) {
        AUTO_FREE char *wanted = quoted(json_get(schema, "const"));
        return schema_refuse(check, value, "must be %s", wanted);
    }
    if (cJSON_IsString(value))
        return check_string(check, schema, value);
    if (json_is_number(value))
        return check_range(check, schema, value, value->valuedouble,
                           (const char *[]){"minimum", "maximum"}, "");
    if (cJSON_IsArray(value))
        return check_array(check, schema, value);
    return !cJSON_IsObject(value) || check_object(check, schema, value);
}

bool schema_walk(const struct check *check, const cJSON *schema, const cJSON *value)
{
    if (!schema || sketch_borrows(value))
        return true;
    if (schema->type & cJSON_False)
        return schema_refuse(check, value, "is not allowed");
    return (check->foreign ? schema_walk_foreign : schema_walk_plain)(check, schema, value);
}

bool schema_check_plain(const cJSON *schema, const cJSON *value, const char *path,
                        const cJSON **where, struct error *err)
{
    return schema_walk(&(struct check){&(struct step){.key = path}, where, err}, schema, value);
}

bool schema_check(const cJSON *schema, const cJSON *value, const char *path, const cJSON **where,
                  struct error *err)
{
    if (schema_is_plain(schema))
        return schema_check_plain(schema, value, path, where, err);
    AUTO_FOREIGN struct foreign foreign = {schema};
    struct check check = {&(struct step){.key = path}, where, err, &foreign};
    bool fits = schema_walk(&check, schema, value);
    return *foreign.gave_up.text ? schema_refuse(&check, value, "%s", foreign.gave_up.text) : fits;
}

const cJSON *schema_property(const cJSON *schema, const char *name)
{
    return json_get(json_get(schema, "properties"), name);
}
