#include <unistd.h>

#include "capabilities/automation/actions/action.h"
#include "core/base/text.h"
#include "core/net/url.h"
#include "tests/capabilities/holds/asking.h"
#include "tests/panels/desk.h"
#include "tests/support/dice.h"
#include "tests/support/hud.h"
#include "tests/support/served.h"

static struct program *import(struct sandbox *box, const char *yaml)
{
    return levi(box, "import", "--trust", "--replace", sandbox_write(box, "in.yaml", yaml));
}

static struct program *import_rule(struct sandbox *box, const char *actions)
{
    return import(box, sandbox_format(box,
                                      "type: automation\nname: rule\n"
                                      "trigger: {type: marker, props: {kind: go}}\nactions: %s\n",
                                      actions));
}

static struct program *fire(struct sandbox *box, const char *event)
{
    return levi(box, "call", "--yes", "automation.fire",
                sandbox_format(box, "{\"name\": \"rule\", \"event\": %s}", event));
}

static void import_call(struct sandbox *box, const char *name, const char *config)
{
    expect_ok(import(box, sandbox_format(box,
                                         "type: functioncall\nname: %s\nconsequence: routine\n"
                                         "executor: {kind: action, config: %s}\n",
                                         name, config)));
}

Test(actions, every_row_is_bound_and_its_blank_fits)
{
    cr_assert_geq(json_count(action_rows()), 7);
    JSON_EACH (row, action_rows()) {
        AUTO_JSON cJSON *action = json_object();
        json_set_text(action, "type", json_text(row, "type"));
        json_set(action, "props", json_copy(json_get(row, "blank")));
        const cJSON *where = NULL;
        struct error err;
        cr_assert(action_check(action, &where, &err), "%s", err.text);
    }
}

Test(actions, each_result_feeds_the_next)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_route(box->mock, "/in", (struct mock_reply){.body = "{\"items\": [{\"sum\": \"6*7\"}]}"});
    mock_route(box->mock, "/out", (struct mock_reply){0});
    const char *origin = mock_origin(box->mock);
    expect_ok(
        import_rule(box, sandbox_format(box,
                                        "[{type: http, props: {url: '%s/in'}},"
                                        " {type: ask, props: {persona: guide, message: 'Is "
                                        "{result.json.items.0.sum} {event.n}?'}},"
                                        " {type: http, props: {url: '%s/out', body: {said: "
                                        "'{result.text}', n: '{event.n}', by: '{automation}'}}}]",
                                        origin, origin)));
    mock_say(box->mock, "Yes.");
    expect_contains(expect_ok(fire(box, "{\"n\": 42}")), "done");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "Is 6*7 42?");
    expect_json(mock_request(box->mock, "/out", 1)->json,
                "{\"said\": \"Yes.\", \"n\": 42, \"by\": \"rule\"}");
    expect_contains(levi_ok(box, "call", "automation.history"), "\"done\"");
}

Test(actions, any_value_stays_data)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "PRIVATE_WORD", "swordfish");
    mock_route(box->mock, "/out", (struct mock_reply){0});
    expect_ok(import(box, "type: functioncall\nname: echo\nconsequence: routine\n"
                          "executor: {kind: command, config: {argv: [printf, '%s', 'x{word}']}}"));
    expect_ok(import_rule(
        box,
        sandbox_format(box,
                       "[{type: tool, props: {tool: echo, arguments: {word: '{event.shell}'}}},"
                       " {type: http, props: {url: '%s/out?q={event.text}', body: {text: "
                       "'<{event.text}>', echo: '{result.text}'}}}]",
                       mock_origin(box->mock))));
    struct dice dice = {9};
    for (int round = 1; round <= 8; round++) {
        AUTO_FREE char *random = dice_text(&dice, 12);
        const char *text = sandbox_format(box, "%s&a=\"{event.shell} ${PRIVATE_WORD}", random);
        AUTO_JSON cJSON *event = json_object();
        json_set_text(event, "text", text);
        json_set_text(event, "shell", "$(id); ${PRIVATE_WORD} {word}");
        AUTO_FREE char *printed = json_print(event);
        expect_ok(fire(box, printed));
        const struct mock_request *request = mock_request(box->mock, "/out", round);
        AUTO_FREE char *path = url_escaped("/out?q=", text);
        expect_same(request->path, path);
        expect_same(json_text(request->json, "text"), sandbox_format(box, "<%s>", text));
        expect_same(json_text(request->json, "echo"), "x$(id); ${PRIVATE_WORD} {word}");
    }
}

