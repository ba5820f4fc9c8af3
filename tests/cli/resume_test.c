#include "tests/cli/coding.h"

static void crash_in_reply(struct sandbox *box)
{
    mock_say_paused(box->mock, "Half", " of it.");
    struct program *ask = levi_start(box, NULL, "ask", "--model", "other", "Hi");
    expect_output(ask, "Half");
    expect_failure(levi(box, "runs", "1", "--resume"), 1, "still running");
    crash(ask);
}

Test(resume, a_reply_that_was_cut_off_is_asked_for_again_and_only_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    crash_in_reply(box);
    int chat = mock_say_paused(box->mock, "Whole", ".");
    struct program *resumed = levi_start(box, NULL, "runs", "1", "--resume");
    expect_output(resumed, "Whole");
    expect_failure(levi(box, "runs", "1", "--resume"), 1, "still running");
    mock_release(box->mock, chat);
    expect_same(expect_ok(resumed), "Whole.\n");
    expect_same(roles_sent(box, mock_chat(box->mock, chat)), "user");
    expect_same(json_text(mock_chat(box->mock, chat)->json, "model"), "other");
    expect_rows(box, "SELECT id, status FROM runs", "1|done");
    expect_failure(levi(box, "runs", "1", "--resume"), 1, "not interrupted");
}

Test(resume, one_that_comes_to_nothing_can_be_tried_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    crash_in_reply(box);
    mock_queue(box->mock, (struct mock_reply){401, .body = "{}"});
    expect_same(expect_failure(levi(box, "runs", "1", "--resume"), 1, "levi: "), "");
    mock_say(box->mock, "Whole.");
    expect_same(levi_ok(box, "runs", "1", "--resume"), "Whole.\n");
}

Test(resume, not_once_its_conversation_has_gone_on)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    crash_in_reply(box);
    mock_say(box->mock, "Yes.");
    levi_ok(box, "ask", "--continue", "Hello?");
    expect_failure(levi(box, "runs", "1", "--resume"), 1, "gone on since, in run 2");
}

Test(resume, a_call_that_may_have_acted_is_not_repeated_and_one_undo_covers_both_halves)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "shell: true");
    mock_call(
        box->mock, "write_file", "{\"path\":\"a\",\"content\":\"a\"}", "run_shell",
        "{\"command\":\"echo x >>count; echo $((6 * 7))th; while echo; do sleep 0.1; done\"}");
    struct program *run =
        levi_start(box, NULL, "run", "app", "Go", "--yes", "--allow", "unconfined");
    expect_output(run, "42th");
    crash(run);

    mock_call(box->mock, "write_file", "{\"path\":\"b\",\"content\":\"b\"}");
    mock_say(box->mock, "Done.");
    run = levi(box, "runs", "1", "--resume", "--yes", "--allow", "unconfined");
    expect_same(expect_ok(run), "Done.\n");
    expect_contains(run->err, "Changed 2 files");
    expect_lacks(run->err, "42th");
    expect_same(roles_sent(box, mock_chat(box->mock, 2)), "user assistant tool tool");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "may or may not have acted");
    expect_same(sandbox_read(box, "app/count"), "x\n");
    levi_ok(box, "runs", "1", "--undo");
    cr_assert(!sandbox_read(box, "app/a") && !sandbox_read(box, "app/b"));
}
