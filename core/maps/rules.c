#include "core/maps/rules.h"

#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/maps/graph.h"
#include "core/maps/map.h"

struct rules_edit rules_begin(struct doc *map, enum author by, bool heeds_locks)
{
    return (struct rules_edit){map, by, heeds_locks, sketch_of(draft_body(map))};
}

bool rules_end(struct rules_edit *edit, bool ok, struct error *err)
{
    cJSON *body = edit->body;
    edit->body = NULL;
    if (ok)
        return draft_replace(edit->map, body, edit->by, err);
    cJSON_Delete(body);
    return false;
}

static cJSON *open_list(const struct rules_edit *edit, const char *name)
{
    return sketch_open(json_array_at(edit->body, name));
}

static cJSON *changeable(const struct rules_edit *edit, const char *id, struct error *err)
{
    cJSON *rule = map_rule(edit->body, id, err);
    if (!edit->heeds_locks || !json_true(rule, "locked"))
        return rule;
    error_set(err, "rule \"%s\" is locked; ask the operator to change or unlock it", id);
    return NULL;
}

cJSON *rules_append(struct rules_edit *edit, const cJSON *rules)
{
    const cJSON *first = NULL;
    JSON_EACH (rule, rules) {
        cJSON *copy = json_push(open_list(edit, "rules"), json_copy(rule));
        first = first ? first : copy;
    }
    map_complete(edit->body);
    cJSON *ids = json_array();
    for (; first; first = first->next)
        json_push(ids, json_string(json_text(first, "id")));
    return ids;
}

static struct index index_of(const cJSON *ids)
{
    struct index index = {0};
    JSON_EACH (id, ids)
        index_add(&index, id->valuestring, index.count);
    return index;
}

char *rules_duplicate(struct rules_edit *edit, const cJSON *ids)
{
    AUTO_INDEX struct index wanted = index_of(ids);
    cJSON *rules = open_list(edit, "rules"), *last = NULL;
    /* Each rule goes round from the front to the back, and its copy after it. */
    for (size_t left = json_count(rules); left--;) {
        const cJSON *rule = json_push(rules, cJSON_DetachItemViaPointer(rules, rules->child));
        if (index_find(&wanted, json_text(rule, "id")) < 0)
            continue;
        last = json_push(rules, json_copy(rule));
        json_set(last, "id", NULL);
    }
    map_complete(edit->body);
    return xstrdup(json_text_or(last, "id", ""));
}

void rules_copy(struct rules_edit *edit, const cJSON *source, const cJSON *ids)
{
    AUTO_INDEX struct index wanted = index_of(ids);
    AUTO_INDEX struct index copied = {0};
    AUTO_GRAPH struct graph present = graph_of(edit->body);
    AUTO_FREE cJSON **copies = xcalloc(wanted.count, sizeof(cJSON *));
    JSON_EACH (rule, json_get(source, "rules")) {
        const char *id = json_text(rule, "id");
        if (index_find(&wanted, id) < 0)
            continue;
        cJSON *copy = copies[copied.count] = json_push(open_list(edit, "rules"), json_copy(rule));
        index_add(&copied, id, copied.count);
        if (index_find(&present.by_id, id) >= 0)
            json_set(copy, "id", NULL);
    }
    map_complete(edit->body);
    JSON_EACH (link, json_get(source, "links")) {
        ssize_t from = index_find(&copied, json_text(link, "from"));
        ssize_t to = index_find(&copied, json_text(link, "to"));
        if (from < 0 || to < 0)
            continue;
        cJSON *copy = json_push(open_list(edit, "links"), json_copy(link));
        json_set_text(copy, "from", json_text(copies[from], "id"));
        json_set_text(copy, "to", json_text(copies[to], "id"));
    }
}

bool rules_set(struct rules_edit *edit, const char *id, const char *field, cJSON *value,
               struct error *err)
{
    open_list(edit, "rules");
    cJSON *rule = changeable(edit, id, err);
    if (rule)
        json_set(sketch_open(rule), field, value);
    else
        cJSON_Delete(value);
    return rule;
}

static bool is_among(const struct index *ids, const cJSON *item, const char *key)
{
    return index_find(ids, json_text(item, key)) >= 0;
}

void rules_set_all(struct rules_edit *edit, const cJSON *ids, const char *field, const cJSON *value)
{
    AUTO_INDEX struct index wanted = index_of(ids);
    JSON_EACH (rule, open_list(edit, "rules"))
        if (is_among(&wanted, rule, "id"))
            json_set(sketch_open_lightly(rule), field, json_copy(value));
}