Test(actions, what_a_value_may_not_choose_is_refused_on_import)
{
    static const char *const cases[][2] = {
        {"{type: ask, props: {persona: '{event.who}', message: hi}}", "can never choose"},
        {"{type: code, props: {project: '{event.where}', message: hi}}", "can never choose"},
        {"{type: tool, props: {tool: '{event.what}'}}", "can never choose"},
        {"{type: http, props: {url: 'http://{event.host}/'}}", "can never choose"},
        {"{type: tool, props: {tool: web.fetch, arguments: {url: '{event.url}'}}}", "never choose"},
        {"{type: tool, props: {tool: minds, arguments: {persona: '{event.who}'}}}", "never choose"},
        {"{type: notify, props: {text: '{result.text}'}}", "no action comes before"},
        {"{type: notify, props: {text: '{evnt.path}'}}", "{evnt.path} is unknown"},
        {"{type: http, props: {url: 'https://example.com/', body: {a: {event.a}}}}", "put quotes"},
        {"{type: notify}", "\"text\" is missing"},
        {"{type: shout}", "notify"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(import_rule(box, sandbox_format(box, "[%s]", cases[i][0])), 1, cases[i][1]);
}

Test(actions, a_missing_value_or_a_broken_header_sends_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(
        box, sandbox_format(
                 box, "[{type: http, props: {url: '%s/out', headers: {X-Note: '{event.note}'}}}]",
                 mock_origin(box->mock))));
    expect_failure(fire(box, "{}"), 1, "{event.note} has no value");
    expect_failure(fire(box, "{\"note\": \"a\\r\\nX-Other: b\"}"), 1, "line break");
    cr_assert_eq(mock_requests(box->mock, "/out"), 0);
}

Test(actions, a_request_carries_its_key_and_records_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "HOOK_TOKEN", "made-up-for-this-test");
    mock_route(box->mock, "/out", (struct mock_reply){.body = "made-up-for-this-test"});
    expect_ok(import_rule(
        box, sandbox_format(box, "[{type: http, props: {url: '%s/out', key_env: HOOK_TOKEN}}]",
                            mock_origin(box->mock))));
    expect_ok(fire(box, "{}"));
    expect_same(json_text(mock_request(box->mock, "/out", 1)->headers, "authorization"),
                "Bearer made-up-for-this-test");
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, 'made-up-for')", "0");
}

Test(actions, a_coding_run_works_in_its_project)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "work/notes.txt", "the kettle is broken\n");
    expect_ok(
        import(box, sandbox_format(box, "type: project\nname: work\npath: %s/work", box->home)));
    expect_ok(import_rule(box, "[{type: code, props: {project: work, message: Read the notes.}},"
                               " {type: notify, props: {text: 'It says {result.text}'}}]"));
    mock_call(box->mock, "read_file", "{\"path\": \"notes.txt\"}");
    mock_say(box->mock, "buy\na \033[31mkettle");
    struct program *program = fire(box, "{}");
    expect_ok(program);
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "kettle is broken");
    expect_contains(program->err, "It says buy a ");
    expect_lacks(program->err, "\033");
}

Test(actions, a_functioncalls_config_wins_over_its_caller)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_call(box, "later",
                "{type: tool, props: {tool: time.add, arguments: {time: '2030-01-01T00:00:00Z'}}}");
    expect_contains(levi_ok(box, "call", "later", "{\"time\": \"1999-01-01\", \"days\": 14}"),
                    "2030-01-15");
    import_call(box, "second", "{type: ask, persona: critic}");
    mock_say(box->mock, "Flawed.");
    expect_contains(
        levi_ok(box, "call", "second", "{\"message\": \"{message}?\", \"persona\": \"guide\"}"),
        "Flawed.");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "{message}?");
    expect_contains(levi_ok(box, "runs"), "critic");
}

Test(actions, a_persona_gains_no_tool_through_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_call(box, "clock", "{type: tool, props: {tool: time.now}}");
    expect_ok(import(box, "type: persona\nname: strong\ntoolbanks: [clock]"));
    import_call(box, "consult", "{type: ask, props: {persona: strong}}");
    expect_ok(import(
        box, "type: toolbank\nname: one\ntools: [time.wait]\n---\n"
             "type: persona\nname: weak\ntoolbanks: [one]\nfunctioncalls: [clock, consult]"));
    mock_call(box->mock, "clock", "{}");
    mock_call(box->mock, "consult", "{\"message\": \"Time?\"}");
    mock_say(box->mock, "No idea.");
    mock_say(box->mock, "Done.");
    levi_ok(box, "ask", "-p", "weak", "Go");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Not done: time.now is in none");
    cr_assert(mock_offered(mock_chat(box->mock, 3), "time_wait"));
    cr_assert_not(mock_offered(mock_chat(box->mock, 3), "time_now"));
    expect_contains(mock_tool_result(mock_chat(box->mock, 4)), "No idea.");
}

