/* The MCP client's protocol, through the real program. */
#include <unistd.h>

#include "tests/support/dice.h"
#include "tests/support/hud.h"
#include "tests/support/stub_mcp.h"

#define ALL "routine: ['*']"
#define HELLO "{\"text\":\"héllo\"}"

typedef void stub_fn(struct sandbox *box, const char *manner, const char *more);

/* Queues one call for each round of a turn, and runs the turn. */
#define turn(box, ...) HERE(run_turn(box, WORDS(__VA_ARGS__)))
static void run_turn(struct sandbox *box, const char *const *calls)
{
    levi_ok(box, "import", "--trust", "--replace",
            sandbox_write(box, "p.yaml", "{type: persona, name: p, functioncalls: ['stub.*']}"));
    for (; *calls; calls += 2)
        mock_call(box->mock, calls[0], calls[1]);
    mock_say(box->mock, "Done.");
    expect_contains(levi_ok(box, "ask", "-p", "p", "Go"), "Done.");
}

static const char *result(struct sandbox *box, int round)
{
    return mock_tool_result(mock_chat(box->mock, round + 1));
}

static void calls_and_remembers_the_era(stub_fn *stub, const char *manner)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub(box, manner, ALL "\ntimeout: 6");
    expect_same(levi_ok(box, "call", "stub.echo", HELLO), "héllo\n");
    expect_same(levi_ok(box, "call", "stub.ask"), "ask (The server had a question for the "
                                                  "operator, which was declined.)\n");
    bool modern = text_same(manner, "modern");
    cr_assert_eq(stub_count(box, "\"server/discover\""), modern ? 2 : 1);
    cr_assert_eq(stub_count(box, "\"initialize\""), modern ? 0 : 2);
    stub_expect_gone(box);
}

/* clang-format off */
Test(mcp_client, modern_on_stdio) { calls_and_remembers_the_era(stub_on_stdio, "modern"); }
Test(mcp_client, legacy_on_stdio) { calls_and_remembers_the_era(stub_on_stdio, "legacy"); }
Test(mcp_client, legacy_that_exits_when_probed) { calls_and_remembers_the_era(stub_on_stdio, "shy"); }
Test(mcp_client, legacy_that_ignores_the_probe) { calls_and_remembers_the_era(stub_on_stdio, "mute"); }
Test(mcp_client, modern_on_http) { calls_and_remembers_the_era(stub_on_http, "modern"); }
Test(mcp_client, legacy_on_http) { calls_and_remembers_the_era(stub_on_http, "legacy"); }
/* clang-format on */

Test(mcp_client, a_server_that_changes_its_era_is_followed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "import", "--trust", "--replace",
            sandbox_write(box, "s.yaml",
                          sandbox_format(box,
                                         "{type: service, name: stub, " ALL ", command: ['%s'], "
                                         "env: {STUB_MCP: '${ERA}'}}",
                                         stub_program(box))));
    for (const char *const *era = WORDS("legacy", "modern", "shy", "modern"); *era; era++) {
        sandbox_set(box, "ERA", *era);
        expect_same(levi_ok(box, "call", "stub.echo", HELLO), "héllo\n");
    }
}

Test(mcp_client, a_fixed_era_is_the_only_one_tried)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL "\nprotocol: legacy");
    expect_failure(levi(box, "call", "stub.echo", HELLO), 1, "handshake failed: Not in my era");
    cr_assert_eq(stub_count(box, "discover"), 0);
}

