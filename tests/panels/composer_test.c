#include "tests/panels/desk.h"

Test(hud_composer, a_reply_streams_in_and_is_stored)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int chat = mock_say_paused(box->mock, "An old pond.", " A frog leaps.");
    type(hud, "One line");
    press(hud, "ctrl+j");
    submit(hud, "and another");
    expect_same(mock_user_text(mock_chat(box->mock, chat)), "One line\nand another");
    expect_text(hud, "An old pond.");
    mock_release(box->mock, chat);
    expect_text(hud, "An old pond. A frog leaps.");
    expect_rows(box, "SELECT count(*) FROM messages WHERE instr(body, 'A frog leaps.')", "1");
}

Test(hud_composer, pasted_lines_wait_for_enter)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    paste(hud, "first\nsecond\n");
    submit(hud, "third");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "first\nsecond\nthird");
}

Test(hud_composer, a_new_conversation_forgets_the_old)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "Noted.");
    submit(hud, "Remember plums.");
    expect_rows(box, "SELECT status FROM runs", "done");
    press(hud, "ctrl+n");
    submit(hud, "What fruit?");
    expect_lacks(mock_chat(box->mock, 2)->body.data, "plums");
}

Test(hud_composer, cancel_stops_a_reply_and_keeps_what_came)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int chat = mock_say_paused(box->mock, "An old pond.", " A frog leaps.");
    submit(hud, "A haiku, please.");
    expect_text(hud, "An old pond.");
    press(hud, "ctrl+c");
    expect_abandoned(box->mock, chat);
    expect_text(hud, "incomplete");
    expect_text(hud, "An old pond.");
    mock_say(box->mock, "Here again.");
    submit(hud, "Go on.");
    expect_text(hud, "Here again.");
}

Test(hud_composer, cancel_stops_a_slow_tool_and_the_calls_after_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "time_wait", LONG_WAIT, "set_persona_field", NEW_PROMPT);
    submit(hud, "Wait, then edit.");
    expect_text(hud, "running");
    press(hud, "ctrl+c");
    expect_no_text(hud, "running");
    submit(hud, "Never mind.");
    expect_refusal(box, 2, "");
    expect_same(mock_user_text(mock_chat(box->mock, 2)), "Never mind.");
    expect_no_text(hud, "1 draft");
}

Test(hud_composer, a_message_sent_during_a_reply_waits_its_turn)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int first = mock_say_paused(box->mock, "An old pond.", " A frog.");
    int second = mock_say(box->mock, "A splash.");
    submit(hud, "One.");
    expect_text(hud, "An old pond.");
    submit(hud, "Two.");
    expect_text(hud, "queued 1 Two.");
    mock_release(box->mock, first);
    expect_same(mock_user_text(mock_chat(box->mock, second)), "Two.");
    expect_text(hud, "A splash.");
}

Test(hud_composer, a_turn_stops_at_the_step_limit)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: ada, max_steps: 2, toolbanks: [clock]}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    for (int step = 0; step < 3; step++)
        mock_call(box->mock, "time_now", "{}");
    submit(hud, "Watch the clock.");
    expect_wrapped(hud, "limit of 2 steps");
    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(hud_composer, its_tools_read_retitle_and_suggest)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_conversation_title", "{\"title\": \"On plums\"}",
              "set_composer_input", "{\"text\": \"Are they ripe?\"}", "read_conversation", "{}");
    mock_say(box->mock, "Over to you.");
    submit(hud, "Talk about fruit.");
    expect_order(tool_result(box, 2), "On plums", "Talk about fruit.");
    expect_rows(box, "SELECT title FROM conversations", "On plums");
    expect_rows(box, "SELECT status FROM runs", "done");
    expect_text(hud, "set_conversation_title");
    cr_assert_eq(mock_chats(box->mock), 2);
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 3)), "Are they ripe?");
}

Test(hud_composer, a_slash_call_needs_no_model)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "/set_persona_field " NEW_PROMPT);
    expect_text(hud, "1 draft");
    submit(hud, "/save_persona");
    expect_question(hud);
    press(hud, "y");
    expect_revision(box, "ada", 2);
    expect_contains(saved(box, "persona", "ada"), "limericks");
}

Test(hud_composer, a_bad_slash_call_is_refused_and_never_sent)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "/add_rules " NEW_RULE);
    expect_wrapped(hud, "Not done: add_rules");
    submit(hud, "/select_persona {\"nmae\": \"bob\"}");
    expect_wrapped(hud, "fix the arguments");
    expect_no_text(hud, "1 draft");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}

Test(hud_composer, a_path_is_a_message_and_not_a_call)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "/etc/hosts is missing");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "/etc/hosts is missing");
}

Test(hud_composer, tab_completes_a_tool_and_its_arguments)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "/selec");
    expect_text(hud, "select_persona");
    press(hud, "tab");
    submit(hud, "bob");
    expect_text(hud, "Answer in prose.");
}

Test(hud_composer, only_live_tools_are_completed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "/save");
    expect_text(hud, "save_persona");
    expect_no_text(hud, "save_map");
    press(hud, "f3 f4");
    expect_text(hud, "save_map");
    expect_no_text(hud, "save_persona");
}
