#include "tests/panels/desk.h"

Test(hud_agent, an_edit_shows_at_once_and_one_yes_writes_one_revision)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "get_persona", "{}", "set_persona_field", NEW_PROMPT);
    int save = mock_call_paused(box->mock, "save_persona", "{}");
    int last = mock_say(box->mock, "Limericks it is.");
    submit(hud, "Be sillier.");
    expect_text(hud, "Answer in limericks.");
    expect_no_text(hud, "Answer in haiku.");

    mock_release(box->mock, save);
    expect_question(hud);
    expect_text(hud, "- prompt: Answer in haiku.");
    expect_text(hud, "+ prompt: Answer in limericks.");
    expect_contains(saved(box, "persona", "ada"), "haiku");
    cr_assert_eq(mock_chats(box->mock), save);

    press(hud, "y");
    expect_text(hud, "Limericks it is.");
    expect_contains(tool_result(box, last), "\"revision\":2");
    expect_revision(box, "ada", 2);
    expect_contains(saved(box, "persona", "ada"), "limericks");
}

static bool same_look(struct hud_cell a, struct hud_cell b)
{
    return a.foreground == b.foreground && a.background == b.background && a.bold == b.bold &&
           a.underline == b.underline;
}

Test(hud_agent, only_the_lines_it_wrote_are_highlighted_until_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field",
              "{\"field\": \"prompt\", \"value\": \"Answer in haiku.\\nName a season.\"}");
    mock_say(box->mock, "Added a line.");
    struct hud_cell plain = cell_at(hud, "Answer in haiku.");
    submit(hud, "Add seasons.");
    expect_text(hud, "Added a line.");
    expect_text(hud, "by an agent");
    cr_assert_not(same_look(cell_at(hud, "Name a season."), plain));
    cr_assert(same_look(cell_at(hud, "Answer in haiku."), plain));

    save_once(hud, box, "ada");
    expect_no_text(hud, "by an agent");
    cr_assert(same_look(cell_at(hud, "Name a season."), plain));
}

Test(hud_agent, its_edit_is_undone_like_any_other)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT);
    submit(hud, "Be sillier.");
    expect_text(hud, "1 draft");
    press(hud, "f2 u");
    expect_text(hud, "Answer in haiku.");
    expect_no_text(hud, "1 draft");
}

Test(hud_agent, selecting_a_persona_never_changes_who_talks)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "select_persona", "{\"name\": \"bob\"}", "set_persona_field", NEW_PROMPT);
    mock_say(box->mock, "Changed bob.");
    int next = mock_say(box->mock, "Still ada.");
    submit(hud, "Make bob sillier.");
    expect_text(hud, "Changed bob.");
    submit(hud, "Who are you?");
    expect_contains(mock_system(mock_chat(box->mock, next)), "Answer in haiku.");
    expect_lacks(mock_system(mock_chat(box->mock, next)), "limericks");
    save_once(hud, box, "bob");
    expect_contains(saved(box, "persona", "bob"), "limericks");
    expect_revision(box, "ada", 1);
}

Test(hud_agent, it_opens_a_dial_without_taking_the_keys)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "open_dial_panel", "{\"panel\": \"sampling\"}");
    mock_say(box->mock, "Have a look.");
    submit(hud, "Show me sampling.");
    expect_text(hud, "Have a look.");
    expect_text(hud, "top_p");
    submit(hud, "just looking");
    expect_same(mock_user_text(mock_chat(box->mock, 3)), "just looking");
}

Test(hud_agent, it_cannot_move_the_selection_from_under_someone_typing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int select = mock_call_paused(box->mock, "select_persona", "{\"name\": \"bob\"}");
    submit(hud, "Look at bob.");
    press(hud, "f2 e ctrl+end");
    type(hud, " Mine");
    expect_text(hud, "haiku. Mine");
    mock_release(box->mock, select);
    expect_refusal(box, select + 1, "ada");
    type(hud, " still.");
    expect_text(hud, "haiku. Mine still.");
}

Test(hud_agent, its_edit_does_not_land_on_a_card_the_operator_moved_to)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "get_persona", "{}");
    int edit = mock_call_paused(box->mock, "set_persona_field", NEW_PROMPT);
    submit(hud, "Be sillier.");
    mock_chat(box->mock, edit);
    press(hud, "f2 right");
    expect_text(hud, "Answer in prose.");
    mock_release(box->mock, edit);
    expect_refusal(box, edit + 1, "bob");
    expect_no_text(hud, "1 draft");
}

Test(hud_agent, two_turns_run_at_once_while_keys_echo)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "time_wait", LONG_WAIT);
    submit(hud, "Take your time.");
    expect_text(hud, "running");

    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    press(hud, "f2 right enter");
    submit(hud, "Be sillier.");
    expect_question(hud);
    press(hud, "esc");
    type(hud, "keys still echo");
    expect_text(hud, "keys still echo");
    expect_text(hud, "1 held");
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "2");

    mock_say(box->mock, "Saved myself.");
    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, "y");
    expect_text(hud, "Saved myself.");
    expect_revision(box, "bob", 2);

    press(hud, "f2 left enter");
    expect_text(hud, "running");
    press(hud, "ctrl+c");
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
}
