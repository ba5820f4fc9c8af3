#include "tests/panels/desk.h"
#include "tests/support/faults.h"

static void restore(struct sandbox *box, struct hud *hud)
{
    levi_ok(box, "restore", "old.db");
    expect_text(hud, "The store was replaced");
}

static void converse(struct sandbox *box, struct hud *hud, const char *question, const char *answer)
{
    mock_say(box->mock, answer);
    submit(hud, question);
    expect_text(hud, answer);
    expect_rows(box, "SELECT count(*) FROM runs WHERE status = 'running'", "0");
}

Test(restore_hud, another_body_under_the_same_revision_shows)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "start.db");
    save_prompt(box, "ada", "One way.");
    levi_ok(box, "backup", "old.db");
    levi_ok(box, "restore", "start.db");
    save_prompt(box, "ada", "Another way.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_HUD struct hud *other = desk_hud(box);
    expect_text(hud, "Another way.");

    restore(box, hud);

    expect_text(hud, "One way.");
    expect_text(other, "One way.");
    add_to_prompt(hud, " Rhyme.");
    press(hud, "ctrl+s");
    expect_text(other, "One way. Rhyme.");
    expect_revision(box, "ada", 3);
}

Test(restore_hud, a_draft_and_unsent_text_stay_and_outlive_a_kill)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "old.db");
    desk_import(box, "{type: persona, name: ada, description: A bard, prompt: Answer in haiku.}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "half a thought");
    add_to_prompt(hud, " Rhyme.");
    expect_text(hud, "haiku. Rhyme.");

    restore(box, hud);

    expect_text(hud, "A poet");
    expect_text(hud, "haiku. Rhyme.");
    expect_entries(box, "Rhyme.", 1);
    expect_entries(box, "half a thought", 1);
    hud_signal(hud, SIGKILL);
    hud_wait(hud);
    AUTO_HUD struct hud *next = desk_hud(box);
    expect_text(next, "half a thought");
    save_once(next, box, "ada");
    expect_order(saved(box, "persona", "ada"), "A poet", "Rhyme.");
}

Test(restore_hud, a_draft_of_what_was_rolled_back_asks_before_it_is_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "old.db");
    save_prompt(box, "ada", "Later.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Mine.");
    expect_text(hud, "Later. Mine.");

    restore(box, hud);
    press(hud, "ctrl+q k");
    expect_exit(hud, 0);

    expect_contains(levi_ok(box, "diff"), "+prompt: Later. Mine.");
    AUTO_HUD struct hud *next = desk_hud(box);
    press(next, "ctrl+s");
    expect_text(next, "- prompt: Answer in haiku.");
    choose(next, "m", "Keep mine");
    expect_revision(box, "ada", 2);
    expect_contains(saved(box, "persona", "ada"), "Later. Mine.");
}

Test(restore_hud, a_draft_of_a_persona_that_is_gone_becomes_a_new_one)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "old.db");
    save_prompt(box, "cleo", "Riddles.");
    AUTO_HUD struct hud *hud = hud_on(box, "cleo");
    add_to_prompt(hud, " Hard ones.");
    expect_text(hud, "Riddles. Hard ones.");

    restore(box, hud);

    press(hud, "ctrl+s");
    expect_revision(box, "cleo", 1);
    expect_same(saved_prompt(box, "cleo"), "Riddles. Hard ones.\n");
}

Test(restore_hud, the_conversation_goes_back_and_on)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    converse(box, hud, "One", "Before the backup.");
    levi_ok(box, "backup", "old.db");
    converse(box, hud, "Two", "After the backup.");

    restore(box, hud);

    expect_no_text(hud, "After the backup.");
    expect_text(hud, "Before the backup.");
    converse(box, hud, "Three", "After the restore.");
    expect_lacks(mock_chat(box->mock, 3)->body.data, "After the backup.");
    expect_rows(box, "SELECT count(*), max(position) FROM messages", "4|3");
}

Test(restore_hud, a_conversation_that_is_gone_stops_in_mid_reply)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "old.db");
    save_prompt(box, "cleo", "Riddles.");
    AUTO_HUD struct hud *hud = hud_on(box, "cleo");
    int chat = mock_say_paused(box->mock, "What has keys ", "but no locks?");
    submit(hud, "Riddle me");
    expect_text(hud, "What has keys");
    press(hud, "f8");
    expect_text(hud, "cleo        Riddle me");

    restore(box, hud);

    expect_abandoned(box->mock, chat);
    expect_text(hud, "each chat is kept here");
    expect_no_text(hud, "What has keys");
    expect_rows(box, "SELECT count(*) FROM messages", "0");
    press(hud, "esc f4");
    converse(box, hud, "Anew", "A fresh start.");
    expect_rows(box, "PRAGMA foreign_key_check", "");
}

Test(restore_hud, a_draft_outlives_damage_and_the_restore_that_mends_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "backup", "old.db");
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    expect_entries(box, "Rhyme.", 1);
    shell_ok(box, "yes | dd of=$LEVI_HOME/levi.db bs=64 count=1 conv=notrunc");

    restore(box, hud);

    expect_entries(box, "Rhyme.", 1);
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "haiku. Rhyme.");
    expect_rows(box, "PRAGMA integrity_check", "ok");
}

Test(restore_hud, a_save_does_not_go_into_a_store_that_was_deleted)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_on(box, "bob");
    shell_ok(box, "until [ -S $LEVI_HOME/run/*.sock ]; do sleep .01; done; rm $LEVI_HOME/levi.db*");

    add_to_prompt(hud, " Ramble.");

    expect_entries(box, "Ramble.", 1);
    expect_rows(box, "SELECT count(*) FROM documents WHERE name = 'clock'", "1");
    press(hud, "ctrl+s");
    expect_revision(box, "bob", 1);
}
