#include <signal.h>

#include "tests/support/hud.h"
#include "tests/support/served.h"
#include "tests/support/stub_mcp.h"
#include "tests/support/watched.h"

#define DEAR "{\"name\": \"dear\", \"metric\": \"spend\", \"op\": \">=\", \"threshold\": 2.5}"

static int times_told(struct served *served, const char *words)
{
    int count = 0;
    program_poll(served->program);
    for (const char *at = served->program->err; (at = strstr(at, words)); at++)
        count++;
    return count;
}

Test(watches, add_watch_holds_and_replaces_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(levi(box, "call", "add-watch", DEAR), 1, "red while spend >= 2.5");
    expect_lacks(levi_ok(box, "list", "watches"), "dear");
    levi_ok(box, "call", "--yes", "add-watch", DEAR);
    expect_contains(levi_ok(box, "show", "watch", "dear"), "threshold: 2.5");
    expect_failure(levi(box, "call", "--yes", "add-watch", DEAR), 1, "already a watch");
    expect_failure(levi(box, "call", "--yes", "add-watch",
                        "{\"name\": \"x\", \"metric\": \"mood\", \"op\": \">\", \"threshold\": 0}"),
                   1, "metric");
}

Test(watches, each_op_is_red_on_its_own_side)
{
    static const struct {
        const char *op, *red_when; /* the threshold is -1, 0 or 1, and the value is 0 */
    } cases[] = {{">", "r--"}, {">=", "rr-"}, {"<", "--r"}, {"<=", "-rr"}, {"==", "-r-"}};
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases) * 3; i++)
        watched_add(box, sandbox_format(box, "w%zu", i), "pool_busy", cases[i / 3].op,
                    (double)(i % 3) - 1, "");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    for (size_t i = 0; i < COUNT(cases) * 3; i++)
        expect_colour(box, sandbox_format(box, "w%zu", i),
                      cases[i / 3].red_when[i % 3] == 'r' ? "red" : "green");
    served_close(&served);
}

Test(watches, the_command_fails_unless_all_is_served_and_green)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watched_add(box, "quiet", "pool_busy", ">", 0, "");
    expect_contains(expect_failure(levi(box, "watches"), 1, "No server"), "unknown quiet");
    expect_contains(levi_ok(box, "call", "watches"), "No server");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_colour(box, "quiet", "green");
    expect_contains(levi_ok(box, "watches"), "green   quiet: pool_busy > 0\n");
    expect_contains(levi_ok(box, "call", "--json", "watches"), "\"green\"");

    watched_add(box, "quiet", "pool_busy", "==", 0, "");
    expect_colour(box, "quiet", "red");
    expect_contains(expect_failure(levi(box, "watches"), 1, ""), "quiet: pool_busy == 0, since ");
    served_close(&served);
}

Test(watches, a_killed_server_leaves_no_figure_and_the_next_tells_afresh)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watched_add(box, "idle", "pool_busy", "==", 0, "");
    AUTO_SERVED struct served *first = served_start(box, NULL);
    expect_colour(box, "idle", "red");
    program_signal(first->program, SIGKILL);
    program_wait(first->program);
    const char *report = expect_failure(levi(box, "watches", "--json"), 1, "No server");
    expect_contains(report, "\"unknown\"");
    expect_lacks(report, "\"value\": 0");
    expect_contains(report, "\"value\": null");

    AUTO_SERVED struct served *second = served_start(box, NULL);
    expect_output(second->program, "watch \"idle\" is red: pool_busy == 0, at 0");
}

Test(watches, two_servers_tell_of_a_red_watch_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *first = served_start(box, NULL);
    AUTO_SERVED struct served *second = served_start(box, NULL);
    for (int round = 1; round <= 2; round++) {
        watched_add(box, "idle", "pool_busy", "==", 0, "");
        expect_rows(box,
                    "SELECT count(*) FROM state, json_tree(state.value) t"
                    " WHERE state.key = 'board' AND t.key = 'since'",
                    "2");
        watched_add(box, "idle", "pool_busy", "==", 1, "");
        for (int64_t since = 0;
             times_told(first, "is green") + times_told(second, "is green") < 2 * round;)
            cr_assert(check_patient(&since));
        cr_assert_eq(times_told(first, "is red") + times_told(second, "is red"), round);
    }
}

