#include "tests/panels/desk.h"
#include "tests/support/served.h"
#include "tests/support/stub_mcp.h"

#define AT(path) "/api/adapters/" path
#define NOTE "{\"key\": \"k\", \"text\": \"%s\"}"
#define COMMAND(name, more)                                                                        \
    "type: functioncall\nname: " name "\nexecutor: {kind: command, argv: " more

static const char *tools_of(struct served *served)
{
    AUTO_BUF struct buf names = {0};
    JSON_EACH (tool, json_get(expect_status(served_get(served, AT("tools")), 200), "tools"))
        buf_join(&names, " ", json_text(tool, "name"));
    return sandbox_format(served->box, "%s", buf_text(&names));
}

/* Persona p calls one tool. Gives the request that holds the result. */
static const struct mock_request *turn(struct served *served, const char *tool, const char *given)
{
    mock_call(served->box->mock, tool, given);
    int chat = mock_say(served->box->mock, "Done.");
    expect_status(served_post(served, "/v1/chat/completions",
                              "{\"model\": \"p\", \"messages\":"
                              " [{\"role\": \"user\", \"content\": \"Hi\"}]}"),
                  200);
    return mock_chat(served->box->mock, chat);
}

Test(served_adapters, an_app_lists_and_calls_what_it_was_granted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, COMMAND("json.mine", "[echo]}\n---\n")
                         COMMAND("greet", "[echo, hello]}\nconsequence: routine\n"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:json.*, adapters:time.now, adapters:greet");
    const char *names = tools_of(served);
    cr_assert_eq(strlen(names), strlen("json.get json.format json.check time.now greet"), "%s",
                 names);
    expect_contains(served_post(served, AT("time/now"), "")->text, "\"utc\"");
    expect_status(served_post(served, AT("time.now"), "{}"), 200);
    expect_same(json_text(expect_status(served_post(served, AT("greet"), "{}"), 200), "text"),
                "hello\n");
    expect_same(sandbox_query(box, "SELECT DISTINCT name FROM runs JOIN documents d ON d.id = app"),
                "shop");
}

Test(served_adapters, what_is_not_granted_is_what_does_not_exist)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:text.*");
    struct answer *missing = served_post(served, AT("no/such"), "{}");
    expect_status(missing, 404);
    for (const char *const *path = WORDS(AT("time/now"), AT("time/nw"), AT("time_now"),
                                         AT("recall"), AT("save_map"), AT("text/cont"));
         *path; path++) {
        struct answer *answer = served_post(served, *path, "{\"bad\": 1}");
        expect_status(answer, 404);
        expect_same(answer->text, missing->text);
    }
}

Test(served_adapters, each_kind_of_refusal_has_its_status)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, COMMAND("broken", "['false']}\nconsequence: routine\n"));
    expect_ok(levi_piped(box, COMMAND("waiting", "[echo]}\n"), "import", "-"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:math.eval, adapters:broken, adapters:waiting");
    expect_status(served_post(served, AT("math/eval"), "[]"), 400);
    expect_status(served_post(served, AT("math/eval"), "{}"), 400);
    expect_status(served_post(served, AT("math/eval"), "{\"expression\": \"1 +\"}"), 422);
    expect_status(served_post(served, AT("broken"), "{}"), 502);
    expect_status(served_post(served, AT("waiting"), "{}"), 503);
}

#define held(served, id) await_hold(served, served_open(served, AT("touch"), "{}"), id)

static struct answer *await_hold(struct served *served, struct answer *answer, const char *id)
{
    for (int64_t since = 0; !text_starts(levi_ok(served->box, "holds"), id);)
        cr_assert(check_patient(&since), "nothing is held");
    return answer;
}

Test(served_adapters, a_hold_waits_for_the_operator_and_only_while_its_caller_does)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, COMMAND("touch", "[touch, made]}\n"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:touch");
    struct answer *answer = held(served, "1");
    levi_ok(box, "holds", "1", "no", "Later.");
    expect_status(answer_wait(answer), 403);
    expect_contains(answer->text, "Later.");

    answer_leave(held(served, "2"));
    expect_rows(box, "SELECT answer FROM holds WHERE id = 2", "withdrawn");
    cr_assert_null(sandbox_read(box, "made"));

    answer = held(served, "3");
    levi_ok(box, "holds", "3", "yes");
    expect_status(answer_wait(answer), 200);
    cr_assert_not_null(sandbox_read(box, "made"));
}

Test(served_adapters, a_hold_that_expires_is_403)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, COMMAND("touch", "[touch, made]}\n"));
    AUTO_SERVED struct served *served = served_start(box, WORDS("--patience", "1"));
    served_app(served, "shop", "adapters:touch");
    struct answer *answer = served_post(served, AT("touch"), "{}");
    expect_status(answer, 403);
    expect_contains(answer->text, "the hold expired");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "it has expired");
    cr_assert_null(sandbox_read(box, "made"));
}

