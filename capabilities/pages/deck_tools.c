/* The tools of the persona deck. */
#include "capabilities/pages/page.h"
#include "capabilities/policy.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/diff.h"
#include "core/skills/layers.h"

/* The most of each kind that list_catalogs names. */
enum { CATALOG_LIMIT = 40 };

static bool get_persona(struct call *call, struct error *err)
{
    if (!page_get(call, err))
        return false;
    json_set_bool(call->result, "you", call->doc == call->caller->persona);
    return true;
}

static void add_provider(cJSON *list, const char *name)
{
    AUTO_ROUTE struct route route = route_of_provider(name);
    cJSON *entry = json_push(list, json_object());
    json_set_text(entry, "name", name);
    json_set_bool(entry, "ready", route.state == ROUTE_READY);
    if (route.endpoint)
        json_set_text(entry, "model", route.endpoint->model);
    else
        json_set_text(entry, "problem", route.problem.text);
}

/* Whether a list has room for one more. If not, the answer counts what it leaves out. */
static bool has_room(struct call *call, const cJSON *list)
{
    if (json_count(list) < CATALOG_LIMIT)
        return true;
    cJSON *more = json_object_at(call->result, "more_found_by_query");
    json_set_number(more, list->string, json_number(more, list->string, 0) + 1);
    return false;
}

static void add_documents(struct call *call, const struct doctype *type)
{
    AUTO_FREE char *key = xformat("%ss", type->name);
    cJSON *list = json_array_at(call->result, key);
    struct docs docs = docs_of(type);
    VEC_EACH (doc, docs) {
        if (!page_lists(call, *doc) || !has_room(call, list))
            continue;
        const cJSON *tools = json_get(draft_body(*doc), "tools");
        cJSON *entry = page_add_entry(list, *doc);
        if (json_count(tools) > CATALOG_LIMIT)
            json_set_number(entry, "tool_count", (double)json_count(tools));
        else
            json_set(entry, "tools", json_copy(tools));
    }
}

static void add_skills(struct call *call)
{
    cJSON *list = json_array_at(call->result, "skills");
    AUTO_SKILLS struct skills skills = skills_list(VIEW_DRAFTS);
    VEC_EACH (skill, skills)
        if (!skill->off && page_matches(call, skill->name, json_text(skill->body, "description")) &&
            has_room(call, list))
            json_push(list, json_string(skill->name));
}

/* A service is named even before it has been asked for its tools. */
static void add_tools(struct call *call)
{
    cJSON *groups = json_object_at(call->result, "tools");
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        AUTO_FREE char *all = xformat("%s.*", (*service)->name);
        if (page_matches(call, all, json_text(draft_body(*service), "description")))
            json_push(json_array_at(groups, (*service)->name), json_string(all));
    }
    struct tools tools = tools_in(VIEW_DRAFTS);
    VEC_EACH (tool, tools) {
        if (page_text(call, "query") && !page_matches(call, tool->name, tool_description(tool)))
            continue;
        cJSON *list = json_array_at(groups, tool->scope ? tool->scope : tool_group(tool));
        if (has_room(call, list))
            json_push(list, json_string(tool->name));
    }
}

static bool list_catalogs(struct call *call, struct error *err)
{
    cJSON *list = json_array_at(call->result, "providers");
    add_provider(list, "auto");
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        add_provider(list, (*provider)->name);
    if (!json_find_by(list, "name", "echo"))
        add_provider(list, "echo");

    add_documents(call, map_type);
    add_documents(call, toolbank_type);
    add_skills(call);
    add_tools(call);
    return true;
}

static bool select_persona(struct call *call, struct error *err)
{
    struct doc *persona = doc_find(persona_type, page_text(call, "name"), err);
    return persona && page_select(call, persona, err) &&
           call_say(call, "Now editing \"%s\". Who is talking has not changed.", persona->name);
}

