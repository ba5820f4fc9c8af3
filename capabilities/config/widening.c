#include "capabilities/config/widening.h"

#include <math.h>

#include "capabilities/config/limits.h"
#include "capabilities/policy.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chat/spend.h"
#include "core/chat/turn.h"
#include "core/docs/schema.h"
#include "core/store/db.h"

struct bodies {
    const cJSON *before, *after;
    bool is_new;
    bool serves_auto; /* it is the provider that `auto` stands for now */
};

static bool includes(const cJSON *all, const cJSON *some)
{
    AUTO_INDEX struct index names = {0};
    JSON_EACH (name, all)
        index_add(&names, name->valuestring, 0);
    JSON_EACH (name, some)
        if (index_find(&names, name->valuestring) < 0)
            return false;
    return true;
}

static bool only_drops(struct bodies bodies, const char *field)
{
    return includes(json_get(bodies.before, field), json_get(bodies.after, field));
}

static bool only_adds(struct bodies bodies, const char *field)
{
    return includes(json_get(bodies.after, field), json_get(bodies.before, field));
}

/* Lists of different modes are not compared, since one tool can go by several names. */
static bool policy_tightens(struct bodies bodies, const char *field)
{
    struct bodies policies = {json_get(bodies.before, field), json_get(bodies.after, field)};
    const char *mode = json_text_or(policies.before, "mode", "all");
    return text_same(mode, "all") ||
           (text_same(mode, json_text(policies.after, "mode")) &&
            (text_same(mode, "allow") ? only_drops : only_adds)(policies, "tools"));
}

static bool limit_falls(struct bodies bodies, const char *field)
{
    double unset = text_same(field, "max_steps") ? TURN_STEPS : INFINITY;
    return json_number(bodies.after, field, unset) <= json_number(bodies.before, field, unset);
}

static int period_length(const cJSON *persona)
{
    const char *period = json_text(persona, "cap_per");
    return text_same(period, "day") ? 0 : text_same(period, "month") ? 1 : 2;
}

static bool period_lengthens(struct bodies bodies, const char *field)
{
    return !spend_is_capped(bodies.before) ||
           period_length(bodies.after) >= period_length(bodies.before);
}

/* Otherwise every persona on `auto` would move to the next provider. */
static bool only_stops(struct bodies bodies, const char *field)
{
    return json_true(bodies.after, field) && !bodies.serves_auto;
}

/* Any change to an authority field that is not here counts as a widening. */
static const struct {
    const char *field;
    bool (*narrows)(struct bodies bodies, const char *field);
    bool restricts;
} rules[] = {
    {"toolbanks", only_drops},
    {"functioncalls", only_drops},
    {"skills", only_drops},
    {"retired", only_stops},
    {"maps", only_adds, .restricts = true},
    {"capabilities", policy_tightens, .restricts = true},
    {"max_steps", limit_falls, .restricts = true},
    {"cap_usd", limit_falls, .restricts = true},
    {"cap_tokens", limit_falls, .restricts = true},
    {"cap_per", period_lengthens, .restricts = true},
};

static cJSON *last_persona_called(const char *name)
{
    /* A saved body starts with these two keys, and comparing is far cheaper than parsing. */
    AUTO_QUERY struct query query =
        db_query("SELECT body FROM revisions WHERE body >= ?1 || json_quote(?2) || ','"
                 " AND body < ?1 || json_quote(?2) || '-' ORDER BY rowid DESC LIMIT 1",
                 DB_TEXT("{\"type\":\"persona\",\"name\":"), DB_TEXT(name));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

cJSON *widening_baseline(const struct doctype *type, const cJSON *saved, const cJSON *body)
{
    if (saved || type != persona_type)
        return json_copy(saved);
    AUTO_JSON cJSON *former = last_persona_called(json_text(body, "name"));
    cJSON *baseline = json_object();
    json_set(baseline, "name", json_copy(json_get(former, "name")));
    json_set_text(baseline, "provider", json_text(former ? former : body, "provider"));
    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i].restricts)
            json_set(baseline, rules[i].field, json_copy(json_get(former, rules[i].field)));
    return baseline;
}

