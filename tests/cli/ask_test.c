#include <signal.h>

#include "tests/cli/asking.h"

Test(ask, the_reply_streams_and_is_stored_as_it_comes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    int chat = mock_say_paused(box->mock, "Half", " and half.");
    struct program *program = levi_start(box, NULL, "ask", "Say", "it");

    expect_output(program, "Half");
    expect_rows(box, "SELECT title FROM conversations", "Say it");
    expect_rows(box, "SELECT group_concat(text, '') FROM chunks", "Half");
    mock_release(box->mock, chat);

    expect_same(expect_ok(program), "Half and half.\n");
    expect_same(program->err, "");
    expect_rows(box, "SELECT json_extract(body, '$.parts[0].text') FROM messages ORDER BY id",
                "Say it\nHalf and half.");
}

Test(ask, it_sends_what_compile_shows_and_appends_piped_input)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "Fine.");

    expect_ok(levi_piped(box, "rm x\n", "ask", "-p", "shell", "Check:"));

    const struct mock_request *request = mock_chat(box->mock, 1);
    expect_same(mock_user_text(request), "Check:\n\nrm x\n");
    expect_same(mock_system(request), levi_ok(box, "compile", "persona", "shell"));
    expect_same(json_text(request->json, "model"), "mock");
}

Test(ask, piped_input_alone_is_the_message_and_must_be_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "provider: echo");

    expect_contains(expect_ok(levi_piped(box, "Marco", "ask", "-p", "p")), "Marco");
    expect_failure(levi_piped(box, "a\xff", "ask", "-p", "p"), 1, "not UTF-8 text (see byte 2)");
    expect_failure(levi_piped(box, " \n", "ask"), 2, "give a message");
}

Test(ask, a_missing_or_dead_provider_is_a_plain_failure)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_no_provider(box);
    expect_same(expect_failure(levi(box, "ask", "Hi"), 1, "no provider is available"), "");

    sandbox_set(box, "OPENAI_BASE_URL", mock_dead_url(box->mock));
    expect_same(expect_failure(levi(box, "ask", "Hi"), 1, "127.0.0.1"), "");
}

Test(ask, a_cut_stream_fails_and_keeps_what_came)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say_dropped(box->mock, "Part");

    expect_same(expect_failure(levi(box, "ask", "Hi"), 1, "levi: "), "Part\n");

    expect_rows(box, "SELECT json_extract(body, '$.status') FROM messages ORDER BY id",
                "complete\nincomplete");
}

Test(ask, an_interrupt_keeps_what_came)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say_paused(box->mock, "Part", "never");
    struct program *program = levi_start(box, NULL, "ask", "Hi");
    expect_output(program, "Part");

    program_signal(program, SIGINT);

    expect_same(expect_failure(program, 1, "cancelled"), "Part\n");
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(ask, a_tool_s_answer_goes_back_and_no_page_is_open)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_call(box->mock, "time_now", "{}");
    mock_call(box->mock, "save_persona", "{}");
    mock_say(box->mock, "Noon.");

    expect_same(levi_ok(box, "ask", "Time?"), "Noon.\n");

    cr_assert(mock_offered(mock_chat(box->mock, 1), "time_now"));
    cr_assert_not(mock_offered(mock_chat(box->mock, 1), "save_persona"));
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "\"utc\":\"2");
    expect_contains(mock_tool_result(mock_chat(box->mock, 3)), "Not done: save_persona is live");
}

Test(ask, it_stops_at_the_step_limit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "max_steps: 2, toolbanks: [clock]");
    for (int i = 0; i < 3; i++)
        mock_call(box->mock, "time_now", "{}");

    expect_failure(levi(box, "ask", "-p", "p", "Go"), 1, "limit of 2 steps");

    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(ask, a_restriction_saved_in_mid_turn_binds_at_the_next_call)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "toolbanks: [clock]");
    int chat = mock_queue(
        box->mock,
        (struct mock_reply){
            .headers = "Content-Type: text/event-stream\r\n",
            .body = "data: {\"choices\":[{\"delta\":{\"content\":\"Wait\"}}]}\n\n",
            .rest = "data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"index\":0,\"id\":\"c\","
                    "\"function\":{\"name\":\"time_now\",\"arguments\":\"{}\"}}]},"
                    "\"finish_reason\":\"tool_calls\"}]}\n\ndata: [DONE]\n\n"});
    mock_say(box->mock, "Oh.");
    struct program *program = levi_start(box, NULL, "ask", "-p", "p", "Go");
    expect_output(program, "Wait");

    add_persona(box, "toolbanks: [clock], capabilities: {mode: deny, tools: [time.now]}");
    mock_release(box->mock, chat);

    expect_ok(program);
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Not done: the policy");
}

Test(ask, control_sequences_reach_a_pipe_but_not_a_terminal)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "a\033[2Jb\a");
    mock_say(box->mock, "a\033[2Jb\a");

    expect_same(levi_ok(box, "ask", "Hi"), "a\033[2Jb\a\n");
    AUTO_HUD struct hud *hud = levi_on_tty(box, 40, 4, "ask", "Hi");

    expect_exit(hud, 0);
    expect_same(buf_text(hud_bytes(hud)), "a␛[2Jb␇\r\n");
}
