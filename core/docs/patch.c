#include "core/docs/patch.h"

#include "core/base/text.h"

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

cJSON *sketch_open(cJSON *part)
{
    if (!sketch_borrows(part))
        return part;
    const cJSON *child = part->child;
    part->child = NULL;
    part->type &= ~cJSON_IsReference;
    for (; child; child = child->next)
        append(part, child->string, sketch_borrow(child));
    return part;
}

cJSON *sketch_of(const cJSON *original)
{
    return sketch_open(sketch_borrow(original));
}

static cJSON *empty_like(const cJSON *parent)
{
    return cJSON_IsArray(parent) ? json_array() : json_object();
}

/* Whether one child of `parent` can be made the other by changing only what is inside it. */
static bool alike(const cJSON *parent, const cJSON *a, const cJSON *b)
{
    return (a->type & 0xff) == (b->type & 0xff) &&
           (cJSON_IsArray(parent) || text_same(a->string, b->string)) &&
           (a->child || b->child || json_equal(a, b));
}

/* Unlike json_equal, this minds the order of keys. */
static bool same(const cJSON *parent, const cJSON *a, const cJSON *b)
{
    if (!alike(parent, a, b))
        return false;
    const cJSON *x = a->child, *y = b->child;
    for (; x && y && x != y; x = x->next, y = y->next)
        if (!same(a, x, y))
            return false;
    return x == y;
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

/* One splice, for all that lies between the two lists' common start and their common end. */
static void resize(cJSON *patch, const struct way *up, const cJSON *from, const cJSON *to)
{
    size_t cut = json_count(from), put = json_count(to);
    struct way way = {up, 0};
    const cJSON *a = from->child, *b = to->child;
    for (; a && b && same(from, a, b); a = a->next, b = b->next, cut--, put--)
        way.position++;
    if (a && b)
        for (const cJSON *x = from->child->prev, *y = to->child->prev;
             cut && put && same(from, x, y); x = x->prev, y = y->prev, cut--)
            put--;
    add_splice(patch, &way, cut, to, b, put);
}

static void compare(cJSON *patch, const struct way *up, const cJSON *from, const cJSON *to)
{
    if (from->child == to->child)
        return;
    if (json_count(from) != json_count(to)) {
        resize(patch, up, from, to);
        return;
    }
    struct way way = {up, 0};
    for (const cJSON *a = from->child, *b = to->child; a && b; a = a->next, b = b->next) {
        if (alike(from, a, b))
            compare(patch, &way, a, b);
        else
            add_splice(patch, &way, 1, to, b, 1);
        way.position++;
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
