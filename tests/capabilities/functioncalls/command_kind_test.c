#include <signal.h>

#include "tests/capabilities/functioncalls/calling.h"
#include "tests/cli/asking.h"
#include "tests/support/hud.h"

Test(command_kind, arguments_come_as_json_on_stdin_and_json_comes_back_parsed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_tool(box, "executor: {kind: command, ref: cat, defaults: {b: 2}}"));
    expect_failure(call_tool(box, "t", "{}"), 1, "to call t, which runs cat needs");
    expect_member(levi(box, "call", "--yes", "t", "{\"a\":\"x\\u0000\\n\"}"), "json",
                  "{'a':'x\\u0000\\n','b':2}");

    AUTO_HUD struct hud *hud = levi_on_tty(box, 80, 24, "call", "t");
    expect_text(hud, "[\"cat\"]\nwith the defaults, its input is {\"b\":2}");
}

Test(command_kind, an_argument_is_one_word_and_never_an_option)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_script(box, "words", "printf '<%s>' \"$@\"");
    routine_tool(box, "parameters: {properties: {a: {}, b: {}, c: {}}}\n"
                      "executor: {kind: command, argv: [~/words, {a}, '--b={b}', --, {c}]}");
    expect_member(call_tool(box, "t", "{'a':'x; $(echo y) *','b':-1,'c':['-r','s t']}"), "text",
                  "'<x; $(echo y) *><--b=-1><--><-r><s t>'");
    expect_member(call_tool(box, "t", "{'a':null}"), "text", "'<-->'");
    expect_failure(call_tool(box, "t", "{'a':'--help'}"), 1, "{a} cannot start with a dash");
    expect_failure(call_tool(box, "t", "{'a':['x','-y']}"), 1, "cannot start with a dash");
    expect_failure(call_tool(box, "t", "{'a':'x\\u0000'}"), 1, "without a NUL");

    routine_tool(box, "executor: {kind: command, argv: [sh, -c, 'x=1; printf ${x}$1', sh, {a}]}");
    expect_member(call_tool(box, "t", "{'a':'$x'}"), "text", "'1$x'");
}

Test(command_kind, it_gets_only_the_keys_that_it_names)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "MINE", "my-own-secret");
    sandbox_set(box, "OTHER_TOKEN", "another-secret");
    sandbox_script(box, "tool", "env >seen; echo $TOKEN");
    routine_tool(box, "executor: {kind: command, ref: ./tool, env: {TOKEN: '${MINE}', N: 1}}");
    expect_member(call_tool(box, "t", "{}"), "text", "'[key]\\n'");
    expect_contains(sandbox_read(box, "seen"), "TOKEN=my-own-secret\n");
    expect_contains(sandbox_read(box, "seen"), "N=1\n");
    expect_lacks(sandbox_read(box, "seen"), "another-secret");

    sandbox_set(box, "MINE", NULL);
    expect_failure(call_tool(box, "t", "{}"), 1, "MINE is not set");
}

Test(command_kind, failures_and_limits_are_explained)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    routine_tool(box, "executor: {kind: command, ref: ./tool, max_bytes: 4}");
    expect_failure(call_tool(box, "t", "{}"), 1, "Not done: cannot run ./tool");
    sandbox_script(box, "tool", "echo 1234567; echo no such row >&2; exit 3");
    expect_failure(call_tool(box, "t", "{}"), 1,
                   "Failed: ./tool exited with status 3: no such row\n"
                   "The start of its output:\n1234\n");
    sandbox_script(box, "tool", "echo [1,2,3]; echo careful >&2");
    struct program *call = call_tool(box, "t", "{}");
    expect_member(call, "text", "'[1,2'");
    expect_member(call, "truncated", "true");
    expect_member(call, "stderr", "'careful'");
    routine_tool(box, "executor: {kind: command, argv: [sleep, 600], timeout: 0.1}");
    expect_failure(call_tool(box, "t", "{}"), 1, "Failed: sleep did not finish within 0.1 seconds");
}

Test(command_kind, a_hung_one_leaves_the_keys_alive_and_a_cancel_kills_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_script(box, "tool", "echo $$ >pid.new; mv pid.new pid; exec sleep 600");
    routine_tool(box, "executor: {kind: command, ref: ./tool}");
    add_persona(box, "functioncalls: [t]");
    mock_call(box->mock, "t", "{}");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    type(hud, "Go\r");
    for (int64_t since = 0; !sandbox_read(box, "pid");)
        cr_assert(check_patient(&since));
    type(hud, "still here");
    expect_text(hud, "still here");
    press(hud, "ctrl+c");
    pid_t pid = (pid_t)strtol(sandbox_read(box, "pid"), NULL, 10);
    for (int64_t since = 0; kill(pid, 0) == 0;)
        cr_assert(check_patient(&since));
}

Test(command_kind, the_words_around_code_are_still_templates)
{
    static const char *const argvs[] = {
        "./awk, -v, 'n={a}', '{print}'", "./awk, -f, x.awk, {a}",      "./perl, -e, '{print}', {a}",
        "./python3, -m, tool, -c, {a}",  "./bash, ./tool.sh, -c, {a}", "./node, --eval=1, {a}",
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(argvs); i++) {
        sandbox_script(box, sandbox_format(box, "%.*s", (int)strcspn(argvs[i], ","), argvs[i]),
                       "echo \"$@\"");
        expect_ok(import_tool(
            box, sandbox_format(box, "executor: {kind: command, argv: [%s]}", argvs[i])));
        expect_contains(levi_ok(box, "call", "--yes", "t", "{\"a\":\"given\"}"), "given");
    }
}

Test(command_kind, no_word_slides_into_the_place_of_an_absent_value)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    routine_tool(box, "parameters: {properties: {a: {}, b: {}, c: {}}}\n"
                      "executor: {kind: command, argv: [echo, -x, '--c={c}', --name, {a}, {b}]}");
    expect_failure(call_tool(box, "t", "{'b':'file'}"), 1, "{a} is needed, or --name could take");
    expect_failure(call_tool(box, "t", "{'a':[],'b':'file'}"), 1, "{a} is needed");
    expect_member(call_tool(box, "t", "{'a':'n'}"), "text", "'-x --name n\\n'");
    expect_member(call_tool(box, "t", "{}"), "text", "'-x --name\\n'");
}

Test(command_kind, names_that_differ_only_in_punctuation_each_run_their_own)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(
        box,
        "{type: functioncall, name: a.b, executor: {kind: command, argv: [echo, dot]}}\n---\n"
        "{type: functioncall, name: a_b, executor: {kind: command, argv: [echo, line]}}",
        "import", "--trust", "-"));
    expect_contains(levi_ok(box, "call", "--yes", "a.b"), "dot");
    expect_contains(levi_ok(box, "call", "--yes", "a_b"), "line");
}

Test(command_kind, a_key_among_the_arguments_is_not_stored_with_the_hold)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "OPENAI_API_KEY", "my-own-secret");
    expect_ok(import_tool(box, "executor: {kind: command, argv: [echo, {a}]}"));
    levi_ok(box, "call", "--yes", "t", "{\"a\":\"my-own-secret\"}");
    expect_same(sandbox_query(box, "SELECT json_extract(shown, '$.arguments.a') FROM holds"),
                "[key]");
}
