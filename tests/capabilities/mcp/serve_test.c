/* `levi mcp` on its own, as a client of either era sees it. */
#include "capabilities/mcp/rpc.h"
#include "tests/panels/desk.h"
#include "tests/support/dice.h"
#include "tests/support/guest.h"
#include "tests/support/stub_mcp.h"

#define TOOLS_CHANGED "notifications/tools/list_changed"
#define HOUSE "{\"uri\": \"levi://maps/house\"}"
#define RISKY                                                                                      \
    "{type: functioncall, name: careful, consequence: consequential,"                              \
    " executor: {kind: adapter, ref: time.now}}\n---\n"                                            \
    "{type: toolbank, name: risky, tools: [careful, save_persona]}"

static const char *resource_text(const cJSON *result)
{
    return json_text(json_first(json_get(result, "contents")), "text");
}

Test(mcp_serve, only_the_chosen_toolbanks_are_listed_and_callable)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, RISKY "\n---\n{type: toolbank, name: now, tools: [time.now]}");
    for (enum era era = LEGACY; era < ERAS; era++) {
        AUTO_GUEST struct guest *guest = guest_join(box, era, "now");
        const cJSON *tools = json_get(guest_ask(guest, "tools/list", "{}"), "tools");
        cr_assert_eq(json_count(tools), 1);
        expect_same(json_text(json_get(json_first(tools), "inputSchema"), "type"), "object");

        int id = guest_send_call(guest, json_text(json_first(tools), "name"), "{}");
        expect_json(json_get(guest_result(guest, id), "structuredContent"),
                    guest_answer(guest, id));
        expect_contains(guest_answer(guest, id), "utc");
        expect_contains(guest_call(guest, "careful", "{}"), "none of the toolbanks");
        expect_rpc_error(guest, guest_send_call(guest, "nothing", "{}"), -32602, "no tool");
    }
    expect_rows(box, "SELECT DISTINCT caller FROM runs", "mcp:tester");
}

Test(mcp_serve, with_no_choice_it_has_no_tools_and_says_how_to_get_some)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--yes");
    expect_contains(json_text(guest_result(guest, 1), "instructions"), "levi mcp TOOLBANK");
    expect_output(guest->program, "levi list toolbanks");
    expect_same(guest_names(guest, "tools"), "");
    expect_contains(guest_call(guest, "time.now", "{}"), "Not done");

    expect_same(expect_failure(levi(box, "mcp", "clok"), 1, "did you mean \"clock\""), "");
    expect_failure(levi(box, "mcp", "--persona", "nobody"), 1, "no persona");
}

Test(mcp_serve, a_persona_lends_its_tools_and_its_policy_binds_them_all)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: p, functioncalls: [time.now]}");
    AUTO_GUEST struct guest *alone = guest_join(box, MODERN, "--persona p");
    AUTO_GUEST struct guest *more = guest_join(box, MODERN, "--persona p clock");
    expect_same(guest_names(alone, "tools"), "time_now");
    expect_same(guest_names(more, "tools"), "time_now time_wait");

    desk_import(box, "{type: persona, name: p, capabilities: {mode: deny, tools: [time.wait]}}");
    expect_contains(guest_call(more, "time_wait", "{\"seconds\": 0}"), "policy of persona \"p\"");
    expect_rows(box, "SELECT caller FROM runs", "mcp:tester");
}

Test(mcp_serve, a_hold_is_a_refusal_unless_an_option_covers_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, RISKY);
    AUTO_GUEST struct guest *plain = guest_join(box, LEGACY, "risky");
    AUTO_GUEST struct guest *willing = guest_join(box, LEGACY, "--yes risky");
    expect_contains(guest_call(plain, "careful", "{}"), "nobody to ask");
    expect_contains(guest_call(willing, "careful", "{}"), "utc");
    expect_contains(guest_call(willing, "save_persona", "{}"), "live only while");
    expect_rows(box, "SELECT answer FROM holds", "--yes");
}

