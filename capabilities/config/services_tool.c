/* The tool `services`. */
#include "capabilities/config/actions.h"
#include "capabilities/config/config_tools.h"
#include "capabilities/config/keys.h"
#include "capabilities/mcp/services.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "core/net/url.h"
#include "core/tools/variables.h"

static bool locate_by_url(cJSON *body, const char *url, const cJSON *secrets, struct buf *detail,
                          struct error *err)
{
    json_set_text(body, "url", url);
    const char *key = cJSON_GetStringValue(json_first(secrets));
    buf_format(detail, "Address: %s\nKey:     %s", url, key ? key : "none");
    if (!key)
        return true;
    if (json_count(secrets) > 1)
        return fail(err, "secrets_with: a URL takes one key, which is sent as a bearer token");
    AUTO_FREE char *bearer = xformat("Bearer ${%s}", key);
    json_set_text(json_object_at(body, "headers"), "Authorization", bearer);
    return keys_check_address(key, url, err);
}

static bool locate_by_command(cJSON *body, const char *line, const cJSON *secrets,
                              struct buf *detail, struct error *err)
{
    const cJSON *command = json_set(body, "command", words_split(line, err));
    if (!command)
        return fail_in(err, "locator");
    buf_put(detail, "Command: ");
    words_join(detail, command);
    JSON_EACH (secret, secrets) {
        AUTO_FREE char *reference = xformat("${%s}", secret->valuestring);
        json_set_text(json_object_at(body, "env"), secret->valuestring, reference);
        /* Unlike an address, a program of the operator's choice may well share a key. */
        struct error use;
        buf_format(detail, "\nKey:     %s",
                   keys_check_unused(secret->valuestring, &use) ? secret->valuestring : use.text);
    }
    return true;
}

static bool propose_service(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    AUTO_FREE char *locator = text_trimmed(json_filled(arguments, "locator"));
    if (text_starts(locator, "env:") || variable_next(locator, &(struct variable){0}))
        return fail(err, "locator: write out the command or the URL, so that the operator can "
                         "read it, and name keys in secrets_with");
    AUTO_JSON cJSON *body = action_new_body(service_type, arguments, err);
    bool remote = text_starts(locator, "http://") || text_starts(locator, "https://");
    if (!body || !(remote ? locate_by_url : locate_by_command)(
                     body, locator, json_get(arguments, "secrets_with"), &proposal->detail, err))
        return false;
    buf_format(&proposal->summary, "register service \"%s\"", json_text(body, "name"));
    return proposal_add(proposal, service_type, json_copy(body), err);
}

/* Not the arguments, the path or the query, any of which may hold a key. */
static void describe_place(cJSON *row, const cJSON *service)
{
    struct url url;
    json_set(row, "program", json_copy(json_first(json_get(service, "command"))));
    if (url_parse(json_text_or(service, "url", ""), &url, NULL))
        json_set_text(row, "host", url.host);
}

static cJSON *describe(struct doc *service, bool with_names)
{
    struct error why = {""};
    cJSON *row = json_object();
    json_set_text(row, "name", service->name);
    json_set_text(row, "description", json_text(doc_saved(service), "description"));
    describe_place(row, doc_saved(service));
    enum service_state state = service_state(service, VIEW_SAVED, &why);
    json_set_text(row, "state", service_state_names[state]);
    json_set_text(row, "problem", state >= SERVICE_FAILED ? why.text : NULL);
    const cJSON *tools = service_tools(service, VIEW_SAVED);
    if (tools)
        json_set_number(row, "tool_count", (double)json_count(tools));
    JSON_EACH (tool, with_names ? tools : NULL) {
        AUTO_FREE char *name = xformat("%s.%s", service->name, json_text(tool, "name"));
        json_push(json_array_at(row, "tools"), json_string(name));
    }
    return row;
}

/* Without a name, it concerns them all. */
static bool concerns(const struct call *call, const struct doc *service)
{
    const char *name = json_filled(call->arguments, "name");
    return service->revision && (!name || text_same(name, service->name));
}

static bool check_name(const struct call *call, struct error *err)
{
    const char *name = json_filled(call->arguments, "name");
    return !name || proposal_find(service_type, name, err);
}

static void report(struct call *call)
{
    cJSON *rows = json_array_at(call->result, "services");
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services)
        if (concerns(call, *service))
            json_push(rows, describe(*service, json_filled(call->arguments, "name")));
}

static bool list(struct call *call, struct error *err)
{
    if (!check_name(call, err))
        return false;
    report(call);
    return true;
}

static void await_probes(void *context)
{
    struct call *call = context;
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        if (concerns(call, *service) &&
            service_state(*service, VIEW_SAVED, NULL) == SERVICE_STARTING) {
            call_progress(call, "waiting for %s", (*service)->name);
            tools_await(&call->timer, await_probes, call);
            return;
        }
    }
    report(call);
    const cJSON *only = json_first(json_get(call->result, "services"));
    if (json_text(call->result, "message") && json_text(only, "problem"))
        call_say(call, "It did not start: %s", json_text(only, "problem"));
    else if (json_text(call->result, "message"))
        call_say(call, "A persona gets its tools by naming \"%s.*\" in functioncalls.",
                 json_filled(call->arguments, "name"));
    call_finish(call, NULL);
}

static bool check(struct call *call, struct error *err)
{
    if (!check_name(call, err))
        return false;
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services)
        if (concerns(call, *service))
            service_probe(*service, VIEW_SAVED);
    call_defer(call, NULL, NULL);
    timer_start(&call->timer, 0, await_probes, call);
    return true;
}

static bool propose_retirement(struct proposal *proposal, const cJSON *arguments, struct error *err)
{
    return action_retire(service_type, proposal, arguments, err);
}

static bool changes(struct call *call, struct error *err)
{
    return action_changes(service_type, service_changes, call, err);
}

static const struct action actions[] = {
    {"register", {"name", "locator"}, propose_service, check},
    {"check", .run = check},
    {"retire", {"name"}, propose_retirement},
    {"restore", {"name"}, propose_retirement},
    {"changes", .run = changes},
    {"list", .run = list},
    {0},
};

static bool weigh(struct call *call, struct error *err)
{
    return actions_weigh(actions, call, err);
}

static bool run(struct call *call, struct error *err)
{
    return actions_run(actions, call, err);
}

const struct toolset services_tool = {
    "seeds/tools/services",
    (const struct executor[]){{"services", run, weigh, .saves = true}, {0}},
};
