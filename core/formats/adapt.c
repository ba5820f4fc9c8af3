#include "core/formats/adapt.h"

#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/chat/route.h"
#include "core/formats/restriction.h"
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

/* A rule is the same one if its words are. Of rules that repeat, the nth stands for the nth. */
static cJSON *same_words(const cJSON *rules, const cJSON *old_rules, const cJSON *was)
{
    const char *text = json_text(was, "text");
    size_t earlier = 0;
    for (const cJSON *rule = json_first(old_rules); rule && rule != was; rule = rule->next)
        earlier += text_same(json_text(rule, "text"), text);
    JSON_EACH (rule, rules)
        if (text_same(json_text(rule, "text"), text) && !earlier--)
            return rule;
    return NULL;
}

static void carry_rule_fields(cJSON *body, const cJSON *old, cJSON *notes)
{
    static const char *const carried[] = {"id", "tools", "blocks", "off", "locked", "trials"};
    JSON_EACH (was, json_get(old, "rules")) {
        cJSON *rule = same_words(json_get(body, "rules"), json_get(old, "rules"), was);
        bool same = rule && text_same(json_text(rule, "kind"), json_text(was, "kind"));
        for (size_t i = 0; same && i < COUNT(carried); i++)
            if (json_get(was, carried[i]) && (i || !map_rule(body, json_text(was, "id"), NULL)))
                json_set(rule, carried[i], json_copy(json_get(was, carried[i])));
        if (!same && (json_get(was, "blocks") || json_true(was, "off"))) {
            json_push(json_array_at(body, "rules"), json_copy(was));
            format_note(notes, "rule \"%s\" stays, since the file could not have held it",
                        json_text(was, "id"));
        }
    }
    bool has_links = json_first(json_get(body, "links"));
    JSON_EACH (link, has_links ? NULL : json_get(old, "links"))
        if (map_rule(body, json_text(link, "from"), NULL) &&
            map_rule(body, json_text(link, "to"), NULL))
            json_push(json_array_at(body, "links"), json_copy(link));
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
    carry_rule_fields(body, old, notes);
    JSON_EACH (field, old) {
        AUTO_FREE char *spaced = xformat(" %s ", field->string);
        bool expressed = strstr(" type name prompt rules links capabilities extras ", spaced) ||
                         (format->expresses && strstr(format->expresses, spaced) &&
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
