#include "tests/capabilities/config/office.h"
#include "tests/support/dice.h"

#define SAVE "config_save_agent"
#define WISH "Create an agent that summarises tickets"
#define TICKETS                                                                                    \
    "name: tickets\ndescription: Summarises tickets\nprompt: |\n  You summarise support "          \
    "tickets.\n"

static void script_the_wish(struct sandbox *box)
{
    mock_call(box->mock, SAVE, office_yaml(box, TICKETS));
    mock_say(box->mock, "It is ready.");
}

static void expect_the_wish_came_true(struct sandbox *box, const char *answer)
{
    expect_contains(tool_result(box, 2), "Saved persona \\\"tickets\\\" as revision 1.");
    expect_rows(box, "SELECT answer FROM holds", answer);
    expect_rows(box,
                "SELECT author FROM revisions JOIN documents ON id = document"
                " WHERE name = 'tickets'",
                "agent guide");
    mock_say(box->mock, "A printer is on fire.");
    expect_contains(levi_ok(box, "ask", "-p", "tickets", "#1: smoke"), "on fire");
    expect_contains(mock_system(mock_chat(box->mock, 3)), "You summarise support tickets.");
}

Test(config_agents, a_newcomer_makes_an_agent_with_one_yes_in_the_hud)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    script_the_wish(box);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    submit(hud, WISH);
    expect_question(hud);
    expect_text(hud, "guide wants to create persona \"tickets\"");
    expect_text(hud, "You summarise support tickets.");
    expect_no_text(hud, "toolbanks: []");
    expect_no_text(hud, "for this conversation");
    press(hud, "y");
    expect_text(hud, "It is ready.");
    expect_no_text(hud, "draft");
    cr_assert(mock_offered(mock_chat(box->mock, 1), SAVE));
    expect_the_wish_came_true(box, "yes");
}

Test(config_agents, a_newcomer_makes_an_agent_with_one_yes_at_the_prompt)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    script_the_wish(box);
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 40, "ask", WISH);
    office_agree(tty);
    expect_the_wish_came_true(box, "yes");
}

Test(config_agents, the_option_yes_makes_a_plain_agent)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    script_the_wish(box);
    levi_ok(box, "ask", "--yes", WISH);
    expect_the_wish_came_true(box, "--yes");
}

Test(config_agents, mode_all_never_gives_the_tools)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "{type: persona, name: p, toolbanks: [clock], capabilities: {mode: all}}");
    script_the_wish(box);
    levi_ok(box, "ask", "-p", "p", "--yes", WISH);
    expect_lacks(mock_chat(box->mock, 1)->body.data, "config_");
    expect_refusal(box, 2, "none of the toolbanks");
}

Test(config_agents, what_the_editor_would_refuse_never_holds)
{
    static const char *const cases[][2] = {
        {"", "one whole persona"},
        {"just words", "one whole persona"},
        {"name: a\n---\nname: b", "one whole persona"},
        {"name: [a", "yaml line"},
        {"prompt: Hello", "name"},
        {"name: a\npromt: Hello", "yaml line 2: persona \"a\": unknown key \"promt\"; did you"},
        {"name: a\ntemperature: 9", "at most 2"},
        {"name: a\ncapabilities: {mode: some}", "allow"},
        {"name: a\nmaps: [incidnt]", "did you mean \"incident\""},
        {"name: a\nprovider: nowhere", "no provider \"nowhere\""},
        {"type: service\nname: a\ncommand: [sh]", "saves only \"type: persona\""},
        {"name: a\nextras: {claude-agent: {hooks: x}}", "extras: only an import"},
    };
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(boss_may_save(box, SAVE, cases[i][0]), 1, cases[i][1]);
    expect_rows(box, "SELECT count(*) FROM documents WHERE name = 'a'", "0");
    expect_rows(box, "SELECT count(*) FROM holds", "0");
}

Test(config_agents, what_is_read_saves_back_unchanged)
{
    AUTO_BOX struct sandbox *box = office_open();
    struct dice dice = {7};
    for (int i = 0; i < 10; i++) {
        AUTO_FREE char *prompt = dice_text(&dice, 12);
        AUTO_JSON cJSON *text = json_string(prompt);
        AUTO_FREE char *literal = json_print(text);
        desk_import(box, "{type: persona, name: p, extras: {other: {token: hush-hush}}}");
        const char *yaml = sandbox_format(box, "{name: p, prompt: %s}", literal);
        if (boss_saves(box, SAVE, yaml)->status)
            continue;
        AUTO_JSON cJSON *read =
            json_parse(boss_reads(box, "config_read_agent", "{'name':'p'}"), NULL);
        expect_lacks(json_text(read, "yaml"), "hush-hush");
        expect_contains(expect_ok(boss_saves(box, SAVE, json_text(read, "yaml"))),
                        "Nothing to save");
        expect_contains(saved(box, "persona", "p"), "hush-hush");
    }
    expect_rows(box, "SELECT count(*) > 2 FROM holds", "1");
}

