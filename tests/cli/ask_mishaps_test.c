#include <signal.h>

#include "tests/cli/asking.h"

#define UNFINISHED_CALL                                                                            \
    "data: "                                                                                       \
    "{\"choices\":[{\"delta\":{\"content\":\"Wait\",\"tool_calls\":[{\"index\":0,\"id\":\"c\","    \
    "\"function\":{\"name\":\"time_now\",\"arguments\":\"{}\"}}]}}]}\n\n"

/* Goes on with the conversation, and gives the request. */
static const struct mock_request *go_on(struct sandbox *box)
{
    int chat = mock_say(box->mock, "On.");
    expect_same(levi_ok(box, "ask", "--continue", "Again"), "On.\n");
    return mock_chat(box->mock, chat);
}

static void expect_call_dropped(struct sandbox *box, struct mock_reply reply)
{
    mock_queue(box->mock, reply);
    const char *out = expect_failure(levi(box, "ask", "--json", "Go"), 1, "levi: ");
    expect_contains(out, "Wait");
    expect_lacks(out, "tool_");
    expect_rows(box, "SELECT json_extract(body, '$.status') FROM messages", "complete\nincomplete");
    sandbox_set(box, "LEVI_STALL_SECONDS", NULL);
    const struct mock_request *next = go_on(box);
    expect_same(roles_sent(box, next), "user assistant user");
    expect_lacks(next->body.data, "tool_calls");
}

Test(ask_mishaps, a_stalled_stream_runs_no_call)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_STALL_SECONDS", "1");
    expect_call_dropped(box, (struct mock_reply){200, EVENT_STREAM, UNFINISHED_CALL, .rest = "\n"});
}

Test(ask_mishaps, a_stream_without_its_finish_runs_no_call)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_call_dropped(box, (struct mock_reply){200, EVENT_STREAM, UNFINISHED_CALL});
}

static struct program *start_slow_tool(struct sandbox *box)
{
    add_persona(box, "functioncalls: [time.now, time.wait]");
    mock_call(box->mock, "time_now", "{}", "time_wait", "{\"seconds\":50}", "save_map", "{}");
    struct program *program = levi_start(box, NULL, "ask", "-p", "p", "Go");
    expect_output(program, "[time_now]");
    return program;
}

static void expect_calls_answered(struct sandbox *box, const char *last_answer)
{
    const struct mock_request *next = go_on(box);
    expect_same(roles_sent(box, next), "user assistant tool tool tool user");
    expect_contains(next->body.data, "utc");
    expect_contains(mock_tool_result(next), last_answer);
}

Test(ask_mishaps, every_call_has_an_answer_after_a_cancel)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *program = start_slow_tool(box);
    program_signal(program, SIGINT);
    expect_failure(program, 1, "cancelled");
    expect_calls_answered(box, "Not done: the operator cancelled");
}

Test(ask_mishaps, every_call_has_an_answer_after_a_crash)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    crash(start_slow_tool(box));
    expect_calls_answered(box, "Failed: the turn ended");
}

Test(ask_mishaps, a_crash_in_mid_stream_keeps_the_text_and_where_it_went)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say_paused(box->mock, "Half a", "never");
    struct program *program = levi_start(box, NULL, "ask", "Go");
    expect_output(program, "Half a");
    expect_rows(box, "SELECT group_concat(text, '') FROM chunks", "Half a");

    crash(program);

    expect_rows(box, "SELECT destination FROM conversations", mock_url(box->mock));
    const struct mock_request *next = go_on(box);
    expect_same(roles_sent(box, next), "user assistant user");
    expect_contains(next->body.data, "Half a");
    expect_contains(levi_ok(box, "export", "conversation", "1"),
                    "Half a\n\n*Incomplete: interrupted*");
}

Test(ask_mishaps, moving_to_another_provider_takes_a_yes_and_keeps_the_calls)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_MOCK struct mock *other = mock_start();
    mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "Noon.");
    mock_say(other, "Here.");
    levi_ok(box, "ask", "Time?");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(other));

    expect_failure(levi(box, "ask", "--continue", "And?"), 1, "pass --yes");
    cr_assert_eq(mock_chats(other), 0);
    expect_rows(box, "SELECT count(*) FROM messages", "4");
    levi_ok(box, "ask", "--continue", "--yes", "And?");

    expect_same(roles_sent(box, mock_chat(other, 1)), "user assistant tool assistant user");
}

Test(ask_mishaps, a_retry_resends_a_tool_s_answer_without_running_it_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_call(box->mock, "time_now", "{}");
    mock_queue(box->mock, (struct mock_reply){503, "Retry-After: 0\r\n", "{}"});
    mock_say(box->mock, "Noon.");

    struct program *program = levi(box, "ask", "Time?");

    expect_same(expect_ok(program), "Noon.\n");
    expect_contains(program->err, "[time_now]");
    expect_lacks(strstr(program->err, "trying again"), "[time_now]");
    expect_same(mock_chat(box->mock, 3)->body.data, mock_chat(box->mock, 2)->body.data);
    expect_rows(box, "SELECT sum(tokens) FROM spend", "30");
}

Test(ask_mishaps, a_model_that_refuses_tools_chats_without_them_at_no_cost_in_steps)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "model: mock, max_steps: 1, toolbanks: [clock]");
    mock_queue(box->mock,
               (struct mock_reply){400, .body = "{\"error\":\"mock does not support tools\"}"});
    mock_say(box->mock, "Plain.");

    expect_same(levi_ok(box, "ask", "-p", "p", "Hi"), "Plain.\n");

    cr_assert(mock_offered(mock_chat(box->mock, 1), "time_now"));
    cr_assert_not(mock_offered(mock_chat(box->mock, 2), "time_now"));
    cr_assert_not(mock_offered(go_on(box), "time_now"));
    expect_rows(box, "SELECT count(*) FROM messages", "4");
}

