#include "tests/panels/desk.h"

/* Has ada edit her prompt and ask to save. The reply after the answer is the mock's second. */
static void hold_a_save(struct sandbox *box, struct hud *hud)
{
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    mock_say(box->mock, "Understood.");
    submit(hud, "Be sillier.");
    expect_question(hud);
}

Test(hud_interlock, no_keeps_the_draft_and_saves_nothing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    press(hud, "n");
    expect_refusal(box, 2, "said no");
    expect_text(hud, "Understood.");
    expect_text(hud, "1 draft");
    expect_revision(box, "ada", 1);
    expect_rows(box, "SELECT tool, answer FROM holds", "save_persona|no");
}

Test(hud_interlock, the_transcript_ends_above_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    resize(hud, 100, 40);
    for (int i = 0; i < 8; i++) {
        const char *reply = sandbox_format(box, "Reply %d.", i);
        mock_say(box->mock, reply);
        submit(hud, "Go on.");
        expect_text(hud, reply);
    }
    hold_a_save(box, hud);
    expect_text(hud, "✓ set_persona_field");
    expect_text(hud, "Be sillier.");
}

Test(hud_interlock, the_reason_for_a_no_reaches_the_model)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    press(hud, "r");
    submit(hud, "you may not rhyme");
    expect_refusal(box, 2, "you may not rhyme");
    expect_revision(box, "ada", 1);
}

Test(hud_interlock, yes_is_refused_once_the_draft_has_moved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    add_to_prompt(hud, " Unseen.");
    expect_journalled(box, "Unseen.");
    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, "y");
    expect_refusal(box, 2, "changed");
    expect_revision(box, "ada", 1);
}

Test(hud_interlock, yes_is_refused_once_the_saved_revision_has_moved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    desk_import(box,
                "{type: persona, name: ada, description: Elsewhere, prompt: Answer in haiku.}");
    press(hud, "y");
    expect_refusal(box, 2, "changed");
    expect_revision(box, "ada", 2);
    expect_lacks(saved(box, "persona", "ada"), "limericks");
}

Test(hud_interlock, yes_is_refused_once_the_panel_has_closed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    press(hud, "f3 ctrl+g y");
    expect_refusal(box, 2, "deck");
    expect_revision(box, "ada", 1);
}

Test(hud_interlock, yes_saves_what_was_shown_and_not_the_card_selected_since)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    press(hud, "f2 right ctrl+g y");
    expect_revision(box, "ada", 2);
    expect_revision(box, "bob", 1);
}

Test(hud_interlock, a_hold_leaves_the_keys_with_someone_writing_a_message)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int save = mock_call_paused(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    submit(hud, "Be sillier.");
    type(hud, "and wh");
    expect_text(hud, "and wh");
    mock_release(box->mock, save);
    expect_text(hud, "1 held");
    type(hud, "y not");
    expect_text(hud, "and why not");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");

    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, "y");
    expect_revision(box, "ada", 2);
    type(hud, " sonnets");
    expect_text(hud, "and why not sonnets");
}

Test(hud_interlock, a_hold_leaves_the_keys_with_someone_editing_a_prompt)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int save = mock_call_paused(box->mock, "save_persona", "{}");
    submit(hud, "Save it.");
    press(hud, "f2 e ctrl+end");
    type(hud, " Sa");
    expect_text(hud, "haiku. Sa");
    mock_release(box->mock, save);
    expect_text(hud, "1 held");
    type(hud, "y no more.");
    expect_journalled(box, "Say no more.");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
}

Test(hud_interlock, a_message_begun_at_a_hold_goes_to_the_composer)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    type(hud, "why not rhyme");
    expect_text(hud, "why not rhyme");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
}

Test(hud_interlock, a_key_typed_ahead_does_not_answer_the_next_hold)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "f4");
    submit(hud, "/save_persona {}");
    expect_text(hud, "1 held");
    pick_persona(hud, "bob");
    add_to_prompt(hud, " Ramble.");
    press(hud, "f4");
    submit(hud, "/save_persona {}");
    expect_text(hud, "2 held");
    press(hud, "ctrl+g");
    expect_question(hud);

    type(hud, "yy");
    expect_revision(box, "ada", 2);
    expect_text(hud, "1 held");
    expect_question(hud);
    expect_revision(box, "bob", 1);
}

Test(hud_interlock, cancelling_the_turn_withdraws_its_hold)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    hold_a_save(box, hud);
    press(hud, "ctrl+c");
    expect_no_text(hud, "Interlock");
    expect_rows(box, "SELECT answer FROM holds", "withdrawn");
    expect_revision(box, "ada", 1);
}

Test(hud_interlock, a_change_to_authority_is_named)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "bind_map", "{\"name\": \"house\", \"bound\": false}", "save_persona",
              "{}");
    submit(hud, "Drop your rules.");
    expect_question(hud);
    expect_text(hud, "authority: maps");
}

Test(hud_interlock, a_known_key_in_what_it_shows_is_hidden)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "ANTHROPIC_API_KEY", "sk-ant-made-up-0123456789");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field",
              "{\"field\": \"prompt\", \"value\": \"Use sk-ant-made-up-0123456789 now.\"}",
              "save_persona", "{}");
    submit(hud, "Go.");
    expect_question(hud);
    expect_text(hud, "+ prompt: Use [key] now.");
}
