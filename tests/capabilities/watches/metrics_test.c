/* Each metric, moved by real activity in a real `levi serve`. */
#include <math.h>

#include "capabilities/watches/latency.h"
#include "core/base/assets.h"
#include "tests/support/served.h"
#include "tests/support/stub_mcp.h"
#include "tests/support/watched.h"

#define ASK "{\"model\": \"clerk\", \"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}"
#define CHAT "/v1/chat/completions"

static void add_clerk(struct sandbox *box)
{
    const char *yaml = sandbox_format(
        box,
        "type: provider\nname: house\nbase_url: %s\nmodel: mock\n"
        "price_input: 1000\nprice_output: 1000\n---\n"
        "type: persona\nname: clerk\nprovider: house\nprompt: Serve.\nfunctioncalls: [add-watch]\n",
        mock_url(box->mock));
    expect_ok(levi_piped(box, yaml, "import", "--trust", "-"));
}

static struct served *serve_clerk(struct sandbox *box, const char *const *options)
{
    add_clerk(box);
    struct served *served = served_start(box, options);
    served_app(served, "shop", "personas:clerk, adapters:add-watch, db:watches:read");
    return served;
}

Test(metrics, asks_and_the_pool_follow_the_turns_under_way)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, WORDS("--jobs", "1"));
    expect_metric(box, "asks_received", 0, 0);
    int slow = mock_say_paused(box->mock, "One", " moment.");
    mock_say(box->mock, "Next.");
    struct answer *first = served_open(served, .path = CHAT, .body = ASK);
    mock_chat(box->mock, slow);
    struct answer *second = served_open(served, .path = CHAT, .body = ASK);
    expect_metric(box, "asks_received", 2, 2);
    expect_metric(box, "pool_busy", 1, 1);
    expect_metric(box, "pool_waiting", 1, 1);

    mock_release(box->mock, slow);
    expect_status(answer_wait(first), 200);
    expect_status(answer_wait(second), 200);
    expect_metric(box, "asks_received", 0, 0);
    expect_metric(box, "pool_busy", 0, 0);
    expect_metric(box, "pool_waiting", 0, 0);
}

Test(metrics, the_door_names_its_slowest_route)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    expect_metric(box, "door_p95_ms", 0, 0);
    expect_status(served_get(served, "/v1/models"), 200);
    expect_contains(expect_metric(box, "door_p95_ms", 0.1, INFINITY), "/v1/models, over 1 visit");
}

Test(metrics, a_hold_waits_in_the_outbox_and_ages)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    watched_add(box, "stale", "oldest_outbox_age_s", ">=", 1, "");
    expect_colour(box, "stale", "green");
    mock_call(box->mock, "add-watch",
              "{\"name\": \"dear\", \"metric\": \"spend\", \"op\": \">\", \"threshold\": 5}");
    mock_say(box->mock, "Added.");
    struct answer *answer = served_open(served, .path = CHAT, .body = ASK);
    expect_contains(expect_metric(box, "outbox_pending", 1, 1), "1 hold waiting");
    expect_colour(box, "stale", "red");

    levi_ok(box, "holds", sandbox_query(box, "SELECT max(id) FROM holds"), "no");
    expect_status(answer_wait(answer), 200);
    expect_metric(box, "outbox_pending", 0, 0);
    expect_metric(box, "oldest_outbox_age_s", 0, 0);
    expect_colour(box, "stale", "green");
}

Test(metrics, a_firing_waits_in_the_outbox_behind_another)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    expect_ok(levi_piped(box,
                         "type: automation\nname: hook\nruntime: server\n"
                         "trigger: {type: webhook, props: {app: shop}}\n"
                         "actions: [{type: ask, props: {persona: clerk, message: Go}}]\n",
                         "import", "--trust", "-"));
    int slow = mock_say_paused(box->mock, "One", " moment.");
    mock_say(box->mock, "Next.");
    for (int64_t since = 0; served_post(served, "/hooks/hook", "{}")->status != 202;)
        cr_assert(check_patient(&since));
    mock_chat(box->mock, slow);
    expect_status(served_post(served, "/hooks/hook", "{}"), 202);
    expect_contains(expect_metric(box, "outbox_pending", 1, 1), "1 firing waiting");
    expect_metric(box, "oldest_outbox_age_s", 1, INFINITY);
    mock_release(box->mock, slow);
    expect_metric(box, "outbox_pending", 0, 0);
}

Test(metrics, spend_counts_every_process)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    expect_metric(box, "spend", 0, 0);
    for (int turn = 0; turn < 2; turn++) {
        mock_say(box->mock, "Hello.");
        if (turn)
            levi_ok(box, "ask", "-p", "clerk", "Hi");
        else
            expect_status(served_post(served, CHAT, ASK), 200);
        double tokens = strtod(sandbox_query(box, "SELECT sum(tokens) FROM spend"), NULL);
        cr_assert_gt(tokens, 0);
        expect_contains(expect_metric(box, "spend_tokens", tokens, tokens), "clerk");
        expect_metric(box, "spend", tokens / 1000 - 1e-5, tokens / 1000 + 1e-5);
    }
}

