#include "capabilities/functioncalls/kinds.h"

#include "capabilities/functioncalls/invocation.h"
#include "core/base/text.h"

enum { DEFAULT_SECONDS = 30, DEFAULT_BYTES = 256 << 10 };

static void offer(cJSON *values, const char *name, const cJSON *value)
{
    if (!json_get(values, name) || cJSON_IsNull(json_get(values, name)))
        json_set(values, name, json_copy(value));
}

struct invocation invocation_of(const struct call *call)
{
    const cJSON *body = tool_declaration(call->tool), *executor = json_get(body, "executor");
    const cJSON *config = json_get(executor, "config");
    struct invocation invocation = {
        json_text(executor, "kind"),
        config,
        json_get(body, "parameters"),
        json_copy(call->arguments),
        (int64_t)(json_number(config, "timeout", DEFAULT_SECONDS) * 1000),
        (size_t)json_long(config, "max_bytes", DEFAULT_BYTES),
    };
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

static bool is_command(const struct call *call)
{
    const cJSON *executor = json_get(tool_declaration(call->tool), "executor");
    return text_same(json_text(executor, "kind"), "command");
}

static bool weigh(struct call *call, struct error *err)
{
    if (tool_ref(call->tool))
        return tool_target(call->tool, err);
    return (is_command(call) ? command_kind_weigh : http_kind_weigh)(call, err);
}

static bool run(struct call *call, struct error *err)
{
    return (is_command(call) ? command_kind_run : http_kind_run)(call, err);
}

const struct executor functioncall_executor = {"functioncall", run, weigh};
