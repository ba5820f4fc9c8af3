#include "core/docs/items.h"

struct items items_of(const cJSON *array, const char *key)
{
    struct items items = {0};
    JSON_EACH (item, array) {
        if (!key)
            VEC_PUSH(items.printed, json_print(item));
        const char *id = key ? json_text_or(item, key, "") : VEC_LAST(items.printed);
        index_add(&items.index, id, items.all.count);
        VEC_PUSH(items.all, (struct item){item, id});
    }
    return items;
}

const cJSON *items_find(const struct items *items, const char *id)
{
    size_t at = (size_t)index_find(&items->index, id);
    return at < items->all.count ? items->all.at[at].value : NULL;
}

void items_free(struct items *items)
{
    VEC_FREE_ALL(items->printed, free);
    VEC_FREE(items->all);
    index_free(&items->index);
}
