#include "tests/panels/desk.h"

/* Drafts a change to persona ada and one to map house, and asks to quit. */
static void quit_with_drafts(struct sandbox *box, const char *answer)
{
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "f3 m");
    submit(hud, "house");
    press(hud, "x ctrl+q");
    expect_text(hud, "persona ada");
    expect_text(hud, "map house");
    press(hud, answer);
    expect_exit(hud, 0);
    expect_restored(hud);
}

Test(hud_drafts, quitting_keeps_them)
{
    AUTO_BOX struct sandbox *box = desk_open();
    quit_with_drafts(box, "k");
    expect_revision(box, "ada", 1);
    expect_revision(box, "house", 1);
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "2 drafts");
    expect_text(hud, "haiku. Rhyme.");
}

Test(hud_drafts, quitting_saves_them)
{
    AUTO_BOX struct sandbox *box = desk_open();
    quit_with_drafts(box, "s");
    expect_contains(saved(box, "persona", "ada"), "Rhyme.");
    expect_lacks(saved(box, "map", "house"), "Force a push.");
    expect_same(levi_ok(box, "diff"), "");
}

Test(hud_drafts, quitting_discards_them)
{
    AUTO_BOX struct sandbox *box = desk_open();
    quit_with_drafts(box, "d");
    expect_revision(box, "ada", 1);
    expect_revision(box, "house", 1);
    expect_rows(box, "SELECT count(*) FROM journal", "0");
}

Test(hud_drafts, escape_calls_the_quitting_off)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "ctrl+q esc");
    save_once(hud, box, "ada");
}

static void type_into_prompt(struct hud *hud)
{
    press(hud, "f2 e ctrl+end");
    type(hud, " Half a tho");
    expect_text(hud, "haiku. Half a tho");
}

static void expect_draft_offered(struct sandbox *box)
{
    expect_revision(box, "ada", 1);
    expect_lacks(saved(box, "persona", "ada"), "Half");
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44);
    expect_text(hud, "Recovered");
    expect_text(hud, "haiku. Half a tho");
    expect_revision(box, "ada", 1);
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "haiku. Half a tho");
}

Test(hud_drafts, one_outlives_a_kill)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type_into_prompt(hud);
    expect_journalled(box, "Half a tho");
    hud_signal(hud, SIGKILL);
    expect_exit(hud, 128 + SIGKILL);
    expect_draft_offered(box);
}

Test(hud_drafts, one_outlives_a_hang_up_to_the_last_key)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type_into_prompt(hud);
    hud_hang_up(hud);
    hud_wait(hud);
    expect_draft_offered(box);
}

Test(hud_drafts, a_persona_never_saved_outlives_a_kill)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 n");
    submit(hud, "cleo");
    add_to_prompt(hud, "Answer in riddles.");
    expect_journalled(box, "riddles.");
    hud_signal(hud, SIGKILL);
    hud_wait(hud);
    AUTO_HUD struct hud *next = hud_start(box, 140, 44);
    expect_text(next, "Answer in riddles.");
}

Test(hud_drafts, unsent_text_outlives_two_kills_and_goes_once_sent)
{
    AUTO_BOX struct sandbox *box = desk_open();
    for (int round = 0; round < 2; round++) {
        AUTO_HUD struct hud *doomed = desk_hud(box);
        if (!round)
            type(doomed, "half a thought");
        expect_text(doomed, "half a thought");
        expect_journalled(box, "half a thought");
        hud_signal(doomed, SIGKILL);
        hud_wait(doomed);
    }
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "Go on.");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "half a thought");
    expect_rows(box, "SELECT count(*) FROM journal", "0");
}

Test(hud_drafts, a_half_typed_rule_outlives_a_hang_up)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f3 a");
    type(hud, "never skip rev");
    expect_text(hud, "never skip rev");
    hud_hang_up(hud);
    hud_wait(hud);
    AUTO_HUD struct hud *next = hud_start(box, 140, 44, "--map", "house");
    expect_text(next, "never skip rev");
}
