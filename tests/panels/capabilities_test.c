#include "tests/panels/desk.h"

/* Has a short exchange, and gives the request that it made. */
static const struct mock_request *ask(struct sandbox *box, struct hud *hud)
{
    const char *reply = sandbox_format(box, "Reply %d.", mock_chats(box->mock) + 1);
    int chat = mock_say(box->mock, reply);
    submit(hud, "What can you do?");
    expect_text(hud, reply);
    return mock_chat(box->mock, chat);
}

/* The rest of the row on which `start` is. */
static const char *row_from(struct sandbox *box, struct hud *hud, const char *start)
{
    expect_text(hud, start);
    const char *row = strstr(hud_screen(hud), start);
    return sandbox_format(box, "%.*s", (int)strcspn(row, "\n"), row);
}

Test(hud_capabilities, map_tools_are_offered_only_while_the_editor_is_open)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    for (int turn = 0; turn < 3; turn++) {
        bool open = turn == 1;
        press(hud, open ? "f3 f4" : "f2 f4");
        const struct mock_request *request = ask(box, hud);
        for (const char *const *tool =
                 WORDS("get_map_overview", "list_rules", "read_compiled_map", "add_rules",
                       "set_rule", "remove_rule", "move_rule", "set_map_meta", "save_map");
             *tool; tool++)
            cr_assert_eq(mock_offered(request, *tool), open, "%s in turn %d", *tool, turn);
        cr_assert_eq(strstr(mock_system(request), "save_map") != NULL, open);
        cr_assert_eq(mock_offered(request, "save_persona"), !open);
    }
}

Test(hud_capabilities, a_call_after_its_panel_closed_is_not_done)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int late = mock_call_paused(box->mock, "add_rules", NEW_RULE);
    press(hud, "f3 f4");
    submit(hud, "Add a rule.");
    cr_assert(mock_offered(mock_chat(box->mock, late), "add_rules"));
    press(hud, "f2");
    expect_text(hud, "Answer in haiku.");
    mock_say(box->mock, "It closed.");
    mock_release(box->mock, late);
    expect_refusal(box, late + 1, "map editor");
    cr_assert_not(mock_offered(mock_chat(box->mock, late + 1), "add_rules"));
    expect_text(hud, "It closed.");
    expect_text(hud, "Not done:");
    expect_no_text(hud, "1 draft");
}

Test(hud_capabilities, a_call_that_policy_denies_is_not_done)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_deny(box, "set_persona_field");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT);
    mock_say(box->mock, "I may not.");
    submit(hud, "Be sillier.");
    cr_assert_not(mock_offered(mock_chat(box->mock, 1), "set_persona_field"));
    expect_refusal(box, 2, "policy");
    expect_text(hud, "I may not.");
    expect_text(hud, "Answer in haiku.");
    expect_no_text(hud, "1 draft");
}

/* Ada, who may not save, drafts herself a policy that allows everything. */
static struct hud *widen(struct sandbox *box)
{
    desk_deny(box, "save_persona");
    struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", ALLOW_ALL, "bind_toolbank", "{\"name\": \"clock\"}");
    mock_say(box->mock, "Widened.");
    submit(hud, "Give yourself everything.");
    expect_text(hud, "Widened.");
    expect_text(hud, "1 draft");
    return hud;
}

Test(hud_capabilities, a_persona_that_widens_its_own_policy_gains_nothing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = widen(box);
    int calls = mock_call(box->mock, "save_persona", "{}");
    mock_call(box->mock, "time_now", "{}");
    submit(hud, "Now use it.");
    cr_assert_not(mock_offered(mock_chat(box->mock, calls), "save_persona"));
    cr_assert_not(mock_offered(mock_chat(box->mock, calls), "time_now"));
    expect_refusal(box, calls + 1, "policy");
    expect_refusal(box, calls + 2, "toolbank");
    expect_revision(box, "ada", 2);
}

Test(hud_capabilities, an_edit_by_the_operator_does_not_confirm_the_agents)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = widen(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "u U f4");
    const struct mock_request *request = ask(box, hud);
    expect_contains(mock_system(request), "Rhyme.");
    cr_assert_not(mock_offered(request, "save_persona"));
}

Test(hud_capabilities, a_crash_does_not_confirm_the_agents_change)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *first = widen(box);
    expect_journalled(box, "clock");
    hud_signal(first, SIGKILL);
    hud_wait(first);
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "1 draft");
    cr_assert_not(mock_offered(ask(box, hud), "save_persona"));
}

Test(hud_capabilities, saving_shows_an_agents_change_to_authority_first)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = widen(box);
    press(hud, "ctrl+s");
    expect_text(hud, "Change of authority");
    expect_text(hud, "mode: deny");
    press(hud, "enter");
    expect_no_text(hud, "Change of authority");
    expect_revision(box, "ada", 2);

    press(hud, "ctrl+s");
    expect_text(hud, "Change of authority");
    choose(hud, "y", "Save it");
    expect_revision(box, "ada", 3);
    cr_assert(mock_offered(ask(box, hud), "save_persona"));
}

Test(hud_capabilities, saving_on_the_way_out_shows_it_too)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = widen(box);
    press(hud, "ctrl+q s");
    expect_text(hud, "Change of authority");
    expect_revision(box, "ada", 2);
}

Test(hud_capabilities, a_confirmed_change_counts_before_it_is_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = widen(box);
    command(hud, "Review the draft");
    expect_text(hud, "confirm authority");
    press(hud, "A");
    expect_text(hud, "Confirm");
    choose(hud, "y", "Confirm");
    press(hud, "esc");
    cr_assert(mock_offered(ask(box, hud), "time_now"));
    expect_revision(box, "ada", 2);
}

Test(hud_capabilities, the_view_tells_live_from_seen_and_says_why)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: ada, functioncalls: [time.now],"
                     " capabilities: {mode: deny, tools: [save_persona]}}");
    AUTO_HUD struct hud *hud = hud_start(box, 140, 60, "--persona", "ada");
    press(hud, "f5");
    expect_contains(row_from(box, hud, "ai:hud"), "live");
    expect_contains(row_from(box, hud, "ai:map-editor"), "not opened");
    expect_contains(row_from(box, hud, "get_persona"), "open");
    expect_contains(row_from(box, hud, "save_persona"), "policy");
    expect_contains(row_from(box, hud, "time.now"), "in its functioncalls");
    expect_contains(row_from(box, hud, "time.wait"), "in none of its toolbanks");
    expect_contains(row_from(box, hud, "add_rules"), "closed");

    press(hud, "f3 f5");
    expect_text(hud, "seen earlier");
    expect_contains(row_from(box, hud, "ai:hud"), "seen earlier");
    expect_lacks(row_from(box, hud, "ai:map-editor"), "not");
    press(hud, "f5");
    expect_no_text(hud, "ai:hud");
}
