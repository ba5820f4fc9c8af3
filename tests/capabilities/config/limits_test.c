#include "tests/capabilities/config/office.h"

#define SAVE "config_save_agent"
#define REFUSED "grantable_builtins in config.yaml does not let you grant "

Test(config_limits, no_route_grants_a_built_in_that_is_left_out)
{
    /* What it had, what is asked, and what that would gain. */
    static const char *const cases[][3] = {
        {"", "functioncalls: [time.wait]", "time.wait"},
        {"", "functioncalls: [time_wait]", "time.wait"},
        {"", "toolbanks: [clock]", "time.wait"},
        {"", "functioncalls: [nap]", "time.wait (as nap)"},
        {"", "toolbanks: [naps]", "time.wait (as nap)"},
        {"", "functioncalls: [config_save_profile]", "config_save_profile"},
        {"functioncalls: [nap]", "functioncalls: [time.wait]", "time.wait"},
        {"toolbanks: [clock], capabilities: {mode: deny, tools: [time.wait]}", "toolbanks: [clock]",
         "time.wait"},
        {"functioncalls: [nap], capabilities: {mode: deny, tools: [time.wait]}",
         "functioncalls: [nap]", "time.wait (as nap)"},
        {"toolbanks: [clock], maps: [awake]", "toolbanks: [clock]", "time.wait"},
        {"capabilities: {mode: deny, tools: [save_persona]}", "", "save_persona"},
    };
    AUTO_BOX struct sandbox *box = office_open();
    config_write(box, "config.yaml",
                 "grantable_builtins: [time.now]\nconfig_tools: {profiles: false}\n");
    desk_import(box, "{type: functioncall, name: nap,"
                     " executor: {kind: adapter, ref: time.wait, config: {seconds: 1}}}\n---\n"
                     "{type: toolbank, name: naps, tools: [nap]}\n---\n{type: map, name: awake,"
                     " rules: [{id: a, kind: never, text: Sleep., blocks: [time.wait]}]}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        desk_import(box, sandbox_format(box, "{type: persona, name: p, %s}", cases[i][0]));
        expect_failure(boss_may_save(box, SAVE, sandbox_format(box, "{name: p, %s}", cases[i][1])),
                       1, sandbox_format(box, REFUSED "%s;", cases[i][2]));
    }
    expect_ok(boss_calls(box, "config_delete_agent", "{'name':'p'}"));
    expect_failure(boss_may_save(box, SAVE, "name: p"), 1, REFUSED "save_persona;");
}

Test(config_limits, what_is_listed_or_was_had_passes)
{
    AUTO_BOX struct sandbox *box = office_open();
    config_write(box, "config.yaml", "grantable_builtins: [time_now]\n");
    desk_import(box, "{type: persona, name: p, toolbanks: [clock]}");
    expect_ok(boss_saves(box, SAVE, "{name: p, prompt: New., toolbanks: [clock]}"));
    expect_ok(boss_may_save(box, SAVE, "{name: p, functioncalls: [time.wait]}"));
    expect_ok(boss_saves(box, SAVE, "name: plain"));
    expect_ok(boss_may_save(box, SAVE,
                            "{name: q, toolbanks: [clock],"
                            " capabilities: {mode: deny, tools: [time.wait]}}"));
    expect_answer(boss_reads(box, "config_overview", "{}"), "'grantable_builtins':['time.now']");
    expect_contains(doctor_says(box), "skill tools on; agents may grant time.now\n");
}

Test(config_limits, a_pair_that_is_off_is_neither_offered_nor_callable)
{
    AUTO_BOX struct sandbox *box = office_open();
    config_write(box, "config.yaml", "config_tools:\n  profiles: false\n  skills: true\n");
    mock_call(box->mock, "config_save_profile", office_yaml(box, "{name: v, kind: echo}"));
    mock_say(box->mock, "I cannot.");
    levi_ok(box, "ask", "-p", "boss", "--yes", "Go");
    const struct mock_request *request = mock_chat(box->mock, 1);
    cr_assert(mock_offered(request, "config_save_skill") && mock_offered(request, SAVE));
    cr_assert(!mock_offered(request, "config_save_profile"));
    cr_assert(!mock_offered(request, "config_read_profile"));
    expect_refusal(box, 2, "switched off by config_tools");
}

Test(config_limits, a_broken_setting_allows_nothing_and_the_doctor_says_why)
{
    static const char *const switches[] = {
        "config_tools: yes",     "config_tools: {skills: maybe}", "config_tools: {skils: true}",
        "config_tool: {}",       "config_tools: {skills: false",  "- config_tools",
        "editor: vi\n---\nx: y",
    };
    static const char *const lists[] = {
        "grantable_builtins: time.now",     "grantable_builtins:",
        "grantable_builtin: [time.now]",    "grantable_builtins: [time.now",
        "grantable_builtins: [[time.now]]", "grantable_builtins: [time.no]",
    };
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(switches); i++) {
        config_write(box, "config.yaml", switches[i]);
        expect_failure(boss_alone(box, "config_read_skill", "{'name':'x'}"), 1, "has a fault");
        expect_contains(doctor_says(box), "warn  config     profile tools off, skill tools off");
    }
    for (size_t i = 0; i < COUNT(lists); i++) {
        config_write(box, "config.yaml", lists[i]);
        expect_failure(boss_may_save(box, SAVE, "{name: p, functioncalls: [time.now]}"), 1,
                       "has a fault");
        expect_contains(doctor_says(box), "config.yaml:");
        expect_contains(doctor_says(box), "agents may grant no built-in");
    }
}

Test(config_limits, a_change_to_the_file_binds_a_call_that_is_already_held)
{
    AUTO_BOX struct sandbox *box = office_open();
    config_write(box, "config.yaml", "grantable_builtins: [time.now]\n");
    AUTO_HUD struct hud *tty =
        boss_asks(box, SAVE, "{'yaml':'{name: p, functioncalls: [time.now]}'}");
    expect_text(tty, "Allow it?");
    config_write(box, "config.yaml", "grantable_builtins: []\n");
    submit(tty, "y");
    expect_text(tty, REFUSED "time.now");
}

Test(config_limits, the_doctor_checks_the_weather_s_settings)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    config_write(box, "config.yaml", "town: [a]\nweather:\n  units: stones\n  forcast: x\n");
    const char *report = doctor_says(box);
    expect_contains(report, ":1: \"town\" must be a name");
    expect_contains(report, ":3: \"units\" must be metric or imperial");
    expect_contains(report, "did you mean \"forecast\"?");
}
