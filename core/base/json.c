#include "core/base/json.h"

#include <limits.h>
#include <math.h>

#include "core/base/text.h"

cJSON *json_get(const cJSON *object, const char *key)
{
    if (!object || !key || !(object->type & cJSON_Object))
        return NULL;
    /* This is the program's hottest loop, and the first byte rules out most keys. */
    for (cJSON *member = object->child; member; member = member->next)
        if (member->string && *member->string == *key && strcmp(member->string, key) == 0)
            return member;
    return NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

const char *json_text_or(const cJSON *object, const char *key, const char *fallback)
{
    const char *text = json_text(object, key);
    return text ? text : fallback;
}

bool json_is_number(const cJSON *json)
{
    return cJSON_IsNumber(json) || cJSON_IsRaw(json);
}

const char *json_filled(const cJSON *object, const char *key)
{
    return text_filled(json_text(object, key));
}

double json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *item = json_get(object, key);
    return json_is_number(item) ? item->valuedouble : fallback;
}

long json_long(const cJSON *object, const char *key, long fallback)
{
    const double limit = (double)(LONG_MAX >> 10);
    double number = json_number(object, key, NAN);
    return isnan(number) ? fallback : (long)CLAMP(number, -limit, limit);
}

bool json_true(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

size_t json_count(const cJSON *parent)
{
    return (size_t)cJSON_GetArraySize(parent);
}

cJSON *json_find(const cJSON *array, const char *text)
{
    JSON_EACH (item, array)
        if (text && text_same(cJSON_GetStringValue(item), text))
            return item;
    return NULL;
}

cJSON *json_find_by(const cJSON *array, const char *key, const char *text)
{
    JSON_EACH (item, array)
        if (text && text_same(json_text(item, key), text))
            return item;
    return NULL;
}

/* cJSON_Compare visits each object twice, which is exponential in the depth. */
bool json_equal(const cJSON *a, const cJSON *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (json_is_number(a) && json_is_number(b) && !(cJSON_IsRaw(a) && cJSON_IsRaw(b)))
        return a->valuedouble == b->valuedouble;
    if ((a->type & 0xff) != (b->type & 0xff) || !text_same(a->valuestring, b->valuestring))
        return false;
    const cJSON *x = a->child, *y = b->child;
    for (; x && y && x != y; x = x->next, y = y->next) {
        bool aligned = cJSON_IsArray(a) || text_same(x->string, y->string);
        /* With a key repeated in `a`, equal counts do not mean equal keys. */
        if (!aligned && !json_get(a, y->string))
            return false;
        if (!json_equal(x, aligned ? y : json_get(b, x->string)))
            return false;
    }
    return x == y;
}

void json_join(struct buf *out, const cJSON *array, const char *separator)
{
    JSON_EACH (item, array)
        if (cJSON_IsString(item))
            buf_format(out, "%s%s", item->valuestring, item->next ? separator : "");
}

cJSON *json_object(void)
{
    return cJSON_CreateObject();
}

cJSON *json_array(void)
{
    return cJSON_CreateArray();
}

cJSON *json_string(const char *text)
{
    return cJSON_CreateString(text);
}

cJSON *json_copy(const cJSON *json)
{
    return cJSON_Duplicate(json, true);
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
    cJSON *old = json_get(object, key);
    if (!value) {
        json_remove(object, old);
    } else if (old) {
        xreplace(&value->string, key);
        cJSON_ReplaceItemViaPointer(object, old, value);
    } else {
        cJSON_AddItemToObject(object, key, value);
    }
    return value;
}

void json_set_text(cJSON *object, const char *key, const char *text)
{
    json_set(object, key, text ? json_string(text) : NULL);
}

void json_set_number(cJSON *object, const char *key, double number)
{
    json_set(object, key, cJSON_CreateNumber(number));
}

void json_set_bool(cJSON *object, const char *key, bool value)
{
    json_set(object, key, cJSON_CreateBool(value));
}

cJSON *json_push(cJSON *array, cJSON *value)
{
    cJSON_AddItemToArray(array, value);
    return value;
}

/* Linked by hand: in some releases cJSON_InsertItemInArray refuses every index but the first. */
void json_insert(cJSON *array, size_t index, cJSON *value)
{
    cJSON *after = array->child;
    for (; after && index; index--)
        after = after->next;
    if (!after) {
        json_push(array, value);
        return;
    }
    value->next = after;
    value->prev = after->prev;
    after->prev = value;
    *(after == array->child ? &array->child : &value->prev->next) = value;
}

void json_remove(cJSON *parent, cJSON *item)
{
    if (item)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, item));
}

cJSON *json_array_at(cJSON *object, const char *key)
{
    cJSON *array = json_get(object, key);
    return cJSON_IsArray(array) ? array : json_set(object, key, json_array());
}

cJSON *json_object_at(cJSON *object, const char *key)
{
    cJSON *member = json_get(object, key);
    return cJSON_IsObject(member) ? member : json_set(object, key, json_object());
}
