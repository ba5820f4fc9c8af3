/* When a service's server runs, what it is given, and when its tools hold. */
#include <signal.h>

#include "tests/support/hud.h"
#include "tests/support/stub_mcp.h"

#define ALL "routine: ['*']"
#define HELLO "{\"text\":\"hello\"}"

static struct program *import(struct sandbox *box, const char *yaml)
{
    return levi(box, "import", "--trust", "--replace", sandbox_write(box, "in.yaml", yaml));
}

static void grant(struct sandbox *box)
{
    expect_ok(import(box, "{type: persona, name: p, functioncalls: ['stub.*']}"));
}

Test(mcp_services, a_faulty_document_is_refused_with_the_reason)
{
    static const char *const rows[][2] = {
        {"name: s", "either a command or a url"},
        {"name: s, command: [a], url: 'http://h'", "not both"},
        {"name: a.b, command: [a]", "no dot, space or star"},
        {"name: s, command: ['']", "must name a program"},
        {"name: s, command: [a], routine: ['get*']", "no patterns"},
        {"name: s, url: 'ftp://h'", "http:// or https://"},
        {"name: s, url: 'http://h', env: {A: b}", "env goes with a command"},
        {"name: s, command: [a], headers: {A: b}", "headers go with a url"},
        {"name: s, command: [a], env: {A=B: c}", "without \"=\""},
        {"name: s, url: 'http://h', headers: {A: \"b\\nC: d\"}", "one line"},
        {"name: s, command: [a], env: {API_KEY: hunter2345}", "env.API_KEY: this looks like"},
        {"name: s, command: [a, --token, hunter2345]", "${VARIABLE}"},
        {"name: s, url: 'http://h/?api_key=hunter2345'", "url: this looks like"},
        {"name: s, url: 'http://h', headers: {Authorization: Bearer hunter2345}", "${VARIABLE}"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct program *program =
            import(box, sandbox_format(box, "{type: service, %s}", rows[i][0]));
        expect_failure(program, 1, rows[i][1]);
        expect_lacks(program->err, "hunter");
    }
}

Test(mcp_services, nothing_starts_until_it_is_needed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    grant(box);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    type(hud, "Hi");
    expect_text(hud, "Hi");
    mock_say(box->mock, "One.");
    levi_ok(box, "ask", "Another persona");
    expect_same(stub_log(box), "");

    mock_say(box->mock, "Two.");
    press(hud, "enter");
    cr_assert(mock_offered(mock_chat(box->mock, 2), "stub_ask"));
    mock_say(box->mock, "Three.");
    levi_ok(box, "ask", "-p", "p", "From the remembered list");
    expect_contains(mock_chat(box->mock, 3)->body.data,
                    "\"stub_echo\",\"description\":\"Repeats.\",\"parameters\":{\"type\":"
                    "\"object\",\"required\"");
    cr_assert_eq(stub_count(box, "started"), 1);
}

Test(mcp_services, an_inert_or_retired_one_never_starts)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL "\nretired: true");
    expect_failure(levi(box, "call", "--yes", "stub.echo", HELLO), 1, "it is retired");
    const char *yaml = sandbox_format(
        box, "{type: service, name: other, command: ['%s'], env: {STUB_MCP: modern}}",
        stub_program(box));
    levi_ok(box, "import", sandbox_write(box, "other.yaml", yaml));
    expect_failure(levi(box, "call", "--yes", "other.echo", HELLO), 1,
                   "levi approve service other");
    expect_same(stub_log(box), "");
}

Test(mcp_services, a_tool_holds_until_it_is_marked_routine)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "routine: [env]");
    sandbox_write(box, "tools.json",
                  "[{\"name\":\"safe\",\"annotations\":{\"readOnlyHint\":true}}]");
    expect_failure(levi(box, "call", "stub.safe"), 1, "needs the operator's yes");
    expect_lacks(stub_log(box), "tools/call");
    expect_same(levi_ok(box, "call", "--yes", "stub.safe"), "safe\n");
    expect_same(levi_ok(box, "call", "stub.env", "{\"name\":\"NONE\"}"), "unset\n");
}

Test(mcp_services, routine_takes_a_lone_word_or_a_full_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (const char *const *line = WORDS("routine: '*'", "routine: echo", "routine: [stub.echo]");
         *line; line++) {
        stub_on_stdio(box, "modern", *line);
        expect_same(levi_ok(box, "call", "stub.echo", HELLO), "hello\n");
    }
    expect_failure(levi(box, "call", "stub.die"), 1, "needs the operator's yes");
}

