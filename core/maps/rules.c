#include "core/maps/rules.h"

#include "core/base/text.h"
#include "core/docs/patch.h"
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

const char *rules_add(struct rules_edit *edit, const cJSON *rule, size_t position)
{
    cJSON *copy = json_copy(rule);
    if (map_rule(edit->body, json_text(copy, "id"), NULL))
        json_set(copy, "id", NULL);
    json_insert(open_list(edit, "rules"), position, copy);
    map_complete(edit->body);
    return json_text(copy, "id");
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

bool rules_remove(struct rules_edit *edit, const char *id, struct error *err)
{
    cJSON *rules = open_list(edit, "rules"), *rule = changeable(edit, id, err);
    if (!rule)
        return false;
    cJSON *links = open_list(edit, "links");
    for (cJSON *link = json_first(links), *next; link; link = next) {
        next = link->next;
        const char *from = json_text(link, "from"), *to = json_text(link, "to");
        if (!text_same(from, id) && !text_same(to, id))
            continue;
        if (!changeable(edit, text_same(from, id) ? to : from, err))
            return fail_in(err, "it is linked to a locked rule");
        json_remove(links, link);
    }
    json_remove(rules, rule);
    return true;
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

bool rules_link(struct rules_edit *edit, const char *from, const char *to, const char *kind,
                struct error *err)
{
    if (!changeable(edit, from, err) || !changeable(edit, to, err))
        return false;
    if (text_same(from, to))
        return fail(err, "a rule cannot link to itself, which would be a cycle; pick another");
    cJSON *link = sketch_open(find_link(edit, from, to));
    if (!link)
        link = json_push(json_array_at(edit->body, "links"), json_object());
    json_set_text(link, "from", from);
    json_set_text(link, "to", to);
    json_set_text(link, "kind", kind);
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