Test(metrics, a_mind_is_unhealthy_until_a_request_or_a_check_goes_well)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    const struct mock_reply denied = {403, .body = "{\"error\": \"you said Hi\"}"};
    expect_metric(box, "minds_standing", 1, 1);
    mock_queue(box->mock, denied);
    served_post(served, CHAT, ASK);
    const char *behind = expect_metric(box, "minds_unhealthy", 1, 1);
    expect_contains(behind, "access was denied (HTTP 403)");
    expect_lacks(behind, "you said");
    expect_metric(box, "minds_standing", 0, 0);
    expect_contains(expect_metric(box, "route_failures_1h", 1, 1), "house: 1");

    mock_say(box->mock, "Back.");
    levi_ok(box, "ask", "-p", "clerk", "Hi");
    expect_metric(box, "minds_unhealthy", 0, 0);

    mock_queue(box->mock, denied);
    expect_failure(levi(box, "ask", "-p", "clerk", "Hi"), 1, "denied");
    expect_metric(box, "minds_unhealthy", 1, 1);
    levi_ok(box, "call", "minds", "{\"action\": \"check\"}");
    /* Its list of models says nothing of whether it will chat. */
    expect_metric(box, "minds_standing", 0, 0);
    mock_say(box->mock, "Back.");
    levi_ok(box, "ask", "-p", "clerk", "Hi");
    expect_metric(box, "minds_standing", 1, 1);

    mock_route(box->mock, "/v1/models", denied);
    levi_ok(box, "call", "minds", "{\"action\": \"check\"}");
    expect_metric(box, "minds_unhealthy", 1, 1);
    expect_metric(box, "route_failures_1h", 2, 2);
    mock_route(box->mock, "/v1/models",
               (struct mock_reply){.body = "{\"data\":[{\"id\":\"mock\"}]}"});
    levi_ok(box, "call", "minds", "{\"action\": \"check\"}");
    expect_metric(box, "minds_standing", 1, 1);
}

Test(metrics, a_bad_request_is_not_the_fault_of_the_mind)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve_clerk(box, NULL);
    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\": \"prompt is too long\"}"});
    served_post(served, CHAT, ASK);
    expect_metric(box, "route_failures_1h", 1, 1);
    expect_metric(box, "minds_unhealthy", 0, 0);
}

Test(metrics, failures_leave_the_count_with_time_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    watched_add(box, "failing", "route_failures_1h", ">", 0, "");
    sandbox_query(box, "INSERT INTO state VALUES('route failures', json_array("
                       "json_object('until', unixepoch() * 1000 + 2000, 'count', 3),"
                       "json_object('until', unixepoch() * 1000 + 900000, 'count', 1)))");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_metric(box, "route_failures_1h", 1, 1);
    served_close(&served);
}

Test(metrics, a_body_is_restarted_then_parked_then_brought_back_from_elsewhere)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    stub_on_stdio(box, "modern", "");
    watched_add(box, "few", "bodies_alive", "<", 1, "");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_contains(expect_metric(box, "bodies_alive", 1, 1), "stub: ready");
    program_poll(served->program);
    expect_lacks(served->program->err, "is red");

    for (int start = 1; start <= 3; start++) {
        expect_metric(box, "bodies_dormant", 0, 0);
        watched_kill_stub(box, start);
    }
    expect_contains(expect_metric(box, "bodies_dormant", 1, 1), "stub: it died three times");
    expect_metric(box, "bodies_alive", 0, 0);
    expect_colour(box, "few", "red");
    cr_assert_eq(stub_count(box, "started "), 3);
    expect_contains(levi_ok(box, "call", "services", "{\"action\": \"list\"}"), "parked");

    levi_ok(box, "call", "services", "{\"action\": \"check\"}");
    expect_metric(box, "bodies_dormant", 0, 0);
    expect_colour(box, "few", "green");
}

Test(metrics, a_body_that_cannot_start_is_dormant_until_it_is_checked)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *yaml =
        sandbox_format(box, "type: service\nname: late\ncommand: [%s/late]\n", box->home);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "-"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_contains(expect_metric(box, "bodies_alive", 0, 0), "late: idle");
    watched_add(box, "dormant", "bodies_dormant", ">", 0, "");
    expect_contains(expect_metric(box, "bodies_dormant", 1, 1), "late: ");

    sandbox_script(box, "late", sandbox_format(box, "STUB_MCP=modern exec %s", stub_program(box)));
    levi_ok(box, "call", "services", "{\"action\": \"check\"}");
    expect_metric(box, "bodies_alive", 1, 1);
    expect_colour(box, "dormant", "green");
    served_close(&served);
}

Test(metrics, the_schema_and_the_tool_list_exactly_the_metrics)
{
    const cJSON *tool = asset_json("tools/add-watch");
    const cJSON *schemas[] = {asset_json("seeds/schemas/watch"), json_get(tool, "parameters")};
    for (size_t i = 0; i < COUNT(schemas); i++) {
        const cJSON *names =
            json_get(json_get(json_get(schemas[i], "properties"), "metric"), "enum");
        cr_assert_eq(json_count(names), METRIC_COUNT);
        JSON_EACH (name, names)
            cr_assert_not_null(metric_find(name->valuestring), "%s", name->valuestring);
    }
}

static double p95_at(int64_t now, int64_t *lasts_ms)
{
    struct measure measure = {0};
    latency_measure(&measure, now);
    buf_free(&measure.behind);
    *lasts_ms = measure.lasts_ms;
    return measure.value;
}

Test(metrics, the_percentile_is_of_recent_visits_to_the_slowest_route)
{
    int64_t lasts = 0;
    for (int ms = 100; ms > 0; ms--) {
        latency_note("GET /slow", ms, 0);
        latency_note("GET /quick", 1, 60000);
    }
    cr_assert_eq(p95_at(60000, &lasts), 95);
    cr_assert_eq(lasts, LATENCY_WINDOW_MS - 60000);
    cr_assert_eq(p95_at(LATENCY_WINDOW_MS, &lasts), 1);
    cr_assert_eq(p95_at(LATENCY_WINDOW_MS + lasts, &lasts), 0);
    cr_assert_eq(lasts, 0);

    for (int i = 0; i < LATENCY_VISITS; i++)
        latency_note("GET /slow", 2, 0);
    cr_assert_eq(p95_at(0, &lasts), 2);
}
