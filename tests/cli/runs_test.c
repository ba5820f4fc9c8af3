#include "tests/cli/asking.h"
#include "tests/support/hud.h"

static void ask(struct sandbox *box, const char *text)
{
    mock_say(box->mock, "Yes.");
    levi_ok(box, "ask", "-p", "p", text);
}

Test(runs, filters_combine_and_totals_agree_with_spend)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, "kind: compatible, price_input: 1000, price_output: 2000");
    add_persona(box, "provider: v");
    ask(box, "About apples");
    ask(box, "About pears");
    levi_ok(box, "call", "time_now");

    const char *found = levi_ok(box, "runs", "-p", "p", "--status", "done", "--search", "APPLE");
    expect_contains(found, "15 tok  $0.0180");
    expect_lacks(found, "pears");
    expect_lacks(levi_ok(box, "runs", "--kind", "call"), "About");
    expect_contains(levi_ok(box, "runs", "1"), "12 in, 3 out: Yes.");
    expect_contains(levi_ok(box, "runs", "--spend"), "30 tok  $0.0360");
    expect_failure(levi(box, "runs", "--status", "odd"), 2, "use one of running");
    expect_failure(levi(box, "runs", "9"), 1, "there is no run 9");
}

Test(runs, a_firing_and_its_turn_name_their_automation)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "prompt: Hi");
    expect_ok(levi_piped(
        box,
        "{type: automation, name: nightly, trigger: {type: cron, props: {schedule: '0 3 * * *'}},"
        " actions: [{type: ask, props: {persona: p, message: Sum up}}]}",
        "import", "--trust", "-"));
    mock_say(box->mock, "Quiet.");
    levi_ok(box, "call", "automation.fire", "{\"name\":\"nightly\"}", "--yes");
    AUTO_JSON cJSON *firings = json_parse(levi_ok(box, "runs", "--kind", "firing", "--json"), NULL);
    cr_assert_eq(json_count(firings), 1);
    expect_same(json_text(json_first(firings), "for"), "automation nightly");
    const char *timeline =
        levi_ok(box, "runs", sandbox_format(box, "%ld", json_long(json_first(firings), "id", 0)));
    expect_contains(timeline, "fired    by ");
    expect_contains(timeline, "step     1 ask");
    expect_contains(levi_ok(box, "runs", "--kind", "turn"), "[automation nightly] Sum up");
}

Test(runs, a_follower_sees_a_run_end_or_die)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "prompt: Hi");
    for (int chat = 1; chat <= 2; chat++) {
        mock_say_paused(box->mock, "Half", " done.");
        struct program *asking = levi_start(box, NULL, "ask", "-p", "p", "Go");
        expect_output(asking, "Half");
        struct program *live = levi_start(box, NULL, "runs", chat == 1 ? "1" : "2", "--live");
        expect_output(live, "request");
        if (chat == 1)
            mock_release(box->mock, chat);
        else
            crash(asking);
        expect_contains(expect_ok(live), chat == 1 ? "Half done." : "interrupted");
    }
    expect_contains(levi_ok(box, "runs", "--status", "interrupted"), "cost unknown");
    expect_same(levi_ok(box, "runs", "--status", "running"), "");
}

Test(runs, pruning_spares_what_runs_and_refills_no_cap)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "prompt: Zebra");
    ask(box, "One");
    sandbox_query(box, "INSERT INTO edits VALUES(NULL, 1, '/', 'a', 0, NULL, NULL, 'x')");
    add_persona(box, "prompt: Yak");
    mock_say_paused(box->mock, "Half", " done.");
    expect_output(levi_start(box, NULL, "ask", "-p", "p", "Two"), "Half");

    expect_failure(levi(box, "runs", "--prune", "0"), 1, "The edits of 1 can then no longer");
    expect_failure(levi(box, "runs", "--prune", "0", "-p", "p", "--yes"), 2, "filters");
    expect_same(levi_ok(box, "runs", "--prune", "1", "--yes"), "Pruned 0 runs.\n");
    expect_same(levi_ok(box, "runs", "--prune", "0", "--yes"), "Pruned 1 run.\n");

    expect_rows(box, "SELECT id FROM runs UNION SELECT run FROM events UNION SELECT run FROM edits",
                "2");
    expect_rows(box, "SELECT sum(data LIKE '%Zebra%'), sum(data LIKE '%Yak%') FROM blobs", "0|1");
    expect_rows(box, "SELECT tokens FROM spend WHERE run = 1", "15");
}

Test(runs, a_trial_is_recorded_with_its_canned_calls)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "trials: [{ask: When, expect: {contains: Noon}}]");
    mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "Noon.");
    levi_ok(box, "test", "p");

    expect_contains(levi_ok(box, "runs", "--kind", "trial"), "When");
    expect_contains(levi_ok(box, "runs", "1"), "call     time_now");
    expect_contains(levi_ok(box, "runs", "1"), "verdict  pass");
}

Test(runs, a_terminal_gets_headings_and_rows_that_fit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "prompt: Hi");
    ask(box, "Tell me all that is known about the growing of apples on a northern slope");
    AUTO_HUD struct hud *hud = levi_on_tty(box, 80, 24, "runs");
    expect_exit(hud, 0);
    expect_text(hud, "ASKED\n1 ");
    expect_text(hud, "...\n");
    expect_contains(levi_ok(box, "runs"), "northern slope");
}

Test(runs, a_tools_time_leaves_out_the_wait_for_an_answer)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "call", "time_now");
    sandbox_query(box, "INSERT INTO events(run, time, kind, data) VALUES"
                       " (1, 1000, 'hold', json_object('hold', 7)),"
                       " (1, 9000, 'answer', json_object('hold', 7, 'answer', 'yes')),"
                       " (1, 9025, 'result', json_object('hold', 7, 'tool', 'slow', 'ms', 8025))");
    expect_contains(levi_ok(box, "runs", "1"), "slow in 25ms");
}
