/* /mcp/hosted: published toolbanks, over MCP's Streamable HTTP in both of its eras. */
#include "capabilities/apps/app.h"
#include "capabilities/mcp/publish.h"
#include "capabilities/mcp/rpc.h"
#include "capabilities/mcp/serve.h"
#include "cli/serve/hosted_sessions.h"
#include "cli/serve/routes.h"
#include "core/base/base64.h"
#include "core/base/text.h"
#include "core/loop/channel.h"
#include "core/net/url.h"

#define HOSTED "/mcp/hosted"
#define VERSION_HEADER "mcp-protocol-version"
#define SESSION_HEADER "mcp-session-id"

static void add_tools(cJSON *names, struct doc *toolbank, struct doc *app)
{
    struct publication publication = {app_caller(app)};
    AUTO_JSON cJSON *choice = publish_choice_of(toolbank);
    if (publish_choose(&publication, choice, NULL)) {
        publish_refresh(&publication);
        AUTO_JSON cJSON *tools = publish_list(&publication, LIST_TOOLS);
        JSON_EACH (tool, tools)
            json_push(names, json_copy(json_get(tool, "name")));
    }
    publish_free(&publication);
}

static void list(struct visit *visit)
{
    cJSON *body = json_object();
    cJSON *selections = json_array_at(body, "selections");
    /* Listing one may read new saves, and so replace the list. */
    for (size_t i = 0; i < docs_of(toolbank_type).count; i++) {
        struct doc *toolbank = docs_of(toolbank_type).at[i];
        if (!publish_is_offered(toolbank, visit->app))
            continue;
        cJSON *entry = json_push(selections, json_object());
        AUTO_FREE char *path = url_escaped(HOSTED "/", toolbank->name);
        json_set_text(entry, "name", toolbank->name);
        json_set_text(entry, "description", json_text(doc_saved(toolbank), "description"));
        json_set_text(entry, "path", path);
        add_tools(json_array_at(entry, "tools"), toolbank, visit->app);
    }
    visit_json(visit, 200, body);
}

/* NULL, having answered, if the app is offered no such thing. */
static struct doc *selection_of(struct visit *visit)
{
    struct doc *toolbank = doc_find(toolbank_type, json_text(visit->path, "name"), NULL);
    if (toolbank && publish_is_offered(toolbank, visit->app))
        return toolbank;
    visit_absent(visit);
    return NULL;
}

/* The same for a legacy client's session. `id` is its request's, or NULL. */
static struct hosted *session_of(struct visit *visit, struct doc *toolbank, const cJSON *id)
{
    const char *name = visit_header(visit, SESSION_HEADER);
    const char *version = visit_header(visit, VERSION_HEADER);
    struct hosted *hosted = hosted_find(name, visit->app, toolbank);
    if (hosted && (!version || mcp_is_legacy(version)))
        return hosted;
    const char *problem = hosted ? "MCP-Protocol-Version is not one that has sessions"
                          : name ? "there is no such session; send initialize again"
                                 : "send initialize first, and then repeat its Mcp-Session-Id";
    visit_json(visit, name && !hosted ? 404 : 400,
               rpc_error(id, RPC_INVALID_REQUEST, problem, NULL));
    return NULL;
}

/* What a header cannot hold comes as =?base64?...?= */
static bool header_says(const struct visit *visit, const char *name, const char *wanted)
{
    static const char opening[] = "=?base64?", closing[] = "?=";
    const char *header = visit_header(visit, name);
    AUTO_FREE char *value = text_trimmed(header ? header : "");
    size_t length = strlen(value), wrapping = strlen(opening) + strlen(closing);
    if (length < wrapping || !text_starts(value, opening) ||
        !text_same(value + length - strlen(closing), closing))
        return header && text_same(value, wanted);
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf text = {0};
    bool decoded = base64_decode(&bytes, value + strlen(opening), length - wrapping);
    text_adopt(&text, buf_text(&bytes), bytes.length);
    return decoded && text_same(buf_text(&text), wanted);
}