Test(ask_mishaps, a_fruitless_turn_keeps_what_another_process_added)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    int chat = mock_say_paused(box->mock, "", "never");
    struct program *first = levi_start(box, NULL, "ask", "First");
    mock_chat(box->mock, chat);
    go_on(box);

    program_signal(first, SIGINT);

    expect_same(expect_failure(first, 1, "cancelled"), "");
    const char *text = levi_ok(box, "export", "conversation", "1");
    expect_contains(text, "## You\n\nFirst");
    expect_contains(text, "On.");
}

Test(ask_mishaps, a_rename_in_mid_turn_stands)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    int chat = mock_say_paused(box->mock, "Half", " more.");
    struct program *program = levi_start(box, NULL, "ask", "Go");
    expect_output(program, "Half");

    sandbox_query(box, "UPDATE conversations SET title = 'Renamed'");
    mock_release(box->mock, chat);

    expect_ok(program);
    expect_rows(box, "SELECT title FROM conversations", "Renamed");
}

static void serve_only(struct sandbox *box, const char *list)
{
    mock_route(box->mock, "/v1/models", (struct mock_reply){200, .body = list});
}

Test(ask_mishaps, a_remembered_model_that_is_gone_gives_way_to_the_new_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_MODEL", NULL);
    for (int i = 0; i < 2; i++) {
        mock_say(box->mock, "Old.");
        levi_ok(box, "ask", "Go");
    }
    cr_assert_eq(mock_requests(box->mock, "/v1/models"), 1);

    serve_only(box, "{\"data\":[{\"id\":\"fresh\"}]}");
    mock_queue(box->mock, (struct mock_reply){404, .body = "{\"error\":\"no such model\"}"});
    int chat = mock_say(box->mock, "New.");
    expect_same(levi_ok(box, "ask", "Go"), "New.\n");
    expect_same(json_text(mock_chat(box->mock, chat)->json, "model"), "fresh");
    expect_rows(box, "SELECT model FROM runs ORDER BY id DESC LIMIT 1", "fresh");
    expect_same(roles_sent(box, mock_chat(box->mock, chat)), "user");
}

Test(ask_mishaps, a_refusal_of_a_model_that_is_still_listed_is_not_repeated)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_MODEL", NULL);
    mock_say(box->mock, "Fine.");
    levi_ok(box, "ask", "Go");
    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\":\"bad day\"}"});
    expect_failure(levi(box, "ask", "Go"), 1, "bad day");
    cr_assert_eq(mock_chats(box->mock), 2);
    expect_rows(box, "SELECT count(*) FROM messages", "2");
}

Test(ask_mishaps, a_key_command_inherits_nothing_from_the_loading_of_libcurl)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, "key_command: [sh, -c, 'echo key-${GNUTLS_NO_IMPLICIT_INIT:-unset}']");
    int chat = mock_say(box->mock, "Fine.");
    levi_ok(box, "ask", "Go");
    expect_same(json_text(mock_chat(box->mock, chat)->headers, "authorization"),
                "Bearer key-unset");
}

Test(ask_mishaps, a_refusal_of_tools_outlasts_a_list_that_nobody_asked_for)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "toolbanks: [clock]");
    mock_queue(box->mock,
               (struct mock_reply){400, .body = "{\"error\":\"mock does not support tools\"}"});
    for (int i = 0; i < 3; i++)
        mock_say(box->mock, "Plain.");
    expect_contains(levi(box, "ask", "-p", "p", "Hi")->err, "refused tools");
    sandbox_query(box, "UPDATE state SET value = json_set(value, '$.time', 1)"
                       " WHERE key LIKE 'models %summary'");
    levi_ok(box, "ask", "-p", "p", "Hi");
    cr_assert_eq(mock_requests(box->mock, "/v1/models"), 2);
    cr_assert_not(mock_offered(mock_chat(box->mock, 3), "time_now"));

    levi_ok(box, "models");
    levi_ok(box, "ask", "-p", "p", "Hi");
    cr_assert(mock_offered(mock_chat(box->mock, 4), "time_now"));
}

Test(ask_mishaps, spend_is_recorded_when_the_reply_cannot_be)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "model: mock");
    sandbox_query(box, "CREATE TRIGGER full BEFORE INSERT ON messages WHEN new.position"
                       " BEGIN SELECT RAISE(ABORT, 'full'); END");
    mock_say(box->mock, "Yes.");
    expect_same(expect_failure(levi(box, "ask", "-p", "p", "Hi"), 1, "not being kept"), "Yes.\n");
    expect_rows(box, "SELECT tokens, provider, model FROM spend", "15|env|mock");
    expect_rows(box, "SELECT requests, tokens FROM spend_days", "1|15");
    expect_rows(box, "SELECT status, input_tokens, output_tokens FROM runs", "done|12|3");
}

Test(ask_mishaps, a_long_history_goes_whole_and_in_order)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (int i = 0; i < 3; i++) {
        mock_say(box->mock, "Noted.");
        const char *text = sandbox_format(box, "%0300000d", i + 1);
        expect_ok(i ? levi_piped(box, text, "ask", "--continue") : levi_piped(box, text, "ask"));
        expect_same(mock_user_text(mock_chat(box->mock, i + 1)), text);
    }
    expect_same(roles_sent(box, mock_chat(box->mock, 3)), "user assistant user assistant user");
}