Test(watches, turning_red_fires_an_automation_with_the_reading)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "type: automation\nname: page\nruntime: server\ntrigger: {type: watch}\n"
                         "actions: [{type: ask, props: {persona: guide,"
                         " message: '{event.watch}: {event.metric} at {event.value}'}}]\n",
                         "import", "--trust", "-"));
    mock_say(box->mock, "Noted.");
    watched_add(box, "idle", "pool_waiting", "==", 0, "");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *asked = mock_user_text(mock_chat(box->mock, 1));
    expect_contains(asked, "idle");
    expect_contains(asked, "pool_waiting");
    served_close(&served);
}

Test(watches, a_planner_who_is_approved_while_it_is_red_is_asked)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_piped(box, "type: watch\nname: idle\nmetric: spend\nop: '>='\nplanner: guide\n", "import",
               "-");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_colour(box, "idle", "red");
    cr_assert_eq(mock_chats(box->mock), 0);
    mock_say(box->mock, "Nothing to pull.");
    levi_ok(box, "approve", "watch", "idle", "--yes");
    expect_contains(mock_user_text(mock_chat(box->mock, 1)), "spend >= 0");
    cr_assert_eq(times_told(served, "is red:"), 1);
}

Test(watches, the_page_edits_a_draft)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watched_add(box, "dear", "spend", ">", 1, "");
    expect_contains(levi_ok(box, "call", "--page", "watch/dear", "--json", "list_watches"),
                    "\"watches\"");
    levi_ok(box, "call", "--page", "watch/dear", "set_watch_field",
            "{\"field\": \"threshold\", \"value\": 7}");
    expect_contains(levi_ok(box, "show", "watch", "dear"), "threshold: 1");
    levi_ok(box, "call", "--page", "watch/dear", "--yes", "save_watch");
    expect_contains(levi_ok(box, "show", "watch", "dear"), "threshold: 7");
}

static void run_from_palette(struct hud *hud, const char *title)
{
    press(hud, "ctrl+p");
    type(hud, title);
    press(hud, "enter");
}

Test(watches, the_monitor_follows_a_server_from_its_start_to_its_death)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "NO_COLOR", "1");
    stub_on_stdio(box, "modern", "");
    watched_add(box, "parked", "bodies_dormant", ">", 0, "");
    AUTO_HUD struct hud *hud = hud_start(box, 100, 40);
    run_from_palette(hud, "Open the monitor");
    expect_text(hud, "No server is running");
    expect_text(hud, "? unknown parked");

    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_text(hud, "✓ green parked");
    for (int start = 1; start <= 3; start++)
        watched_kill_stub(box, start);
    expect_text(hud, "✗ red parked: bodies_dormant > 0, since");
    expect_text(hud, "✗ bodies_dormant            1");
    expect_text(hud, "stub: it died three times");
    expect_text(hud, "▇");
    levi_ok(box, "call", "body.restart", "{\"name\": \"stub\"}");
    expect_text(hud, "body.restart stub, by operator");
    expect_text(hud, "✓ green parked");
    press(hud, "v");
    expect_text(hud, "a column is a minute");

    program_signal(served->program, SIGKILL);
    program_wait(served->program);
    expect_text(hud, "No server is running");
    expect_text(hud, "? bodies_dormant            -");
}

Test(watches, a_narrow_monitor_says_what_its_metrics_mean)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    press(hud, "ctrl+p");
    type(hud, "Open the monitor");
    press(hud, "enter");
    expect_text(hud, "peak");
    press(hud, "i");
    expect_text(hud, "Firings and holds that wait");
}

Test(watches, the_tab_makes_a_watch_and_shows_its_colour)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    run_from_palette(hud, "Watches");
    expect_text(hud, "No watches yet.");
    press(hud, "n");
    type(hud, "mine");
    press(hud, "enter");
    expect_text(hud, "? unknown");
    press(hud, "ctrl+s");
    expect_text(hud, "✓ green");
    watched_add(box, "mine", "pool_busy", "==", 0, "");
    expect_text(hud, "✗ red");
    press(hud, "m");
    expect_text(hud, "✗ 1 red");
    served_close(&served);
}