/* A proxy may route or allow by these, so they must tell the truth about the body. */
static const char *false_header(const struct visit *visit, const cJSON *request,
                                const char *revision)
{
    const cJSON *params = json_get(request, "params");
    const char *method = json_text(request, "method");
    const char *name = text_same(method, "resources/read") ? json_text(params, "uri")
                       : text_same(method, "tools/call") || text_same(method, "prompts/get")
                           ? json_text(params, "name")
                           : NULL;
    if (!header_says(visit, VERSION_HEADER, revision))
        return "MCP-Protocol-Version";
    if (!header_says(visit, "mcp-method", method))
        return "Mcp-Method";
    return name && !header_says(visit, "mcp-name", name) ? "Mcp-Name" : NULL;
}

static struct hosted *open_modern(struct visit *visit, struct doc *toolbank, const cJSON *message)
{
    if (rpc_kind_of(message) != RPC_REQUEST)
        return hosted_open(visit, toolbank, false);
    const cJSON *id = json_get(message, "id"), *meta = rpc_meta(message);
    const char *revision = json_text(meta, MCP_META_VERSION);
    if (!revision || !cJSON_IsObject(json_get(meta, MCP_META_CAPABILITIES))) {
        visit_json(visit, 400, rpc_error(id, RPC_INVALID_PARAMS, MCP_INCOMPLETE, NULL));
        return NULL;
    }
    const char *header = false_header(visit, message, revision);
    if (!header)
        return hosted_open(visit, toolbank, false);
    AUTO_FREE char *problem = xformat("the %s header is missing, or differs from the body", header);
    visit_json(visit, 400, rpc_error(id, RPC_HEADER_MISMATCH, problem, NULL));
    return NULL;
}

static struct hosted *addressee(struct visit *visit, struct doc *toolbank, const cJSON *message)
{
    const char *version = visit_header(visit, VERSION_HEADER);
    if (json_text(rpc_meta(message), MCP_META_VERSION))
        return open_modern(visit, toolbank, message);
    if (text_same(json_text(message, "method"), "initialize"))
        return hosted_open(visit, toolbank, true);
    if (version && !mcp_is_legacy(version) && !visit_header(visit, SESSION_HEADER))
        return open_modern(visit, toolbank, message);
    return session_of(visit, toolbank, json_get(message, "id"));
}

static void *read_message(const char *bytes, size_t length)
{
    return length > CHANNEL_LINE_LIMIT ? NULL : serve_read(bytes, length);
}

static void post(struct visit *visit)
{
    struct doc *toolbank = selection_of(visit);
    if (!toolbank)
        return;
    if (visit->size > CHANNEL_LINE_LIMIT) {
        AUTO_FREE char *line = serve_too_long();
        visit_reply(visit, 413, "application/json", line, strlen(line));
        return;
    }
    AUTO_FREE struct received *received = visit->digest;
    visit->digest = NULL;
    cJSON *message = received->message, *complaint = received->complaint;
    struct hosted *hosted = message ? addressee(visit, toolbank, message) : NULL;
    if (complaint)
        visit_json(visit, 400, complaint);
    else if (hosted)
        hosted_take(hosted, visit, message);
    else
        cJSON_Delete(message);
}

/* GET and DELETE are of the legacy era alone. */
static struct hosted *session_named(struct visit *visit)
{
    struct doc *toolbank = selection_of(visit);
    if (!toolbank || visit_header(visit, SESSION_HEADER))
        return toolbank ? session_of(visit, toolbank, NULL) : NULL;
    visit_set_header(visit, "Allow", "POST");
    visit_fail(visit, 405, "without an Mcp-Session-Id, this path takes only POST");
    return NULL;
}

static void follow(struct visit *visit)
{
    struct hosted *hosted = session_named(visit);
    if (hosted)
        hosted_listen(hosted, visit);
}

static void finish(struct visit *visit)
{
    struct hosted *hosted = session_named(visit);
    if (!hosted)
        return;
    hosted_close(hosted, "the client ended its session");
    visit_reply(visit, 204, NULL, NULL, 0);
}

const struct api_route hosted_routes[] = {
    {"GET", HOSTED, list, "List the published toolbanks"},
    {"POST", HOSTED "/{name}", post, "Send one MCP message to a published toolbank",
     .streams = true, .read = read_message, .drop = serve_drop},
    {"GET", HOSTED "/{name}", follow, "Follow the notifications of an MCP session",
     .streams = true},
    {"DELETE", HOSTED "/{name}", finish, "End an MCP session", .status = 204},
    {0},
};
