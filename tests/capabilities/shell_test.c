/* run_shell without bubblewrap. tests/interop/jail_test.c has it with. */
#include "tests/capabilities/shell.h"

#include "tests/support/dice.h"

#define KEY "sk-test-0123456789abcdefghij"

static struct sandbox *open_project(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_BWRAP", "/nonexistent");
    project_at(box, "p", "shell: true\n");
    return box;
}

static struct program *start(struct sandbox *box, const char *command)
{
    return call_shell(box, command_json(box, command), "--allow", "unconfined");
}

static const char *output_of(struct sandbox *box, const char *command)
{
    return result_text(start(box, command), "output");
}

static const char *recorded(struct sandbox *box)
{
    return sandbox_query(box, "SELECT group_concat(data ->> 'text', '') " OUTPUT_EVENTS
                              " AND run = (SELECT max(id) FROM runs)");
}

Test(run_shell, it_is_off_until_the_project_turns_it_on)
{
    AUTO_BOX struct sandbox *box = open_project();
    project_at(box, "p", "");
    struct program *program = program_wait(start(box, "touch ran"));
    cr_assert_eq(program->status, 1);
    expect_contains(sandbox_format(box, "%s%s", program->out, program->err), "`shell: true`");
    cr_assert_null(sandbox_read(box, "p/ran"));
}

Test(run_shell, yes_does_not_cover_an_unconfined_command)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_failure(
        levi(box, "call", "--project", "p", "--yes", "run_shell", command_json(box, "touch ran")),
        1, "--allow unconfined");
    cr_assert_null(sandbox_read(box, "p/ran"));
    expect_contains(levi(box, "doctor")->out, "would be unconfined: LEVI_BWRAP");
}

Test(run_shell, the_hold_shows_the_command_and_it_has_no_terminal_or_input)
{
    AUTO_BOX struct sandbox *box = open_project();
    AUTO_HUD struct hud *tty =
        levi_on_tty(box, 200, 50, "call", "--project", "p", "run_shell",
                    command_json(box, "cat\n(: </dev/tty) 2>/dev/null || echo no $((6*7))"));
    expect_text(tty, "$ cat\n> (:");
    expect_text(tty, "UNCONFINED, because LEVI_BWRAP");
    expect_text(tty, "Allow it?");
    type(tty, "y\n");
    expect_text(tty, "no 42");
    expect_exit(tty, 0);
}

Test(run_shell, a_bubblewrap_that_does_not_work_holds_again)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "LEVI_BWRAP", sandbox_script(box, "bwrap", "echo no namespaces >&2; exit 1"));
    const char *json = command_json(box, "echo >ran");
    expect_failure(levi(box, "call", "--project", "p", "--yes", "run_shell", json), 1,
                   "does not work here (no namespaces)");
    cr_assert_null(sandbox_read(box, "p/ran"));
    expect_ok(call_shell(box, json, "--yes", "--allow", "unconfined"));
    expect_same(sandbox_read(box, "p/ran"), "\n");
}

Test(run_shell, a_sandbox_that_does_not_start_never_falls_back)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(
        box, "LEVI_BWRAP",
        sandbox_script(box, "bwrap", "case $* in *--chdir*) echo no mount >&2; exit 1; esac"));
    expect_failure(levi(box, "call", "--project", "p", "--yes", "--allow", "unconfined",
                        "run_shell", command_json(box, "echo >ran")),
                   1, "the sandbox did not start: no mount");
    cr_assert_null(sandbox_read(box, "p/ran"));
}

Test(run_shell, bubblewrap_is_never_taken_from_the_project)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "LEVI_BWRAP",
                sandbox_script(box, "p/bwrap", sandbox_format(box, "echo >%s/ran", box->home)));
    expect_same(output_of(box, "echo a"), "a\n");
    expect_contains(sandbox_query(box, "SELECT * FROM holds"), "is inside the project");
    sandbox_set(box, "LEVI_BWRAP", NULL);
    sandbox_set(box, "PATH", sandbox_format(box, "%s/p:/usr/bin:/bin", box->home));
    expect_ok(call_shell(box, command_json(box, "true"), "--yes", "--allow", "unconfined"));
    cr_assert_null(sandbox_read(box, "ran"));
}

Test(run_shell, a_failing_command_is_a_result_with_both_streams_in_order)
{
    AUTO_BOX struct sandbox *box = open_project();
    AUTO_JSON cJSON *result =
        json_parse(expect_ok(start(box, "cat README; echo b >&2; printf 'c\\377'; exit 3")), NULL);
    expect_json(result, "{\"ok\":true,\"status\":3,\"output\":\"hello\\nb\\nc\\ufffd\"}");
}

Test(run_shell, it_gets_the_settings_of_a_build_and_no_keys)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "OPENAI_API_KEY", KEY);
    sandbox_set(box, "DEPLOY", "something");
    sandbox_set(box, "CFLAGS", "-DKEY=" KEY);
    sandbox_set(box, "CC", "clang");
    const char *seen = output_of(box, "env");
    expect_contains(seen, "CC=clang\n");
    expect_contains(seen, "\nPATH=");
    for (const char *const *name = WORDS("OPENAI", "DEPLOY", "CFLAGS", "LEVI_HOME"); *name; name++)
        expect_lacks(seen, *name);
}

