/* The parts of schema.h that reshape a value rather than check it. */
#include "core/docs/patch.h"
#include "core/docs/schema.h"

static bool is_empty(const cJSON *value)
{
    return !value || cJSON_IsNull(value) || cJSON_IsFalse(value) ||
           (cJSON_IsString(value) && !*value->valuestring) ||
           (cJSON_IsArray(value) && !value->child);
}

bool schema_omits(const cJSON *parent_schema, const char *name, const cJSON *value)
{
    if (!value || cJSON_IsNull(value))
        return true;
    const cJSON *schema = schema_property(parent_schema, name);
    return is_empty(value) && !json_get(schema, "default") &&
           !json_find(json_get(parent_schema, "required"), name);
}

void schema_tidy(const cJSON *schema, cJSON *value)
{
    if (sketch_borrows(value))
        return;
    const cJSON *items = json_get(schema, "items");
    if (cJSON_IsArray(value))
        JSON_EACH (item, value)
            schema_tidy(items, item);
    if (!cJSON_IsObject(value))
        return;
    /* Moving each known key to the end, in turn, sorts them. */
    JSON_EACH (property, json_get(schema, "properties")) {
        cJSON *member = json_get(value, property->string);
        if (schema_omits(schema, property->string, member)) {
            json_remove(value, member);
            member = json_set(value, property->string, json_copy(json_get(property, "default")));
        }
        if (member) {
            schema_tidy(property, member);
            json_push(value, cJSON_DetachItemViaPointer(value, member));
        }
    }
}

cJSON *schema_narrow(const cJSON *schema, bool (*matters)(const cJSON *, const char *),
                     const char *subject)
{
    cJSON *narrow = sketch_of(schema), *properties = sketch_open(json_get(narrow, "properties"));
    for (cJSON *property = json_first(properties), *next; property; property = next) {
        next = property->next;
        if (!matters(property, subject))
            json_remove(properties, property);
    }
    return narrow;
}

static bool may_carry(const cJSON *schema, const char *mark)
{
    JSON_EACH (property, json_get(schema, "properties"))
        if (may_carry(property, mark))
            return true;
    return schema && (json_get(schema, mark) || may_carry(json_get(schema, "items"), mark));
}

static cJSON *project_items(const cJSON *schema, const cJSON *array, const char *mark)
{
    const char *key = json_text(schema, "x-key");
    if (!json_first(array) || !may_carry(schema, mark))
        return NULL;
    AUTO_JSON cJSON *each = schema_narrow(json_get(schema, "items"), may_carry, mark);
    cJSON *by_key = NULL; /* so that reordering is not a change */
    JSON_EACH (item, array) {
        cJSON *part = schema_project(each, item, mark);
        if (!part)
            continue;
        by_key = by_key ? by_key : json_object();
        cJSON_AddItemToObject(by_key, json_text_or(item, key, ""), part);
    }
    return by_key;
}

cJSON *schema_project(const cJSON *schema, const cJSON *value, const char *mark)
{
    if (json_text(schema, "x-key"))
        return project_items(schema, value, mark);
    cJSON *marked = NULL;
    JSON_EACH (property, json_get(schema, "properties")) {
        const cJSON *member = json_get(value, property->string);
        if (is_empty(member))
            continue;
        const char *sibling = json_text(property, mark);
        bool carries = json_true(property, mark) || (sibling && json_get(value, sibling));
        cJSON *part = carries ? json_copy(member) : schema_project(property, member, mark);
        if (part) {
            marked = marked ? marked : json_object();
            json_set(marked, property->string, part);
        }
    }
    return marked;
}
