#include "tests/capabilities/holds/asking.h"

#include "capabilities/mcp/rpc.h"
#include "tests/panels/desk.h"

void kit_change_deed(struct sandbox *box, const char *members)
{
    desk_import(box, sandbox_format(box,
                                    "{type: functioncall, name: deed, %s, executor: {kind: command,"
                                    " argv: [sh, -c, 'echo $1 >>~/deeds', sh, '{what}']}}",
                                    members));
}

struct served *kit_serve(struct sandbox *box, const char *const *options)
{
    kit_change_deed(box, "consequence: consequential");
    desk_import(box, "{type: toolbank, name: kit, published: true, description: Odds and ends.,"
                     " tools: [time.now, time.wait, deed]}");
    struct served *served = served_start(box, options);
    served_app(served, "shop", "adapters:time.*, adapters:deed");
    return served;
}

struct answer *kit_send(struct served *served, const char *method, const char *name,
                        const char *params)
{
    struct sandbox *box = served->box;
    const char *key = text_same(method, "resources/read") ? "uri" : "name";
    const char *body = sandbox_format(
        box,
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{%s%s\"%s\":\"%s\",\"_meta\":{"
        "\"progressToken\":1,\"" MCP_META_VERSION "\":\"" MCP_MODERN "\",\"" MCP_META_CAPABILITIES
        "\":{}}}}",
        method, params, *params ? "," : "", key, name ? name : "");
    return served_open(served, .path = KIT, .body = body,
                       .headers = WORDS("Accept: application/json, text/event-stream",
                                        sandbox_format(box, "MCP-Protocol-Version: %s", MCP_MODERN),
                                        sandbox_format(box, "Mcp-Method: %s", method),
                                        sandbox_format(box, "Mcp-Name: %s", name ? name : "-")));
}

struct answer *kit_hold(struct served *served, int id, const char *what)
{
    struct sandbox *box = served->box;
    struct answer *answer = kit_send(served, "tools/call", DEED,
                                     sandbox_format(box, "\"arguments\":{\"what\":\"%s\"}", what));
    expect_rows(box, sandbox_format(box, "SELECT count(*) FROM state WHERE key = 'hold %d'", id),
                "1");
    return answer;
}

const cJSON *kit_message(struct answer *answer)
{
    answer_wait(answer);
    return answer->json
               ? answer->json
               : json_get(cJSON_GetArrayItem(answer->events, (int)json_count(answer->events) - 1),
                          "json");
}

const char *kit_text(struct answer *answer)
{
    const cJSON *message = kit_message(answer);
    return json_text_or(json_first(json_get(json_get(message, "result"), "content")), "text",
                        json_text(json_get(message, "error"), "message"));
}
