#include "core/formats/adapt.h"

#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/chat/route.h"
#include "core/formats/restriction.h"
#include "core/maps/graph.h"
#include "core/maps/map.h"
#include "core/models/model.h"

enum { LONGEST_NAME = 100 };

char *adapt_name(const char *given)
{
    AUTO_BUF struct buf name = {0};
    text_harmless(&name, given, text_fit(given, LONGEST_NAME));
    for (char *c = name.data; c && (c = strpbrk(c, "\t\n"));)
        *c = ' ';
    AUTO_FREE char *trimmed = text_trimmed(buf_text(&name) + strspn(buf_text(&name), " -"));
    return xstrdup(*trimmed ? trimmed : "imported");
}

/* Only the provider that it would use anyway: an import chooses no provider. */
static bool have_model(const char *model)
{
    static cJSON *known;
    static unsigned long known_at;
    if (!known || known_at != route_version() + docs_version()) {
        AUTO_ROUTE struct route route = route_of_provider("auto");
        cJSON_Delete(known);
        known = route.endpoint ? model_list(route.endpoint) : NULL;
        known = known ? known : json_array();
        if (route.endpoint && route.endpoint->model)
            json_push(known, json_string(route.endpoint->model));
        known_at = route_version() + docs_version();
    }
    AUTO_FREE char *tagged = xformat("%s:latest", model);
    return json_find(known, model) || json_find(known, tagged);
}

void adapt_new(cJSON *body, cJSON *notes)
{
    AUTO_FREE char *name = adapt_name(json_text_or(body, "name", ""));
    json_set_text(body, "name", name);
    const char *model = json_text(body, "model");
    if (model && !have_model(model)) {
        format_note(notes,
                    "it names the model \"%s\", which your provider is not known to have, so it "
                    "uses the provider's own",
                    model);
        json_set(body, "model", NULL);
    }
}

/* An export compiled its maps into the prompt, and they are still bound. */
static void strip_maps(cJSON *body, struct doc *twin)
{
    AUTO_COMPILED struct compiled compiled = compile_without_skills(twin, VIEW_SAVED, NULL);
    VEC_EACH (span, compiled.spans) {
        if (span->doc == twin)
            continue;
        AUTO_FREE char *rules = text_trimmed(compiled.text.data + span->start);
        const char *prompt = json_text_or(body, "prompt", ""), *found = strstr(prompt, rules);
        if (found && text_blank(found + strlen(rules))) {
            AUTO_FREE char *own = xstrndup(prompt, (size_t)(found - prompt) - (found > prompt));
            json_set_text(body, "prompt", own);
        }
        return;
    }
}

/* For each old rule, the new one with its words, or NULL. Of repeats, the nth stands for the nth.
 */
static cJSON **same_words(const cJSON *rules, const cJSON *old_rules)
{
    size_t count = json_count(old_rules), at = count;
    cJSON **twins = xcalloc(count, sizeof(cJSON *));
    /* By the last of each text: the next to be matched. By any: the next with the same text. */
    AUTO_FREE size_t *heads = xcalloc(count, sizeof *heads);
    AUTO_FREE size_t *repeats = xcalloc(count, sizeof *repeats);
    AUTO_INDEX struct index lasts = {0};
    for (const cJSON *was = json_first(old_rules); at--;) {
        const char *text = json_text_or(was = was->prev, "text", "");
        bool is_last = index_add(&lasts, text, at);
        size_t *head = &heads[index_find(&lasts, text)];
        repeats[at] = is_last ? count : *head;
        *head = at;
    }
    JSON_EACH (rule, rules) {
        ssize_t last = index_find(&lasts, json_text_or(rule, "text", ""));
        if (last >= 0 && heads[last] < count) {
            twins[heads[last]] = rule;
            heads[last] = repeats[heads[last]];
        }
    }
    return twins;
}

