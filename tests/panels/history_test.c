#include "tests/panels/talk.h"

static void save_prompt(struct sandbox *box, const char *prompt)
{
    desk_import(box, sandbox_format(box, "{type: persona, name: ada, prompt: \"%s\"}", prompt));
}

Test(history, lists_who_saved_and_what_they_changed)
{
    AT_THE_DESK;
    add_to_prompt(hud, " Rhyme.");
    save_once(hud, box, "ada");
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    mock_say(box->mock, "Saved.");
    press(hud, "f4");
    submit(hud, "Change yourself.");
    expect_question(hud);
    press(hud, "y");
    expect_revision(box, "ada", 3);
    expect_idle(box);

    press(hud, "f2 H");
    expect_text(hud, "3 agent ada");
    expect_text(hud, "2 operator");
    expect_text(hud, "revision 2 → revision 3");
    expect_text(hud, "{+limericks+}");
    press(hud, "j");
    expect_text(hud, "Answer in haiku.{+ Rhyme.+}");
}

Test(history, a_revision_shows_when_it_was_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "TZ", "UTC");
    sandbox_query(box, "UPDATE revisions SET time = 1000000000000");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "ada");
    press(hud, "f2 H");
    expect_text(hud, "2001-09-09 01:46");
    expect_text(hud, "1 import");
}

Test(history, any_two_are_compared_with_the_older_first)
{
    AUTO_BOX struct sandbox *box = desk_open();
    save_prompt(box, "Answer in odes.");
    save_prompt(box, "Answer in song.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Hum.");
    press(hud, "H");
    expect_text(hud, "revision 3 → draft");
    press(hud, "j space j j");
    expect_text(hud, "revision 1 → revision 3");
    expect_text(hud, "Answer in [-haiku-]{+song+}.");
    press(hud, "space g");
    expect_text(hud, "revision 1 → draft");
}

Test(history, a_restored_revision_is_a_draft_until_it_is_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    save_prompt(box, "Answer in odes.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 H j enter");
    expect_text(hud, "Revision 1 is now the draft");
    expect_text(hud, "Answer in haiku.");
    expect_contains(saved(box, "persona", "ada"), "odes");
    press(hud, "u");
    expect_text(hud, "Answer in odes.");
    press(hud, "U ctrl+s");
    expect_revision(box, "ada", 3);
    expect_contains(saved(box, "persona", "ada"), "haiku");
}

Test(history, a_save_elsewhere_shows_and_leaves_the_cursor_on_its_revision)
{
    AT_THE_DESK;
    press(hud, "f2 H");
    expect_text(hud, "nothing → revision 1");
    save_prompt(box, "Answer in odes.");
    expect_text(hud, "2 import");
    press(hud, "enter");
    expect_text(hud, "Revision 1 is now the draft");
}

Test(review, one_change_is_reverted_and_the_rest_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    save_prompt(box, "First.\\nMiddle.\\nLast.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Keep.");
    press(hud, "e ctrl+home");
    type(hud, "Drop. ");
    press(hud, "esc =");
    expect_text(hud, "{+Drop. +}First.");
    expect_text(hud, "prompt · line 3");
    press(hud, "x");
    expect_text(hud, "1 of 1");
    press(hud, "u");
    expect_text(hud, "1 of 2");
    press(hud, "x ctrl+s");
    expect_revision(box, "ada", 3);
    expect_contains(saved(box, "persona", "ada"), "Last. Keep.");
    expect_lacks(saved(box, "persona", "ada"), "Drop.");
}

Test(review, reverting_a_conflict_takes_up_the_other_save)
{
    AT_THE_DESK;
    add_to_prompt(hud, " Rhyme.");
    press(hud, "H");
    expect_text(hud, "revision 1 → draft");
    save_prompt(box, "Answer in odes.");
    expect_text(hud, "revision 2 → draft");
    press(hud, "=");
    expect_text(hud, "1 of 1");
    press(hud, "x esc");
    expect_text(hud, "Answer in odes.");
}

Test(review, an_agents_authority_is_marked_and_can_be_confirmed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_deny(box, "save_persona");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", ALLOW_ALL);
    mock_say(box->mock, "Widened.");
    submit(hud, "Widen yourself.");
    expect_text(hud, "Widened.");
    press(hud, "f2 =");
    expect_text(hud, "capabilities  ◆ by an agent");
    expect_text(hud, "wait for you");
    press(hud, "A");
    choose(hud, "y", "Confirm, without saving");
    expect_no_text(hud, "wait for you");
    expect_revision(box, "ada", 2);
}
