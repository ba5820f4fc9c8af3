#include "capabilities/functioncalls/kinds.h"

#include "capabilities/automation/actions/action.h"
#include "capabilities/automation/actions/deed.h"
#include "core/base/text.h"

enum { DEFAULT_SECONDS = 30, DEFAULT_BYTES = 256 << 10 };

static void offer(cJSON *values, const char *name, const cJSON *value)
{
    if (!json_get(values, name) || cJSON_IsNull(json_get(values, name)))
        json_set(values, name, json_copy(value));
}

static const char *kind_of(const struct call *call)
{
    return json_text(json_get(tool_declaration(call->tool), "executor"), "kind");
}

struct invocation invocation_of(const struct call *call)
{
    const cJSON *body = tool_declaration(call->tool);
    struct invocation invocation =
        text_same(kind_of(call), "action")
            ? deed_invocation(call)
            : (struct invocation){kind_of(call), json_get(json_get(body, "executor"), "config"),
                                  json_get(body, "parameters"), json_copy(call->arguments)};
    const cJSON *config = invocation.config;
    invocation.limit_ms = (int64_t)(json_number(config, "timeout", DEFAULT_SECONDS) * 1000);
    invocation.max_bytes = (size_t)json_long(config, "max_bytes", DEFAULT_BYTES);
    JSON_EACH (value, json_get(config, "defaults"))
        offer(invocation.values, value->string, value);
    JSON_EACH (property, json_get(invocation.parameters, "properties"))
        if (json_get(property, "default"))
            offer(invocation.values, property->string, json_get(property, "default"));
    return invocation;
}

void invocation_free(struct invocation *invocation)
{
    cJSON_Delete(invocation->values);
}

static const struct executor *executor_for(const struct call *call)
{
    static const struct executor command = {"command", command_kind_run, command_kind_weigh};
    static const struct executor http = {"http", http_kind_run, http_kind_weigh};
    if (text_same(kind_of(call), "action"))
        return &action_executor;
    return text_same(kind_of(call), "command") ? &command : &http;
}

static bool weigh(struct call *call, struct error *err)
{
    if (tool_ref(call->tool))
        return tool_target(call->tool, err);
    return executor_for(call)->weigh(call, err);
}

static bool run(struct call *call, struct error *err)
{
    return executor_for(call)->run(call, err);
}

const struct executor functioncall_executor = {"functioncall", run, weigh};
