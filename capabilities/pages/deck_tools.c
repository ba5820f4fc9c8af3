/* The tools of the persona deck. */
#include "capabilities/pages/page.h"
#include "capabilities/pages/pages.h"
#include "capabilities/policy.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/diff.h"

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

static bool list_catalogs(struct call *call, struct error *err)
{
    cJSON *list = json_array_at(call->result, "providers");
    add_provider(list, "auto");
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        add_provider(list, (*provider)->name);
    if (!json_find_by(list, "name", "echo"))
        add_provider(list, "echo");

    list = json_array_at(call->result, "maps");
    struct docs maps = docs_of(map_type);
    VEC_EACH (map, maps)
        page_add_entry(list, *map);

    list = json_array_at(call->result, "toolbanks");
    struct docs banks = docs_of(toolbank_type);
    VEC_EACH (bank, banks)
        json_set(page_add_entry(list, *bank), "tools",
                 json_copy(json_get(draft_body(*bank), "tools")));

    cJSON *groups = json_object_at(call->result, "tools");
    struct tools tools = tools_in(VIEW_DRAFTS);
    VEC_EACH (tool, tools)
        json_push(json_array_at(groups, tool->scope ? tool->scope : tool_group(tool)),
                  json_string(tool->name));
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

static bool bind_name(struct call *call, const char *field, struct error *err)
{
    const char *name = page_text(call, "name");
    bool bound = !cJSON_IsFalse(json_get(call->arguments, "bound"));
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
    return bind_name(call, "functioncalls", err);
}

static bool bind_skill(struct call *call, struct error *err)
{
    return bind_name(call, "skills", err);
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
