#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/rule_text.h"
#include "core/maps/layout.h"
#include "core/maps/map.h"
#include "core/maps/room.h"
#include "core/maps/wording.h"

#define HANG "   "

/* Of the lines that list patterns and tools, which take far more room once they are read. */
enum { LISTS_LIMIT = 1 << 20 };

struct found {
    cJSON *rules, *links;
    size_t link_count, list_bytes;
};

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

/* NULL once there is too much. */
static const char *counted(struct found *found, const char *list)
{
    found->list_bytes += list ? strlen(list) : 0;
    return found->list_bytes <= LISTS_LIMIT ? list : NULL;
}

static void set_list(struct found *found, cJSON *object, const char *key, const char *names)
{
    AUTO_JSON cJSON *whole = counted(found, names) ? json_string(names) : NULL;
    json_set(object, key, whole ? front_list(whole) : NULL);
}

/* Until the rules have ids, their ends are the rules' numbers. */
static void take_links(struct found *found, char *text, size_t from)
{
    const char *lines[LINK_KINDS];
    for (size_t kind = LINK_KINDS; kind-- > 0;) {
        AUTO_FREE char *opening = xformat("%s rule", compiled_link_words[kind][0]);
        lines[kind] = take_last_line(text, opening, compiled_link_words[kind][1]);
    }
    for (size_t kind = 0; kind < LINK_KINDS; kind++) {
        for (const char *at = lines[kind]; at && (at = strpbrk(at, "0123456789")) &&
                                           room_for("links", ++found->link_count, NULL);) {
            cJSON *link = json_push(found->links, json_object());
            char *end;
            json_set_number(link, "from", (double)from);
            json_set_number(link, "to", (double)strtol(at, &end, 10));
            json_set_text(link, "kind", link_kind_names[kind]);
            at = end;
        }
    }
}

/* Returns what follows the rule, or NULL when the compiler would not have written this. */
static const char *read_rule(struct found *found, const char *at, size_t number)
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
    cJSON *rule = json_push(found->rules, json_object());
    take_links(found, text, number);
    if (kind == RULE_NEVER)
        set_list(found, rule, "blocks", take_last_line(text, COMPILED_BLOCKS, "."));
    set_list(found, rule, "tools", take_last_line(text, COMPILED_TOOLS, "."));
    char *why = strstr(text, "\nWhy: ");
    if (why) {
        json_set_text(rule, "why", why + strlen("\nWhy: "));
        *why = '\0';
    }
    json_set_text(rule, "kind", rule_kind_names[kind]);
    json_set_text(rule, "text", text);
    return next;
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

static bool within_limits(const struct found *found, size_t rules, struct error *err)
{
    if (found->list_bytes > LISTS_LIMIT)
        return fail(err, "the lists of tools and patterns are larger than the limit of %d MiB",
                    LISTS_LIMIT >> 20);
    return room_for("rules", rules, err) && room_for("links", found->link_count, err);
}

const char *rule_text_decompile(cJSON *map, const char *text, struct error *err)
{
    AUTO_FREE char *name = rest_of_line(&text, COMPILED_TITLE);
    AUTO_FREE char *scope = rest_of_line(&text, COMPILED_SCOPE);
    if (!name || !*text)
        return NULL;
    AUTO_JSON cJSON *read = json_object();
    struct found found = {.rules = json_array_at(read, "rules")};
    found.links = json_array_at(read, "links");
    json_set_text(read, "name", name);
    set_list(&found, read, "applies_to", scope);
    for (size_t number = 1; *text; number++) {
        const char *next = read_rule(&found, text, number);
        if (!next || !within_limits(&found, number, err))
            return next ? text : NULL;
        text = next;
    }
    map_complete(read);
    if (!name_ends(read))
        return NULL;
    JSON_EACH (field, read)
        json_set(map, field->string, json_copy(field));
    return text;
}
