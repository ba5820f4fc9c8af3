#include "capabilities/caller.h"

#include "capabilities/gate.h"
#include "capabilities/policy.h"
#include "capabilities/selection.h"

const char *caller_name(const struct caller *caller)
{
    return caller->persona ? caller->persona->name : "operator";
}

static struct offer make_offer(struct toolbox *toolbox)
{
    AUTO_POLICY struct policy policy = policy_of((struct caller *)toolbox);
    struct offer offer = {json_array(), json_copy(policy.pages)};
    AUTO_JSON cJSON *usable = json_object();
    struct tools tools = tools_all();
    VEC_EACH (tool, tools) {
        if (!policy_allows(&policy, tool, NULL))
            continue;
        cJSON *entry = json_push(offer.tools, json_object());
        json_set_text(entry, "name", tool->wire_name);
        json_set_text(entry, "description", tool->description);
        json_set(entry, "parameters", json_copy(tool_parameters(tool)));
        if (tool->scope)
            json_set_bool(usable, tool->scope, true);
    }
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

struct toolbox *caller_toolbox(struct caller *caller)
{
    caller->toolbox = (struct toolbox){make_offer, make_call, gate_cancel};
    for (const struct doctype *type = doctypes; type->name; type++)
        caller->seen[type - doctypes] = caller->sees_pages ? selection_get(type) : NULL;
    caller->read_at = docs_version();
    return &caller->toolbox;
}
