#include <signal.h>

#include "tests/support/served.h"
#include "tests/support/stub_mcp.h"

#define RESTART "body.restart", "{\"name\":\"stub\"}"

static void watch(struct sandbox *box, const char *fields)
{
    const char *yaml = sandbox_format(box,
                                      "type: persona\nname: medic\ntoolbanks: [utilities]\n---\n"
                                      "type: watch\nname: ward\nplanner: medic\n%s\n",
                                      fields);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

/* Kills the stub that was the `number`th to start, once it has listed its tools. */
static void kill_stub(struct sandbox *box, int number)
{
    for (int64_t since = 0; stub_count(box, "started ") < number;)
        cr_assert(check_patient(&since), "it was not started again");
    const char *line = stub_log(box);
    for (int i = 0; i < number; i++)
        line = strstr(line, "started ") + strlen("started ");
    long pid = strtol(line, NULL, 10);
    cr_assert_gt(pid, 1);
    for (int64_t since = 0;
         !strstr(strstr(stub_log(box), sandbox_format(box, "started %ld", pid)), "tools/list");)
        cr_assert(check_patient(&since), "it was not asked for its tools");
    kill((pid_t)pid, SIGKILL);
}

static void expect_colour(struct sandbox *box, const char *colour)
{
    for (int64_t since = 0; !strstr(levi(box, "watches")->out, colour);)
        cr_assert(check_patient(&since), "not %s: %s", colour, levi(box, "watches")->out);
}

static const char *offered(struct sandbox *box, int chat)
{
    AUTO_BUF struct buf names = {0};
    JSON_EACH (tool, json_get(mock_chat(box->mock, chat)->json, "tools"))
        buf_join(&names, " ", json_text(json_get(tool, "function"), "name"));
    return sandbox_format(box, "%s", buf_text(&names));
}

Test(remedy, a_parked_server_turns_the_watch_red_and_the_planner_brings_it_back)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "");
    watch(box, "metric: bodies_dormant\nsettle: 0.1");
    int planning = mock_call_paused(box->mock, RESTART);
    mock_say(box->mock, "I restarted it.");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_colour(box, "green");
    for (int death = 1; death <= 3; death++)
        kill_stub(box, death);

    expect_contains(mock_user_text(mock_chat(box->mock, planning)), "stub");
    expect_same(offered(box, planning),
                "body_restart service_check service_restore service_retire");
    expect_colour(box, "red");
    cr_assert_eq(stub_count(box, "started "), 3);
    mock_release(box->mock, planning);
    expect_output(served->program, "after the settle time, watch \"ward\" (bodies_dormant > 0) is "
                                   "green");
    expect_colour(box, "green");
    cr_assert_eq(stub_count(box, "started "), 4);
    expect_same(sandbox_query(box, "SELECT value ->> '$[0].by' FROM state WHERE key = 'pulls'"),
                "medic, for watch:ward");
    const char *run = sandbox_query(box, "SELECT id FROM runs WHERE caller = 'watch:ward'");
    expect_contains(levi_ok(box, "runs", run), "is green");
}

Test(remedy, a_consequential_lever_holds_and_others_are_out_of_reach)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *broken = "type: service\nname: stub\ncommand: [\"false\"]\n";
    expect_ok(levi_piped(box, broken, "import", "--trust", "-"));
    watch(box, "metric: bodies_dormant\nsettle: 0");
    mock_call(box->mock, "intent.stop", "{\"name\":\"ward\"}", "time.now", "{}", "mind.refill",
              "{\"subject\":\"medic\",\"usd\":9}", "service.retire", "{\"name\":\"stub\"}");
    mock_say(box->mock, "Retired.");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_rows(box, "SELECT tool FROM holds WHERE answer IS NULL", "service.retire");
    expect_same(sandbox_query(box, "SELECT count(*) FROM events WHERE kind = 'result'"
                                   " AND data LIKE '%not on offer for this%'"),
                "3");
    levi_ok(box, "holds", sandbox_query(box, "SELECT id FROM holds"), "yes");
    expect_output(served->program, "is green");
    expect_contains(levi_ok(box, "show", "service", "stub"), "retired: true");
}

Test(remedy, a_planner_whose_levers_do_not_help_gets_three_tries)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "");
    watch(box, "metric: spend\nop: \">=\"\nsettle: 0");
    for (int i = 0; i < 4; i++) {
        mock_call(box->mock, "service.check", "{\"name\":\"stub\"}");
        mock_say(box->mock, "Checked.");
    }
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "its last try");
    cr_assert_eq(mock_chats(box->mock), 6);
    expect_same(offered(box, 1), "service_check service_restore");
    expect_contains(mock_user_text(mock_chat(box->mock, 3)), "did not help:\n- service.check stub");
}

Test(remedy, a_planner_whose_provider_fails_is_asked_again_while_the_watch_is_red)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watch(box, "metric: spend\nop: \">=\"\nsettle: 0");
    for (int i = 0; i < 4; i++)
        mock_queue(box->mock, (struct mock_reply){400, .body = "not now"});
    mock_say(box->mock, "Nothing would help.");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "pulled no lever");
    cr_assert_eq(mock_chats(box->mock), 5);
}

Test(remedy, a_planner_that_always_fails_rests_after_six_turns)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watch(box, "metric: spend\nop: \">=\"\nsettle: 0");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "6 times in an hour, and will wait");
    cr_assert_eq(mock_chats(box->mock), 6);
}

Test(remedy, stopping_it_withdraws_what_its_planner_waits_for)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *broken = "type: service\nname: stub\ncommand: [\"false\"]\n";
    expect_ok(levi_piped(box, broken, "import", "--trust", "-"));
    watch(box, "metric: bodies_dormant");
    mock_call(box->mock, "service.retire", "{\"name\":\"stub\"}");
    AUTO_SERVED __attribute__((unused)) struct served *served = served_start(box, NULL);
    expect_rows(box, "SELECT tool FROM holds WHERE answer IS NULL", "service.retire");
    watch(box, "metric: bodies_dormant\nstopped: true");
    expect_rows(box, "SELECT status FROM runs WHERE caller = 'watch:ward'", "cancelled");
    expect_lacks(levi(box, "holds")->out, "retire");
}
