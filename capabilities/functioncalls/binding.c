/* Whether the tool that a functioncall stands for is there, and of the right kind. */
#include "capabilities/automation/actions/action.h"
#include "capabilities/functioncalls/kinds.h"
#include "capabilities/mcp/services.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/docs/schema.h"

static bool refuse_unknown(const char *ref, bool of_page, struct error *err)
{
    struct nearest nearest = {.word = ref};
    struct tools tools = tools_built_in();
    VEC_EACH (tool, tools)
        if (!tool->scope == !of_page)
            text_consider(&nearest, tool->name);
    const char *noun = of_page ? "page tool" : "adapter";
    if (nearest.best)
        return fail(err, "there is no %s \"%s\"; did you mean \"%s\"?", noun, ref, nearest.best);
    return fail(err, "there is no %s \"%s\"; `levi help tools` lists them", noun, ref);
}

/* The service may be arriving in the same import, and its tools are not known until it starts. */
static bool check_service_tool(const char *ref, struct error *err)
{
    const char *dot = strchr(ref, '.');
    if (!dot || dot == ref || !dot[1] || text_same(dot, ".*"))
        return fail(err, "must name one tool of a service, such as github.search");
    struct doc *service = tools_service_of(VIEW_SAVED, ref);
    const cJSON *listed = service ? service_tools(service, VIEW_SAVED) : NULL;
    return !listed || json_find_by(listed, "name", dot + 1) ||
           fail(err, "service \"%s\" has no tool \"%s\"", service->name, dot + 1);
}

static bool check_ref(const char *kind, const char *ref, struct error *err)
{
    const struct tool *target = tools_find_built_in(ref);
    const char *right = !target ? NULL : target->scope ? "client" : "adapter";
    if (target)
        return text_same(kind, right) ||
               fail(err, "\"%s\" is of kind %s, not %s", ref, right, kind);
    if (doc_find(functioncall_type, ref, NULL))
        return fail(err, "\"%s\" is a functioncall, and one cannot stand for another; duplicate it",
                    ref);
    if (text_same(kind, "mcp-tool"))
        return check_service_tool(ref, err);
    if (tools_service_of(VIEW_DRAFTS, ref))
        return fail(err, "\"%s\" is of kind mcp-tool, not %s", ref, kind);
    return refuse_unknown(ref, text_same(kind, "client"), err);
}

/* What is pinned must fit the target, and what callers may give must be something that it takes. */
static bool check_arguments(const struct tool *target, const cJSON *body, const cJSON **where,
                            struct error *err)
{
    AUTO_JSON cJSON *schema = tool_parameters(target);
    AUTO_JSON cJSON *required = cJSON_DetachItemFromObject(schema, "required");
    AUTO_JSON cJSON *pinned = json_copy(json_get(json_get(body, "executor"), "config"));
    if (pinned && !schema_check(schema, pinned, "executor.config", NULL, err))
        return false;
    const cJSON *own = *where = json_get(body, "parameters");
    JSON_EACH (property, json_get(own, "properties"))
        if (!schema_property(schema, property->string))
            return fail(err, "parameters: %s takes no \"%s\"", target->name, property->string);
    JSON_EACH (name, own ? required : NULL)
        if (!schema_property(own, name->valuestring) && !json_get(pinned, name->valuestring))
            return fail(err, "parameters: %s needs \"%s\"; add it here, or fix it in config",
                        target->name, name->valuestring);
    return true;
}

bool functioncall_check_binding(const cJSON *body, const cJSON **where, struct error *err)
{
    *where = json_get(body, "name");
    if (tools_find_built_in(json_text(body, "name")))
        return fail(err, "name: a built-in tool has it; choose another");
    const cJSON *executor = json_get(body, "executor");
    if (text_same(json_text(executor, "kind"), "action"))
        return action_check(json_get(executor, "config"), where, err) ||
               fail_in(err, "executor.config");
    const char *ref = json_text(executor, "ref");
    if (!ref)
        return true;
    *where = json_get(executor, "ref");
    if (!check_ref(json_text(executor, "kind"), ref, err))
        return fail_in(err, "executor.ref");
    const struct tool *target = tools_find_built_in(ref);
    return !target || check_arguments(target, body, where, err);
}
