#include "tests/panels/desk.h"

Test(hud_deck, a_new_user_meets_the_guide_and_no_request_is_made)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    expect_text(hud, "guide");
    expect_text(hud, "F1 help");
    type(hud, "first words");
    expect_text(hud, "first words");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}

Test(hud_deck, arrows_and_letters_move_through_the_cards)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2");
    const char *const moves[][2] = {{"right", "left"}, {"l", "h"}, {"j", "k"}, {"G", "g"}};
    for (size_t i = 0; i < COUNT(moves); i++) {
        press(hud, moves[i][0]);
        expect_no_text(hud, "Answer in haiku.");
        press(hud, moves[i][1]);
        expect_text(hud, "Answer in haiku.");
    }
    press(hud, "left right");
    expect_text(hud, "Answer in prose.");
}

Test(hud_deck, the_filter_finds_a_description_and_escape_clears_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 /");
    type(hud, "novelist");
    expect_text(hud, "Answer in prose.");
    expect_no_text(hud, "A poet");
    type(hud, "zzz");
    expect_text(hud, "No persona matches");
    press(hud, "esc");
    expect_text(hud, "A poet");
}

Test(hud_deck, editing_keys_belong_to_the_filter_while_it_is_typed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 / x o e home delete n end i left v right right l");
    expect_text(hud, "/ noevil");
    press(hud, "home right right delete right e delete l i s delete");
    expect_text(hud, "/ novelis ");
    expect_text(hud, "Answer in prose.");
}

Test(hud_deck, moving_chooses_who_is_edited_and_enter_who_answers)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 right");
    expect_text(hud, "Answer in prose.");
    cr_assert_lt(cell_at(hud, "talking").column, cell_at(hud, "editing").column);

    mock_say(box->mock, "Five, seven, five.");
    press(hud, "f4");
    submit(hud, "Who are you?");
    expect_contains(mock_system(mock_chat(box->mock, 1)), "Answer in haiku.");
    expect_text(hud, "Five, seven, five.");

    mock_say(box->mock, "It was a dark night.");
    press(hud, "f2 enter");
    submit(hud, "And you?");
    expect_contains(mock_system(mock_chat(box->mock, 2)), "Answer in prose.");
    expect_lacks(mock_chat(box->mock, 2)->body.data, "Who are you?");
    expect_text(hud, "It was a dark night.");

    press(hud, "f2 left enter");
    expect_text(hud, "Five, seven, five.");
}

Test(hud_deck, an_edited_prompt_is_seen_by_others_only_once_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 e ctrl+end enter");
    type(hud, "Mention a season.");
    expect_text(hud, "1 draft");
    expect_journalled(box, "Mention a season.");
    expect_lacks(saved(box, "persona", "ada"), "season");
    expect_contains(levi_ok(box, "diff"), "Mention a season.");

    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "Answer in haiku.\n  Mention a season.");
    expect_no_text(hud, "1 draft");
}

Test(hud_deck, undo_and_redo_step_through_the_draft)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " One.");
    add_to_prompt(hud, " Two.");
    expect_text(hud, "haiku. One. Two.");
    press(hud, "u");
    expect_no_text(hud, "Two.");
    expect_text(hud, "haiku. One.");
    press(hud, "u");
    expect_no_text(hud, "1 draft");
    press(hud, "U");
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "haiku. One.\n");
}

Test(hud_deck, a_discarded_draft_can_be_brought_back)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    expect_text(hud, "Rhyme.");
    command(hud, "Discard the draft");
    expect_no_text(hud, "Rhyme.");
    press(hud, "u");
    expect_text(hud, "haiku. Rhyme.");
}

Test(hud_deck, the_outside_editor_changes_the_draft)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "EDITOR", sandbox_script(box, "edit", "printf ' Again.' >>\"$1\""));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 e ctrl+x");
    expect_text(hud, "haiku. Again.");
    press(hud, "esc E");
    expect_text(hud, "haiku. Again. Again.");
    expect_lacks(saved(box, "persona", "ada"), "Again.");
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "haiku. Again. Again.");
}

Test(hud_deck, an_outside_editor_that_changed_nothing_leaves_what_came_meanwhile)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "EDITOR",
                sandbox_script(box, "edit", "echo open; until [ -e go ]; do sleep 0.05; done"));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 E");
    expect_no_text(hud, "Personas");
    desk_import(box, "{type: persona, name: ada, prompt: Answer in sonnets.}");
    sandbox_write(box, "go", "");
    expect_text(hud, "Answer in sonnets.");
    expect_no_text(hud, "1 draft");
}

Test(hud_deck, an_outside_editor_that_fails_changes_nothing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "EDITOR", sandbox_script(box, "edit", "echo Spoilt. >\"$1\"; exit 3"));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 E");
    expect_wrapped(hud, "unchanged");
    expect_text(hud, "Answer in haiku.");
    expect_no_text(hud, "1 draft");
}

Test(hud_deck, a_new_persona_exists_once_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 n");
    submit(hud, "cleo");
    add_to_prompt(hud, "Answer in riddles.");
    expect_journalled(box, "riddles");
    expect_failure(levi(box, "show", "persona", "cleo"), 1, "cleo");
    press(hud, "ctrl+s");
    expect_revision(box, "cleo", 1);
    expect_contains(saved(box, "persona", "cleo"), "Answer in riddles.");
}

Test(hud_deck, a_name_in_use_is_refused_and_can_be_mended)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 n");
    submit(hud, "bob");
    expect_wrapped(hud, "already");
    submit(hud, "by");
    press(hud, "ctrl+s");
    expect_revision(box, "bobby", 1);
    expect_revision(box, "bob", 1);
}

Test(hud_deck, a_duplicate_has_the_prompt_and_the_maps)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 y enter ctrl+s");
    expect_revision(box, "ada-copy", 1);
    expect_contains(saved(box, "persona", "ada-copy"), "Answer in haiku.");
    expect_contains(saved(box, "persona", "ada-copy"), "house");
    expect_revision(box, "ada", 1);
}

Test(hud_deck, a_renamed_persona_keeps_its_history)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 r");
    submit(hud, "line");
    save_once(hud, box, "adaline");
    expect_failure(levi(box, "show", "persona", "ada"), 1, "ada");
}

Test(hud_deck, deleting_asks_first_and_enter_keeps)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 x");
    expect_text(hud, "Delete persona \"ada\"");
    press(hud, "enter right x y");
    expect_rows(box, "SELECT name FROM documents WHERE name IN ('ada', 'bob')", "ada");
    expect_no_text(hud, "A novelist");
}

Test(hud_deck, when_the_talker_is_deleted_another_answers)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 x y f4");
    mock_say(box->mock, "Still here.");
    submit(hud, "Anyone?");
    expect_text(hud, "Still here.");
    expect_lacks(mock_system(mock_chat(box->mock, 1)), "haiku");
}

Test(hud_deck, with_every_persona_deleted_a_new_one_answers)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2");
    while (*sandbox_query(box, "SELECT name FROM documents WHERE type = 'persona'")) {
        const char *left = sandbox_query(box, "SELECT count(*) - 1 FROM documents");
        press(hud, "x y");
        expect_rows(box, "SELECT count(*) FROM documents", left);
    }
    expect_text(hud, "No personas yet");
    press(hud, "e enter f5 esc f4");
    submit(hud, "Anyone?");
    expect_text(hud, "no persona to talk to");
    press(hud, "f2 n");
    submit(hud, "cleo");
    press(hud, "enter enter");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "Anyone?");
}
