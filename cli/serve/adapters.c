/* /api/adapters: the tools that an app was granted, called with no persona between. */
#include "capabilities/apps/app.h"
#include "capabilities/gate.h"
#include "capabilities/mcp/services.h"
#include "capabilities/policy.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"

struct errand {
    struct visit *visit; /* NULL once the client has left */
    struct caller caller;
    char *tool;
    struct call *call;
    struct timer timer; /* for a list that waits on services */
};

static void errand_free(struct errand *errand)
{
    tools_cancel_wait(&errand->timer);
    caller_forget(&errand->caller);
    free(errand->tool);
    free(errand);
}

static void left(void *context)
{
    struct errand *errand = context;
    errand->visit = NULL;
    if (errand->call)
        call_finish(errand->call, CALLER_GONE);
    else
        errand_free(errand);
}

static struct errand *errand_for(struct visit *visit)
{
    struct errand *errand = xmalloc(sizeof *errand);
    *errand = (struct errand){visit, app_caller(visit->app)};
    visit_defer(visit, left, errand);
    return errand;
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
    struct errand *errand = context;
    if (!caller_is_ready(&errand->caller, NULL)) {
        tools_await(&errand->timer, list_when_ready, errand);
        return;
    }
    cJSON *answer = json_object();
    cJSON *rows = json_array_at(answer, "tools");
    AUTO_POLICY struct policy policy = policy_of(&errand->caller);
    struct tools tools = policy_candidates(&policy);
    VEC_EACH (tool, tools)
        if (policy_allows(&policy, tool, NULL))
            json_push(rows, describe(tool));
    visit_json(errand->visit, 200, answer);
    errand_free(errand);
}

static void list(struct visit *visit)
{
    list_when_ready(errand_for(visit));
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

static int status_of_refusal(const struct errand *errand, const char *answer)
{
    if (text_starts(answer, FAILED))
        return 502;
    int status = status_of_tool(&errand->caller, errand->tool);
    if (status)
        return status;
    if (text_starts(answer, NOT_DONE GATE_BAD_ARGUMENTS))
        return 400;
    bool unapproved = text_starts(answer, NOT_DONE "the operator said no") ||
                      text_starts(answer, NOT_DONE "the hold expired");
    return unapproved ? 403 : 422;
}

static void reply(const struct errand *errand, const char *answer, bool refused)
{
    int status = refused ? status_of_refusal(errand, answer) : 200;
    if (status == 200)
        visit_reply(errand->visit, status, "application/json", answer, strlen(answer));
    else if (status == 404)
        visit_absent(errand->visit);
    else
        visit_fail(errand->visit, status, "%s", answer);
}

static void answered(void *context, const char *answer, bool refused)
{
    struct errand *errand = context;
    if (errand->visit)
        reply(errand, answer, refused);
    errand_free(errand);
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
    struct errand *errand = errand_for(visit);
    errand->tool = xstrdup(tool);
    errand->call = gate_call(&errand->caller, 0, tool, arguments, answered, errand);
}

const struct route adapter_routes[] = {
    {"GET", "/api/adapters/tools", list, "List the tools that the app was granted"},
    {"POST", "/api/adapters/{system}/{fn}", call, "Call the tool SYSTEM.FN", "arguments"},
    {"POST", "/api/adapters/{fn}", call, "Call a tool by its whole name", "arguments"},
    {0},
};
