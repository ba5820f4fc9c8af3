#include "core/docs/merge.h"

#include "core/base/index.h"
#include "core/docs/schema.h"

struct merging {
    enum side winner;
    cJSON *conflicts;
    struct buf path;
};

/* An array with each item's identity: its key, or else its whole value. */
struct listing {
    VEC(const cJSON *) items;
    VEC(char *) ids;
    struct index index;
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

static struct listing list_items(const cJSON *array, const char *key)
{
    struct listing listing = {0};
    JSON_EACH (item, array) {
        VEC_PUSH(listing.items, item);
        VEC_PUSH(listing.ids, key ? xstrdup(json_text_or(item, key, "")) : json_print(item));
        index_add(&listing.index, VEC_LAST(listing.ids), listing.ids.count - 1);
    }
    return listing;
}

static void listing_free(struct listing *listing)
{
    VEC_EACH (id, listing->ids)
        free(*id);
    VEC_FREE(listing->ids);
    VEC_FREE(listing->items);
    index_free(&listing->index);
}

static ssize_t position_in(const struct listing *listing, const char *id)
{
    return listing->ids.count ? index_find(&listing->index, id) : -1;
}

static const cJSON *item_in(const struct listing *listing, const char *id)
{
    size_t at = (size_t)position_in(listing, id);
    return at < listing->items.count ? listing->items.at[at] : NULL;
}

/* Whether the items that two lists share stand in different orders. */
static bool reordered(const struct listing *from, const struct listing *to)
{
    ssize_t last = -1;
    VEC_EACH (id, to->ids) {
        ssize_t at = position_in(from, *id);
        if (at >= 0 && at < last)
            return true;
        last = MAX(last, at);
    }
    return false;
}

static cJSON *merge_items(struct merging *merging, const cJSON *schema, const struct listing *base,
                          const struct listing *ours, const struct listing *theirs)
{
    bool our_order = reordered(base, ours);
    if (our_order && reordered(base, theirs) && reordered(ours, theirs)) {
        note_conflict(merging);
        our_order = merging->winner != SIDE_THEIRS;
    }
    const struct listing *lead = our_order ? ours : theirs, *other = our_order ? theirs : ours;

    /* Items only in `other` keep their place before the next item that both lists have. */
    VEC(const char *) order = {0};
    for (size_t i = 0; i <= lead->ids.count; i++) {
        bool end = i == lead->ids.count;
        ssize_t stop = end ? (ssize_t)other->ids.count : position_in(other, lead->ids.at[i]);
        ssize_t first = stop;
        while (first > 0 && !item_in(lead, other->ids.at[first - 1]))
            first--;
        for (; first < stop; first++)
            VEC_PUSH(order, other->ids.at[first]);
        if (!end)
            VEC_PUSH(order, lead->ids.at[i]);
    }
    cJSON *merged = json_array();
    VEC_EACH (id, order)
        json_push(merged, merge_at(merging, *id, json_get(schema, "items"), item_in(base, *id),
                                   item_in(ours, *id), item_in(theirs, *id)));
    VEC_FREE(order);
    return merged;
}

static cJSON *merge_value(struct merging *merging, const cJSON *schema, const cJSON *base,
                          const cJSON *ours, const cJSON *theirs)
{
    if (json_equal(base, theirs) || json_equal(ours, theirs))
        return json_copy(ours);
    if (json_equal(base, ours))
        return json_copy(theirs);

    const char *key = json_text(schema, "x-key");
    if (key || json_true(schema, "uniqueItems")) {
        struct listing lists[] = {list_items(base, key), list_items(ours, key),
                                  list_items(theirs, key)};
        cJSON *merged = merge_items(merging, schema, &lists[0], &lists[1], &lists[2]);
        for (size_t i = 0; i < COUNT(lists); i++)
            listing_free(&lists[i]);
        return merged;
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
    return json_copy(yields ? theirs : ours);
}

cJSON *merge(const cJSON *schema, const cJSON *base, const cJSON *ours, const cJSON *theirs,
             enum side winner, cJSON *conflicts)
{
    struct merging merging = {.winner = winner, .conflicts = conflicts};
    cJSON *merged = merge_value(&merging, schema, base, ours, theirs);
    buf_free(&merging.path);
    schema_tidy(schema, merged);
    return merged;
}
