#include "tests/panels/talk.h"

static void add_persona(struct hud *hud, const char *name)
{
    press(hud, "ctrl+n");
    submit(hud, name);
}

Test(compare, saved_and_draft_answer_at_once)
{
    AT_THE_DESK;
    add_to_prompt(hud, " Rhyme.");
    mock_say_paused(box->mock, "One begins", " and ends.");
    mock_say_paused(box->mock, "Two begins", " and closes.");
    press(hud, "f10");
    expect_text(hud, "ada saved");
    expect_text(hud, "ada draft");
    submit(hud, "Spring?");
    expect_text(hud, "One begins");
    expect_text(hud, "Two begins");

    /* They race, so either may be the first to arrive. */
    int draft = strstr(mock_system(mock_chat(box->mock, 1)), "Rhyme.") ? 1 : 2;
    expect_contains(mock_system(mock_chat(box->mock, draft)), "Rhyme.");
    expect_lacks(mock_system(mock_chat(box->mock, 3 - draft)), "Rhyme.");
    expect_same(mock_user_text(mock_chat(box->mock, draft)), "Spring?");
    cr_assert_eq(cell_at(hud, draft == 1 ? "One begins" : "Two begins").column,
                 cell_at(hud, "ada draft").column);
    mock_release(box->mock, 1);
    mock_release(box->mock, 2);
    expect_no_text(hud, "answering…");
    expect_text(hud, "One begins and ends.");
    expect_text(hud, "s · ");
    expect_text(hud, " out");

    press(hud, "ctrl+s");
    expect_text(hud, "Saved");
    expect_text(hud, "ada draft");
}

Test(compare, starts_with_a_trial_when_the_persona_has_had_no_message)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: ada, trials: [{ask: Autumn?, expect: {contains: a}}]}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f10");
    expect_text(hud, "› Autumn?");
}

Test(compare, takes_four_personas_or_models_and_no_more)
{
    AT_THE_DESK;
    mock_route(box->mock, "/v1/models",
               (struct mock_reply){.body = "{\"data\":[{\"id\":\"mock\"},{\"id\":\"rival\"}]}"});
    press(hud, "f10 ctrl+o");
    expect_text(hud, "rival");
    submit(hud, "rival");
    add_persona(hud, "bob");
    add_persona(hud, "guide");
    press(hud, "ctrl+n");
    expect_text(hud, "Four is the most");
    for (int i = 0; i < 4; i++)
        mock_say_paused(box->mock, "Begun", ".");
    submit(hud, "Hello");
    int rivals = 0, novelists = 0;
    for (int chat = 1; chat <= 4; chat++) {
        rivals += text_same(json_text(mock_chat(box->mock, chat)->json, "model"), "rival");
        novelists += strstr(sent(box, chat), "Answer in prose.") != NULL;
    }
    cr_assert_eq(rivals, 1);
    cr_assert_eq(novelists, 1);
}

Test(compare, answers_stay_while_columns_come_and_go)
{
    AT_THE_DESK;
    mock_say(box->mock, "Paid for.");
    press(hud, "f10");
    submit(hud, "Hello");
    expect_text(hud, "Paid for.");
    add_persona(hud, "bob");
    expect_text(hud, "bob saved");
    press(hud, "alt+x");
    expect_no_text(hud, "bob saved");
    expect_text(hud, "Paid for.");
    press(hud, "alt+x enter");
    expect_text(hud, "There is nobody to ask");
}

Test(compare, cancelling_removing_and_closing_each_end_the_request)
{
    AT_THE_DESK;
    static const char *const keys[] = {"ctrl+c", "alt+x", "esc"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const char *start = sandbox_format(box, "Start %zu", i);
        int chat = mock_say_paused(box->mock, start, ".");
        press(hud, "f2 f10");
        submit(hud, "Hello");
        expect_text(hud, start);
        press(hud, keys[i]);
        expect_abandoned(box->mock, chat);
        press(hud, "esc");
    }
}

Test(compare, one_failure_leaves_the_other_answer)
{
    AT_THE_DESK;
    mock_say(box->mock, "Fine.");
    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\":{\"message\":\"Nope\"}}"});
    press(hud, "f10");
    add_persona(hud, "bob");
    submit(hud, "Hello");
    expect_text(hud, "Fine.");
    expect_text(hud, "Nope");
}

Test(compare, a_call_is_shown_and_not_run)
{
    AT_THE_DESK;
    mock_call(box->mock, "wait", LONG_WAIT);
    mock_say(box->mock, "Waited.");
    press(hud, "f10");
    submit(hud, "Wait");
    expect_text(hud, "calls wait:");
    expect_text(hud, "Waited.");
}

Test(compare, a_long_answer_scrolls)
{
    AT_THE_DESK;
    mock_say(box->mock, numbered(box, 1, 25));
    press(hud, "f10");
    submit(hud, "Count");
    expect_text(hud, " out");
    expect_text(hud, "PgDn shows more");
    press(hud, "pagedown");
    expect_text(hud, "line 25.");
    expect_no_text(hud, "PgDn shows more");
}

Test(compare, a_persona_deleted_elsewhere_is_not_asked)
{
    AT_THE_DESK;
    press(hud, "f10");
    add_persona(hud, "bob");
    expect_text(hud, "bob saved");
    AUTO_HUD struct hud *other = desk_hud(box);
    pick_persona(other, "bob");
    press(other, "x y");
    expect_text(hud, "bob deleted");
    submit(hud, "Hello");
    expect_text(hud, "has been deleted");
    cr_assert_eq(mock_chats(box->mock), 0);
}
