#include <signal.h>

#include "tests/support/automations.h"
#include "tests/support/hud.h"

#define MARKS(kind) "actions: [{type: tool, props: {tool: mark, arguments: {kind: " kind "}}}]"

Test(firings, each_result_feeds_the_next_and_the_whole_is_a_run)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "relay",
                    ON_MARKER("go") "actions: ["
                                    "{type: ask, props: {persona: guide, message: '{event.note}'}},"
                                    "{type: notify, props: {text: '{result.text}/{event.by}'}}]");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    mock_say(box->mock, "{event.kind}");
    expect_contains(set_marker(box, "go", "Say {automation}"), "Marked");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "Say {automation}");
    expect_output(served->program, "{event.kind}/operator");
    expect_firings(box, "done");
    expect_contains(levi_ok(box, "runs", "--kind", "firing"), "relay");
    const char *shown = levi_ok(box, "runs", sandbox_query(box, "SELECT run FROM firings"));
    expect_contains(shown, "by marker");
    expect_contains(shown, "2 notify");
}

Test(firings, a_failed_step_ends_it_and_is_told_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a",
                    ON_MARKER("go") "actions: [{type: tool, props: {tool: time.wait}},"
                                    "{type: notify, props: {text: went on}}]");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    set_marker(box, "go", "");
    set_marker(box, "go", "");
    expect_firings(box, "failed failed");
    expect_output(served->program, "automation \"a\" failed at step 1, tool");
    expect_lacks(strstr(served->program->err, "failed at") + 1, "failed at");
    expect_lacks(served->program->err, "went on");
}

Test(firings, an_undeclared_marker_is_refused_and_an_import_declares_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("built") NOTIFY("x"));
    expect_ok(levi_piped(box, "{type: automation, name: b, " ON_MARKER("new") NOTIFY("alive") "}",
                         "import", "-"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_failure(levi(box, "call", "mark", "{\"kind\": \"new\"}"), 1, "the kinds are built\n");
    levi_ok(box, "approve", "automation", "b", "--yes");
    set_marker(box, "new", "");
    expect_output(served->program, "alive");
}

Test(firings, an_app_learns_nothing_of_who_listens)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "secret-plan", ON_MARKER("built") NOTIFY("from {event.by}"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "ci", "adapters:mark");
    const char *refusal = served_post(served, "/api/adapters/mark", "{\"kind\": \"x\"}")->text;
    expect_contains(refusal, "not a declared kind");
    expect_lacks(refusal, "built");
    expect_lacks(served_post(served, "/api/adapters/mark", "{\"kind\": \"built\"}")->text, "fired");
    expect_output(served->program, "from ci");
}

Test(firings, they_wait_in_order_and_outlast_a_kill_without_firing_twice)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") ASK("{event.note}"));
    expect_contains(set_marker(box, "go", "first"), "since levi serve is not running");
    set_marker(box, "go", "second");
    expect_firings(box, "waiting waiting");
    mock_say_paused(box->mock, "a", "b");
    mock_say(box->mock, "Done.");
    AUTO_SERVED struct served *one = served_start(box, NULL);
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "first");
    SERVE(box, two);
    expect_firings(box, "running waiting");
    program_signal(one->program, SIGKILL);
    program_wait(one->program);
    expect_firings(box, "interrupted done");
    expect_same(mock_user_text(mock_chat(box->mock, 2)), "second");
    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(firings, by_hand_it_runs_in_a_server_if_there_is_one_and_otherwise_here)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") NOTIFY("by hand"));
    struct program *alone = levi(box, "call", "--yes", "automation.fire", "{\"name\": \"a\"}");
    expect_output(alone, "by hand");
    expect_firings(box, "done");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    levi_ok(box, "call", "--yes", "automation.fire", "{\"name\": \"a\"}");
    expect_output(served->program, "by hand");
    expect_firings(box, "done done");
}

Test(firings, one_whose_process_was_killed_reads_as_interrupted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") ASK("x"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    mock_say_paused(box->mock, "a", "b");
    set_marker(box, "go", "");
    mock_chat(box->mock, 1);
    program_signal(served->program, SIGKILL);
    program_wait(served->program);
    expect_contains(levi_ok(box, "call", "automation.history"), "interrupted");
    expect_contains(levi_ok(box, "call", "automation.list"), "unarmed");
    expect_lacks(levi_ok(box, "runs"), "running");
}

Test(firings, two_huds_fire_a_marker_once_and_a_server_leaves_it_to_them)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", "runtime: client, " ON_MARKER("go") NOTIFY("x"));
    SERVE(box, served);
    expect_contains(set_marker(box, "go", ""), "no HUD is open");
    AUTO_HUD __attribute__((unused)) struct hud *one = hud_start(box, 80, 24, "--persona", "guide");
    AUTO_HUD __attribute__((unused)) struct hud *two = hud_start(box, 80, 24, "--persona", "guide");
    expect_rows(box, "SELECT count(*) FROM state WHERE key LIKE 'armed 2 %'", "2");
    set_marker(box, "go", "");
    expect_firings(box, "done done");
    expect_rows(box, "SELECT count(*) FROM firings, state WHERE state.key = 'armed 2 ' || owner",
                "2");
}