Test(mcp_serve, a_guarded_call_needs_its_allow_and_not_just_a_yes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_route(box->mock, "/page",
               (struct mock_reply){.headers = "Content-Type: text/plain\r\n", .body = "Inside."});
    const char *page = sandbox_format(box, "{\"url\": \"%s/page\"}", mock_origin(box->mock));
    AUTO_GUEST struct guest *willing = guest_join(box, MODERN, "--yes web");
    expect_contains(guest_call(willing, "web_fetch", page), "--allow private");
    cr_assert_eq(mock_requests(box->mock, "/page"), 0);
    AUTO_GUEST struct guest *allowed = guest_join(box, MODERN, "--allow private web");
    expect_contains(guest_call(allowed, "web_fetch", page), "Inside.");
}

Test(mcp_serve, prompts_and_resources_are_what_compile_prints)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: map, name: a/b é?, rules: [{kind: must, text: Be odd.}]}");
    levi_ok(box, "call", "-p", "ada", "set_persona_field", NEW_PROMPT);
    for (enum era era = LEGACY; era < ERAS; era++) {
        AUTO_GUEST struct guest *guest = guest_join(box, era, "");
        expect_contains(guest_names(guest, "prompts"), "ada bob");
        const cJSON *prompt = guest_ask(guest, "prompts/get", "{\"name\": \"ada\"}");
        expect_same(json_text(prompt, "description"), "A poet");
        expect_same(
            json_text(json_get(json_first(json_get(prompt, "messages")), "content"), "text"),
            levi_ok(box, "compile", "persona", "ada"));

        JSON_EACH (map, json_get(guest_ask(guest, "resources/list", "{}"), "resources")) {
            const char *params = sandbox_format(box, "{\"uri\": \"%s\"}", json_text(map, "uri"));
            expect_same(resource_text(guest_ask(guest, "resources/read", params)),
                        levi_ok(box, "compile", "map", json_text(map, "name")));
        }
        expect_contains(guest->program->out, "levi://maps/a%2Fb%20%C3%A9%3F");
        guest_ask(guest, "resources/templates/list", "{}");
        expect_contains(guest->program->out, "levi://maps/{name}");

        expect_rpc_error(guest, guest_send(guest, "prompts/get", "{\"name\": \"adda\"}"), -32602,
                         "did you mean \"ada\"");
        expect_rpc_error(guest,
                         guest_send(guest, "resources/read", "{\"uri\": \"levi://briefing\"}"),
                         era == MODERN ? -32602 : -32002, "no such resource");
    }
}

Test(mcp_serve, the_legacy_era_needs_initialize_and_agrees_a_revision)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_start(box, LEGACY, "clock");
    expect_json(guest_ask(guest, "ping", "{}"), "{}");
    expect_rpc_error(guest, guest_send(guest, "tools/list", "{}"), -32602, "initialize first");
    expect_rpc_error(guest, guest_send(guest, "initialize", "{}"), -32602, "protocolVersion");
    const cJSON *old = guest_ask(guest, "initialize", "{\"protocolVersion\": \"2024-11-05\"}");
    const cJSON *odd = guest_ask(guest, "initialize", "{\"protocolVersion\": \"1999\"}");
    expect_same(json_text(old, "protocolVersion"), "2024-11-05");
    expect_same(json_text(odd, "protocolVersion"), MCP_LEGACY);
    cr_assert_null(json_get(guest_ask(guest, "tools/list", "{}"), "resultType"));
    expect_rpc_error(guest, guest_send(guest, "roots/list", "{}"), -32601, "roots/list");
}

