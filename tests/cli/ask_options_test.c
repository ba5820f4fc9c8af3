#include "tests/cli/asking.h"

Test(ask_options, model_replaces_the_persona_s_for_one_turn)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "model: usual");
    mock_say(box->mock, "A.");
    mock_say(box->mock, "B.");

    levi_ok(box, "ask", "-p", "p", "--model", "other", "One");
    levi_ok(box, "ask", "--continue", "Two");

    expect_same(json_text(mock_chat(box->mock, 1)->json, "model"), "other");
    expect_same(json_text(mock_chat(box->mock, 2)->json, "model"), "usual");
    expect_rows(box, "SELECT json_extract(body, '$.model') FROM messages WHERE position % 2",
                "other\nusual");
}

Test(ask_options, continue_takes_the_latest_conversation_or_that_persona_s)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "max_steps: 3");
    expect_failure(levi(box, "ask", "--continue", "Hi"), 1, "no conversation to continue");
    for (int i = 0; i < 4; i++)
        mock_say(box->mock, "Yes.");
    levi_ok(box, "ask", "-p", "p", "Apples");
    levi_ok(box, "ask", "-p", "shell", "Pears");

    expect_same(levi_ok(box, "ask", "--continue", "More"), "Yes.\n");
    levi_ok(box, "ask", "--continue", "-p", "p", "More");

    expect_contains(mock_chat(box->mock, 3)->body.data, "Pears");
    expect_contains(mock_chat(box->mock, 4)->body.data, "Apples");
    expect_same(roles_sent(box, mock_chat(box->mock, 4)), "user assistant user");
    expect_rows(box, "SELECT input_tokens, output_tokens FROM conversations", "24|6\n24|6");
}

Test(ask_options, files_go_as_text_or_as_images_and_can_name_the_conversation)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "notes.txt", "\xef\xbb\xbf注释\n");
    sandbox_write_bytes(box, "dot.png", "\x89PNG\r\n\x1a\n\0\0", 10);
    mock_say(box->mock, "Seen.");

    levi_ok(box, "ask", "--file", "notes.txt", "--file", "~/dot.png");

    const char *body = mock_chat(box->mock, 1)->body.data;
    expect_contains(body, "<file name=\\\"notes.txt\\\">\\n注释\\n</file>");
    expect_contains(body, "data:image/png;base64,iVBORw0KGgoAAA==");
    expect_rows(box, "SELECT title FROM conversations", "notes.txt");
}

Test(ask_options, a_bad_file_is_named_and_nothing_is_sent)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "folder/latin", "caf\xe9");
    sandbox_write_bytes(box, "wide", "h\0i\0", 4);
    expect_ok(sandbox_shell(box, "mkfifo pipe; head -c 4194305 /dev/zero | tr '\\0' a >long"));
    static const char *const cases[][2] = {{"missing", "cannot attach missing: No such file"},
                                           {"folder", "a folder"},
                                           {"folder/latin", "see byte 4"},
                                           {"wide", "UTF-16"},
                                           {"pipe", "a device or a pipe"},
                                           {"long", "4 MiB"}};

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(levi(box, "ask", "--file", cases[i][0], "Read"), 1, cases[i][1]);

    cr_assert_eq(mock_requests(box->mock, NULL), 0);
    expect_rows(box, "SELECT count(*) FROM conversations", "0");
}

/* The types of the events, each of which must be a line of JSON. */
static const char *event_types(struct sandbox *box, const char *lines)
{
    AUTO_BUF struct buf types = {0};
    for (size_t length; *lines; lines += length + 1) {
        length = strcspn(lines, "\n");
        AUTO_JSON cJSON *event = json_parse(sandbox_format(box, "%.*s", (int)length, lines), NULL);
        cr_assert(event && lines[length]);
        buf_join(&types, " ", json_text(event, "type"));
    }
    return sandbox_format(box, "%s", buf_text(&types));
}

Test(ask_options, json_gives_each_event_once_and_the_turn_s_usage)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_queue(box->mock, (struct mock_reply){429, "Retry-After: 0\r\n", "{}"});
    mock_call(box->mock, "time_now", "{}", "absent", "{}");
    mock_say(box->mock, "Noon.");

    const char *out = levi_ok(box, "ask", "--json", "Time?");

    expect_same(event_types(box, out),
                "retry tool_call tool_call tool_result tool_result text done");
    expect_contains(out, "\"refused\":true");
    expect_contains(out, "\"model\":\"mock\",\"usage\":{\"input\":24,\"output\":6,");
    expect_lacks(out, "usd");
}

