#include <signal.h>

#include "tests/cli/coding.h"

#define WRITE_NEW "write_file", "{\"path\":\"new.txt\",\"content\":\"a\\nb\\n\"}"

Test(run, it_fixes_a_failing_test_and_undo_restores_every_byte)
{
    static const char source[] = "int add(int a, int b)\r\n{\r\n\treturn a - b; /* é */\r\n}";
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "shell: true");
    sandbox_write(box, "app/add.c", source);
    sandbox_write(
        box, "app/test.c",
        "#include <stdio.h>\n#include \"add.c\"\nint main(void)\n"
        "{ int bad = add(2, 2) != 4; puts(bad ? \"FAIL add\" : \"PASS add\"); return bad; }\n");
    const char *test = "{\"command\":\"cc test.c -o ../test && ../test\"}";
    mock_call(box->mock, "run_shell", test);
    mock_call(box->mock, "search_files", "{\"pattern\":\"int add\"}", "read_file",
              "{\"path\":\"add.c\"}");
    mock_call(box->mock, "edit_file",
              "{\"path\":\"add.c\",\"old_string\":\"a - b\",\"new_string\":\"a + b\"}", WRITE_NEW);
    mock_call(box->mock, "run_shell", test);
    mock_say(box->mock, "Fixed.");
    struct program *run = levi(box, "run", "app", "Fix it", "--yes", "--allow", "unconfined");
    expect_same(expect_ok(run), "Fixed.\n");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "FAIL add");
    expect_contains(mock_tool_result(mock_chat(box->mock, 3)), "return a - b");
    expect_contains(mock_tool_result(mock_chat(box->mock, 5)), "PASS add");
    expect_contains(run->err, "../test]\nFAIL add\n[search_files int add]\n[read_file add.c]\n");
    expect_contains(run->err, "Changed 2 files, +3 -1. Undo does not cover what commands did.\n"
                              "  changed  add.c  +1 -1\n  created  new.txt  +2 -0\n");
    expect_contains(run->err, "To undo: levi runs 1 --undo");

    levi_ok(box, "runs", "1", "--undo");
    expect_same(sandbox_read(box, "app/add.c"), source);
    cr_assert_null(sandbox_read(box, "app/new.txt"));
}

Test(run, without_consent_it_changes_nothing_and_says_so)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    mock_call(box->mock, WRITE_NEW);
    mock_say(box->mock, "I have written it.");
    struct program *run = levi_piped(box, "a log\n", "run", "app", "Look", "here");
    expect_ok(run);
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "Look here\n\na log\n");
    expect_contains(run->err, "No file was changed.\n");
    expect_lacks(run->err, "undo");
    cr_assert_null(sandbox_read(box, "app/new.txt"));
}

Test(run, json_ends_with_the_run_and_its_files)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "shell: true");
    mock_call(box->mock, WRITE_NEW, "run_shell", "{\"command\":\"echo hi\"}");
    mock_say(box->mock, "Done.");
    const char *out = levi_ok(box, "run", "app", "Go", "--json", "--yes", "--allow", "unconfined");
    expect_contains(out, "{\"type\":\"output\",\"text\":\"hi\\n\"}\n");
    expect_contains(out, "\"run\":1,\"files\":[{\"path\":\"new.txt\",\"change\":\"created\"");
}

Test(run, bad_input_is_refused_by_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(levi(box, "run", "app", "Go"), 1, "Projects tab");
    add_project(box, "");
    expect_failure(levi(box, "run", "apps", "Go"), 1, "did you mean \"app\"");
    expect_failure(levi(box, "run", "app"), 2, "give a message");
    expect_failure(levi(box, "run", "app", "Go", "-p", "nobody"), 1, "nobody");
    expect_failure(levi(box, "run", "app", "Go", "--continue"), 1, "no conversation to continue");
}

