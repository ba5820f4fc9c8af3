/* The methods that a client may call. A new one is a function and a row. */
#include "capabilities/mcp/serve_state.h"
#include "capabilities/tools.h"
#include "core/base/text.h"

enum { PAGE_SIZE = 250 };

static cJSON *introduction(struct session *session)
{
    cJSON *result = json_object();
    json_set(result, "capabilities",
             json_parse("{\"tools\": {\"listChanged\": true}, \"prompts\": {\"listChanged\": true},"
                        " \"resources\": {\"listChanged\": true, \"subscribe\": true}}",
                        NULL));
    AUTO_FREE char *instructions = publish_instructions(&session->publication);
    json_set_text(result, "instructions", instructions);
    return result;
}

static void initialize(struct ticket *ticket)
{
    const char *wanted = ticket_needs(ticket, "protocolVersion");
    if (!wanted)
        return;
    cJSON *result = introduction(ticket->session);
    json_set_text(result, "protocolVersion", mcp_is_legacy(wanted) ? wanted : MCP_LEGACY);
    json_object_at(json_get(result, "capabilities"), "logging");
    json_set(result, "serverInfo", mcp_identity());
    serve_watch_lists(ticket->session);
    ticket_reply(ticket, result);
}

static void discover(struct ticket *ticket)
{
    cJSON *result = introduction(ticket->session);
    json_push(json_array_at(result, "supportedVersions"), json_string(MCP_MODERN));
    ticket_reply(ticket, result);
}

static void ping(struct ticket *ticket)
{
    ticket_reply(ticket, json_object());
}

/* Nothing is logged to a client, at any level. */
static void set_level(struct ticket *ticket)
{
    if (ticket_needs(ticket, "level"))
        ticket_reply(ticket, json_object());
}

/* A cursor is the name of the next entry, so that a change to the list skips and repeats none. */
static void list(struct ticket *ticket)
{
    const struct method *method = ticket->method;
    AUTO_JSON cJSON *all = publish_list(&ticket->session->publication, method->listing);
    serve_listed(ticket->session, method->listing, all);
    const cJSON *cursor = json_get(ticket->params, "cursor");
    bool resumes = cursor && !cJSON_IsNull(cursor);
    const cJSON *next = !resumes                 ? json_first(all)
                        : cJSON_IsString(cursor) ? json_find_by(all, "name", cursor->valuestring)
                                                 : NULL;
    if (resumes && !next) {
        ticket_fail(ticket, RPC_INVALID_PARAMS, "no such cursor; list again from the start", NULL);
        return;
    }
    cJSON *result = json_object(), *page = json_array_at(result, method->key);
    for (int count = 0; next && count < PAGE_SIZE; next = next->next, count++)
        json_push(page, json_copy(next));
    json_set_text(result, "nextCursor", json_text(next, "name"));
    ticket_reply(ticket, result);
}

static void list_when_ready(void *context)
{
    struct ticket *ticket = context;
    if (caller_is_ready(&ticket->session->publication.caller, NULL))
        list(ticket);
    else
        tools_await(&ticket->timer, list_when_ready, ticket);
}

static void list_tools(struct ticket *ticket)
{
    list_when_ready(ticket);
}

static void get_prompt(struct ticket *ticket)
{
    struct error err;
    const char *name = ticket_needs(ticket, "name");
    cJSON *result = name ? publish_prompt(&ticket->session->publication, name, &err) : NULL;
    if (result)
        ticket_reply(ticket, result);
    else if (name)
        ticket_fail(ticket, RPC_INVALID_PARAMS, err.text, NULL);
}

static void read_resource(struct ticket *ticket)
{
    const char *uri = ticket_needs(ticket, "uri");
    cJSON *result = uri ? publish_resource(&ticket->session->publication, uri) : NULL;
    if (result) {
        ticket_reply(ticket, result);
    } else if (uri) {
        cJSON *data = json_object();
        json_set_text(data, "uri", uri);
        ticket_fail(ticket, ticket->modern ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND,
                    "there is no such resource; resources/list has them all", data);
    }
}

static const struct method methods[] = {
    {"initialize", initialize, LEGACY, .early = true},
    {"ping", ping, LEGACY, .early = true},
    {"logging/setLevel", set_level, LEGACY},
    {"server/discover", discover, MODERN, .cacheable = true},
    {"tools/list", list_tools, BOTH, .cacheable = true, .listing = LIST_TOOLS, "tools"},
    {"tools/call", serve_call, BOTH},
    {"prompts/list", list, BOTH, .cacheable = true, .listing = LIST_PROMPTS, "prompts"},
    {"prompts/get", get_prompt, BOTH},
    {"resources/list", list, BOTH, .cacheable = true, .listing = LIST_RESOURCES, "resources"},
    {"resources/templates/list", list, BOTH, .cacheable = true, .listing = LIST_TEMPLATES,
     "resourceTemplates"},
    {"resources/read", read_resource, BOTH, .cacheable = true},
    {"resources/subscribe", serve_subscribe, LEGACY},
    {"resources/unsubscribe", serve_unsubscribe, LEGACY},
    {"subscriptions/listen", serve_listen, MODERN},
};

const struct method *serve_method(const char *name)
{
    for (size_t i = 0; i < COUNT(methods); i++)
        if (text_same(methods[i].name, name))
            return &methods[i];
    return NULL;
}
