#include "core/tools/app_actions.h"

#include "core/base/index.h"

struct actions {
    const cJSON **at;
    size_t count, room;
};

/* Those of `app` whose names `other` lacks. */
static struct actions only_in(const cJSON *app, const cJSON *other)
{
    AUTO_INDEX struct index names = {0};
    JSON_EACH (action, json_get(other, "actions"))
        index_add(&names, json_text_or(action, "name", ""), 0);
    struct actions own = {0};
    JSON_EACH (action, json_get(app, "actions"))
        if (index_find(&names, json_text(action, "name")) < 0)
            VEC_PUSH(own, action);
    return own;
}

/* NULL unless exactly one runs the same thing. */
static const cJSON *twin_of(const cJSON *action, struct actions among)
{
    const cJSON *twin = NULL;
    VEC_EACH (other, among) {
        if (!json_equal(json_get(action, "executor"), json_get(*other, "executor")))
            continue;
        if (twin)
            return NULL;
        twin = *other;
    }
    return twin;
}

cJSON *app_actions_renamed(const cJSON *before, const cJSON *after)
{
    cJSON *renames = json_object();
    struct actions gone = only_in(before, after), come = only_in(after, before);
    VEC_EACH (old, gone) {
        const cJSON *twin = twin_of(*old, come);
        if (twin && twin_of(twin, gone))
            json_set_text(renames, json_text(*old, "name"), json_text(twin, "name"));
    }
    VEC_FREE(gone);
    VEC_FREE(come);
    return renames;
}