static void say_what_is_ignored(struct call *call)
{
    const cJSON *body = draft_body(call->doc);
    AUTO_ROUTE struct route route = route_of_provider(json_text(body, "provider"));
    if (!route.endpoint) {
        call_say(call, "It cannot answer yet: %s.", route.problem.text);
        return;
    }
    xreplace(&route.endpoint->model, json_text_or(body, "model", route.endpoint->model));
    for (const char *const *field = route_sampling_fields; *field; field++) {
        const char *why = route_ignores(route.endpoint, *field);
        if (why && json_get(body, *field))
            call_say(call, "%s is not sent: %s.", *field, why);
    }
}

static bool set_persona_field(struct call *call, struct error *err)
{
    if (!page_check_read(call, err))
        return false;
    const char *field = page_text(call, "field");
    AUTO_FREE char *before = xstrdup(json_text_or(draft_body(call->doc), "prompt", ""));
    cJSON *value = page_value(call);
    bool sampling = json_is_number(value) || text_same(field, "model");
    if (!draft_set(call->doc, field, value, call_author(call), err))
        return false;
    if (text_same(field, "prompt")) {
        AUTO_DIFF struct diff diff = diff_lines(before, json_text(draft_body(call->doc), field));
        call_say(call, "Set prompt: +%zu −%zu.", diff.added, diff.removed);
    } else {
        call_say(call, "Set %s.", field);
    }
    if (sampling)
        say_what_is_ignored(call);
    return page_drafted(call);
}

static bool set_provider(struct call *call, struct error *err)
{
    cJSON *body = json_copy(draft_body(call->doc));
    const char *provider = page_text(call, "provider"), *model = page_text(call, "model");
    if (model || !text_same(provider, json_text(body, "provider")))
        json_set_text(body, "model", model);
    json_set_text(body, "provider", provider);
    if (!draft_replace(call->doc, body, call_author(call), err))
        return false;
    call_say(call, "Set the provider to %s.", provider);
    say_what_is_ignored(call);
    return page_drafted(call);
}

static bool is_binding(const struct call *call)
{
    return !cJSON_IsFalse(json_get(call->arguments, "bound"));
}

static bool bind_name(struct call *call, const char *field, struct error *err)
{
    const char *name = page_text(call, "name");
    bool bound = is_binding(call);
    if (!bound && !json_find(json_get(draft_body(call->doc), field), name))
        return fail(err, "\"%s\" is not among the %s of \"%s\"; get_persona lists them", name,
                    field, call->doc->name);
    return draft_include(call->doc, field, name, bound, call_author(call), err) &&
           call_say(call, "%s %s.", bound ? "Bound" : "Unbound", name) && page_drafted(call);
}

static bool bind_toolbank(struct call *call, struct error *err)
{
    return bind_name(call, "toolbanks", err);
}

static bool bind_map(struct call *call, struct error *err)
{
    return bind_name(call, "maps", err);
}

static bool bind_functioncall(struct call *call, struct error *err)
{
    const char *name = page_text(call, "name");
    return (!is_binding(call) || refs_known("tool", name) ||
            tools_find_in(VIEW_DRAFTS, name, err)) &&
           bind_name(call, "functioncalls", err);
}

static bool bind_skill(struct call *call, struct error *err)
{
    struct skill skill;
    return (!is_binding(call) || skills_find(VIEW_DRAFTS, page_text(call, "name"), &skill, err)) &&
           bind_name(call, "skills", err);
}

const struct toolset deck_tools = {
    "seeds/tools/deck",
    (const struct executor[]){
        {"list_personas", page_list},
        {"get_persona", get_persona},
        {"list_catalogs", list_catalogs},
        {"select_persona", select_persona},
        {"set_persona_field", set_persona_field, .edits = true},
        {"set_provider", set_provider, .edits = true},
        {"bind_toolbank", bind_toolbank, .edits = true},
        {"bind_map", bind_map, .edits = true},
        {"bind_functioncall", bind_functioncall, .edits = true},
        {"bind_skill", bind_skill, .edits = true},
        {"open_dial_panel", page_open_panel},
        {"save_persona", page_save, page_weigh_save, .edits = true, .saves = true},
        {0},
    },
    &persona_type,
};