Test(config_agents, yes_covers_a_narrowing_and_never_a_widening)
{
    /* Each pair is wide, then narrow. */
    static const char *const pairs[][2] = {
        {"toolbanks: [clock]", ""},
        {"functioncalls: [time.now, time.wait]", "functioncalls: [time.wait]"},
        {"skills: [levi-time]", ""},
        {"maps: [incident]", "maps: [safe-shell, incident]"},
        {"", "capabilities: {mode: deny, tools: [time.now]}"},
        {"", "capabilities: {mode: allow}"},
        {"capabilities: {mode: deny, tools: [a]}", "capabilities: {mode: deny, tools: [b, a]}"},
        {"capabilities: {mode: allow, tools: [a, b]}", "capabilities: {mode: allow, tools: [b]}"},
        {"", "cap_usd: 0"},
        {"cap_usd: 2", "cap_usd: 1"},
        {"cap_tokens: 20", "cap_tokens: 10"},
        {"cap_usd: 1, cap_per: day", "cap_usd: 1, cap_per: month"},
        {"cap_usd: 1, cap_per: month", "cap_usd: 1"},
        {"", "max_steps: 5"},
        {"max_steps: 99", ""},
    };
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(pairs); i++) {
        const char *wide = sandbox_format(box, "{type: persona, name: p, %s}", pairs[i][0]);
        desk_import(box, wide);
        expect_ok(boss_saves(box, SAVE, sandbox_format(box, "{name: p, %s}", pairs[i][1])));
        expect_failure(boss_saves(box, SAVE, wide), 1, NEEDS_AUTHORITY);
        expect_contains(expect_ok(boss_may_save(box, SAVE, wide)), "Saved");
    }
    expect_failure(boss_saves(box, SAVE, "{name: p, provider: echo}"), 1, NEEDS_AUTHORITY);
    expect_failure(boss_saves(box, SAVE, "{name: q, toolbanks: [clock]}"), 1, NEEDS_AUTHORITY);
    expect_ok(boss_saves(box, SAVE, "{name: q, provider: echo, maps: [incident], cap_usd: 1}"));
    levi_ok(box, "call", "--yes", SAVE, office_yaml(box, "{name: q, toolbanks: [clock]}"));
}

Test(config_agents, deleting_and_recreating_sheds_nothing)
{
    static const char *const restrictions[] = {"maps: [safe-shell]", "capabilities: {mode: allow}",
                                               "provider: echo", "cap_tokens: 9"};
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(restrictions); i++) {
        const char *before = sandbox_format(box, "{type: persona, name: p, %s}", restrictions[i]);
        desk_import(box, before);
        expect_contains(expect_ok(boss_calls(box, "config_delete_agent", "{'name':'p'}")),
                        "Deleted");
        expect_failure(boss_saves(box, SAVE, "name: p"), 1, NEEDS_AUTHORITY);
        /* The same cap again would start from nothing spent. */
        cr_assert_eq(boss_saves(box, SAVE, before)->status, strstr(before, "cap_") != NULL);
    }
    expect_ok(boss_saves(box, SAVE, "name: pp"));
    expect_failure(boss_calls(box, "config_delete_agent", "{'name':'boss'}"), 1, "itself");
    expect_failure(boss_alone(box, "config_delete_agent", "{'name':'pp'}"), 1, "nobody to ask");
}

Test(config_agents, the_operator_s_draft_is_neither_shown_nor_saved_nor_lost)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, "{type: persona, name: p, prompt: Old.}");
    levi_ok(box, "call", "--persona", "p", "set_persona_field", NEW_PROMPT);

    expect_lacks(levi_ok(box, "call", "--persona", "p", "config_read_agent", "{\"name\":\"p\"}"),
                 "limericks");
    levi_ok(box, "call", "--persona", "p", "--as", "boss", "--yes", SAVE,
            office_yaml(box, "{name: p, prompt: Old., description: Fresh}"));
    expect_failure(boss_calls(box, "config_delete_agent", "{'name':'p'}"), 1, "unsaved draft");

    expect_contains(saved(box, "persona", "p"), "description: Fresh");
    expect_lacks(saved(box, "persona", "p"), "limericks");
    expect_contains(levi_ok(box, "diff"), "+prompt: Answer in limericks.");
}