Test(mcp_client, modern_http_repeats_the_request_in_headers)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "TOKEN", "the-bearer-value");
    stub_on_http(box, "modern", ALL "\nheaders: {Authorization: 'Bearer ${TOKEN}'}");
    sandbox_write(box, "tools.json",
                  "[{\"name\":\"odd\",\"inputSchema\":{\"properties\":{\"n\":{\"type\":\"number\","
                  "\"x-mcp-header\":\"N\"}}}}]");
    struct program *call = levi(box, "call", "stub.echo", "{\"text\":\"a\\r\\nEvil: 1\"}");
    expect_ok(call);
    expect_contains(call->err, "left out 1 unusable tool; odd: x-mcp-header");
    for (const char *const *header =
             WORDS("Authorization: Bearer the-bearer-value\r", "MCP-Protocol-Version: 2026-07-28\r",
                   "Mcp-Method: tools/call\r", "Mcp-Name: echo\r",
                   "Mcp-Param-Text: =?base64?YQ0KRXZpbDogMQ==?=\r");
         *header; header++)
        expect_contains(stub_log(box), *header);
    expect_lacks(stub_log(box), "\nEvil");
}

Test(mcp_client, a_legacy_session_is_renewed_and_ended)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_http(box, "legacy", ALL);
    levi_ok(box, "import", "--trust",
            sandbox_write(box, "p.yaml", "{type: persona, name: p, functioncalls: ['stub.*']}"));
    int paused = mock_call_paused(box->mock, "stub_echo", "{\"text\":\"one\"}", "stub_echo",
                                  "{\"text\":\"two\"}");
    mock_say(box->mock, "Done.");
    struct program *ask = levi_start(box, NULL, "ask", "-p", "p", "Go");
    mock_chat(box->mock, paused);
    stub_expect(box, "GET /mcp");
    cr_assert_eq(unlink(sandbox_format(box, "%s/initialized", box->home)), 0);
    mock_release(box->mock, paused);
    expect_ok(ask);
    expect_lacks(mock_chat(box->mock, 2)->body.data, "service \\\"stub");
    expect_contains(result(box, 1), "two");
    cr_assert_eq(stub_count(box, "\"initialize\""), 2);
    expect_contains(stub_log(box), "MCP-Protocol-Version: 2025-06-18\r\nMcp-Session-Id: s-1\r");
    cr_assert_eq(stub_count(box, "DELETE /mcp"), 1);
}