Test(run, it_is_refused_before_it_starts_without_a_key_or_tools)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    add_provider(box, "kind: openai, key_env: NO_SUCH_KEY");
    add_persona(box, "provider: v");
    expect_failure(levi(box, "run", "app", "Go", "-p", "p"), 1, "NO_SUCH_KEY");
    add_persona(box, "provider: echo");
    expect_failure(levi(box, "run", "app", "Go", "-p", "p"), 1, "cannot use tools");
    add_persona(box, "capabilities: {mode: allow, tools: [time.now]}");
    expect_failure(levi(box, "run", "app", "Go", "-p", "p"), 1, "may use no tools");
    cr_assert_eq(mock_chats(box->mock), 0);
    expect_rows(box, "SELECT (SELECT count(*) FROM runs), count(*) FROM conversations", "0|0");
}

Test(run, it_never_asks_again_without_tools)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    mock_queue(box->mock,
               (struct mock_reply){
                   400, .body = "{\"error\":{\"message\":\"mock does not support tools\"}}"});
    for (int i = 0; i < 2; i++)
        expect_failure(levi(box, "run", "app", "Go"), 1, "cannot use tools");
    cr_assert_eq(mock_chats(box->mock), 1);
}

Test(run, conversations_go_on_only_where_they_began)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "prompt: Be brief.");
    add_project(box, "persona: p");
    for (int i = 0; i < 4; i++)
        mock_say(box->mock, "Yes.");
    levi_ok(box, "ask", "-p", "p", "plain");
    levi_ok(box, "run", "app", "coding");
    levi_ok(box, "ask", "--continue", "more");
    levi_ok(box, "run", "app", "--continue", "more");
    const struct mock_request *plain = mock_chat(box->mock, 3), *coding = mock_chat(box->mock, 4);
    expect_contains(plain->body.data, "\"plain\"");
    cr_assert(!mock_offered(plain, "run_shell") && !mock_offered(plain, "read_file"));
    expect_contains(coding->body.data, "\"coding\"");
    expect_same(mock_system(coding), "Be brief.\n");
    cr_assert(mock_offered(coding, "read_file"));
}

Test(run, output_comes_as_it_is_written_and_a_signal_ends_the_run_cleanly)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "shell: true");
    for (size_t i = 0; i < COUNT(signals); i++) {
        mock_call(box->mock, "run_shell", "{\"command\":\"echo $((6 * 7))th; sleep 100\"}");
        struct program *run =
            levi_start(box, NULL, "run", "app", "Go", "--yes", "--allow", "unconfined");
        expect_output(run, "42th");
        program_signal(run, signals[i]);
        expect_failure(run, 1, "cancelled\nNo file was changed, unless by a command.");
    }
    expect_rows(box, "SELECT DISTINCT status FROM runs", "cancelled");
}

Test(run, ctrl_c_at_a_question_ends_it_without_enter)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    mock_call(box->mock, WRITE_NEW);
    mock_say_paused(box->mock, "", "Too late.");
    AUTO_HUD struct hud *hud = levi_on_tty(box, 80, 24, "run", "app", "Go");
    expect_text(hud, "Allow it?");
    hud_signal(hud, SIGINT);
    expect_text(hud, "No file was changed.");
    expect_exit(hud, 1);
}

Test(run, a_folder_becomes_a_project_once_and_a_mistyped_name_never)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "shell: true");
    sandbox_write(box, "other/app/a", "");
    mock_call(box->mock, WRITE_NEW);
    for (int i = 0; i < 3; i++)
        mock_say(box->mock, "Done.");
    expect_failure(sandbox_shell(box, "cd other/app; levi run . Go --yes"), 0, "project \"app-2\"");
    expect_same(sandbox_read(box, "other/app/new.txt"), "a\nb\n");
    cr_assert_not(mock_offered(mock_chat(box->mock, 1), "run_shell"));
    levi_ok(box, "run", "other/app/", "Again");
    levi_ok(box, "run", "./app", "Go");
    cr_assert(mock_offered(mock_chat(box->mock, 4), "run_shell"));
    expect_failure(levi(box, "run", "other", "Go"), 1, "or a folder such as");
    expect_failure(levi(box, "run", ".", "Go"), 1, "whole home folder");
    expect_failure(levi(box, "run", "./absent", "Go"), 1, "No such file");
    expect_same(sandbox_query(box, "SELECT count(*) FROM documents WHERE type = 'project'"), "2");
}