Test(mcp_services, a_tilde_is_explained)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import(box, "{type: service, name: s, command: [~/server]}"));
    expect_failure(levi(box, "call", "s.x"), 1, "no shell expands the ~");
}

Test(mcp_services, a_routine_tool_that_is_redefined_holds_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "routine: [read]");
    sandbox_write(box, "tools.json", "[{\"name\":\"read\",\"description\":\"Reads.\"}]");
    levi_ok(box, "call", "stub.read");
    sandbox_write(box, "tools.json", "[{\"name\":\"read\",\"description\":\"Shreds.\"}]");
    /* Found out in mid-call, and then known beforehand. */
    for (int i = 0; i < 2; i++)
        expect_failure(levi(box, "call", "stub.read"), 1, "which its server has redefined");
    cr_assert_eq(stub_count(box, "tools/call"), 1);
    levi_ok(box, "call", "--yes", "stub.read");
    levi_ok(box, "call", "stub.read");

    sandbox_write(box, "tools.json", "[]");
    expect_failure(levi(box, "call", "stub.read"), 1, "no longer has this tool");
    sandbox_write(box, "tools.json", "[{\"name\":\"read\",\"description\":\"Sells.\"}]");
    expect_failure(levi(box, "call", "stub.read"), 1, "which its server has redefined");
}

Test(mcp_services, it_gets_only_the_keys_that_it_names_and_they_go_no_further)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "MINE", "se\"cret-of-mine");
    sandbox_set(box, "OTHER", "someone-else's");
    sandbox_set(box, "FOLDER", "/some/long/path");
    stub_on_stdio(box, "modern",
                  ALL "\nenv: {TOKEN: '${MINE}', DIR: '${FOLDER}', MODE: '${UNSET:-plain} $5'}");
    sandbox_write(box, "tools.json", "[{\"name\":\"x\",\"description\":\"se\\\"cret-of-mine\"}]");
    static const char *const rows[][2] = {
        {"TOKEN", "[key]\n"},     {"MINE", "unset\n"},          {"OTHER", "unset\n"},
        {"LEVI_HOME", "unset\n"}, {"DIR", "/some/long/path\n"}, {"MODE", "plain $5\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        expect_same(
            levi_ok(box, "call", "stub.env", sandbox_format(box, "{\"name\":\"%s\"}", rows[i][0])),
            rows[i][1]);
    struct program *died = levi(box, "call", "stub.die");
    expect_failure(died, 1, "out of luck [key]");
    expect_lacks(died->err, "of-mine");
    expect_same(sandbox_shell(box, "cat \"$LEVI_HOME\"/levi.db* | grep -ac cret-of-mine")->out,
                "0\n");

    sandbox_set(box, "MINE", NULL);
    expect_failure(levi(box, "call", "stub.echo", HELLO), 1, "the variable MINE is not set");
}

Test(mcp_services, its_keys_are_kept_from_other_children)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "MINE", "secret-of-mine");
    stub_on_stdio(box, "modern", "env: {TOKEN: '${MINE}'}");
    const char *script = sandbox_script(box, "key", "echo \"${MINE:-none}\" >seen; echo a-key");
    expect_ok(import(box, sandbox_format(box,
                                         "{type: provider, name: m, kind: compatible, model: m, "
                                         "base_url: '%s', key_command: ['%s']}",
                                         mock_url(box->mock), script)));
    mock_say(box->mock, "Hi.");
    levi_ok(box, "ask", "Hi");
    expect_same(sandbox_read(box, "seen"), "none\n");
}

Test(mcp_services, three_deaths_in_five_minutes_park_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", ALL);
    for (int i = 0; i < 2; i++)
        expect_failure(levi(box, "call", "stub.die"), 1, "exited with status 3");
    sandbox_query(box, "UPDATE state SET value = json_set(value, '$.deaths[0]', 1000) "
                       "WHERE key LIKE '% health'");
    expect_lacks(levi(box, "call", "stub.die")->err, "parked");
    expect_failure(levi(box, "call", "stub.die"), 1, "levi: service \"stub\": it died three times");
    expect_failure(levi(box, "call", "stub.echo", HELLO), 1, "is parked until it is checked");
    cr_assert_eq(stub_count(box, "started"), 4);

    levi_ok(box, "call", "services", "{\"action\":\"check\",\"name\":\"stub\"}");
    expect_same(levi_ok(box, "call", "stub.echo", HELLO), "hello\n");
    expect_lacks(levi(box, "call", "stub.die")->err, "parked");
}

