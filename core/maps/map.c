#include "core/maps/map.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/maps/graph.h"
#include "core/maps/room.h"

enum { SLUG_WORDS = 2, SHORTEST_WORD = 4, LONGEST_WORD = 12 };

/* An id is two telling words, then a hash, so that rules added in two places do not collide. */
static void add_slug(struct buf *id, const char *text)
{
    int words = 0;
    for (const char *at = text; *at && words < SLUG_WORDS;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) && (unsigned char)at[length] < 0x80)
            length++;
        for (size_t i = 0; length >= SHORTEST_WORD && i < MIN(length, LONGEST_WORD); i++)
            buf_char(id, (char)tolower((unsigned char)at[i]));
        if (length >= SHORTEST_WORD) {
            buf_char(id, '-');
            words++;
        }
        at += MAX(length, 1);
    }
    buf_put(id, words ? "" : "rule-");
}

/* Counts on to a free number. Rules that repeat make this the whole cost. */
static void add_number(struct buf *id, size_t number, const struct index *taken)
{
    for (size_t slug = id->length; id->length == slug || index_find(taken, id->data) >= 0;
         number++) {
        buf_cut(id, slug);
        for (int shift = 28; shift >= 0; shift -= 4)
            if (shift < 12 || number >> shift)
                buf_char(id, "0123456789abcdef"[number >> shift & 15]);
    }
}

void map_complete(cJSON *map)
{
    AUTO_INDEX struct index taken = {0};
    const cJSON *rules = json_get(map, "rules");
    if (sketch_borrows(rules))
        return;
    /* The schema is about to refuse such a map, so any ids will do. */
    bool crowded = !room_for("rules", json_count(rules), NULL);
    JSON_EACH (rule, rules) {
        const cJSON *given = sketch_borrows(rule) ? NULL : json_get(rule, "id");
        if (sketch_borrows(rule) || !cJSON_IsObject(rule) ||
            (given && !cJSON_IsNull(given) && !text_same(cJSON_GetStringValue(given), "")))
            continue;
        if (!taken.count)
            JSON_EACH (other, rules)
                if (*json_text_or(other, "id", ""))
                    index_add(&taken, json_text(other, "id"), 0);
        AUTO_BUF struct buf id = {0};
        const char *text = json_text_or(rule, "text", "");
        add_slug(&id, text);
        add_number(&id, crowded ? taken.count : text_hash(text, strlen(text)) % 4093, &taken);
        index_add(&taken, json_set(rule, "id", json_string(id.data))->valuestring, 0);
    }
}

cJSON *map_rule(const cJSON *map, const char *id, struct error *err)
{
    cJSON *found = json_find_by(json_get(map, "rules"), "id", id);
    if (found || !err)
        return found;
    struct nearest nearest = {.word = id ? id : ""};
    JSON_EACH (rule, json_get(map, "rules"))
        text_consider(&nearest, json_text_or(rule, "id", ""));
    if (nearest.best)
        error_set(err, "there is no rule \"%s\"; did you mean \"%s\"?", id, nearest.best);
    else
        error_set(err, "there is no rule \"%.64s\"; use the id of one of the map's rules",
                  nearest.word);
    return NULL;
}

static bool check_links(const cJSON *map, const struct graph *graph, const cJSON **where,
                        struct error *err)
{
    static const char *const ends[] = {"from", "to"};
    size_t position = 0;
    const cJSON *links = json_get(map, "links");
    /* The graph leaves out exactly those that name a missing rule. */
    JSON_EACH (link, graph->links.count < json_count(links) ? links : NULL) {
        *where = link;
        for (size_t i = 0; i < COUNT(ends); i++) {
            const char *id = json_text(link, ends[i]);
            if (index_find(&graph->by_id, id) < 0 && !map_rule(map, id, err))
                return fail_in(err, "links[%zu].%s", position, ends[i]);
        }
        position++;
    }
    AUTO_BUF struct buf cycle = {0};
    AUTO_FREE size_t *order = graph_order(graph, &cycle);
    *where = links;
    return order || fail(err, "links: these would form a cycle, so one must go: %s", cycle.data);
}

bool map_check(const cJSON *map, const cJSON **where, struct error *err)
{
    const cJSON *rules = json_get(map, "rules");
    JSON_EACH (rule, sketch_borrows(rules) ? NULL : rules) {
        *where = sketch_borrows(rule) ? NULL : json_get(rule, "blocks");
        if (*where && !text_same(json_text(rule, "kind"), rule_kind_names[RULE_NEVER]))
            return fail(err, "rule \"%s\": only a never rule may have blocks; remove them first",
                        json_text(rule, "id"));
    }
    const cJSON *links = json_get(map, "links");
    if (!json_first(links) || (sketch_borrows(links) && sketch_borrows(rules)))
        return true;
    AUTO_GRAPH struct graph graph = graph_of(map);
    return check_links(map, &graph, where, err);
}
