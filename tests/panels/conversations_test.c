#include <signal.h>

#include "tests/panels/talk.h"

static void find(struct hud *hud, const char *words)
{
    press(hud, "f8 /");
    type(hud, words);
    expect_text(hud, " 1 hit ");
    press(hud, "enter");
    expect_no_text(hud, " 1 hit ");
}

Test(hud_conversations, one_is_renamed_exported_and_resumed_after_a_restart)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    hud_close(&hud);
    hud = desk_hud(box);
    press(hud, "f8 r ctrl+u");
    submit(hud, "Orchard");
    expect_rows(box, "SELECT title FROM conversations", "Orchard");
    for (const char *const *name = WORDS("out.md", "out.json"); *name; name++) {
        press(hud, "> ctrl+u");
        submit(hud, *name);
        expect_text(hud, sandbox_format(box, "Wrote %s", *name));
        expect_order(sandbox_read(box, *name), "Orchard", "Plum.");
    }
    cr_assert_eq(*sandbox_read(box, "out.json"), '{');
    press(hud, "enter");
    submit(hud, "Another?");
    expect_order(sent(box, 2), "Plum.", "Another?");
}

Test(hud_conversations, an_export_that_cannot_be_written_asks_for_another_name)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    sandbox_write(box, "taken.md", "mine");
    press(hud, "f8 > ctrl+u");
    submit(hud, "taken.md");
    expect_text(hud, "already exists");
    press(hud, "ctrl+u");
    submit(hud, "nowhere/out.md");
    expect_text(hud, "cannot write");
    press(hud, "ctrl+u");
    submit(hud, "out.md");
    expect_text(hud, "Wrote out.md");
    cr_assert_str_eq(sandbox_read(box, "taken.md"), "mine");
}

Test(hud_conversations, deleting_the_current_one_erases_its_history_too)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    press(hud, "ctrl+t f8 x");
    choose(hud, "y", "Delete it");
    expect_rows(box, "SELECT count(*) FROM inputs", "0");
    press(hud, "esc");
    expect_no_text(hud, "Plum.");
    submit(hud, "Afresh.");
    expect_lacks(sent(box, 2), "Plum.");
}

Test(hud_conversations, search_finds_a_reply_that_a_crash_cut_off)
{
    AUTO_BOX struct sandbox *box = desk_open();
    mock_say_paused(box->mock, "Damsons ripen", " late.");
    struct program *program = levi_start(box, NULL, "ask", "-p", "ada", "When?");
    expect_rows(box, "SELECT group_concat(text, '') FROM chunks", "Damsons ripen");
    program_signal(program, SIGKILL);
    program_wait(program);
    AUTO_HUD struct hud *hud = desk_hud(box);
    find(hud, "damsons");
    expect_text(hud, "Damsons ripen");
}

Test(hud_conversations, a_new_one_is_not_with_a_deleted_persona)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    press(hud, "f2 x y");
    find(hud, "plum");
    press(hud, "ctrl+n");
    expect_no_text(hud, "Plum.");
    press(hud, "f4");
    exchange(box, hud, "Anyone?", "Still here.");
    expect_lacks(mock_system(mock_chat(box->mock, 2)), "haiku");
}

Test(hud_conversations, search_goes_deep_into_a_message_on_another_branch)
{
    AT_THE_DESK;
    exchange(box, hud, "Count.",
             sandbox_format(box, "%s我住在北京的郊区\n\n%s", numbered(box, 1, 80),
                            numbered(box, 81, 160)));
    mock_say(box->mock, "No.");
    press(hud, "alt+r");
    expect_text(hud, "branch 2 of 2");
    expect_idle(box);
    press(hud, "ctrl+n");
    find(hud, "北京");
    expect_text(hud, "line 81.");
    expect_text(hud, "郊区");
}

Test(hud_conversations, a_hit_that_is_gone_leaves_the_conversation_as_it_was)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Quince.");
    mock_say(box->mock, "Plum.");
    press(hud, "alt+r");
    expect_text(hud, "branch 2 of 2");
    expect_idle(box);
    press(hud, "ctrl+n f8 /");
    type(hud, "quince");
    expect_text(hud, " 1 hit ");
    sandbox_query(box, "DELETE FROM messages WHERE id = 2");
    press(hud, "enter");
    expect_text(hud, "Plum.");
    expect_rows(box, "SELECT head FROM conversations", "3");
}

Test(hud_conversations, search_jumps_while_a_reply_arrives)
{
    AT_THE_DESK;
    exchange(box, hud, "Count.", sandbox_format(box, "Quince.\n\n%s", numbered(box, 1, 80)));
    stall(box, hud, "More.");
    find(hud, "quince");
    expect_text(hud, "line 1.");
}

Test(hud_conversations, deleting_one_reaches_a_first_message_that_failed)
{
    AT_THE_DESK;
    submit(hud, "My secret.");
    expect_wrapped(hud, "your message is kept below");
    press(hud, "ctrl+u");
    exchange(box, hud, "A fruit?", "Plum.");
    press(hud, "f8 x");
    choose(hud, "y", "Delete it");
    expect_rows(box, "SELECT count(*) FROM inputs", "0");
    expect_rows(box, "SELECT title FROM runs", "(deleted)\n(deleted)");
}

Test(hud_conversations, a_long_one_is_deleted_whole_and_alone)
{
    AT_THE_DESK;
    exchange(box, hud, "A tree?", "Oak.");
    press(hud, "ctrl+n");
    exchange(box, hud, "A fruit?", "Plum.");
    sandbox_query(box,
                  "WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)"
                  " INSERT INTO messages SELECT i + 1, 2, i, i - 2, 0, '{}' FROM n");
    press(hud, "f8 x");
    choose(hud, "y", "Delete it");
    expect_rows(box, "SELECT title FROM conversations", "A tree?");
    expect_rows(box, "SELECT count(*) FROM messages", "2");
    expect_no_text(hud, "A fruit?");
}