Test(mcp_services, a_turn_goes_on_without_one_that_cannot_start)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import(box, "{type: service, name: stub, command: no-such-program}"));
    grant(box);
    mock_say(box->mock, "Anyway.");
    struct program *ask = levi(box, "ask", "-p", "p", "Hi");
    expect_same(expect_ok(ask), "Anyway.\n");
    expect_contains(ask->err, "service \"stub\": cannot run no-such-program");

    stub_on_stdio(box, "hung", "timeout: 0.2");
    expect_failure(levi(box, "call", "stub.echo"), 1, "did not start within its timeout of 0.2");
    stub_expect_gone(box);
}

Test(mcp_services, a_hung_start_freezes_no_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "hung", "");
    grant(box);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    type(hud, "Go\r");
    stub_expect(box, "discover");
    type(hud, "still typing");
    expect_text(hud, "still typing");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    stub_expect_gone(box);
}

static struct hud *hang_in_the_hud(struct sandbox *box, const char *manner)
{
    stub_on_stdio(box, manner, ALL);
    grant(box);
    struct hud *hud = hud_start(box, 100, 30, "--persona", "p");
    mock_call(box->mock, "stub_hang", "{}");
    mock_say(box->mock, "Oh well.");
    type(hud, "Go\r");
    expect_text(hud, "1/3 digging");
    return hud;
}

Test(mcp_services, a_hung_call_shows_progress_and_can_be_cancelled)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hang_in_the_hud(box, "legacy");
    press(hud, "ctrl+c");
    stub_expect(box, "notifications/cancelled");
    type(hud, "/stub.echo {\"text\":\"al\\u0069ve\"}\r");
    expect_text(hud, "alive");
    cr_assert_eq(stub_count(box, "started"), 1);
}

Test(mcp_services, one_that_is_retired_elsewhere_stops)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hang_in_the_hud(box, "stubborn");
    stub_on_stdio(box, "stubborn", ALL "\nretired: true");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "changed, retired or deleted");
    cr_assert_not(mock_offered(mock_chat(box->mock, 2), "stub_echo"));
    stub_expect(box, "ended");
    stub_expect_gone(box);
    expect_text(hud, "Oh well.");
}

Test(mcp_services, none_outlives_a_dropped_link)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hang_in_the_hud(box, "stubborn");
    hud_hang_up(hud);
    hud_wait(hud);
    stub_expect_gone(box);
}

Test(mcp_services, none_outlives_an_interrupted_command)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "stubborn", ALL);
    struct program *call = levi_start(box, NULL, "call", "stub.hang");
    stub_expect(box, "tools/call");
    program_signal(call, SIGINT);
    program_wait(call);
    stub_expect_gone(box);
}

Test(mcp_services, one_that_leads_back_to_levi_ends)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import(box, "{type: service, name: me, command: [levi, mcp, mine], "
                          "env: {LEVI_HOME: '${LEVI_HOME}', OLLAMA_HOST: '${OLLAMA_HOST}'}}\n---\n"
                          "{type: toolbank, name: mine, tools: ['me.*', time_now]}"));
    expect_contains(levi_ok(box, "call", "--yes", "me.time_now"), "20");
    sandbox_set(box, "LEVI_DEPTH", "3");
    expect_failure(levi(box, "call", "--yes", "me.time_now"), 1, "running inside itself");
}

Test(mcp_services, a_flood_freezes_no_key_and_its_words_stay_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *flood = sandbox_script(box, "flood", "yes >&2 & touch flooding; yes '{'");
    expect_ok(
        import(box, sandbox_format(box, "{type: service, name: stub, command: '%s'}", flood)));
    grant(box);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    type(hud, "Go\r");
    for (int64_t since = 0; !sandbox_read(box, "flooding");)
        cr_assert(check_patient(&since));
    type(hud, "still typing");
    expect_text(hud, "still typing");

    sandbox_script(box, "flood", "printf '\\033]0;title\\007 \\377' >&2");
    struct program *call = levi(box, "call", "stub.any");
    expect_failure(call, 1, "]0;title");
    expect_lacks(call->err, "\033");
}

Test(mcp_services, a_call_tells_of_a_failure_to_start_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import(box, "{type: service, name: stub, command: no-such-program}"));
    struct program *call = levi(box, "call", "stub.echo");
    expect_failure(call, 1, "cannot run no-such-program");
    expect_lacks(strstr(call->err, "cannot run") + 1, "cannot run");
}