static void carry_rules(cJSON *body, const cJSON *old, cJSON *notes)
{
    static const char *const carried[] = {"id", "tools", "blocks", "off", "locked", "trials"};
    JSON_EACH (rule, json_get(body, "rules"))
        json_set(rule, "id", NULL);
    AUTO_FREE cJSON **twins = same_words(json_get(body, "rules"), json_get(old, "rules"));
    size_t at = 0;
    JSON_EACH (was, json_get(old, "rules")) {
        cJSON *rule = twins[at++];
        if (rule && text_same(json_text(rule, "kind"), json_text(was, "kind"))) {
            for (size_t i = 0; i < COUNT(carried); i++)
                if (!json_get(rule, carried[i]))
                    json_set(rule, carried[i], json_copy(json_get(was, carried[i])));
        } else if (json_get(was, "blocks") || json_true(was, "off")) {
            json_push(json_array_at(body, "rules"), json_copy(was));
            format_note(notes, "rule \"%s\" stays, since the file could not have held it",
                        json_text(was, "id"));
        } else if (rule) {
            json_set_text(rule, "id", json_text(was, "id"));
        }
    }
    map_complete(body);
}

/* The rules keep their ids, and the links their rules. A file says nothing of a rule that is off.
 */
static void carry_map(cJSON *body, const cJSON *old, cJSON *notes)
{
    AUTO_JSON cJSON *given = json_first(json_get(body, "links")) ? json_copy(body) : NULL;
    AUTO_GRAPH struct graph before = graph_of(given);
    carry_rules(body, old, notes);
    AUTO_GRAPH struct graph after = graph_of(body);
    cJSON *links = json_set(body, "links", json_array());
    VEC_EACH (link, before.links) {
        cJSON *copy = json_push(links, json_copy(link->json));
        json_set_text(copy, "from", after.rules.at[link->from].id);
        json_set_text(copy, "to", after.rules.at[link->to].id);
    }
    JSON_EACH (link, json_get(old, "links")) {
        ssize_t from = index_find(&after.by_id, json_text(link, "from"));
        ssize_t to = index_find(&after.by_id, json_text(link, "to"));
        if (from >= 0 && to >= 0 &&
            (!given || json_true(after.rules.at[from].json, "off") ||
             json_true(after.rules.at[to].json, "off")))
            json_push(links, json_copy(link));
    }
}

/* A file has to end in a line end, which is no change to the prompt. */
static void keep_spacing(cJSON *body, const cJSON *old)
{
    AUTO_FREE char *now = text_trimmed(json_text_or(body, "prompt", ""));
    AUTO_FREE char *before = text_trimmed(json_text_or(old, "prompt", ""));
    if (text_same(now, before))
        json_set(body, "prompt", json_copy(json_get(old, "prompt")));
}

static void keep_policy(cJSON *body, const cJSON *old, bool trusted, cJSON *notes)
{
    const cJSON *asked = json_get(body, "capabilities");
    AUTO_JSON cJSON *given = restriction_both(asked, trusted ? NULL : old);
    if (!restriction_same(asked, given))
        format_note(notes, "its tool policy stays as narrow as it was; --trust would widen it");
    json_set(body, "capabilities", json_copy(restriction_same(given, old) ? old : given));
}

void adapt_replacement(cJSON *body, struct doc *twin, const struct format *format, bool trusted,
                       cJSON *notes)
{
    const cJSON *old = doc_saved(twin);
    if (twin->type == persona_type)
        strip_maps(body, twin);
    keep_spacing(body, old);
    if (twin->type == map_type)
        carry_map(body, old, notes);
    JSON_EACH (field, old) {
        bool expressed =
            format_among(" type name prompt rules links capabilities extras ", field->string) ||
            (format->expresses && format_among(format->expresses, field->string) &&
             !text_same(field->string, "model"));
        if (!expressed && !json_first(json_get(body, field->string)) &&
            (!json_get(body, field->string) || text_same(field->string, "provider")))
            json_set(body, field->string, json_copy(field));
    }
    JSON_EACH (extras, json_get(old, "extras"))
        if (!text_same(extras->string, format->name))
            json_set(json_object_at(body, "extras"), extras->string, json_copy(extras));
    keep_policy(body, json_get(old, "capabilities"), trusted, notes);
}