Test(mcp_client, http_failures_name_their_cause)
{
    static const struct {
        struct mock_reply reply;
        const char *complaint;
    } rows[] = {
        {{401, .body = "bad key"}, "HTTP 401; name a key in headers"},
        {{307, "Location: /elsewhere\r\n"}, "a redirect, which is never followed"},
        {{405}, "HTTP 405; the url must be its Streamable HTTP one"},
        {{500, .body = "on fire"}, "HTTP 500; it said: on fire"},
        {{200, .body = "<html>"}, "the server's reply held no answer"},
        {{200, .body = "{\"a\":1}"}, "it is not JSON-RPC"},
        {{400, .body = "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"message\":\"No\"}}"}, "No ("},
        {{.drop = true}, "the connection was lost"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *yaml = sandbox_format(box, "{type: service, name: s, url: '${AT}'}");
    levi_ok(box, "import", "--trust", sandbox_write(box, "s.yaml", yaml));
    expect_failure(levi(box, "call", "s.x"), 1, "the variable AT is not set");
    sandbox_set(box, "AT", mock_dead_url(box->mock));
    expect_failure(levi(box, "call", "s.x"), 1, "cannot reach the server: connection refused");
    sandbox_set(box, "AT", sandbox_format(box, "%s/mcp", mock_origin(box->mock)));
    for (size_t i = 0; i < COUNT(rows); i++) {
        mock_route(box->mock, "/mcp", rows[i].reply);
        expect_failure(levi(box, "call", "s.x"), 1, rows[i].complaint);
    }
    cr_assert_eq(mock_requests(box->mock, "/elsewhere"), 0);
}

Test(mcp_client, a_legacy_stream_that_ends_early_is_resumed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_http(box, "legacy", ALL);
    const char *early = "{\"first\":\"\\nid: e7\\nretry: 100\",\"later\":true}";
    expect_same(levi_ok(box, "call", "stub.reply", early), "later\n");
    expect_contains(stub_log(box), "Last-Event-ID: e7\r");
}

Test(mcp_client, every_kind_of_content_becomes_text)
{
    static const char *const rows[][2] = {
        {"{'content':[{'type':'text','text':'a'},{'type':'text','text':'b'}]}", "a\nb\n"},
        {"{'content':[{'type':'image','mimeType':'image/png','data':'iVBORw=='}]}",
         "[image, image/png, 4 bytes, not shown]\n"},
        {"{'content':[{'type':'audio','mimeType':'audio/wav','data':'!'}]}",
         "[audio, audio/wav, which cannot be read]\n"},
        {"{'content':[{'type':'resource','resource':{'uri':'a:b','text':'c'}}]}",
         "[resource a:b]\nc\n"},
        {"{'content':[{'type':'resource','resource':{'uri':'a:b','mimeType':'t','blob':'aGk='}}]}",
         "[resource a:b, t]\nhi\n"},
        {"{'content':[{'type':'resource_link','uri':'a:b','name':'n'}]}", "[link a:b, n]\n"},
        {"{'content':[{'type':'new'},7]}", "{\"type\":\"new\"}\n7\n"},
        {"{'content':[]}", "It returned nothing.\n"},
        {"{'content':[{'text':'One row.'}],'structuredContent':{'row':'seven'}}", "seven"},
        {"{'structuredContent':{'n':12345678901234567890}}", "12345678901234567890"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    for (size_t i = 0; i < COUNT(rows); i++) {
        AUTO_FREE char *arguments = xformat("{'result':%s}", rows[i][0]);
        for (char *quote; (quote = strchr(arguments, '\''));)
            *quote = '"';
        expect_contains(levi_ok(box, "call", "stub.reply", arguments), rows[i][1]);
    }
    expect_lacks(
        levi_ok(box, "call", "--json", "stub.reply",
                "{\"result\":{\"content\":[{\"text\":\"[1]\"}],\"structuredContent\":[1]}}"),
        "data");
}

static void survives_bad_answers(stub_fn *stub)
{
    static const char batch[] =
        "{\"first\":\"[{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"id\\\":\\\"p\\\",\\\"method\\\":"
        "\\\"ping\\\"},"
        "{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"id\\\":9,\\\"method\\\":\\\"roots/list\\\"}]\"}";
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub(box, "legacy", ALL);
    turn(box, "stub_reply", "{\"result\":{\"isError\":true,\"content\":[{\"text\":\"No disk\"}]}}",
         "stub_reply", "{\"error\":\"Broke\"}", "stub_reply", "{\"result\":7}", "stub_reply",
         "{\"bytes\":17000000}", "stub_reply", "{\"bytes\":9000000}", "stub_reply",
         "{\"result\":{\"resultType\":\"input_required\"}}", "stub_reply", batch, "stub_echo",
         HELLO);
    expect_same(result(box, 1), "Failed: service \"stub\": No disk");
    expect_same(result(box, 2), "Failed: service \"stub\": Broke (error -32603)");
    expect_contains(result(box, 3), "holds no result");
    expect_contains(result(box, 4), "limit of 16 MiB");
    expect_contains(result(box, 5), "[Cut at the limit of 1 MiB; ask for less.]");
    cr_assert_lt(strlen(result(box, 5)), 1100000);
    expect_contains(result(box, 6), "which levi cannot give");
    expect_contains(result(box, 8), "héllo");
    stub_expect(box, "\"id\":\"p\",\"result\":{}");
    stub_expect(box, "\"id\":9,\"error\":{\"code\":-32601");
    cr_assert_eq(stub_count(box, "\"initialize\""), 1);
}

/* clang-format off */
Test(mcp_client, bad_answers_on_stdio_cost_only_their_call) { survives_bad_answers(stub_on_stdio); }
Test(mcp_client, bad_answers_on_http_cost_only_their_call) { survives_bad_answers(stub_on_http); }
/* clang-format on */

Test(mcp_client, any_json_in_any_place_is_survived)
{
    static const char *const places[] = {"content", "structuredContent", "inputRequests", "_meta"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    struct dice dice = {7};
    for (int round = 0; round < 30; round++) {
        AUTO_JSON cJSON *tools = json_array(), *noise = dice_json(&dice, 3);
        json_push(tools, dice_json(&dice, 2));
        cJSON *tool = json_push(tools, json_object());
        json_set_text(tool, "name", "odd");
        json_set(tool, round % 2 ? "inputSchema" : "description", dice_json(&dice, 3));
        AUTO_FREE char *list = json_print(tools), *first = json_print(noise);
        sandbox_write(box, "tools.json", list);

        AUTO_JSON cJSON *arguments = json_object();
        json_set_text(arguments, "first", first);
        json_set(json_object_at(arguments, "result"), DICE_PICK(&dice, places),
                 dice_json(&dice, 3));
        AUTO_FREE char *text = json_print(arguments);
        AUTO_JSON cJSON *answer =
            json_parse(levi_ok(box, "call", "--json", "stub.reply", text), NULL);
        cr_assert(json_true(answer, "ok"));
    }
}

Test(mcp_client, a_list_without_end_is_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    sandbox_write(box, "tools.json", "{\"tools\":[],\"nextCursor\":\"more\"}");
    expect_failure(levi(box, "call", "stub.echo", HELLO), 1, "1,000 pages");
}

Test(mcp_client, names_that_collide_stay_apart)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    sandbox_write(box, "tools.json",
                  "[{\"name\":\"a.b\"},{\"name\":\"a_b\"},{\"name\":\"echo\"},{\"name\":\"*\"},"
                  "{\"name\":\"list\",\"inputSchema\":{\"type\":\"array\"}}]");
    struct program *call = levi(box, "call", "stub.a.b");
    expect_same(expect_ok(call), "a.b\n");
    expect_contains(call->err, "left out 3 unusable tools");
    expect_same(levi_ok(box, "call", "stub.a_b"), "a_b\n");
    expect_failure(levi(box, "call", "stub.echo"), 1, "text");
    turn(box, "stub_a_b", "{}");
    expect_contains(result(box, 1), "a.b");
    cr_assert_eq(json_count(json_get(mock_chat(box->mock, 1)->json, "tools")), 9);
}

static void follows_changes(stub_fn *stub, const char *manner)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub(box, manner, ALL);
    sandbox_write(box, "tools.json", "[{\"name\":\"old\"},{\"name\":\"kept\"}]");
    sandbox_write(box, "next.json", "[{\"name\":\"kept\",\"title\":\"K\"},{\"name\":\"new\"}]");
    turn(box, "stub_change", "{}", "stub_new", "{}");
    cr_assert(mock_offered(mock_chat(box->mock, 1), "stub_old"));
    cr_assert(mock_offered(mock_chat(box->mock, 2), "stub_new"));
    cr_assert_not(mock_offered(mock_chat(box->mock, 2), "stub_old"));
    expect_contains(result(box, 2), "\"new\"");
    expect_contains(sandbox_query(box, "SELECT json_extract(entry.value, '$.what') FROM state, "
                                       "json_each(state.value) entry WHERE state.key LIKE '% log'"),
                    "added kept\nchanged kept\nadded new\nremoved old");
}

/* clang-format off */
Test(mcp_client, a_changed_list_on_stdio_is_offered_next) { follows_changes(stub_on_stdio, "legacy"); }
Test(mcp_client, a_changed_list_on_http_is_offered_next) { follows_changes(stub_on_http, "modern"); }
/* clang-format on */

static void hears_of_changes_and_cancels(const char *manner, const char *cancellation)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_http(box, manner, ALL);
    levi_ok(box, "import", "--trust",
            sandbox_write(box, "p.yaml", "{type: persona, name: p, functioncalls: ['stub.*']}"));
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    mock_call(box->mock, "stub_hang", "{}");
    type(hud, "Go\r");
    expect_text(hud, "1/3 digging");
    sandbox_write(box, "tools.json", "[{\"name\":\"fresh\"}]");
    sandbox_write(box, "announce", "");
    expect_rows(box, "SELECT count(*) FROM state WHERE value LIKE '%added fresh%'", "1");
    press(hud, "ctrl+c");
    stub_expect(box, "hung up calling");
    stub_expect(box, cancellation);
}

Test(mcp_client, modern_http_listens_and_cancels_by_hanging_up)
{
    hears_of_changes_and_cancels("modern", "hung up calling");
}

Test(mcp_client, legacy_http_listens_and_cancels_in_words)
{
    hears_of_changes_and_cancels("legacy", "notifications/cancelled");
}

Test(mcp_client, a_call_runs_out_of_time_and_a_silent_server_is_restarted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL "\ntimeout: 2");
    turn(box, "stub_reply", "{\"later\":true}", "stub_reply", "{\"later\":true}", "stub_echo",
         HELLO);
    expect_contains(result(box, 1), "Failed: ");
    expect_contains(result(box, 1), "may or may not have taken effect: no answer within the "
                                    "service's timeout of 2 seconds");
    expect_contains(stub_log(box), "notifications/cancelled");
    expect_contains(result(box, 3), "héllo");
    cr_assert_eq(stub_count(box, "started"), 2);
}

Test(mcp_client, a_death_costs_one_call)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    turn(box, "stub_die", "{}", "stub_echo", HELLO);
    expect_contains(result(box, 1), "exited with status 3; it said: out of luck");
    expect_contains(result(box, 2), "héllo");
    cr_assert_eq(stub_count(box, "started"), 2);
}