static bool widens(struct bodies bodies, const char *field)
{
    /* A new persona has spent nothing, so it would fill the old one's tank. */
    if (bodies.is_new && text_starts(field, "cap_") && json_get(bodies.before, field))
        return true;
    if (json_equal(json_get(bodies.before, field), json_get(bodies.after, field)))
        return false;
    for (size_t i = 0; i < COUNT(rules); i++)
        if (text_same(rules[i].field, field))
            return !rules[i].narrows(bodies, field);
    return true;
}

static void put_side(struct buf *out, char mark, const cJSON *fields, const char *field)
{
    AUTO_FREE char *value = json_print(json_get(fields, field));
    if (json_get(fields, field))
        buf_format(out, "%c%s: %s\n", mark, field, value);
}

static bool serves_auto(const struct doctype *type, const cJSON *body)
{
    if (type != provider_type)
        return false;
    AUTO_ROUTE struct route route = route_of_provider("auto");
    return route.endpoint && text_same(route.endpoint->name, json_text(body, "name"));
}

void widening_diff(struct buf *out, const struct doctype *type, const cJSON *baseline,
                   const cJSON *body, bool is_new)
{
    const cJSON *schema = doctype_schema(type);
    AUTO_JSON cJSON *before = schema_project(schema, baseline, "x-authority");
    AUTO_JSON cJSON *after = schema_project(schema, body, "x-authority");
    struct bodies bodies = {before, after, is_new, serves_auto(type, body)};
    JSON_EACH (property, json_get(schema, "properties")) {
        if (!widens(bodies, property->string))
            continue;
        buf_format(out, "@@ %s\n", property->string);
        put_side(out, '-', before, property->string);
        put_side(out, '+', after, property->string);
    }
}

/* A tool that is switched off or inert is dormant: it may wake without anyone looking here. */
enum reach { OUT_OF_REACH, DORMANT, CALLABLE };

/* As if every page were open, and no map bound to one. */
static struct policy policy_everywhere(const struct caller *caller)
{
    struct policy policy = policy_of(caller);
    struct scopes scopes = tools_scopes();
    VEC_EACH (scope, scopes)
        json_set_text(json_push(policy.pages, json_object()), "surface", *scope);
    return policy;
}

static enum reach reach_of(const struct policy *policy, const struct tool *tool)
{
    if (policy_allows(policy, tool, NULL))
        return CALLABLE;
    return policy_grants(policy, tool) && policy_keeps(policy, tool) ? DORMANT : OUT_OF_REACH;
}

/* Tools come only from its lists and its policy, which an accepted body always has. */
static bool has_same_tools(const cJSON *baseline, const cJSON *persona)
{
    JSON_EACH (field, persona)
        if ((cJSON_IsArray(field) || cJSON_IsObject(field)) &&
            !json_equal(field, json_get(baseline, field->string)))
            return false;
    return true;
}

bool widening_check_grants(const cJSON *baseline, const cJSON *persona, struct error *err)
{
    if (has_same_tools(baseline, persona))
        return true;
    AUTO_JSON cJSON *grantable = json_copy(config_limits()->grantable);
    if (!grantable)
        return true;
    const struct caller then = {.guest = baseline}, now = {.guest = persona};
    AUTO_POLICY struct policy before = policy_everywhere(&then);
    AUTO_POLICY struct policy after = policy_everywhere(&now);
    AUTO_BUF struct buf gained = {0};
    struct tools tools = policy_candidates(&after);
    VEC_EACH (tool, tools) {
        const struct tool *built_in = tool->set ? tool : tools_find_built_in(tool_ref(tool));
        if (!built_in || json_find(grantable, built_in->name) ||
            reach_of(&after, tool) <= MAX(reach_of(&before, tool), reach_of(&before, built_in)))
            continue;
        buf_join(&gained, ", ", built_in->name);
        if (tool != built_in)
            buf_format(&gained, " (as %s)", tool->name);
    }
    if (!gained.length)
        return true;
    error_set(err,
              "grantable_builtins in config.yaml does not let you grant %.600s; do without, or "
              "ask the operator",
              gained.data);
    return config_limits_explain(err);
}
