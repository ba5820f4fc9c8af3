/* Slips of the hand and of timing, none of which may cost work or grant anything. */
#include "tests/panels/desk.h"

Test(hud_mishaps, a_key_typed_ahead_does_not_grant_authority)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_deny(box, "save_persona");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", ALLOW_ALL);
    mock_say(box->mock, "Widened.");
    submit(hud, "Give yourself everything.");
    expect_text(hud, "Widened.");
    type(hud, "\023you"); /* Ctrl+S and the start of the next message, in one write */
    expect_text(hud, "Change of authority");
    expect_revision(box, "ada", 2);
}

Test(hud_mishaps, a_failed_message_is_not_mixed_into_one_for_someone_else)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int failing = mock_queue(
        box->mock, (struct mock_reply){400, .body = " ", .rest = "{\"error\": \"Out of tea\"}"});
    submit(hud, "for ada");
    mock_chat(box->mock, failing);
    press(hud, "f2 right enter");
    type(hud, "for bob");
    expect_text(hud, "for bob");
    mock_release(box->mock, failing);
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 2)), "for bob");
}

Test(hud_mishaps, an_agent_does_not_overwrite_typing_that_it_has_not_read)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "get_persona", "{}");
    int edit = mock_call_paused(box->mock, "set_persona_field", NEW_PROMPT);
    submit(hud, "Be sillier.");
    mock_chat(box->mock, edit);
    press(hud, "f2 e ctrl+end");
    type(hud, " My own words.");
    expect_text(hud, "My own words.");
    mock_release(box->mock, edit);
    expect_refusal(box, edit + 1, "");
    expect_text(hud, "My own words.");
}

Test(hud_mishaps, what_the_outside_editor_wrote_outlives_a_hang_up)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(
        box, "EDITOR",
        sandbox_script(box, "edit", "printf ' Long work.' >>\"$1\"; echo written; exec sleep 300"));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 E");
    expect_text(hud, "written");
    hud_hang_up(hud);
    hud_wait(hud);
    expect_journalled(box, "Long work.");
}

Test(hud_mishaps, cancel_at_a_hold_stops_the_held_turn_and_not_another)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    submit(hud, "Be sillier.");
    expect_question(hud);
    mock_call(box->mock, "time_wait", LONG_WAIT);
    press(hud, "f2 right enter");
    submit(hud, "Take your time.");
    expect_text(hud, "running");
    press(hud, "ctrl+g ctrl+c");
    expect_rows(box, "SELECT answer FROM holds", "withdrawn");
    expect_text(hud, "running");
}

Test(hud_mishaps, a_refused_slash_call_can_be_mended)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "/select_persona {\"name\": \"bob\"");
    expect_text(hud, "Not done:");
    submit(hud, "}");
    expect_text(hud, "Answer in prose.");
}

Test(hud_mishaps, a_message_that_starts_with_y_does_not_answer_a_hold)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    submit(hud, "Be sillier.");
    expect_question(hud);
    type(hud, "you could rhyme");
    expect_text(hud, "› you could rhyme");
    expect_text(hud, "1 held");
    expect_revision(box, "ada", 1);
}
