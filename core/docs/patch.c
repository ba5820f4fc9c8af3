#include "core/docs/patch.h"

#include <stdint.h>

#include "core/docs/pairs.h"

/* Each splice costs a walk along its list, so more changes than this to one become one splice. */
enum { MOST_SPLICES = 16 };

cJSON *sketch_borrow(const cJSON *original)
{
    if (!json_first(original))
        return json_copy(original);
    return cJSON_IsArray(original) ? cJSON_CreateArrayReference(original->child)
                                   : cJSON_CreateObjectReference(original->child);
}

/* An array ignores the key, and an object is not searched for it. */
static void append(cJSON *parent, const char *key, cJSON *child)
{
    if (cJSON_IsObject(parent))
        xreplace(&child->string, key);
    json_push(parent, child);
}

static cJSON *open_with(cJSON *part, cJSON *(*borrow)(const cJSON *))
{
    if (!sketch_borrows(part))
        return part;
    const cJSON *child = part->child;
    part->child = NULL;
    part->type &= ~cJSON_IsReference;
    for (; child; child = child->next)
        append(part, child->string, borrow(child));
    return part;
}

cJSON *sketch_open(cJSON *part)
{
    return open_with(part, sketch_borrow);
}

static cJSON *borrow_even_text(const cJSON *original)
{
    return cJSON_IsString(original) ? cJSON_CreateStringReference(original->valuestring)
                                    : sketch_borrow(original);
}

cJSON *sketch_open_lightly(cJSON *part)
{
    return open_with(part, borrow_even_text);
}

cJSON *sketch_of(const cJSON *original)
{
    return sketch_open(sketch_borrow(original));
}

static cJSON *empty_like(const cJSON *parent)
{
    return cJSON_IsArray(parent) ? json_array() : json_object();
}

cJSON *sketch_toward(const cJSON *original, const cJSON *target)
{
    cJSON *sketch = json_object();
    JSON_EACH (field, target) {
        const cJSON *old = json_get(original, field->string);
        if (!cJSON_IsArray(old) || !cJSON_IsArray(field)) {
            append(sketch, field->string, json_copy(field));
            continue;
        }
        if (pair_same((struct pair){old, field})) {
            append(sketch, field->string, sketch_borrow(old));
            continue;
        }
        cJSON *list = json_array_at(sketch, field->string);
        AUTO_PAIRS struct pairs pairs = pairs_of(old, field);
        VEC_EACH (pair, pairs)
            json_push(list, pair_same(*pair) ? sketch_borrow(pair->from) : json_copy(pair->to));
    }
    return sketch;
}

struct way {
    const struct way *up;
    size_t position;
};

/* Puts copies of `count` children of `parent`, from `first` on. */
static void add_splice(cJSON *patch, const struct way *way, size_t cut, const cJSON *parent,
                       const cJSON *first, size_t count)
{
    cJSON *splice = json_push(patch, json_object());
    for (cJSON *at = json_array_at(splice, "at"); way; way = way->up)
        json_insert(at, 0, cJSON_CreateNumber((double)way->position));
    json_set_number(splice, "cut", (double)cut);
    for (cJSON *put = json_set(splice, "put", empty_like(parent)); first && count--;
         first = first->next)
        json_push(put, json_copy(first));
}

/* One splice for these pairs. It leaves `way` after them. */
static void replace(cJSON *patch, struct way *way, const cJSON *parent, const struct pair *pair,
                    const struct pair *end)
{
    const cJSON *first = NULL;
    size_t cut = 0, put = 0;
    for (; pair < end; pair++) {
        cut += !!pair->from;
        put += !!pair->to;
        first = first ? first : pair->to;
    }
    add_splice(patch, way, cut, parent, first, put);
    way->position += put;
}

static void compare(cJSON *patch, const struct way *up, const cJSON *from, const cJSON *to)
{
    if (from->child == to->child)
        return;
    AUTO_PAIRS struct pairs pairs = pairs_of(from, to);
    const struct pair *end = pairs.at + pairs.count;
    bool in_list = cJSON_IsArray(to);
    struct way way = {up, 0};
    size_t splices = 0;
    for (const struct pair *pair = pairs.at, *next; pair < end; pair = next) {
        next = pair + 1;
        if (in_list && pair_same(*pair)) {
            way.position++;
        } else if (in_list && ++splices > MOST_SPLICES) {
            while (pair_same(end[-1]))
                end--;
            replace(patch, &way, to, pair, next = end);
        } else if (pair_alike(*pair)) {
            compare(patch, &way, pair->from, pair->to);
            way.position++;
        } else {
            while (next < end && !pair_alike(*next))
                next++;
            replace(patch, &way, to, pair, next);
        }
    }
}

cJSON *patch_between(const cJSON *from, const cJSON *to)
{
    cJSON *patch = json_array();
    compare(patch, NULL, from, to);
    return patch;
}

/* Appends up to `count` children of `from`, starting with `child`, to `to`. */
static void transfer(cJSON *to, cJSON *from, cJSON *child, size_t count)
{
    for (cJSON *next; child && count--; child = next) {
        next = child->next;
        json_push(to, cJSON_DetachItemViaPointer(from, child));
    }
}

/* Leaves the splice as its own reverse. */
static void apply_splice(cJSON *parent, cJSON *splice)
{
    const cJSON *at = json_first(json_get(splice, "at"));
    for (; at->next; at = at->next)
        parent = cJSON_GetArrayItem(parent, at->valueint);
    cJSON *put = json_get(splice, "put"), *taken = empty_like(parent);
    AUTO_JSON cJSON *rest = json_array();
    transfer(rest, parent, cJSON_GetArrayItem(parent, at->valueint), SIZE_MAX);
    transfer(taken, rest, rest->child, (size_t)json_long(splice, "cut", 0));
    json_set_number(splice, "cut", (double)json_count(put));
    transfer(parent, put, put->child, SIZE_MAX);
    transfer(parent, rest, rest->child, SIZE_MAX);
    json_set(splice, "put", taken);
}

cJSON *patch_apply(cJSON *tree, cJSON *patch)
{
    cJSON *reverse = json_array();
    while (patch->child) {
        cJSON *splice = cJSON_DetachItemViaPointer(patch, patch->child);
        apply_splice(tree, splice);
        json_insert(reverse, 0, splice);
    }
    cJSON_Delete(patch);
    return reverse;
}