Test(served_adapters, a_grant_that_is_withdrawn_during_a_hold_no_longer_counts)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, COMMAND("touch", "[touch, made]}\n"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:touch");
    struct answer *answer = held(served, "1");
    desk_import(box, "type: app\nname: shop\n");
    levi(box, "holds", "1", "yes");
    expect_status(answer_wait(answer), 404);
    cr_assert_null(sandbox_read(box, "made"));
}

Test(served_adapters, a_command_gets_no_key_that_another_document_names)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "TILL", "open-sesame-1234");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    desk_import(box, COMMAND("env", "[env]}\nconsequence: routine\n---\n") //
                "type: provider\nname: till\nkind: openai\nkey_env: TILL\n");
    served_app(served, "shop", "adapters:env");
    struct answer *answer = served_post(served, AT("env"), "{}");
    expect_status(answer, 200);
    expect_lacks(answer->text, "TILL");
}

Test(served_adapters, only_a_grant_starts_a_service)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "routine: ['*']");
    desk_import(box, "type: persona\nname: p\nfunctioncalls: ['stub.*']\n");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:p");
    expect_same(tools_of(served), "");
    expect_status(served_post(served, AT("stub/echo"), "{}"), 404);
    expect_contains(mock_tool_result(turn(served, "stub.echo", "{}")), "there is no tool");
    cr_assert_eq(stub_count(box, "started"), 0);

    served_app(served, "friend", "personas:p, adapters:stub.echo");
    const struct mock_request *request = turn(served, "stub_echo", "{\"text\": \"ping\"}");
    expect_contains(mock_tool_result(request), "ping");
    cr_assert(!mock_offered(request, "stub_env"));
    expect_same(tools_of(served), "stub.echo");
    expect_status(served_post(served, AT("stub/echo"), "{\"text\": \"a\"}"), 200);
    expect_status(served_post(served, AT("stub/env"), "{\"name\": \"HOME\"}"), 404);
}

Test(served_adapters, a_turn_has_only_what_both_the_persona_and_the_app_have)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "type: skill\nname: brew\ndescription: Makes tea.\nbody: Boil.\n---\n"
                     "type: functioncall\nname: clock\nexecutor: {kind: adapter, ref: time.now}\n"
                     "---\ntype: persona\nname: p\nskills: [brew]\n"
                     "functioncalls: [time.now, time.add, clock]\n");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:p, adapters:time.now, adapters:math.eval");
    const struct mock_request *request = turn(served, "time_now", "{}");
    cr_assert_eq(json_count(json_get(request->json, "tools")), 1);
    expect_contains(mock_tool_result(request), "utc");
    expect_lacks(mock_system(request), "Makes tea.");
    for (const char *const *name = WORDS("time_add", "time_ad", "clock", "load_skill", "save_map");
         *name; name++)
        expect_same(mock_tool_result(turn(served, *name, "{}")),
                    sandbox_format(box,
                                   "Not done: there is no tool \"%s\"; use one of those on offer",
                                   *name));

    served_app(served, "friend", "personas:p, adapters:clock, adapters:load_skill");
    request = turn(served, "clock", "{}");
    expect_contains(mock_tool_result(request), "utc");
    expect_contains(mock_system(request), "Makes tea.");
    cr_assert(!mock_offered(request, "time_now"));
}

Test(served_adapters, the_config_tools_tell_only_of_what_was_granted)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop",
               "personas:bob, adapters:config_overview, adapters:config_read_agent");
    const char *overview = served_post(served, AT("config_overview"), "{}")->text;
    expect_contains(overview, "\"bob\"");
    for (const char *const *name = WORDS("\"ada\"", "house", "time.now", "OLLAMA"); *name; name++)
        expect_lacks(overview, *name);
    expect_status(served_post(served, AT("config_read_agent"), "{\"name\": \"bob\"}"), 200);
    for (const char *const *name = WORDS("ada", "adb"); *name; name++)
        expect_contains(served_post(served, AT("config_read_agent"),
                                    sandbox_format(box, "{\"name\": \"%s\"}", *name))
                            ->text,
                        sandbox_format(box, "there is no persona \\\"%s\\\"\"", *name));
}

