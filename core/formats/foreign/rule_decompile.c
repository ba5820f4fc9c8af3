#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/rule_text.h"
#include "core/maps/layout.h"
#include "core/maps/map.h"
#include "core/maps/wording.h"

#define HANG "   "

/* Cuts off the last line if it is `opening`, something and `ending`, and returns the something. */
static const char *take_last_line(char *text, const char *opening, const char *ending)
{
    char *line = strrchr(text, '\n');
    if (!line || !text_starts(line + 1, opening) ||
        !format_has_suffix(line + 1 + strlen(opening), ending))
        return NULL;
    line[strlen(line) - strlen(ending)] = '\0';
    *line = '\0';
    return line + 1 + strlen(opening);
}

static void set_list(cJSON *object, const char *key, const char *names)
{
    AUTO_JSON cJSON *whole = names ? json_string(names) : NULL;
    json_set(object, key, whole ? front_list(whole) : NULL);
}

/* Until the rules have ids, their ends are the rules' numbers. */
static void take_links(char *text, size_t from, cJSON *links)
{
    for (size_t kind = LINK_KINDS, place = json_count(links); kind-- > 0;) {
        AUTO_FREE char *opening = xformat("%s rule", compiled_link_words[kind][0]);
        const char *at = take_last_line(text, opening, compiled_link_words[kind][1]);
        for (size_t i = place; at && (at = strpbrk(at, "0123456789")); i++) {
            cJSON *link = json_object();
            char *end;
            json_set_number(link, "from", (double)from);
            json_set_number(link, "to", (double)strtol(at, &end, 10));
            json_set_text(link, "kind", link_kind_names[kind]);
            json_insert(links, i, link);
            at = end;
        }
    }
}

/* Returns what follows the rule, or NULL when the compiler would not have written this. */
static const char *read_rule(const char *at, size_t number, cJSON *rules, cJSON *links)
{
    AUTO_FREE char *mark = xformat("%zu. ", number);
    if (!text_starts(at, mark))
        return NULL;
    at += strlen(mark);
    enum rule_kind kind = wording_take_label(&at);
    if (kind == RULE_KINDS && (kind = wording_kind(at)) != RULE_NEVER)
        return NULL;
    const char *next = layout_next_line(at), *end;
    while (*next && (text_starts(next, HANG) || layout_blank_line(next)))
        next = layout_next_line(next);
    for (end = next; end[-1] == '\n';)
        end--;
    AUTO_FREE char *text = layout_unhung(at, end, strlen(HANG));
    cJSON *rule = json_push(rules, json_object());
    take_links(text, number, links);
    if (kind == RULE_NEVER)
        set_list(rule, "blocks", take_last_line(text, COMPILED_BLOCKS, "."));
    set_list(rule, "tools", take_last_line(text, COMPILED_TOOLS, "."));
    char *why = strstr(text, "\nWhy: ");
    if (why) {
        json_set_text(rule, "why", why + strlen("\nWhy: "));
        *why = '\0';
    }
    json_set_text(rule, "kind", rule_kind_names[kind]);
    json_set_text(rule, "text", text);
    return next;
}

/* The ids of the map that was exported, if it is here, so that the links keep their ends. */
static void give_ids(cJSON *map)
{
    struct doc *twin = doc_find(map_type, json_text(map, "name"), NULL);
    AUTO_JSON cJSON *old = json_copy(json_get(twin ? doc_saved(twin) : NULL, "rules"));
    JSON_EACH (rule, old ? json_get(map, "rules") : NULL) {
        cJSON *was = json_find_by(old, "text", json_text(rule, "text"));
        json_set_text(rule, "id", json_text(was, "id"));
        json_remove(old, was);
    }
    map_complete(map);
}

static bool name_ends(const cJSON *map)
{
    static const char *const ends[] = {"from", "to"};
    AUTO_GRAPH struct graph graph = graph_of(map);
    JSON_EACH (link, json_get(map, "links")) {
        for (size_t i = 0; i < COUNT(ends); i++) {
            size_t number = (size_t)json_long(link, ends[i], 0);
            if (!number || number > graph.rules.count)
                return false;
            json_set_text(link, ends[i], graph.rules.at[number - 1].id);
        }
    }
    return true;
}

static char *rest_of_line(const char **at, const char *opening)
{
    if (!text_starts(*at, opening))
        return NULL;
    const char *rest = *at + strlen(opening);
    *at = layout_next_line(rest);
    return xstrndup(rest, strcspn(rest, "\n"));
}

bool rule_text_decompile(cJSON *map, const char *text)
{
    AUTO_FREE char *name = rest_of_line(&text, COMPILED_TITLE);
    AUTO_FREE char *scope = rest_of_line(&text, COMPILED_SCOPE);
    if (!name || !*text)
        return false;
    AUTO_JSON cJSON *found = json_object();
    cJSON *rules = json_array_at(found, "rules"), *links = json_array_at(found, "links");
    json_set_text(found, "name", name);
    set_list(found, "applies_to", scope);
    for (size_t number = 1; *text; number++)
        if (!(text = read_rule(text, number, rules, links)))
            return false;
    give_ids(found);
    if (!name_ends(found))
        return false;
    JSON_EACH (field, found)
        json_set(map, field->string, json_copy(field));
    return true;
}
