/* What apps are told of automations and watches, which they share. */
#include "tests/support/automations.h"

#define READS "db:automations:read, adapters:automation.*, adapters:mark"
#define POST(served, tool, body, as) served_ask(served, "/api/adapters/" tool, body, .key = (as))

Test(apps_apart, the_tools_that_report_on_the_server_need_leave_to_read)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "payroll", ON_MARKER("due") NOTIFY("hi"));
    SERVE(box, served);
    served_app(served, "shop", "adapters:automation.*, adapters:watches, db:watches");
    const char *const *tools = WORDS("automation.list", "automation.history", "automation.rearm",
                                     "automation.fire", "watches");
    for (; *tools; tools++) {
        struct answer *answer =
            served_post(served, sandbox_format(box, "/api/adapters/%s", *tools), "{}");
        expect_status(answer, 503);
        expect_contains(answer->text, "also needs db:");
        expect_lacks(served_get(served, "/api/adapters/tools")->text,
                     sandbox_format(box, "\"%s\"", *tools));
    }
}

Test(apps_apart, an_apps_events_and_their_results_reach_no_other_app)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    SERVE(box, served);
    const char *other = served_app(served, "other", READS);
    const char *shop = served_app(served, "shop", READS);
    save_automation(box, "say", ON_MARKER("news") NOTIFY("{event.note}"));
    save_automation(
        box, "hook",
        "max_per_minute: 1, trigger: {type: webhook, props: {app: shop}}, actions:"
        " [{type: tool, props: {tool: mark, arguments: {kind: news, note: '{event.body}'}}}]");
    const char *path = "/api/automation/stream";
    struct answer *own = answer_events(served_open(served, .path = path), 1);
    struct answer *others = answer_events(served_open(served, .path = path, .key = other), 1);

    expect_status(served_post(served, "/hooks/hook", "\"private order\""), 202);
    answer_until(own, "private order");
    expect_status(served_post(served, "/hooks/hook", "\"private flood\""), 429);
    expect_status(POST(served, "mark", "{\"kind\": \"news\", \"note\": \"private note\"}", shop),
                  200);
    answer_until(own, "private note");
    set_marker(box, "news", "for all");
    answer_until(own, "for all");
    expect_lacks(answer_until(others, "for all")->text, "private");

    cr_assert_eq(
        json_count(json_get(POST(served, "automation.history", "{}", shop)->json, "firings")), 5);
    cr_assert_eq(
        json_count(json_get(POST(served, "automation.history", "{}", other)->json, "firings")), 1);
    expect_lacks(POST(served, "automation.history", "{\"name\": \"hook\"}", other)->text,
                 "webhook");
    expect_contains(levi_ok(box, "call", "automation.history"), "webhook");
}

Test(apps_apart, an_app_is_told_only_of_its_own_lever_pulls)
{
    const char *grants = "adapters:watches, adapters:mind.check, db:watches:read, "
                         "db:services:read, db:providers:read, db:personas:read";
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(
        levi_piped(box, "{type: provider, name: parrot, kind: echo}", "import", "--trust", "-"));
    SERVE(box, served);
    const char *other = served_app(served, "other", grants),
               *shop = served_app(served, "shop", grants);
    expect_status(POST(served, "mind.check", "{\"name\": \"parrot\"}", shop), 200);
    expect_contains(POST(served, "watches", "{}", shop)->text, "mind.check");
    expect_contains(POST(served, "watches", "{}", other)->text, "\"pulls\":[]");
}