Test(run_shell, keys_and_characters_survive_being_cut_anywhere)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "OPENAI_API_KEY", KEY);
    static const char text[] = "日本" KEY "é sk-te" KEY "語 sk-";
    struct dice dice = {8};
    for (int round = 0; round < 3; round++) {
        AUTO_BUF struct buf script = {0};
        for (size_t at = 0; at < sizeof text - 1; at++)
            buf_format(&script, "printf '\\%03o'\n%s", (unsigned char)text[at],
                       dice_roll(&dice, 4) ? "" : "sleep 0.02\n");
        expect_same(output_of(box, script.data), "日本[key]é sk-te[key]語 sk-");
        expect_same(recorded(box), "日本[key]é sk-te[key]語 sk-");
    }
}

Test(run_shell, a_key_that_begins_another_or_ends_as_it_begins_is_hidden_whole)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "OPENAI_API_KEY", KEY);
    sandbox_set(box, "GROQ_API_KEY", KEY "-more-sk");
    expect_same(output_of(box, "for p in " KEY " -more-sk ' ' " KEY "-mo ' ' " KEY
                               "; do printf %s \"$p\"; sleep 0.05; done"),
                "[key] [key]-mo [key]");
}

Test(run_shell, long_output_gives_its_head_and_tail_and_a_bounded_record)
{
    AUTO_BOX struct sandbox *box = open_project();
    const char *output = output_of(box, "seq 20000");
    cr_assert(text_starts(output, "1\n2\n"));
    expect_contains(output, "\n[92510 bytes left out]\n");
    expect_contains(output, "\n19999\n20000\n");
    expect_same(recorded(box), expect_ok(sandbox_shell(box, "seq 20000")));

    output = output_of(box, "yes 日本語 | head -c 20000000; echo END");
    cr_assert_lt(strlen(output), 17000);
    expect_lacks(output, "\xef\xbf\xbd");
    expect_contains(recorded(box), "END\n");
    cr_assert_lt(strlen(recorded(box)), 500000);
    expect_rows(box, "SELECT max(length(CAST(data ->> 'text' AS BLOB))) <= 16384 " OUTPUT_EVENTS,
                "1");
}

Test(run_shell, what_it_leaves_behind_dies_when_it_exits)
{
    AUTO_BOX struct sandbox *box = open_project();
    int pipe = open_pipe(box);
    expect_same(output_of(box, LINGER), "lingering\n");
    expect_nothing_lingers(pipe);
}

Test(run_shell, it_dies_at_its_time_limit)
{
    AUTO_BOX struct sandbox *box = open_project();
    int pipe = open_pipe(box);
    const char *json = "{\"command\":\"" LINGER "wait\",\"timeout\":1}";
    struct program *program = call_shell(box, json, "--allow", "unconfined");
    expect_contains(result_text(program, "note"), "time limit of 1 s");
    expect_nothing_lingers(pipe);
}

Test(run_shell, it_streams_and_dies_with_levi)
{
    for (const int *number = (const int[]){SIGINT, SIGHUP, SIGTERM, SIGKILL, 0}; *number;
         number++) {
        AUTO_BOX struct sandbox *box = open_project();
        int pipe = open_pipe(box);
        struct program *program = start(box, LINGER "wait");
        expect_lingering(box);
        program_signal(program, *number);
        expect_nothing_lingers(pipe);
    }
}

Test(run_shell, bad_arguments_are_refused)
{
    AUTO_BOX struct sandbox *box = open_project();
    for (const char *const *json = WORDS("{\"command\":\" \"}", "{\"command\":\"a\\u0000b\"}",
                                         "{\"command\":\"true\",\"timeout\":0}");
         *json; json++)
        cr_assert_neq(program_wait(call_shell(box, *json, "--allow", "unconfined"))->status, 0);
    expect_rows(box, "SELECT count(*) FROM holds", "0");
}

Test(run_shell, it_is_offered_only_when_on)
{
    AUTO_BOX struct sandbox *box = open_project();
    for (int on = 1; on >= 0; on--) {
        project_at(box, "p", on ? "shell: true\n" : "");
        int chat = mock_say(box->mock, "Done.");
        levi_ok(box, "run", "p", "Go");
        cr_assert_eq(mock_offered(mock_chat(box->mock, chat), "run_shell"), on);
    }
}

Test(run_shell, it_dies_when_a_run_is_cancelled_or_its_link_drops)
{
    for (int drop = 0; drop < 2; drop++) {
        AUTO_BOX struct sandbox *box = open_project();
        int pipe = open_pipe(box);
        mock_call(box->mock, "run_shell", command_json(box, LINGER "wait"));
        AUTO_HUD struct hud *tty =
            levi_on_tty(box, 80, 24, "run", "p", "Go", "--allow", "unconfined");
        expect_lingering(box);
        if (drop)
            hud_hang_up(tty);
        else
            press(tty, "ctrl+c");
        expect_nothing_lingers(pipe);
    }
}
