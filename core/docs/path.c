#include "core/docs/path.h"

#include "core/docs/patch.h"
#include "core/docs/schema.h"

/* The end of the step at `next`, or NULL for the last. An item's key may have slashes of its own.
 */
static const char *end_of_step(const struct spot *place, const char *next)
{
    const char *key = json_text(place->schema, "x-key"), *first = strchr(next, '/');
    for (const char *end = first; key && end && strchr(first + 1, '/');
         end = strchr(end + 1, '/')) {
        AUTO_FREE char *step = xstrndup(next, (size_t)(end - next));
        if (json_find_by(place->value, key, step))
            return end;
    }
    return first;
}

static struct spot item_at(const struct spot *list, const char *step, const char *name)
{
    int at = (int)strtol(step, NULL, 10);
    const cJSON *own = cJSON_GetArrayItem(json_get(list->schema, "prefixItems"), at);
    return (struct spot){list->value, cJSON_GetArrayItem(list->value, at), list->schema,
                         own ? own : json_get(list->schema, "items"), name};
}

static struct spot walk(const cJSON *schema, const cJSON *root, const char *path, bool opening)
{
    struct spot place = {.value = (cJSON *)root, .schema = schema};
    for (const char *next = path; next;) {
        const char *slash = end_of_step(&place, next);
        AUTO_FREE char *step = xstrndup(next, slash ? (size_t)(slash - next) : strlen(next));
        const char *key = json_text(place.schema, "x-key");
        if (opening)
            sketch_open(place.value);
        bool numbered = slash && !key && cJSON_IsArray(place.value) && strspn(step, "0123456789");
        place = numbered ? item_at(&place, step, next)
                         : (struct spot){
                               .parent = place.value,
                               .parent_schema = place.schema,
                               .value = key ? json_find_by(place.value, key, step)
                                            : json_get(place.value, step),
                               .schema = key ? json_get(place.schema, "items")
                                             : schema_property(place.schema, step),
                               .name = next,
                           };
        next = slash ? slash + 1 : NULL;
    }
    return place;
}

struct spot path_find(const cJSON *schema, const cJSON *root, const char *path)
{
    return walk(schema, root, path, false);
}

struct spot path_open(const cJSON *schema, cJSON *sketch, const char *path)
{
    return walk(schema, sketch, path, true);
}

void path_set(const struct spot *place, cJSON *value)
{
    if (schema_omits(place->parent_schema, place->name, value)) {
        cJSON_Delete(value);
        value = json_copy(json_get(place->schema, "default"));
    }
    json_set(place->parent, place->name, value);
}
