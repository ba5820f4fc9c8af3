/* A second call through the gate, by the same caller, who so gains no tool by it. */
#include "capabilities/automation/actions/deed.h"
#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/net/url.h"
#include "core/tools/functioncall.h"
#include "core/tools/template.h"

/* Arguments that say who acts, or what runs. */
static const char *const fixed[] = {"persona", "project", "tool", "command", "locator", "host"};

static bool check(const cJSON *props, const cJSON **where, struct error *err)
{
    const cJSON *arguments = json_get(props, "arguments");
    for (size_t i = 0; i < COUNT(fixed); i++) {
        AUTO_JSON cJSON *names = json_object();
        template_names(TEMPLATE_PATHS, *where = json_get(arguments, fixed[i]), names);
        if (names->child)
            return fail(err, "arguments.%s: a placeholder can never choose this", fixed[i]);
    }
    *where = json_get(arguments, "url");
    return functioncall_check_host(TEMPLATE_PATHS, json_text_or(arguments, "url", ""), err) ||
           fail_in(err, "arguments.url");
}

static cJSON *arguments_for(const struct deed *deed)
{
    const cJSON *written = json_get(deed->props, "arguments");
    cJSON *arguments =
        written ? template_fill_tree(TEMPLATE_PATHS, written, deed->values) : json_object();
    if (json_text(written, "url")) {
        AUTO_FREE char *url = template_fill(TEMPLATE_PATHS, json_text(written, "url"), deed->values,
                                            url_escape, NULL);
        json_set_text(arguments, "url", url);
    }
    JSON_EACH (given, deed_is_called(deed) ? deed->call->arguments : NULL)
        if (!json_get(arguments, given->string) && !json_get(deed->values, given->string))
            json_set(arguments, given->string, json_copy(given));
    return arguments;
}

static bool weigh(const struct deed *deed, struct error *err)
{
    const char *name = json_text(deed->props, "tool");
    const struct tool *tool = tools_find_in(deed->call->caller->view, name, NULL);
    const cJSON *executor = tool ? json_get(tool_declaration(tool), "executor") : NULL;
    if (deed_is_called(deed) && text_same(json_text(executor, "kind"), "action"))
        return fail(err, "%s calls another functioncall of kind action, which could never end",
                    deed->call->tool->name);
    buf_format(&deed->call->hold.summary, "call %s", name);
    return true;
}

struct relay {
    struct call *outer, *inner; /* each is NULL once it has ended */
};

static void answered(void *context, const char *answer, bool refused)
{
    struct relay *relay = context;
    struct call *call = relay->outer;
    relay->inner = NULL;
    if (!call)
        return;
    if (refused) {
        call->acted = text_starts(answer, FAILED);
        call_finish(call, answer + strlen(call->acted ? FAILED : NOT_DONE));
        return;
    }
    cJSON_Delete(call->result);
    call->result = cJSON_CreateRaw(answer);
    call_finish(call, NULL);
}

static void stop(void *state)
{
    AUTO_FREE struct relay *relay = state;
    relay->outer = NULL;
    if (relay->inner)
        call_finish(relay->inner, CALLER_GONE);
}

static bool run(const struct deed *deed, struct error *err)
{
    struct call *call = deed->call;
    AUTO_JSON cJSON *arguments = arguments_for(deed);
    AUTO_FREE char *text = json_print(arguments);
    struct relay *relay = xmalloc(sizeof *relay);
    *relay = (struct relay){call, gate_call(call->caller, call->run, json_text(deed->props, "tool"),
                                            text, answered, relay)};
    call_defer(call, stop, relay);
    return true;
}

const struct action_type tool_action = {"tool", run, weigh, check};
