#include "core/docs/pairs.h"

#include "core/base/text.h"

/* How many times over the lists may be searched for where they meet again. */
enum { SEARCHES = 8 };

bool pair_alike(struct pair pair)
{
    const cJSON *a = pair.from, *b = pair.to;
    return a && b && (a->type & 0xff) == (b->type & 0xff) &&
           (a->child || b->child || json_equal(a, b));
}

bool pair_same(struct pair pair)
{
    if (!pair_alike(pair))
        return false;
    bool keyed = pair.from->type & cJSON_Object;
    const cJSON *a = pair.from->child, *b = pair.to->child;
    for (; a && b && a != b; a = a->next, b = b->next)
        if ((keyed && !text_same(a->string, b->string)) || !pair_same((struct pair){a, b}))
            return false;
    return a == b;
}

/* A tidy item starts with its id or its name. */
static bool akin(const cJSON *a, const cJSON *b, bool keyed)
{
    if (keyed)
        return text_same(a->string, b->string);
    return a->child && b->child ? a->child == b->child || json_equal(a->child, b->child)
                                : json_equal(a, b);
}

/* How many to pass over, in `a` if positive and in `b` if negative, to bring the two into step. */
static long slip(const cJSON *a, const cJSON *b, bool keyed, size_t *patience)
{
    const cJSON *x = a, *y = b;
    for (long distance = 0; (x || y) && *patience; distance++, --*patience) {
        if (x && akin(x, b, keyed))
            return distance;
        if (y && distance && akin(a, y, keyed))
            return -distance;
        x = x ? x->next : NULL;
        y = y ? y->next : NULL;
    }
    return 0;
}

struct pairs pairs_of(const cJSON *from, const cJSON *to)
{
    struct pairs pairs = {0};
    size_t patience = SEARCHES * (json_count(from) + 1);
    const cJSON *a = json_first(from), *b = json_first(to);
    bool keyed = cJSON_IsObject(from);
    while (a || b) {
        long skip = !b ? 1 : !a ? -1 : slip(a, b, keyed, &patience);
        if (!skip && a && b && (!keyed || akin(a, b, keyed))) {
            VEC_PUSH(pairs, (struct pair){a, b});
            a = a->next;
            b = b->next;
            continue;
        }
        for (skip += !skip; a && skip > 0; skip--, a = a->next)
            VEC_PUSH(pairs, (struct pair){a, NULL});
        for (; b && skip < 0; skip++, b = b->next)
            VEC_PUSH(pairs, (struct pair){NULL, b});
    }
    return pairs;
}

void pairs_free(struct pairs *pairs)
{
    VEC_FREE(*pairs);
}