Test(actions, recursion_ends)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_call(box, "again", "{type: tool, props: {tool: again}}");
    expect_failure(levi(box, "call", "again"), 1, "could never end");
    expect_ok(import(box, "type: persona\nname: mirror"));
    import_call(box, "myself", "{type: ask, props: {persona: mirror}}");
    expect_ok(import(box, "type: persona\nname: mirror\nfunctioncalls: [myself]"));
    for (int i = 0; i < 4; i++)
        mock_call(box->mock, "myself", "{\"message\": \"Deeper\"}");
    for (int i = 0; i < 4; i++)
        mock_say(box->mock, "Up.");
    levi_ok(box, "ask", "-p", "mirror", "Go");
    expect_contains(mock_tool_result(mock_chat(box->mock, 5)), "already wait for one another");
}

Test(actions, stopping_the_server_cancels_an_ask)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "[{type: ask, props: {persona: guide, message: Hi}}]"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    int chat = mock_say_paused(box->mock, "Hel", "lo");
    expect_contains(expect_ok(fire(box, "{}")), "queued");
    mock_chat(box->mock, chat);
    served_close(&served);
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
}

Test(actions, a_directive_reaches_huds_and_the_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "[{type: open-panel, props: {panel: providers}},"
                               " {type: notify, props: {text: '{event.n}: {result.message}'}}]"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "wall", "db:automations:read");
    struct answer *stream = answer_events(served_open(served, .path = "/api/automation/stream"), 1);
    expect_ok(fire(box, "{\"n\": 1}"));
    answer_until(stream, "1: No HUD is open.");
    const char *last = json_text(cJSON_GetArrayItem(answer_events(stream, 3)->events, 2), "id");
    const char *resume = sandbox_format(box, "Last-Event-ID: %s", last);
    answer_leave(stream);

    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    const char *presence = sandbox_format(box, "%s/run/huds", box->levi_home);
    for (int64_t since = 0; access(presence, F_OK) != 0;)
        cr_assert(check_patient(&since));
    expect_ok(fire(box, "{\"n\": 2}"));
    expect_text(hud, "2: Sent to the HUD.");
    expect_text(hud, "levi  Providers");
    type(hud, "still here");
    expect_text(hud, "still here");
    stream = served_open(served, .path = "/api/automation/stream", .headers = WORDS(resume));
    expect_lacks(answer_until(stream, "2: Sent")->text, "No HUD");
}

Test(actions, the_routes_list_rows_and_rearm)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "[{type: notify, props: {text: hi}}]"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "other", "db:maps");
    expect_status(served_get(served, "/api/automation/actions"), 404);
    served_app(served, "reader", "db:automations:read");
    const cJSON *rows = expect_status(served_get(served, "/api/automation/triggers"), 200);
    cr_assert(json_find_by(json_get(rows, "triggers"), "type", "cron"));
    rows = expect_status(served_get(served, "/api/automation/actions"), 200);
    cr_assert(json_find_by(json_get(rows, "actions"), "type", "ask"));
    expect_status(served_post(served, "/api/automation/rearm", "{}"), 404);
    served_app(served, "admin", "db:automations");
    rows = expect_status(served_post(served, "/api/automation/rearm", "{}"), 200);
    expect_same(json_text(json_get(rows, "automations")->child, "state"), "armed");
}

Test(actions, the_tools_list_and_ask_before_firing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "[{type: notify, props: {text: hi}}]"));
    expect_contains(levi_ok(box, "call", "automation.triggers"), "\"webhook\"");
    expect_contains(levi_ok(box, "call", "automation.actions"), "\"pick-persona\"");
    expect_contains(levi_ok(box, "call", "automation.list"), "\"unarmed\"");
    expect_contains(levi_ok(box, "call", "automation.rearm"), "\"rule\"");
    expect_failure(levi(box, "call", "automation.fire", "{\"name\": \"rule\"}"), 1, "--yes");
    expect_failure(levi(box, "call", "automation.history", "{\"name\": \"rul\"}"), 1,
                   "did you mean");
    expect_contains(levi_ok(box, "call", "--page", "automation/rule", "get_automation"),
                    "action_types");
}