void rules_remove_all(struct rules_edit *edit, const cJSON *ids)
{
    AUTO_INDEX struct index gone = index_of(ids);
    cJSON *lists[] = {open_list(edit, "rules"), open_list(edit, "links")};
    for (size_t i = 0; i < COUNT(lists); i++) {
        for (cJSON *item = lists[i]->child, *next; item; item = next) {
            next = item->next;
            if (is_among(&gone, item, "id") || is_among(&gone, item, "from") ||
                is_among(&gone, item, "to"))
                json_remove(lists[i], item);
        }
    }
}

bool rules_remove(struct rules_edit *edit, const char *id, struct error *err)
{
    if (!changeable(edit, id, err))
        return false;
    JSON_EACH (link, json_get(edit->body, "links")) {
        const char *from = json_text(link, "from"), *to = json_text(link, "to");
        const char *other = text_same(from, id) ? to : text_same(to, id) ? from : NULL;
        if (other && !changeable(edit, other, err))
            return fail_in(err, "it is linked to a locked rule");
    }
    AUTO_JSON cJSON *ids = json_array();
    json_push(ids, json_string(id));
    rules_remove_all(edit, ids);
    return true;
}

bool rules_shift(struct rules_edit *edit, const cJSON *ids, bool later)
{
    AUTO_INDEX struct index moving = index_of(ids);
    cJSON *rules = open_list(edit, "rules");
    VEC(cJSON *) order = {0};
    while (rules->child)
        VEC_PUSH(order, cJSON_DetachItemViaPointer(rules, rules->child));
    bool moved = false;
    /* The one in front moves first, and none passes it when it is stuck at the end. */
    for (size_t i = 1; i < order.count; i++) {
        cJSON **own = &order.at[later ? order.count - 1 - i : i],
              **ahead = later ? own + 1 : own - 1;
        if (!is_among(&moving, *own, "id") || is_among(&moving, *ahead, "id"))
            continue;
        cJSON *passed = *ahead;
        *ahead = *own;
        *own = passed;
        moved = true;
    }
    VEC_EACH (rule, order)
        json_push(rules, *rule);
    VEC_FREE(order);
    return moved;
}

bool rules_move(struct rules_edit *edit, const char *id, size_t position, struct error *err)
{
    cJSON *rules = open_list(edit, "rules"), *rule = changeable(edit, id, err);
    if (rule)
        json_insert(rules, position, cJSON_DetachItemViaPointer(rules, rule));
    return rule;
}

static cJSON *find_link(const struct rules_edit *edit, const char *from, const char *to)
{
    JSON_EACH (link, open_list(edit, "links"))
        if (text_same(json_text(link, "from"), from) && text_same(json_text(link, "to"), to))
            return link;
    return NULL;
}

void rules_link_all(struct rules_edit *edit, const cJSON *from, const char *to, const char *kind)
{
    AUTO_INDEX struct index sources = index_of(from);
    AUTO_FREE cJSON **known = xcalloc(sources.count, sizeof(cJSON *));
    cJSON *links = open_list(edit, "links");
    JSON_EACH (link, links) {
        ssize_t at = text_same(json_text(link, "to"), to)
                         ? index_find(&sources, json_text(link, "from"))
                         : -1;
        if (at >= 0 && !known[at])
            known[at] = sketch_open(link);
    }
    JSON_EACH (id, from) {
        cJSON *link = known[index_find(&sources, id->valuestring)];
        link = link ? link : json_push(links, json_object());
        json_set_text(link, "from", id->valuestring);
        json_set_text(link, "to", to);
        json_set_text(link, "kind", kind);
    }
}

bool rules_link(struct rules_edit *edit, const char *from, const char *to, const char *kind,
                struct error *err)
{
    if (!changeable(edit, from, err) || !changeable(edit, to, err))
        return false;
    if (text_same(from, to))
        return fail(err, "a rule cannot link to itself, which would be a cycle; pick another");
    AUTO_JSON cJSON *ids = json_array();
    json_push(ids, json_string(from));
    rules_link_all(edit, ids, to, kind);
    return true;
}

bool rules_unlink(struct rules_edit *edit, const char *from, const char *to, struct error *err)
{
    if (!changeable(edit, from, err) || !changeable(edit, to, err))
        return false;
    cJSON *link = find_link(edit, from, to);
    link = link ? link : find_link(edit, to, from);
    json_remove(json_get(edit->body, "links"), link);
    return link || fail(err, "there is no link between \"%s\" and \"%s\"", from, to);
}

size_t rules_position(const cJSON *map, const char *id)
{
    size_t position = 0;
    JSON_EACH (rule, json_get(map, "rules")) {
        if (text_same(json_text(rule, "id"), id))
            break;
        position++;
    }
    return position;
}
