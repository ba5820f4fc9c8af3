#include "tests/capabilities/config/office.h"
#include "tests/support/stub_mcp.h"

#define services_read(box, json) boss_reads(box, "services", json)

/* A server of the older era with one tool. It notes its argument and its key when it starts. */
static const char *registration(struct sandbox *box)
{
    const char *path = sandbox_script(
        box, "server",
        "echo \"$1/$S_TOKEN\" > \"$HOME/started\"\n"
        "while read -r line; do\n"
        "id=$(echo \"$line\" | sed -n 's/.*\"id\":\\([^,}]*\\).*/\\1/p')\n"
        "case $line in\n"
        "*'\"initialize\"'*) r='\"result\":{\"protocolVersion\":\"2025-06-18\","
        "\"capabilities\":{\"tools\":{}},\"serverInfo\":{\"name\":\"s\",\"version\":\"1\"}}';;\n"
        "*tools/list*) r='\"result\":{\"tools\":[{\"name\":\"ping\","
        "\"inputSchema\":{\"type\":\"object\"}}]}';;\n"
        "*) r='\"error\":{\"code\":-32601,\"message\":\"unknown\"}';;\n"
        "esac\n"
        "[ -z \"$id\" ] || echo \"{\\\"jsonrpc\\\":\\\"2.0\\\",\\\"id\\\":$id,$r}\"\n"
        "done\n");
    sandbox_set(box, "S_TOKEN", "made-up-token");
    return sandbox_format(box,
                          "{'action':'register','name':'s','locator':'%s \\'a; b\\'',"
                          "'secrets_with':['S_TOKEN']}",
                          path);
}

Test(config_services, register_shows_the_command_and_starts_it_only_after_a_yes_in_person)
{
    AUTO_BOX struct sandbox *box = office_open();
    const char *json = registration(box);
    expect_failure(boss_may(box, "services", json), 1, NEEDS_PERSON);
    expect_failure(levi(box, "call", "--yes", "services", office_json(box, json)), 1, NEEDS_PERSON);

    AUTO_HUD struct hud *tty = boss_asks(box, "services", json);
    expect_text(tty, "/server \"a; b\"\nKey:     S_TOKEN");
    cr_assert_null(sandbox_read(box, "started"));
    office_agree(tty);

    expect_text(tty, "s.ping");
    expect_same(sandbox_read(box, "started"), "a; b/made-up-token\n");
    expect_lacks(saved(box, "service", "s"), "made-up-token");
    const char *list = services_read(box, "{'action':'list'}");
    expect_answer(list, "'state':'idle','tool_count':1");
    expect_lacks(list, "a; b");
    expect_answer(services_read(box, "{'action':'check'}"), "'state':'ready'");
    expect_answer(services_read(box, "{'action':'changes'}"),
                  "'what':'registered','by':'agent boss'");
}

Test(config_services, a_url_is_shown_with_its_key_and_a_failure_to_start_is_told)
{
    AUTO_BOX struct sandbox *box = office_open();
    const char *url = mock_dead_url(box->mock);
    sandbox_set(box, "S_TOKEN", "made-up-token");
    AUTO_HUD struct hud *tty = boss_asks(
        box, "services",
        sandbox_format(box,
                       "{'action':'register','name':'s','locator':'%s','secrets_with':['S_TOKEN']}",
                       url));
    expect_text(tty, sandbox_format(box, "Address: %s\nKey:     S_TOKEN", url));
    office_agree(tty);
    expect_text(tty, "It did not start");
    expect_contains(saved(box, "service", "s"), "Bearer ${S_TOKEN}");
}

Test(config_services, register_refuses_what_a_hold_could_not_show)
{
    static const char *const cases[][2] = {
        {"'locator':' '", "register needs \"locator\""},
        {"'locator':'env:PLACE'", "write out"},
        {"'locator':'http://127.0.0.1:1/${OPENAI_API_KEY}'", "write out"},
        {"'locator':'run \\'open'", "left open"},
        {"'locator':'run','secrets_with':['sk-a-pasted-key']", "secrets_with"},
        {"'locator':'http://127.0.0.1:1','secrets_with':['A','B']", "one key"},
        {"'locator':'http://127.0.0.1:1','secrets_with':['OPENAI_API_KEY']", "new address"},
    };
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *json = sandbox_format(box, "{'action':'register','name':'s',%s}", cases[i][0]);
        expect_failure(boss_may(box, "services", json), 1, cases[i][1]);
    }
}

Test(config_services, neither_a_retired_nor_an_inert_one_is_started)
{
    AUTO_BOX struct sandbox *box = office_open();
    expect_ok(
        levi_piped(box, "{type: service, name: i, command: [touch, started]}", "import", "-"));
    desk_import(box, "{type: service, name: r, command: [touch, started]}");
    expect_ok(boss_calls(box, "services", "{'action':'retire','name':'r'}"));
    expect_ok(boss_calls(box, "services", "{'action':'retire','name':'i'}"));
    expect_failure(boss_calls(box, "services", "{'action':'restore','name':'i'}"), 1,
                   NEEDS_AUTHORITY);
    expect_ok(boss_may(box, "services", "{'action':'restore','name':'i'}"));

    const char *health = services_read(box, "{'action':'check'}");
    expect_answer(health, "'name':'i','program':'touch','state':'inert'");
    expect_answer(health, "'name':'r','program':'touch','state':'retired'");
    cr_assert_null(sandbox_read(box, "started"));
}

Test(config_services, check_gives_up_on_a_hung_server)
{
    AUTO_BOX struct sandbox *box = office_open();
    stub_on_stdio(box, "hung", "timeout: 0.2");
    expect_answer(services_read(box, "{'action':'check','name':'stub'}"), "'state':'failed'");
    stub_expect_gone(box);
}

Test(config_services, changes_tells_of_a_new_tool_once)
{
    AUTO_BOX struct sandbox *box = office_open();
    stub_on_stdio(box, "modern", "");
    services_read(box, "{'action':'check'}");
    services_read(box, "{'action':'changes'}");
    sandbox_write(box, "tools.json",
                  "[{\"name\":\"fresh\",\"inputSchema\":{\"type\":\"object\"}}]");
    services_read(box, "{'action':'check'}");

    const char *news = services_read(box, "{'action':'changes'}");
    expect_answer(news, "'name':'stub','what':'added fresh'");
    expect_lacks(news, "registered");
    expect_answer(services_read(box, "{'action':'changes'}"), "'changes':[]");
}
