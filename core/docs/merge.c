#include "core/docs/merge.h"

#include "core/docs/items.h"
#include "core/docs/patch.h"
#include "core/docs/schema.h"

struct merging {
    enum side winner;
    cJSON *conflicts;
    struct buf path;
};

static cJSON *merge_value(struct merging *merging, const cJSON *schema, const cJSON *base,
                          const cJSON *ours, const cJSON *theirs);

static void note_conflict(const struct merging *merging)
{
    if (merging->conflicts)
        json_push(merging->conflicts, json_string(buf_text(&merging->path)));
}

static cJSON *merge_at(struct merging *merging, const char *step, const cJSON *schema,
                       const cJSON *base, const cJSON *ours, const cJSON *theirs)
{
    size_t length = merging->path.length;
    buf_join(&merging->path, "/", step);
    cJSON *merged = merge_value(merging, schema, base, ours, theirs);
    buf_cut(&merging->path, length);
    return merged;
}

/* Whether the items that two lists share stand in different orders. */
static bool reordered(const struct items *from, const struct items *to)
{
    ssize_t last = -1;
    VEC_EACH (item, to->all) {
        ssize_t at = index_find(&from->index, item->id);
        if (at >= 0 && at < last)
            return true;
        last = MAX(last, at);
    }
    return false;
}

static cJSON *merge_items(struct merging *merging, const cJSON *schema, const struct items *base,
                          const struct items *ours, const struct items *theirs)
{
    bool our_order = reordered(base, ours);
    if (our_order && reordered(base, theirs) && reordered(ours, theirs)) {
        note_conflict(merging);
        our_order = merging->winner != SIDE_THEIRS;
    }
    const struct items *lead = our_order ? ours : theirs, *other = our_order ? theirs : ours;

    /* Items only in `other` keep their place before the next item that both lists have. */
    VEC(const char *) order = {0};
    for (size_t i = 0; i <= lead->all.count; i++) {
        bool end = i == lead->all.count;
        ssize_t stop =
            end ? (ssize_t)other->all.count : index_find(&other->index, lead->all.at[i].id);
        ssize_t first = stop;
        while (first > 0 && !items_find(lead, other->all.at[first - 1].id))
            first--;
        for (; first < stop; first++)
            VEC_PUSH(order, other->all.at[first].id);
        if (!end)
            VEC_PUSH(order, lead->all.at[i].id);
    }
    cJSON *merged = json_array();
    VEC_EACH (id, order)
        json_push(merged, merge_at(merging, *id, json_get(schema, "items"), items_find(base, *id),
                                   items_find(ours, *id), items_find(theirs, *id)));
    VEC_FREE(order);
    return merged;
}

static cJSON *merge_value(struct merging *merging, const cJSON *schema, const cJSON *base,
                          const cJSON *ours, const cJSON *theirs)
{
    if (json_equal(base, ours))
        return sketch_borrow(theirs);
    if (json_equal(base, theirs) || json_equal(ours, theirs))
        return sketch_borrow(ours);

    const char *key = json_text(schema, "x-key");
    if (key || json_true(schema, "uniqueItems")) {
        AUTO_ITEMS struct items was = items_of(base, key);
        AUTO_ITEMS struct items our = items_of(ours, key);
        AUTO_ITEMS struct items their = items_of(theirs, key);
        return merge_items(merging, schema, &was, &our, &their);
    }
    if (ours && theirs && json_get(schema, "properties") && !json_true(schema, "x-whole")) {
        cJSON *merged = json_object();
        JSON_EACH (property, json_get(schema, "properties")) {
            const char *name = property->string;
            json_set(merged, name,
                     merge_at(merging, name, property, json_get(base, name), json_get(ours, name),
                              json_get(theirs, name)));
        }
        return merged;
    }
    note_conflict(merging);
    bool yields =
        merging->winner == SIDE_THEIRS || (merging->winner == SIDE_OURS_ALONE && json_first(ours));
    return sketch_borrow(yields ? theirs : ours);
}

cJSON *merge_sketch(const cJSON *schema, const cJSON *base, const cJSON *ours, const cJSON *theirs,
                    enum side winner, cJSON *conflicts)
{
    struct merging merging = {.winner = winner, .conflicts = conflicts};
    cJSON *merged = merge_value(&merging, schema, base, ours, theirs);
    buf_free(&merging.path);
    schema_tidy(schema, merged);
    return merged;
}

cJSON *merge(const cJSON *schema, const cJSON *base, const cJSON *ours, const cJSON *theirs,
             enum side winner, cJSON *conflicts)
{
    AUTO_JSON cJSON *sketch = merge_sketch(schema, base, ours, theirs, winner, conflicts);
    cJSON *merged = json_copy(sketch);
    schema_tidy(schema, merged);
    return merged;
}