Test(ask_options, json_ends_a_failure_with_an_error_that_names_the_model)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "max_steps: 1, toolbanks: [clock]");
    mock_call(box->mock, "time_now", "{}");

    const char *out = expect_failure(levi(box, "ask", "-p", "p", "--json", "Go"), 1, "limit");

    expect_same(event_types(box, out), "tool_call tool_result error");
    expect_contains(out, "\"model\":\"mock\"");
}

Test(ask_options, a_dry_run_shows_the_real_body_hides_the_key_and_leaves_no_trace)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "TEST_KEY", "not-a-real-key");
    add_provider(box, "kind: compatible, key_env: TEST_KEY");
    add_persona(box, "provider: v");
    mock_say(box->mock, "A.");
    mock_say(box->mock, "B.");
    levi_ok(box, "ask", "-p", "p", "One");
    const char *state =
        "SELECT head, time, (SELECT count(*) FROM messages), (SELECT count(*) FROM events),"
        " (SELECT count(*) FROM spend) FROM conversations";
    const char *before = sandbox_query(box, state);
    int requests = mock_requests(box->mock, NULL);

    levi_ok(box, "ask", "-p", "p", "--dry-run", "New");
    const char *out = levi_ok(box, "ask", "--continue", "--dry-run", "Two");

    expect_contains(out, "Bearer [key]");
    expect_lacks(out, "not-a-real-key");
    expect_rows(box, state, before);
    cr_assert_eq(mock_requests(box->mock, NULL), requests);
    levi_ok(box, "ask", "--continue", "Two");
    AUTO_JSON cJSON *shown = json_parse(out, NULL);
    expect_json(json_get(shown, "body"), mock_chat(box->mock, 2)->body.data);
}

Test(ask_options, markdown_is_rendered_only_on_a_terminal)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *reply = "Be **bold** now.\n\n```c\nint x;\n```\n\nLast line";
    mock_say(box->mock, reply);
    mock_say(box->mock, reply);

    expect_same(levi_ok(box, "ask", "Hi"), sandbox_format(box, "%s\n", reply));
    AUTO_HUD struct hud *hud = levi_on_tty(box, 40, 12, "ask", "Hi");

    expect_exit(hud, 0);
    expect_text(hud, "Be bold now.");
    expect_text(hud, "int x;");
    expect_text(hud, "Last line");
    cr_assert(cell_at(hud, "bold").bold);
}

Test(ask_options, a_closed_pipe_ends_the_turn_quietly)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    int chat = mock_say_paused(box->mock, "Unread", "never");

    struct program *shell = sandbox_shell(
        box,
        "mkfifo gone; { read _ <gone; levi ask Hi; echo $? >status; } | { exec <&-; echo >gone; }");

    expect_same(shell->err, "");
    expect_same(sandbox_read(box, "status"), "0\n");
    expect_abandoned(box->mock, chat);
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(ask_options, conversations_are_listed_and_exported)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "toolbanks: [clock]");
    sandbox_write(box, "a.md", "`` ```` ```");
    mock_call(box->mock, "time_now", "{}");
    mock_say_dropped(box->mock, "It is");
    expect_failure(levi(box, "ask", "-p", "p", "--file", "a.md", "Time?\nNow."), 1, "levi: ");

    expect_same(levi_ok(box, "list", "conversations"), "1      p            Time?\n");
    AUTO_JSON cJSON *list = json_parse(levi_ok(box, "list", "conversations", "--json"), NULL);
    cr_assert_eq(json_long(json_first(list), "messages", 0), 4);
    const char *text = levi_ok(box, "export", "conversation", "1", "--as", "markdown");
    expect_contains(
        text,
        "# Time?\n\n## You\n\nTime?\nNow.\n\nAttached `a.md`:\n\n`````\n`` ```` ```\n`````\n");
    expect_contains(text, "Answer of `time_now`");
    expect_contains(text, "It is\n\n*Incomplete: ");
    AUTO_JSON cJSON *tree =
        json_parse(levi_ok(box, "export", "conversation", "1", "--as", "json"), NULL);
    long parent = 0;
    JSON_EACH (message, json_get(tree, "messages")) {
        cr_assert_eq(json_long(message, "parent", -1), parent);
        parent = json_long(message, "id", 0);
    }
    cr_assert_eq(parent, 4);
    cr_assert_eq(json_long(tree, "head", 0), 4);
    expect_failure(levi(box, "export", "conversation", "2"), 1, "no conversation 2");
    expect_failure(levi(box, "export", "conversation", "1", "--as", "dot"), 2, "markdown or json");
}