Test(served_adapters, a_tool_that_manages_a_collection_needs_leave_to_read_it)
{
    static const char *const calls[][2] = {
        {AT("minds"), "{\"action\": \"fuel\", \"subject\": \"adb\"}"},
        {AT("mind/unassign"), "{\"subject\": \"adb\"}"},
        {AT("config_delete_agent"), "{\"name\": \"adb\"}"},
        {AT("services"), "{\"action\": \"list\"}"},
    };
    const char *tools =
        "adapters:minds, adapters:mind.*, adapters:config_delete_agent, adapters:services";
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", tools);
    expect_same(tools_of(served), "");
    for (size_t i = 0; i < COUNT(calls); i++) {
        struct answer *answer = served_post(served, calls[i][0], calls[i][1]);
        expect_status(answer, 503);
        expect_contains(answer->text, "also needs db:");
        expect_lacks(answer->text, "ada");
    }
    served_app(served, "shop", sandbox_format(box, "%s, db:providers:read, db:personas", tools));
    expect_contains(served_post(served, calls[0][0], calls[0][1])->text, "ada");
    expect_lacks(tools_of(served), "services");
}

static const char *recalled(struct sandbox *box, const char *of)
{
    return levi_ok(box, "call", "recall",
                   sandbox_format(box, "{\"key\": \"k\", \"of\": \"%s\"}", of));
}

Test(served_adapters, memory_is_kept_for_each_app_and_each_persona_within_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "type: persona\nname: p\nfunctioncalls: [acquire, recall]\n");
    levi_ok(box, "call", "--as", "p", "acquire", sandbox_format(box, NOTE, "at home"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    for (const char *const *app = WORDS("shop", "bank"); *app; app++) {
        served_app(served, *app, "personas:p, adapters:acquire, adapters:recall");
        expect_contains(mock_tool_result(turn(served, "recall", "{\"key\": \"k\"}")), "Not done");
        turn(served, "acquire", sandbox_format(box, NOTE, sandbox_format(box, "p in %s", *app)));
        expect_status(served_post(served, AT("recall"), "{\"key\": \"k\"}"), 422);
        expect_status(served_post(served, AT("acquire"), sandbox_format(box, NOTE, "alone")), 200);
    }
    for (const char *const *of = WORDS("p", "app:shop", "app:bank/p", "app:none"); *of; of++)
        expect_contains(
            served_post(served, AT("recall"), sandbox_format(box, "{\"of\": \"%s\"}", *of))->text,
            "only your own memory");
    expect_contains(recalled(box, "p"), "at home");
    expect_contains(recalled(box, "app:shop/p"), "p in shop");
    expect_contains(recalled(box, "app:bank/p"), "p in bank");
    expect_contains(recalled(box, "app:shop"), "alone");
    expect_contains(levi_ok(box, "call", "recall"), "app:shop/p");
}

Test(served_adapters, a_purge_reaches_only_the_apps_own_copies)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *note = sandbox_format(box, NOTE, "the safe is behind the clock");
    levi_ok(box, "call", "acquire", note);
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:acquire, adapters:purge-memory");
    expect_status(served_post(served, AT("acquire"), note), 200);
    struct answer *answer =
        await_hold(served, served_open(served, AT("purge-memory"), "{\"key\": \"k\"}"), "1");
    levi_ok(box, "holds", "1", "yes");
    expect_status(answer_wait(answer), 200);
    expect_lacks(answer->text, "other record");
    expect_same(sandbox_query(box, "SELECT DISTINCT app IS NULL FROM events JOIN runs r"
                                   " ON r.id = run WHERE data LIKE '%the safe is%'"),
                "1");
}

static struct answer *over_mcp(struct served *served, const char *session, const char *method,
                               const char *params)
{
    const char *request = sandbox_format(
        served->box, "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"%s\", \"params\": %s}",
        method, params);
    const char *header =
        session ? sandbox_format(served->box, "Mcp-Session-Id: %s", session) : NULL;
    return served_ask(served, "/mcp/hosted/till", request,
                      .headers = WORDS("Accept: application/json, text/event-stream", header));
}

Test(served_adapters, an_action_reaches_other_apps_directly_and_through_a_published_toolbank)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "type: app\nname: shop\nactions:\n"
                     "  - {name: hour, executor: {kind: adapter, ref: time.now}}\n"
                     "  - {name: sum, executor: {kind: adapter, ref: math.eval}}\n---\n"
                     "type: toolbank\nname: till\npublished: true\ntools: ['shop.*']\n");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "friend", "adapters:shop.hour");
    expect_same(tools_of(served), "shop.hour");
    expect_contains(served_post(served, AT("shop/hour"), "{}")->text, "utc");
    const char *session = json_text(
        over_mcp(served, NULL, "initialize", "{\"protocolVersion\": \"2025-11-25\"}")->headers,
        "mcp-session-id");
    const char *listed = over_mcp(served, session, "tools/list", "{}")->text;
    expect_contains(listed, "shop_hour");
    expect_lacks(listed, "shop_sum");
    expect_contains(over_mcp(served, session, "tools/call", "{\"name\": \"shop_hour\"}")->text,
                    "utc");
}