Test(mcp_serve, the_modern_era_needs_no_opening_and_may_fall_back)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_start(box, MODERN, "clock");
    const char *const cached[] = {"tools/list", "prompts/list", "resources/list",
                                  "resources/templates/list", "server/discover"};
    for (size_t i = 0; i < COUNT(cached); i++) {
        const cJSON *result = guest_ask(guest, cached[i], "{}");
        expect_same(json_text(result, "resultType"), "complete");
        expect_same(json_text(result, "cacheScope"), "private");
        expect_json(json_get(result, "ttlMs"), "0");
        expect_same(json_text(json_get(json_get(result, "_meta"), MCP_META_SERVER), "name"),
                    "levi");
    }
    expect_rpc_error(guest, guest_send(guest, "ping", "{}"), -32601, "ping");
    int id = guest_send(guest, "tools/list", "{\"_meta\": {\"" MCP_META_VERSION "\": \"2099\"}}");
    expect_json(json_get(expect_rpc_error(guest, id, -32022, "version"), "data"),
                "{\"supported\": [\"" MCP_MODERN "\"], \"requested\": \"2099\"}");

    guest->era = LEGACY;
    id = guest_send(guest, "tools/list",
                    "{\"_meta\": {\"" MCP_META_VERSION "\": \"" MCP_MODERN "\"}}");
    expect_rpc_error(guest, id, -32602, "clientCapabilities");
    guest_ask(guest, "initialize", "{\"protocolVersion\": \"" MCP_LEGACY "\"}");
    expect_same(guest_names(guest, "tools"), "time_now time_wait");
}

Test(mcp_serve, pages_skip_and_repeat_nothing_when_the_list_grows)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf yaml = {0};
    for (int i = 0; i < 300; i++)
        buf_format(&yaml, "---\n{type: persona, name: a%03d}\n", i);
    desk_import(box, yaml.data);
    AUTO_GUEST struct guest *guest = guest_join(box, MODERN, "");
    const cJSON *first = guest_ask(guest, "prompts/list", "{}");
    cr_assert_eq(json_count(json_get(first, "prompts")), 250);

    desk_import(box, "{type: persona, name: a}");
    const cJSON *rest =
        guest_ask(guest, "prompts/list",
                  sandbox_format(box, "{\"cursor\": \"%s\"}", json_text(first, "nextCursor")));
    expect_same(json_text(json_first(json_get(rest, "prompts")), "name"), "a250");
    cr_assert_null(json_get(rest, "nextCursor"));
    expect_rpc_error(guest, guest_send(guest, "prompts/list", "{\"cursor\": \"?\"}"), -32602,
                     "cursor");
}

Test(mcp_serve, a_save_elsewhere_is_announced_for_the_list_that_it_changes)
{
    for (enum era era = LEGACY; era < ERAS; era++) {
        AUTO_BOX struct sandbox *box = desk_open();
        AUTO_GUEST struct guest *guest = guest_join(box, era, "clock");
        desk_import(box, "{type: persona, name: cleo}");
        const cJSON *params = guest_notified(guest, "notifications/prompts/list_changed", 1);
        expect_json(params,
                    era == MODERN ? "{\"_meta\": {\"" MCP_META_SUBSCRIPTION "\": 2}}" : "{}");
        desk_import(box, "{type: map, name: more}");
        guest_notified(guest, "notifications/resources/list_changed", 1);
        expect_lacks(guest->program->out, TOOLS_CHANGED);

        desk_import(box, "{type: toolbank, name: clock, tools: [time.now]}");
        guest_notified(guest, TOOLS_CHANGED, 1);
        expect_same(guest_names(guest, "tools"), "time_now");
    }
}

Test(mcp_serve, a_subscription_gets_only_what_it_asked_for_until_it_is_cancelled)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_GUEST struct guest *guest = guest_start(box, MODERN, "clock");
    int dropped = guest_send(guest, "subscriptions/listen",
                             "{\"notifications\": {\"promptsListChanged\": true}}");
    int kept = guest_send(
        guest, "subscriptions/listen",
        "{\"notifications\": {\"resourceSubscriptions\": [\"levi://maps/house\", \"file:///x\"]}}");
    guest_cancel(guest, dropped);
    expect_json(json_get(guest_notified(guest, "notifications/subscriptions/acknowledged", 2),
                         "notifications"),
                "{\"resourceSubscriptions\": [\"levi://maps/house\"]}");
    guest_names(guest, "tools");

    desk_import(box, "{type: persona, name: cleo}\n---\n{type: map, name: house}");
    expect_same(json_text(guest_notified(guest, "notifications/resources/updated", 1), "uri"),
                "levi://maps/house");
    guest_leave(guest);
    expect_lacks(expect_ok(guest->program), "list_changed");
    cr_assert_eq(json_long(json_get(guest_result(guest, kept), "_meta"), MCP_META_SUBSCRIPTION, 0),
                 kept);
    cr_assert_null(guest_peek(guest, dropped));
}