Test(mcp_client, only_a_model_gets_a_long_answer_in_part)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    cr_assert_geq(strlen(levi_ok(box, "call", "stub.reply", "{\"bytes\":2000000}")), 2000000);
    expect_contains(levi_ok(box, "call", "stub.reply", "{\"bytes\":9000000}"), "limit of 8 MiB");
}

static void survives_long_events(const char *manner)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_http(box, manner, ALL);
    cr_assert_geq(strlen(levi_ok(box, "call", "stub.reply", "{\"bytes\":2000000}")), 2000000);

    AUTO_FREE char *garbled = xformat("{\"first\":\"[x%0*d]\",\"bytes\":300000}", 200000, 0);
    AUTO_FREE char *note = xformat("{\"first\":\"{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"method\\\":"
                                   "\\\"x%0*d\\\"}\",\"error\":\"Broke\"}",
                                   200000, 0);
    turn(box, "stub_reply", garbled, "stub_reply", note, "stub_echo", HELLO);
    cr_assert_geq(strlen(result(box, 1)), 300000);
    expect_contains(result(box, 2), "Broke");
    expect_contains(result(box, 3), "héllo");
}

/* clang-format off */
Test(mcp_client, long_events_on_modern_http) { survives_long_events("modern"); }
Test(mcp_client, long_events_on_legacy_http) { survives_long_events("legacy"); }
/* clang-format on */

Test(mcp_client, images_reach_the_model_when_the_service_says_so)
{
    static const char *const reply = "{\"result\":{\"content\":["
                                     "{\"type\":\"image\",\"data\":\"iVBORw0KGgoAAAAN\"},"
                                     "{\"type\":\"image\",\"data\":\"AAECAw==\"}]}}";
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    turn(box, "stub_reply", reply);
    expect_lacks(mock_chat(box->mock, 2)->body.data, "image_url");

    stub_on_stdio(box, "modern", ALL "\nimages: true");
    turn(box, "stub_reply", reply);
    const char *request = mock_chat(box->mock, 4)->body.data;
    expect_lacks(request, "attached_images");
    expect_contains(request, "4 bytes, not shown");
    expect_contains(strstr(request, "which follows"), "data:image/png;base64,iVBORw0KGgoAAAAN");
}
