#include "tests/panels/talk.h"

#define REFUSAL(text) ((struct mock_reply){400, .body = "{\"error\": {\"message\": \"" text "\"}}"})

Test(hud_sending, a_queued_message_can_be_edited_or_withdrawn)
{
    AT_THE_DESK;
    int first = stall(box, hud, "One.");
    submit(hud, "Two");
    submit(hud, "Three");
    expect_text(hud, "queued 2 Three");
    press(hud, "up ctrl+u up");
    submit(hud, " and a half");
    expect_text(hud, "queued 1 Two and a half");
    mock_release(box->mock, first);
    expect_same(mock_user_text(mock_chat(box->mock, 2)), "Two and a half");
    expect_lacks(sent(box, 2), "Three");
}

Test(hud_sending, a_failure_returns_the_queue_in_order)
{
    AT_THE_DESK;
    int first = stall(box, hud, "One.");
    submit(hud, "Two.");
    submit(hud, "Three.");
    submit(hud, "Four.");
    type(hud, "Five.");
    expect_text(hud, "› Five.");
    mock_release(box->mock, first);
    expect_text(hud, "kept below");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 3)), "Two.\nThree.\nFour.\nFive.");
}

Test(hud_sending, the_queue_outlives_a_crash)
{
    AT_THE_DESK;
    stall(box, hud, "One.");
    submit(hud, "Plums next.");
    expect_journalled(box, "Plums next.");
    hud_signal(hud, SIGKILL);
    hud_wait(hud);
    AUTO_HUD struct hud *next = desk_hud(box);
    expect_text(next, "› Plums next.");
}

Test(hud_sending, deleting_a_busy_conversation_returns_its_queue)
{
    AT_THE_DESK;
    int chat = stall(box, hud, "One.");
    submit(hud, "Plums next.");
    press(hud, "ctrl+n f8 x");
    choose(hud, "y", "Delete it");
    expect_abandoned(box->mock, chat);
    expect_rows(box, "SELECT count(*) FROM messages", "0");
    press(hud, "esc");
    expect_text(hud, "› Plums next.");
}

Test(hud_sending, regenerating_makes_a_branch)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    mock_say(box->mock, "Quince.");
    press(hud, "alt+r");
    expect_text(hud, "Quince.");
    expect_text(hud, "branch 2 of 2");
    expect_lacks(sent(box, 2), "Plum.");
    expect_idle(box);
    press(hud, "alt+,");
    expect_text(hud, "Plum.");
    expect_no_text(hud, "Quince.");
}

Test(hud_sending, an_edit_far_back_can_be_flipped_both_ways)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit", "Plum.");
    exchange(box, hud, "A tree", "Oak.");
    press(hud, "ctrl+t g e");
    exchange(box, hud, " in autumn", "Quince.");
    expect_same(mock_user_text(mock_chat(box->mock, 3)), "A fruit in autumn");
    expect_lacks(sent(box, 3), "Plum.");
    press(hud, "alt+,");
    expect_text(hud, "Oak.");
    press(hud, "alt+.");
    expect_text(hud, "Quince.");
    expect_no_text(hud, "Oak.");
}

Test(hud_sending, each_reply_says_what_made_it)
{
    AT_THE_DESK;
    exchange(box, hud, "One.", "Plum.");
    expect_text(hud, "mock · revision 1 · 12 in · 3 out");
    add_to_prompt(hud, " Rhyme.");
    press(hud, "f4");
    exchange(box, hud, "Two.", "Quince.");
    expect_text(hud, "mock · draft · 12 in · 3 out");
    expect_text(hud, "24 in · 6 out");
}

Test(hud_sending, the_history_outlives_the_process)
{
    AT_THE_DESK;
    exchange(box, hud, "About plums", "Yes.");
    exchange(box, hud, "About oaks", "Yes.");
    hud_close(&hud);
    hud = desk_hud(box);
    press(hud, "up");
    expect_text(hud, "› About oaks");
    press(hud, "ctrl+u ctrl+r");
    submit(hud, "plu");
    expect_text(hud, "› About plums");
    cr_assert_eq(mock_chats(box->mock), 2);
}

static void overflow(struct sandbox *box, struct hud *hud)
{
    exchange(box, hud, "Remember plums.", "Noted.");
    mock_queue(box->mock, REFUSAL("prompt is too long"));
    submit(hud, "What fruit?");
}

Test(hud_sending, a_refusal_for_length_offers_to_drop)
{
    AT_THE_DESK;
    overflow(box, hud);
    mock_say(box->mock, "No idea.");
    choose(hud, "d", "Drop them");
    expect_text(hud, "No idea.");
    expect_lacks(sent(box, 3), "plums");
    expect_wrapped(hud, "not sent the first 2 messages");
    expect_no_text(hud, "› What fruit?");
}

Test(hud_sending, a_message_changed_during_the_summary_is_sent_once)
{
    AT_THE_DESK;
    overflow(box, hud);
    int summary = mock_say_paused(box->mock, "They like", " damsons.");
    mock_say(box->mock, "Damsons.");
    choose(hud, "s", "Summarise them");
    expect_text(hud, "summarising");
    submit(hud, " Be brief.");
    expect_text(hud, "queued 1");
    mock_release(box->mock, summary);
    expect_order(sent(box, 4), "They like damsons.", "What fruit? Be brief.");
    expect_lacks(sent(box, 4), "Remember plums.");
}

Test(hud_sending, near_the_limit_it_asks_first)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, sandbox_format(box,
                                    "{type: provider, name: small, kind: compatible, base_url: "
                                    "'%s', model: mock, context: 16}\n"
                                    "---\n{type: persona, name: ada, provider: small}",
                                    mock_url(box->mock)));
    AUTO_HUD struct hud *hud = desk_hud(box);
    exchange(box, hud, "Remember plums.", "Noted.");
    submit(hud, "What fruit?");
    expect_wrapped(hud, "near the end of the model's context");
    cr_assert_eq(mock_chats(box->mock), 1);
    choose(hud, "a", "Send it all anyway");
    expect_order(sent(box, 2), "plums", "What fruit?");
}

Test(hud_sending, a_model_without_tools_chats_without_them)
{
    AT_THE_DESK;
    mock_queue(box->mock, REFUSAL("mock does not support tools"));
    mock_say(box->mock, "Just words.");
    submit(hud, "Hello.");
    expect_text(hud, "Just words.");
    cr_assert_not(mock_offered(mock_chat(box->mock, 2), "time_now"));
    expect_text(hud, "(no tool support)");
    expect_text(hud, " 0 tools");
}

Test(hud_sending, a_retry_counts_down_and_can_be_cancelled)
{
    AT_THE_DESK;
    mock_queue(box->mock, (struct mock_reply){429, "Retry-After: 50\r\n", "{}"});
    submit(hud, "Hello.");
    expect_text(hud, "retrying in 4");
    press(hud, "ctrl+c");
    expect_no_text(hud, "retrying");
    expect_text(hud, "› Hello.");
    cr_assert_eq(mock_chats(box->mock), 1);
}

Test(hud_sending, a_stray_alt_key_leaves_an_edited_message_alone)
{
    AT_THE_DESK;
    exchange(box, hud, "First words", "Noted.");
    press(hud, "alt+e");
    expect_text(hud, "› First words");
    press(hud, "alt+q !");
    expect_text(hud, "› First words!");
}