Test(mcp_serve, a_legacy_client_can_follow_one_map)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "");
    guest_ask(guest, "resources/subscribe", HOUSE);
    desk_import(box, "{type: map, name: house, rules: [{kind: must, text: Sweep.}]}");
    expect_json(guest_notified(guest, "notifications/resources/updated", 1), HOUSE);
    expect_contains(resource_text(guest_ask(guest, "resources/read", HOUSE)), "Sweep.");

    guest_ask(guest, "resources/unsubscribe", HOUSE);
    size_t before = strlen(guest->program->out);
    desk_import(box, "{type: map, name: house}\n---\n{type: persona, name: cleo}");
    guest_notified(guest, "notifications/prompts/list_changed", 1);
    guest_ask(guest, "ping", "{}");
    expect_lacks(guest->program->out + before, "updated");
}

Test(mcp_serve, a_slow_call_delays_no_other_and_a_cancelled_one_gets_no_answer)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "clock");
    int slow = guest_send_call(guest, "time_wait", LONG_WAIT);
    expect_contains(guest_call(guest, "time_now", "{}"), "utc");
    guest_cancel(guest, slow);
    guest_cancel(guest, 99);
    guest_leave(guest);
    expect_ok(guest->program);
    cr_assert_null(guest_peek(guest, slow));
}

Test(mcp_serve, a_service_starts_at_the_first_list_and_its_progress_and_cancel_pass_through)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "routine: [hang]");
    desk_import(box, "{type: toolbank, name: outer, tools: [stub.*]}");
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "outer");
    guest_names(guest, "prompts");
    cr_assert_eq(stub_count(box, "started"), 0);
    expect_contains(guest_names(guest, "tools"), "stub_hang");

    int id = guest_send(guest, "tools/call",
                        "{\"name\": \"stub_hang\", \"_meta\": {\"progressToken\": 0}}");
    const cJSON *progress = guest_notified(guest, "notifications/progress", 1);
    expect_json(json_get(progress, "progressToken"), "0");
    expect_contains(json_text(progress, "message"), "digging");
    guest_cancel(guest, id);
    stub_expect(box, "notifications/cancelled");
    guest_leave(guest);
    stub_expect_gone(box);
}

Test(mcp_serve, a_list_that_waits_for_a_service_can_be_cancelled)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "hung", "");
    desk_import(box, "{type: toolbank, name: outer, tools: [stub.*, time.now]}");
    AUTO_GUEST struct guest *guest = guest_join(box, MODERN, "outer");
    int list = guest_send(guest, "tools/list", "{}");
    stub_expect(box, "started");
    expect_contains(guest_call(guest, "time.now", "{}"), "utc");
    guest_cancel(guest, list);
    guest_leave(guest);
    expect_ok(guest->program);
    cr_assert_null(guest_peek(guest, list));
}

Test(mcp_serve, calls_in_flight_at_the_end_of_the_input_are_answered)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_start(box, MODERN, "clock");
    int slow = guest_send_call(guest, "time_wait", "{\"seconds\": 0.2}");
    for (int i = 0; i < 600; i++)
        guest_send_call(guest, "time_now", "{}");
    guest_leave(guest);
    expect_lacks(expect_ok(guest->program), "\"error\"");
    cr_assert_eq(json_count(guest_heard(guest)), 601);
    expect_contains(guest_answer(guest, slow), "Waited");
}

Test(mcp_serve, a_signal_answers_what_is_in_flight_and_leaves_no_socket)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "clock");
    int slow = guest_send_call(guest, "time_wait", LONG_WAIT);
    guest_ask(guest, "ping", "{}");
    expect_sockets(box, 1);
    program_signal(guest->program, SIGTERM);
    expect_contains(guest_answer(guest, slow), "the server was stopped");
    expect_ok(guest->program);
    expect_sockets(box, 0);
}

Test(mcp_serve, it_follows_a_restore)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "before.db");
    desk_import(box, "{type: persona, name: cleo}");
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "clock");
    expect_sockets(box, 1);
    levi_ok(box, "restore", "before.db");
    guest_notified(guest, "notifications/prompts/list_changed", 1);
    expect_lacks(guest_names(guest, "prompts"), "cleo");
    guest_call(guest, "time_now", "{}");
    expect_rows(box, "SELECT caller FROM runs", "mcp:tester");
}

