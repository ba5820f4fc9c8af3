#include "capabilities/mcp/rpc.h"
#include "tests/capabilities/holds/asking.h"
#include "tests/panels/desk.h"

#define REQUEST(method, params)                                                                    \
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"
#define INITIALIZE REQUEST("initialize", "\"protocolVersion\":\"" MCP_LEGACY "\"")
#define PING REQUEST("ping", "")
#define HELD REQUEST("tools/call", "\"name\":\"deed\",\"arguments\":{\"what\":\"x\"}")
#define META                                                                                       \
    "\"_meta\":{\"" MCP_META_VERSION "\":\"" MCP_MODERN "\",\"" MCP_META_CAPABILITIES "\":{}}"

static const char *names_in(struct served *served, const char *method, const char *key)
{
    AUTO_BUF struct buf names = {0};
    JSON_EACH (entry,
               json_get(json_get(kit_message(kit_send(served, method, NULL, "")), "result"), key))
        buf_join(&names, " ", json_text(entry, "name"));
    return sandbox_format(served->box, "%s", buf_text(&names));
}

/* Gives the header that names it. */
static const char *begin_session(struct served *served)
{
    struct answer *answer = served_post(served, KIT, INITIALIZE);
    expect_status(answer, 200);
    return sandbox_format(served->box, "Mcp-Session-Id: %s",
                          json_text(answer->headers, "mcp-session-id"));
}

#define in_session(served, session, ...)                                                           \
    served_open(served, .path = KIT, .headers = WORDS(session), __VA_ARGS__)
#define expect_ping(served, session, status)                                                       \
    expect_status(answer_wait(in_session(served, session, .body = PING)), status)

static long code_of(const cJSON *message)
{
    return json_long(json_get(message, "error"), "code", 0);
}

Test(hosted, an_app_gets_only_what_it_was_granted)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    served_app(served, "clock", "adapters:time.now, adapters:math.*");
    expect_json(expect_status(served_get(served, "/mcp/hosted"), 200),
                "{\"selections\": [{\"name\": \"kit\", \"description\": \"Odds and ends.\","
                " \"path\": \"" KIT "\", \"tools\": [\"time_now\"]}]}");
    expect_same(names_in(served, "tools/list", "tools"), "time_now");
    expect_contains(kit_text(kit_send(served, "tools/call", "time_now", "")), "utc");
    expect_same(names_in(served, "prompts/list", "prompts"), "");
    expect_same(names_in(served, "resources/list", "resources"), "");

    const char *const asks[][2] = {
        {"tools/call", DEED}, {"prompts/get", "ada"}, {"resources/read", "levi://maps/house"}};
    const char *hidden[COUNT(asks)];
    for (size_t i = 0; i < COUNT(asks); i++) {
        struct answer *answer = kit_ask(served, asks[i][0], asks[i][1], "");
        cr_assert_eq(code_of(answer->json ? answer->json : kit_message(answer)),
                     RPC_INVALID_PARAMS);
        hidden[i] = kit_text(answer);
    }
    expect_lacks(kit_text(kit_send(served, "prompts/get", "adda", "")), "ada");
    sandbox_query(box, "DELETE FROM documents WHERE name IN ('deed', 'ada', 'house')");
    for (size_t i = 0; i < COUNT(asks); i++)
        expect_same(kit_text(kit_send(served, asks[i][0], asks[i][1], "")), hidden[i]);
}

Test(hosted, granted_personas_and_maps_are_prompts_and_resources)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    served_app(served, "reader", "adapters:time.now, adapters:text.*, personas:bob, db:maps:read");
    expect_same(names_in(served, "prompts/list", "prompts"), "bob");
    expect_contains(kit_ask(served, "prompts/get", "bob", "")->text, "Answer in prose.");
    expect_contains(names_in(served, "resources/list", "resources"), "house");
    expect_contains(kit_ask(served, "resources/read", "levi://maps/house", "")->text, "# Rules");
    expect_contains(kit_text(kit_send(served, "tools/call", "text.count", "")), "Not done");
}

Test(hosted, what_is_unpublished_inert_or_not_granted_is_absent)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    const char *absent = served_post(served, "/mcp/hosted/none", INITIALIZE)->text;
    expect_ok(levi_piped(box, "{type: toolbank, name: new, published: true, tools: [time.now]}",
                         "import", "-"));
    expect_same(served_post(served, "/mcp/hosted/clock", INITIALIZE)->text, absent);
    expect_same(served_post(served, "/mcp/hosted/new", INITIALIZE)->text, absent);
    levi_ok(box, "approve", "toolbank", "new", "--yes");
    expect_status(served_post(served, "/mcp/hosted/new", INITIALIZE), 200);

    served_app(served, "stranger", "adapters:math.*");
    expect_json(served_get(served, "/mcp/hosted")->json, "{\"selections\": []}");
    expect_same(served_post(served, KIT, INITIALIZE)->text, absent);
    expect_same(served_get(served, KIT)->text, absent);
}

Test(hosted, a_session_is_its_apps_own_until_it_is_ended)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    expect_status(served_post(served, KIT, PING), 400);
    expect_status(served_get(served, KIT), 405);
    const char *session = begin_session(served);
    expect_ping(served, session, 200);
    const char *other = sandbox_app(box, "other", "adapters:time.now");
    expect_status(answer_wait(in_session(served, session, .body = PING, .key = other)), 404);

    struct answer *call = in_session(served, session, .body = HELD);
    expect_rows(box, "SELECT count(*) FROM holds", "1");
    expect_contains(answer_wait(in_session(served, session, .body = PING))->text, "id is in use");
    expect_status(answer_wait(in_session(served, session, .method = "DELETE")), 204);
    expect_contains(kit_text(call), "ended its session");
    expect_ping(served, session, 404);
}

