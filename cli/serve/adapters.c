/* /api/adapters: the tools that an app was granted, called with no persona between. */
#include "capabilities/apps/app.h"
#include "capabilities/gate.h"
#include "capabilities/mcp/services.h"
#include "capabilities/policy.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"

struct asking {
    struct visit *visit; /* NULL once the client has left */
    struct caller caller;
    char *tool;
    struct call *call;
    struct timer timer; /* for a list that waits on services */
};

static void asking_free(struct asking *asking)
{
    tools_cancel_wait(&asking->timer);
    caller_forget(&asking->caller);
    free(asking->tool);
    free(asking);
}

static void left(void *context)
{
    struct asking *asking = context;
    asking->visit = NULL;
    if (asking->call)
        call_finish(asking->call, CALLER_GONE);
    else
        asking_free(asking);
}

static struct asking *asking_for(struct visit *visit)
{
    struct asking *asking = xmalloc(sizeof *asking);
    *asking = (struct asking){visit, app_caller(visit->app)};
    visit_defer(visit, left, asking);
    return asking;
}

static cJSON *describe(const struct tool *tool)
{
    cJSON *row = json_object();
    const char *dot = strchr(tool->name, '.');
    AUTO_FREE char *system = dot ? xstrndup(tool->name, (size_t)(dot - tool->name)) : NULL;
    json_set_text(row, "name", tool->name);
    json_set_text(row, "system", system);
    json_set_text(row, "fn", dot ? dot + 1 : tool->name);
    json_set_text(row, "description", tool_description(tool));
    json_set_text(row, "consequence", consequence_names[tool_consequence(tool)]);
    json_set(row, "parameters", tool_parameters(tool));
    return row;
}

static void list_when_ready(void *context)
{
    struct asking *asking = context;
    if (!caller_is_ready(&asking->caller, NULL)) {
        tools_await(&asking->timer, list_when_ready, asking);
        return;
    }
    cJSON *answer = json_object();
    cJSON *rows = json_array_at(answer, "tools");
    AUTO_POLICY struct policy policy = policy_of(&asking->caller);
    struct tools tools = policy_candidates(&policy);
    VEC_EACH (tool, tools)
        if (policy_allows(&policy, tool, NULL))
            json_push(rows, describe(tool));
    visit_json(asking->visit, 200, answer);
    asking_free(asking);
}

static void list(struct visit *visit)
{
    list_when_ready(asking_for(visit));
}

/* 0 if the tool is there for the app to call. */
static int status_of_tool(const struct caller *caller, const char *name)
{
    AUTO_POLICY struct policy policy = policy_of(caller);
    if (!policy_shows(&policy, name))
        return 404;
    if (policy_find(&policy, name, NULL))
        return 0;
    struct doc *service = tools_service_of(caller->view, name);
    bool down = service && !service_tools(service, caller->view);
    return down || tools_find_in(caller->view, name, NULL) ? 503 : 404;
}

static int status_of_refusal(const struct asking *asking, const char *answer)
{
    if (text_starts(answer, FAILED))
        return 502;
    int status = status_of_tool(&asking->caller, asking->tool);
    if (status)
        return status;
    if (text_starts(answer, NOT_DONE GATE_BAD_ARGUMENTS))
        return 400;
    bool unapproved = text_starts(answer, NOT_DONE "the operator said no") ||
                      text_starts(answer, NOT_DONE "the hold expired");
    return unapproved ? 403 : 422;
}

static void reply(const struct asking *asking, const char *answer, bool refused)
{
    int status = refused ? status_of_refusal(asking, answer) : 200;
    if (status == 200)
        visit_reply(asking->visit, status, "application/json", answer, strlen(answer));
    else if (status == 404)
        visit_absent(asking->visit);
    else
        visit_fail(asking->visit, status, "%s", answer);
}

static void answered(void *context, const char *answer, bool refused)
{
    struct asking *asking = context;
    if (asking->visit)
        reply(asking, answer, refused);
    asking_free(asking);
}

static void call(struct visit *visit)
{
    const char *system = json_text(visit->path, "system"), *fn = json_text(visit->path, "fn");
    AUTO_FREE char *tool = system ? xformat("%s.%s", system, fn) : xstrdup(fn);
    /* Before the gate, so that guessing at names leaves no run and asks no service. */
    if (!app_may(visit->app, "adapters", tool)) {
        visit_absent(visit);
        return;
    }
    AUTO_FREE char *arguments = json_print(visit->body);
    struct asking *asking = asking_for(visit);
    asking->tool = xstrdup(tool);
    asking->call = gate_call(&asking->caller, 0, tool, arguments, answered, asking);
}

const struct api_route adapter_routes[] = {
    {"GET", "/api/adapters/tools", list, "List the tools that the app was granted"},
    {"POST", "/api/adapters/{system}/{fn}", call, "Call the tool SYSTEM.FN", "arguments"},
    {"POST", "/api/adapters/{fn}", call, "Call a tool by its whole name", "arguments"},
    {0},
};