Test(firings, stopping_cancels_the_running_one_and_those_that_wait)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") ASK("x"));
    SERVE(box, served);
    mock_say_paused(box->mock, "a", "b");
    set_marker(box, "go", "");
    set_marker(box, "go", "");
    mock_chat(box->mock, 1);
    save_automation(box, "a", "stopped: true, " ON_MARKER("go") ASK("x"));
    expect_firings(box, "cancelled cancelled");
    expect_abandoned(box->mock, 1);
    expect_contains(set_marker(box, "go", ""), "stopped");
}

Test(firings, a_consequential_call_holds_unless_it_is_unattended)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "{type: functioncall, name: touch, description: x, consequence: "
                         "consequential, executor: {kind: adapter, ref: time.now}}",
                         "import", "--trust", "-"));
#define TOUCH ON_MARKER("go") CALL("touch")
    save_automation(box, "a", TOUCH);
    SERVE(box, served);
    set_marker(box, "go", "");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
    expect_contains(levi_ok(box, "holds"), "automation");
    levi_ok(box, "holds", "1", "no");
    expect_firings(box, "failed");
    save_automation(box, "a", "unattended: true, " TOUCH);
    set_marker(box, "go", "");
    expect_firings(box, "failed done");
    expect_rows(box, "SELECT answer FROM holds WHERE id = 2", "--yes");
}

Test(firings, a_loop_through_markers_is_cut_off_across_processes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "ping", ON_MARKER("ping") MARKS("pong"));
    save_automation(box, "pong", ON_MARKER("pong") MARKS("ping"));
    SERVE(box, one);
    SERVE(box, two);
    set_marker(box, "ping", "");
    expect_firings(box, "done done cut");
    expect_rows(box, "SELECT why FROM firings WHERE status = 'cut'", "a loop: ping > pong > ping");
    set_marker(box, "ping", "");
    expect_firings(box, "done done cut done done");
    expect_rows(box, "SELECT count FROM firings WHERE status = 'cut'", "2");
}

Test(firings, a_loop_through_a_command_that_runs_levi_is_cut_off)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_command(box, "again",
                 sandbox_format(box,
                                "LEVI_HOME=%s OLLAMA_HOST=%s %s call mark '{\"kind\": \"go\"}'",
                                box->levi_home, mock_origin(box->mock), box->levi));
    save_automation(box, "a", "unattended: true, " ON_MARKER("go") CALL("again"));
    SERVE(box, served);
    set_marker(box, "go", "");
    expect_firings(box, "done cut");
}

Test(firings, a_persona_that_marks_what_woke_it_is_told_of_the_loop)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{type: persona, name: guide, prompt: x, functioncalls: [mark]}",
                         "import", "--trust", "--replace", "-"));
    save_automation(box, "a", ON_MARKER("go") ASK("x"));
    SERVE(box, served);
    mock_call(box->mock, "mark", "{\"kind\": \"go\"}");
    mock_say(box->mock, "Done.");
    set_marker(box, "go", "");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "a loop: a > a");
    expect_firings(box, "done cut");
}

Test(firings, a_loop_through_a_finished_turn_is_cut_off)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "again", "trigger: {type: run, props: {persona: guide}}, " ASK("More?"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    mock_say(box->mock, "One.");
    mock_say(box->mock, "Two.");
    levi_ok(box, "ask", "-p", "guide", "Hi");
    expect_output(served->program, "automation \"again\" was cut off: a loop: again > again");
    expect_firings(box, "done cut");
    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(firings, a_storm_and_a_full_queue_are_cut_off)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "ci", "");
#define HOOK "trigger: {type: webhook, props: {app: ci}}, "
    save_automation(box, "quick", "max_per_minute: 2, " HOOK NOTIFY("x"));
    for (int i = 0; i < 5; i++)
        expect_status(served_post(served, "/hooks/quick", ""), i < 2 ? 202 : 429);
    expect_firings(box, "done done cut");
    expect_rows(box, "SELECT count FROM firings WHERE status = 'cut'", "3");
    expect_output(served->program, "cut off: a storm: more than 2 firings in a minute");

    save_automation(box, "slow", "max_per_minute: 1000, " HOOK ASK("x"));
    mock_say_paused(box->mock, "a", "b");
    for (int i = 0; i < 101; i++)
        expect_status(served_post(served, "/hooks/slow", ""), 202);
    expect_contains(served_post(served, "/hooks/slow", "")->text, "its queue is full");
}

Test(firings, one_that_waited_for_a_day_is_dropped)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") NOTIFY("x"));
    set_marker(box, "go", "");
    sandbox_query(box, "UPDATE firings SET time = time - 25 * 3600000");
    set_marker(box, "go", "");
    SERVE(box, served);
    expect_firings(box, "cancelled done");
}

Test(firings, the_history_keeps_the_latest)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", ON_MARKER("go") NOTIFY("x"));
    sandbox_query(box, "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 300)"
                       " INSERT INTO firings(automation, time, ended, status, source) SELECT id, i,"
                       " i, 'done', 'hand' FROM n, documents WHERE type = 'automation'");
    set_marker(box, "go", "");
    expect_rows(box, "SELECT count(*), max(id) FROM firings", "200|301");
}