Test(hosted, a_cancelled_request_ends_without_an_answer)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    const char *session = begin_session(served);
    struct answer *call = in_session(served, session, .body = HELD);
    expect_rows(box, "SELECT count(*) FROM holds", "1");
    const char *cancel = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\","
                         "\"params\":{\"requestId\":1}}";
    expect_status(answer_wait(in_session(served, session, .body = cancel)), 202);
    cr_assert(answer_wait(call)->whole && !json_count(call->events));
    expect_rows(box, "SELECT answer FROM holds", "withdrawn");
}

Test(hosted, changes_reach_both_eras_and_unpublishing_ends_their_streams)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    const char *session = begin_session(served);
    struct answer *streams[] = {
        answer_head(in_session(served, session, .method = "GET")),
        answer_until(kit_send(served, "subscriptions/listen", NULL,
                              "\"notifications\":{\"toolsListChanged\":true}"),
                     "acknowledged")};
    desk_import(box, "{type: app, name: shop, permissions: ['adapters:deed']}");
    for (size_t i = 0; i < COUNT(streams); i++)
        answer_until(streams[i], "notifications/tools/list_changed");
    struct answer *call = kit_hold(served, 1, "sweep");
    desk_import(box, "{type: toolbank, name: kit, tools: [deed]}");
    expect_contains(kit_text(call), "no longer on offer");
    for (size_t i = 0; i < COUNT(streams); i++)
        cr_assert(answer_wait(streams[i])->whole);
}

Test(hosted, sessions_and_requests_are_bounded_for_each_app)
{
    enum { SESSIONS = 32, REQUESTS = 256 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    const char *oldest = begin_session(served);
    for (int i = 0; i < SESSIONS; i++)
        answer_head(in_session(served, begin_session(served), .method = "GET"));
    expect_ping(served, oldest, 404);
    expect_status(served_post(served, KIT, INITIALIZE), 429);
    for (int i = SESSIONS; i < REQUESTS; i++)
        cr_assert_eq(
            answer_head(kit_send(served, "subscriptions/listen", NULL, "\"notifications\":{}"))
                ->status,
            200);
    expect_status(kit_ask(served, "tools/list", NULL, ""), 429);
    served_app(served, "other", "adapters:time.now");
    expect_ping(served, begin_session(served), 200);
}

Test(hosted, bad_messages_and_false_headers_are_refused)
{
    static const struct {
        const char *body, *method, *name;
        int status, code;
    } cases[] = {
        {"{", "ping", "", 400, RPC_PARSE_ERROR},
        {"[" PING "]", "ping", "", 400, RPC_INVALID_REQUEST},
        {REQUEST("tools/list", ""), "tools/list", "", 400, RPC_INVALID_PARAMS},
        {REQUEST("ping", META), "ping", "", 404, RPC_METHOD_NOT_FOUND},
        {REQUEST("tools/list", META), "prompts/list", "", 400, RPC_HEADER_MISMATCH},
        {REQUEST("tools/call", META ",\"name\":\"time_now\""), "tools/call", "deed", 400,
         RPC_HEADER_MISMATCH},
        {REQUEST("tools/call", META ",\"name\":\"time_now\""), "tools/call",
         "=?base64?dGltZV9ub3c=?=", 200},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct answer *answer =
            served_ask(served, .path = KIT, .body = cases[i].body,
                       .headers = WORDS(sandbox_format(box, "MCP-Protocol-Version: %s", MCP_MODERN),
                                        sandbox_format(box, "Mcp-Method: %s", cases[i].method),
                                        sandbox_format(box, "Mcp-Name: %s", cases[i].name)));
        cr_assert_eq(code_of(expect_status(answer, cases[i].status)), cases[i].code, "%zu", i);
    }
}

Test(hosted, an_apps_actions_are_tools)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    desk_import(box, "{type: app, name: store, actions: [{name: stock, consequence: routine,"
                     " executor: {kind: command, argv: [echo, plenty]}}]}\n---\n"
                     "{type: toolbank, name: kit, published: true, tools: ['store.*']}");
    expect_status(kit_ask(served, "tools/list", NULL, ""), 404);
    served_app(served, "buyer", "adapters:store.stock");
    expect_same(names_in(served, "tools/list", "tools"), "store_stock");
    expect_contains(kit_text(kit_send(served, "tools/call", "store_stock", "")), "plenty");
}

Test(hosted, the_automation_tools_can_be_published)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    desk_import(box,
                sandbox_format(box, "%spublished: true\n", saved(box, "toolbank", "automation")));
    served_app(served, "ops", "adapters:automation.triggers");
    struct answer *answer =
        served_ask(served, .path = "/mcp/hosted/automation",
                   .body = REQUEST("tools/call", META ",\"name\":\"automation_triggers\""),
                   .headers = WORDS(sandbox_format(box, "MCP-Protocol-Version: %s", MCP_MODERN),
                                    "Mcp-Method: tools/call", "Mcp-Name: automation_triggers"));
    expect_contains(kit_text(answer), "cron");
}
