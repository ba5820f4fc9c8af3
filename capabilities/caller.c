#include "capabilities/caller.h"

#include "capabilities/gate.h"
#include "capabilities/mcp/services.h"
#include "capabilities/policy.h"
#include "capabilities/selection.h"
#include "core/base/text.h"

const char *caller_name(const struct caller *caller)
{
    const struct doc *own = caller->persona ? caller->persona : caller->app;
    return json_text_or(caller->guest, "name", own ? own->name : "operator");
}

char *caller_author(const struct caller *caller)
{
    if (caller->app && !caller->persona)
        return xformat("app %s", caller->app->name);
    return xformat("%s%s", caller_is_agent(caller) ? "agent " : "", caller_name(caller));
}

void caller_note_read(struct caller *caller, const struct doc *doc)
{
    if (!caller_is_agent(caller))
        return;
    caller->reads = caller->reads ? caller->reads : json_object();
    json_set_number(caller->reads, doc->id, (double)docs_version());
}

unsigned long caller_read_at(const struct caller *caller, const struct doc *doc)
{
    return MAX(caller->read_at, (unsigned long)json_long(caller->reads, doc->id, 0));
}

static void offer_tool(cJSON *offered, const struct tool *tool)
{
    cJSON *entry = json_push(offered, json_object());
    json_set_text(entry, "name", tool->wire_name);
    json_set_text(entry, "description", tool_description(tool));
    json_set(entry, "parameters", tool_parameters(tool));
}

static struct offer make_offer(struct toolbox *toolbox)
{
    AUTO_POLICY struct policy policy = policy_of((struct caller *)toolbox);
    struct offer offer = {json_array(), json_copy(policy.pages)};
    AUTO_JSON cJSON *usable = json_object();
    struct tools tools = policy_candidates(&policy);
    VEC_EACH (tool, tools) {
        if (!policy_allows(&policy, tool, NULL))
            continue;
        offer_tool(offer.tools, tool);
        if (tool->scope)
            json_set_bool(usable, tool->scope, true);
    }
    struct tools lent = policy.caller->lent ? *policy.caller->lent : (struct tools){0};
    VEC_EACH (tool, lent)
        if (policy_find(&policy, tool->name, NULL) == tool)
            offer_tool(offer.tools, tool);
    /* A briefing on tools that it cannot call would only mislead. */
    JSON_EACH (page, offer.pages)
        if (!json_true(usable, json_text(page, "surface")))
            json_set(page, "briefing", NULL);
    return offer;
}

static struct call *make_call(struct toolbox *toolbox, int64_t run, const char *tool,
                              const char *arguments, answer_fn *answer, void *context)
{
    return gate_call((struct caller *)toolbox, run, tool, arguments, answer, context);
}

static bool is_settled(const struct policy *policy, const char *name, struct doc *only)
{
    struct view view = policy->caller->view;
    const struct tool *tool = tools_find_in(view, name, NULL);
    const char *wanted = tool && tool_ref(tool) ? tool_ref(tool) : name;
    struct doc *service = tools_service_of(view, wanted);
    return !service || (only && service != only) || service_looked_for(service, view, wanted);
}

bool caller_is_ready(const struct caller *caller, const char *tool)
{
    if (tools_find_built_in(tool))
        return true;
    AUTO_POLICY struct policy policy = policy_of(caller);
    if (!caller_is_agent(caller))
        return !tool || is_settled(&policy, tool, NULL);
    if (!policy.reaches_out || !docs_of(service_type).count)
        return true;
    if (tool && !policy_shows(&policy, tool))
        return true;
    struct doc *only = tools_service_of(caller->view, tool);
    bool ready = true;
    /* Only what it was given: naming a tool must not be enough to start a server. */
    VEC_EACH (grant, policy.grants)
        if ((!tool || only || text_same(grant->name, tool)) && policy_shows(&policy, grant->name))
            ready = is_settled(&policy, grant->name, only) && ready;
    return ready;
}

static bool is_ready(struct toolbox *toolbox, struct timer *timer, loop_fn *again, void *context)
{
    tools_cancel_wait(timer);
    if (!again || caller_is_ready((struct caller *)toolbox, NULL))
        return true;
    tools_await(timer, again, context);
    return false;
}

/* A page's edits and its save depend on their order, and so may anything that holds. */
static bool is_independent(struct toolbox *toolbox, const char *name)
{
    const struct caller *caller = (struct caller *)toolbox;
    AUTO_POLICY struct policy policy = caller->app ? policy_of(caller) : (struct policy){0};
    const struct tool *tool =
        caller->app ? policy_find(&policy, name, NULL) : tools_find_in(caller->view, name, NULL);
    const struct tool *target = tool ? tool_target(tool, NULL) : NULL;
    target = target ? target : tool;
    return tool && !target->scope && !target->executor->ordered &&
           tool_consequence(tool) == ROUTINE;
}

void caller_forget(struct caller *caller)
{
    cJSON_Delete(caller->allowances);
    cJSON_Delete(caller->reads);
    caller->allowances = caller->reads = NULL;
}

struct toolbox *caller_toolbox(struct caller *caller)
{
    caller->toolbox =
        (struct toolbox){make_offer, make_call, call_finish, is_ready, is_independent};
    for (const struct doctype *type = doctypes; type->name; type++)
        caller->seen[type - doctypes] = caller->sees_pages ? selection_get(type) : NULL;
    caller->read_at = docs_version();
    return &caller->toolbox;
}