Test(mcp_serve, a_bad_message_gets_its_error_and_the_session_goes_on)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "clock");
    guest_send_call(guest, "time_wait", LONG_WAIT);
    const struct {
        const char *line, *answer;
    } cases[] = {
        {"{nope", "\"id\":null,\"error\":{\"code\":-32700"},
        {"[{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"ping\"}]", "batches"},
        {"{\"id\":\"a\",\"method\":\"ping\"}", "\"id\":\"a\",\"error\":{\"code\":-32600"},
        {"{\"jsonrpc\":\"2.0\",\"id\":null,\"method\":\"ping\"}", "-32600"},
        {"{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"ping\"}", "in use"},
        {"{\"jsonrpc\":\"2.0\",\"id\":\"b\",\"method\":\"tools/call\"}", "-32602"},
        {"{\"jsonrpc\":\"2.0\",\"id\":9007199254740993,\"method\":\"ping\"}", "9007199254740993"},
        {sandbox_format(box, "%*s.", 17 << 20, "."), "limit of 16 MiB"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        size_t before = strlen(guest->program->out);
        guest_say(guest, cases[i].line);
        guest_ask(guest, "ping", "{}");
        expect_contains(guest->program->out + before, cases[i].answer);
    }
    expect_rpc_error(
        guest, guest_send_call(guest, "time_now", sandbox_format(box, "\"%*s\"", 5 << 20, "")),
        -32602, "limit of 4 MiB");
    for (int i = 0; i < 255; i++)
        guest_send_call(guest, "time_wait", LONG_WAIT);
    expect_rpc_error(guest, guest_send_call(guest, "time_now", "{}"), -32603, "256 requests");
    program_signal(guest->program, SIGTERM);
}

Test(mcp_serve, every_request_gets_exactly_one_answer_whatever_its_parameters)
{
    static const char *const methods[] = {
        "initialize",     "server/discover",      "tools/list",           "tools/call",
        "prompts/list",   "prompts/get",          "resources/read",       "resources/subscribe",
        "resources/list", "subscriptions/listen", "resources/unsubscribe"};
    static const char *const keys[] = {
        "name", "arguments", "uri", "cursor", "notifications", "clientInfo", "protocolVersion"};
    static const char *const likely[] = {"time_now", "ada", "levi://maps/house"};
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "clock");
    struct dice dice = {7};
    for (int i = 0; i < 400; i++) {
        AUTO_JSON cJSON *params = json_object();
        for (size_t k = 0; k < COUNT(keys); k++)
            json_set(params, keys[k],
                     dice_roll(&dice, 2) ? dice_json(&dice, 2)
                                         : json_string(DICE_PICK(&dice, likely)));
        AUTO_FREE char *text = json_print(params);
        guest->era = dice_roll(&dice, 2) ? MODERN : LEGACY;
        guest_send(guest, DICE_PICK(&dice, methods), text);
    }
    guest_leave(guest);
    expect_ok(guest->program);
    int answers[402] = {0};
    JSON_EACH (message, guest_heard(guest))
        answers[json_long(message, "id", 0)]++;
    for (size_t id = 1; id < COUNT(answers); id++)
        cr_assert_eq(answers[id], 1, "request %zu has %d answers", id, answers[id]);
}

Test(mcp_serve, a_client_that_speaks_while_skills_are_being_read_is_answered)
{
    AUTO_BOX struct sandbox *box = desk_open();
    for (int i = 0; i < 300; i++)
        sandbox_write(box, sandbox_format(box, ".agents/skills/s%d/SKILL.md", i), "Do it.\n");
    desk_import(box, "{type: persona, name: p, functioncalls: [time.now], skills: [s99]}");
    for (enum era era = LEGACY; era < ERAS; era++) {
        AUTO_GUEST struct guest *guest = guest_join(box, era, "--persona p");
        expect_contains(guest_names(guest, "tools"), "time_now");
    }
}
