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

static void initialize(struct errand *errand)
{
    const char *wanted = errand_needs(errand, "protocolVersion");
    if (!wanted)
        return;
    cJSON *result = introduction(errand->session);
    json_set_text(result, "protocolVersion", mcp_is_legacy(wanted) ? wanted : MCP_LEGACY);
    json_object_at(json_get(result, "capabilities"), "logging");
    json_set(result, "serverInfo", mcp_identity());
    serve_watch_lists(errand->session);
    errand_reply(errand, result);
}

static void discover(struct errand *errand)
{
    cJSON *result = introduction(errand->session);
    json_push(json_array_at(result, "supportedVersions"), json_string(MCP_MODERN));
    errand_reply(errand, result);
}

static void ping(struct errand *errand)
{
    errand_reply(errand, json_object());
}

/* Nothing is logged to a client, at any level. */
static void set_level(struct errand *errand)
{
    if (errand_needs(errand, "level"))
        errand_reply(errand, json_object());
}

/* A cursor is the name of the next entry, so that a change to the list skips and repeats none. */
static void list(struct errand *errand)
{
    const struct method *method = errand->method;
    AUTO_JSON cJSON *all = publish_list(&errand->session->publication, method->listing);
    serve_listed(errand->session, method->listing, all);
    const cJSON *cursor = json_get(errand->params, "cursor");
    bool resumes = cursor && !cJSON_IsNull(cursor);
    const cJSON *next = !resumes                 ? json_first(all)
                        : cJSON_IsString(cursor) ? json_find_by(all, "name", cursor->valuestring)
                                                 : NULL;
    if (resumes && !next) {
        errand_fail(errand, RPC_INVALID_PARAMS, "no such cursor; list again from the start", NULL);
        return;
    }
    cJSON *result = json_object(), *page = json_array_at(result, method->key);
    for (int count = 0; next && count < PAGE_SIZE; next = next->next, count++)
        json_push(page, json_copy(next));
    json_set_text(result, "nextCursor", json_text(next, "name"));
    errand_reply(errand, result);
}

static void list_when_ready(void *context)
{
    struct errand *errand = context;
    if (caller_is_ready(&errand->session->publication.caller, NULL))
        list(errand);
    else
        tools_await(&errand->timer, list_when_ready, errand);
}

static void list_tools(struct errand *errand)
{
    list_when_ready(errand);
}

static void get_prompt(struct errand *errand)
{
    struct error err;
    const char *name = errand_needs(errand, "name");
    cJSON *result = name ? publish_prompt(&errand->session->publication, name, &err) : NULL;
    if (result)
        errand_reply(errand, result);
    else if (name)
        errand_fail(errand, RPC_INVALID_PARAMS, err.text, NULL);
}

static void read_resource(struct errand *errand)
{
    const char *uri = errand_needs(errand, "uri");
    cJSON *result = uri ? publish_resource(&errand->session->publication, uri) : NULL;
    if (result) {
        errand_reply(errand, result);
    } else if (uri) {
        cJSON *data = json_object();
        json_set_text(data, "uri", uri);
        errand_fail(errand, errand->modern ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND,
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