Test(config_agents, a_yes_is_for_the_revision_that_was_shown)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, "{type: persona, name: p, prompt: Old.}");
    AUTO_HUD struct hud *tty = boss_asks(box, SAVE, "{'yaml':'{name: p, prompt: Mine.}'}");
    expect_text(tty, "-prompt: Old.\n+prompt: Mine.");
    desk_import(box, "{type: persona, name: p, prompt: Theirs.}");
    submit(tty, "y");
    expect_exit(tty, 1);
    expect_contains(saved(box, "persona", "p"), "Theirs.");
}

Test(config_agents, a_draft_in_the_hud_moves_onto_the_agent_s_save)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, "{type: persona, name: p, prompt: Old.}");
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--persona", "boss");
    pick_persona(hud, "p");
    add_to_prompt(hud, " Mine.");
    mock_call(box->mock, SAVE, office_yaml(box, "{name: p, prompt: Old., description: Theirs}"));
    mock_say(box->mock, "Changed.");
    press(hud, "f4");
    submit(hud, "Describe p.");
    expect_question(hud);
    press(hud, "y");
    expect_text(hud, "Changed.");
    expect_lacks(saved(box, "persona", "p"), "Mine.");
    press(hud, "ctrl+s");
    expect_revision(box, "p", 3);
    expect_contains(saved(box, "persona", "p"),
                    "description: Theirs\nprovider: auto\nprompt: Old. Mine.");
}

Test(config_agents, the_overview_names_what_there_is_and_what_is_wrong)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, "{type: provider, name: v, base_url: 'http://127.0.0.1:1', key_env: NO_KEY}\n"
                     "---\n{type: persona, name: p, provider: v, functioncalls: [gone]}");
    const char *overview = boss_reads(box, "config_overview", "{}");
    expect_answer(overview, "{'name':'p','warnings':['functioncalls: there is no tool");
    expect_answer(overview, "NO_KEY is not set");
    expect_answer(overview, "'tools':['time.now','time.wait']");
    expect_answer(overview, "'capabilities':'{mode: all|allow|deny, tools: [tool]}");
    expect_answer(overview, "'layer':'built-in'");
    expect_lacks(overview, "save_persona");
}

Test(config_agents, a_skill_saved_over_the_project_s_keeps_its_files)
{
    AUTO_BOX struct sandbox *box = office_open();
    sandbox_write(box, "work/.agents/skills/triage/SKILL.md",
                  "---\nname: triage\ndescription: Sorts tickets.\n---\nOld way.\n");
    sandbox_write(box, "work/.agents/skills/triage/levels.md", "P1 is fire.\n");
#define in_work(line) expect_ok(sandbox_shell(box, "cd work && levi " line))
    expect_lacks(in_work("call config_overview"), "triage");
    in_work("trust --yes");
    expect_answer(in_work("call config_read_skill '{\"name\":\"triage\"}'"),
                  "'files':['levels.md']");
    expect_contains(
        in_work("call --json --as boss --yes config_save_skill "
                "'{\"name\":\"triage\",\"description\":\"Sorts.\",\"body\":\"New way.\"}'"),
        "warnings");

    const char *shown = sandbox_query(box, "SELECT shown FROM holds WHERE tool LIKE '%skill'");
    expect_contains(shown, "override skill");
    expect_lacks(shown, "P1 is fire.");
    expect_answer(boss_reads(box, "config_read_skill", "{'name':'triage'}"), "'body':'New way.'");
    expect_contains(boss_reads(box, "config_read_skill", "{'name':'triage','path':'levels.md'}"),
                    "P1 is fire.");
    expect_failure(boss_calls(box, "config_save_skill",
                              "{'name':'triage','description':'d',"
                              "'body':'b','files':[{'path':'../out','text':'x'}]}"),
                   1, "path");
    expect_ok(boss_calls(box, "config_save_skill",
                         "{'name':'triage','description':'d','body':'b','files':[]}"));
    expect_lacks(saved(box, "skill", "triage"), "levels.md");
}

Test(config_agents, changing_one_file_of_a_skill_need_not_lose_the_others)
{
    AUTO_BOX struct sandbox *box = office_open();
    expect_ok(levi_piped(box,
                         "{type: skill, name: s, files: [{path: a.png, base64: AAE=},\n"
                         "  {path: go.sh, text: old, executable: true}, {path: x.md, text: x}]}",
                         "import", "-"));
    expect_ok(boss_calls(box, "config_save_skill",
                         "{'name':'s','description':'d','body':'b',"
                         "'files':[{'path':'a.png'},{'path':'go.sh','text':'new'}]}"));
    expect_answer(levi_ok(box, "show", "--json", "skill", "s"),
                  "'files':[{'path':'a.png','base64':'AAE='},"
                  "{'path':'go.sh','text':'new','executable':true}]");
    expect_failure(boss_calls(box, "config_save_skill",
                              "{'name':'s','description':'d','body':'b','files':[{'path':'b'}]}"),
                   1, "is new, so it needs its text");
}