Test(actions, a_consequential_tool_waits_for_the_operator)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import(box, "type: functioncall\nname: stamp\n"
                          "executor: {kind: command, config: {argv: [touch, stamped]}}"));
    expect_ok(import_rule(box, "[{type: tool, props: {tool: stamp}}]"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_ok(fire(box, "{}"));
    expect_rows(box, "SELECT count(*) FROM holds WHERE tool = 'stamp' AND answer IS NULL", "1");
    expect_contains(levi_ok(box, "holds"), "rule");
    served_close(&served);
    cr_assert_null(sandbox_read(box, "stamped"));
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
}

Test(actions, the_automation_tools_are_called_over_mcp)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_rule(box, "[{type: notify, props: {text: 'Got {event.n}'}}]"));
    expect_ok(import(box, sandbox_format(box, "%spublished: true\n",
                                         levi_ok(box, "show", "toolbank", "automation"))));
    expect_ok(import(box, "{type: toolbank, name: kit, published: true,"
                          " tools: [automation.list, automation.fire]}"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "agent", "adapters:automation.*, db:automations:read");
    expect_contains(served_get(served, "/mcp/hosted")->text, "automation_history");
    expect_contains(kit_text(kit_send(served, "tools/call", "automation_list", "")), "\"armed\"");
    struct answer *firing = kit_send(served, "tools/call", "automation_fire",
                                     "\"arguments\":{\"name\":\"rule\",\"event\":{\"n\":7}}");
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'hold 1'", "1");
    levi_ok(box, "holds", "1", "yes");
    expect_contains(kit_text(firing), "queued");
    expect_output(served->program, "Got 7");
}

Test(actions, an_apps_directive_reaches_no_other_apps_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_call(box, "say", "{type: notify}");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *other = served_app(served, "other", "db:automations:read");
    served_app(served, "shop", "db:automations:read, adapters:say");
    const char *path = "/api/automation/stream";
    struct answer *own = answer_events(served_open(served, .path = path), 1);
    struct answer *live = answer_events(served_open(served, .path = path, .key = other), 1);
    expect_status(served_post(served, "/api/adapters/say", "{\"text\": \"the shop's\"}"), 200);
    levi_ok(box, "call", "say", "{\"text\": \"for all\"}");
    expect_contains(answer_until(own, "for all")->text, "the shop's");
    expect_lacks(answer_until(live, "for all")->text, "shop");
    struct answer *resumed =
        served_open(served, .path = path, .key = other, .headers = WORDS("Last-Event-ID: 0"));
    expect_lacks(answer_until(resumed, "for all")->text, "shop");
}

Test(actions, names_in_a_functioncalls_props_follow_a_rename)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_call(box, "second", "{type: ask, persona: critic}");
    import_call(box, "third", "{type: tool, tool: second}");
    expect_ok(import(box, "{type: service, name: other, command: ['true']}\n---\n"
                          "{type: functioncall, name: fixed, executor: {kind: mcp-tool,"
                          " ref: other.tool, config: {props: {persona: critic}}}}"));
    levi_ok(box, "call", "--persona", "critic", "set_persona_field",
            "{\"field\": \"name\", \"value\": \"judge\"}");
    levi_ok(box, "call", "--persona", "critic", "--yes", "save_persona");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    press(hud, "alt+3 /");
    submit(hud, "second");
    expect_text(hud, "▸ second");
    press(hud, "r ctrl+u");
    submit(hud, "opinion");
    press(hud, "ctrl+s");
    expect_rows(box, "SELECT count(*) FROM documents WHERE name = 'opinion'", "1");
    expect_contains(levi_ok(box, "show", "functioncall", "opinion"), "persona: judge");
    expect_contains(levi_ok(box, "show", "functioncall", "third"), "tool: opinion");
    expect_contains(levi_ok(box, "show", "functioncall", "fixed"), "persona: critic");
    mock_say(box->mock, "Flawed.");
    expect_contains(levi_ok(box, "call", "opinion", "{\"message\": \"Well?\"}"), "Flawed.");
}

Test(actions, only_in_one_is_a_dotted_name_a_placeholder)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_route(box->mock, "/out", (struct mock_reply){0});
    expect_ok(import(
        box,
        sandbox_format(box,
                       "{type: functioncall, name: mail, consequence: routine, executor: {kind:"
                       " http, url: '%s/out', body: {text: '{{user.name}} {event.a} {n}'}}}\n"
                       "---\n{type: functioncall, name: print, consequence: routine, executor:"
                       " {kind: command, argv: [printf, '%%s|', '{a.b}', '\\{a.b}', '{n}']}}",
                       mock_origin(box->mock))));
    levi_ok(box, "call", "mail", "{\"n\": \"1\"}");
    expect_json(mock_request(box->mock, "/out", 1)->json,
                "{\"text\": \"{{user.name}} {event.a} 1\"}");
    expect_contains(levi_ok(box, "call", "print", "{\"n\": \"1\"}"), "{a.b}|\\\\{a.b}|1|");
}
