#include "capabilities/automation/triggers/trigger.h"
#include "core/docs/refs.h"
#include "core/docs/schema.h"

#include "tests/support/automations.h"

Test(automation_document, every_row_is_bound_and_its_blank_is_valid)
{
    cr_assert_eq(json_count(trigger_rows()), 10);
    JSON_EACH (row, trigger_rows()) {
        const struct trigger *trigger = trigger_find(json_text(row, "type"));
        const cJSON *blank = json_get(row, "blank");
        struct error err;
        cr_assert(trigger, "%s", json_text(row, "type"));
        cr_assert(schema_check(json_get(row, "props"), blank, "", NULL, &err), "%s", err.text);
        cr_assert(!trigger->check || trigger->check(blank, &err), "%s", err.text);
    }
}

Test(automation_document, what_could_never_fire_is_refused_with_the_reason)
{
    static const char *const cases[][2] = {
        {"actions: []", "\"trigger\" is missing"},
        {"trigger: {type: sunrise}", "the triggers are interval, cron, file"},
        {"trigger: {type: cron}", "\"schedule\" is missing"},
        {"trigger: {type: cron, props: {schedule: '0 25 * * *'}}", "schedule: hour \"25\""},
        {"trigger: {type: interval, props: {every: soon}}", "such as 30s"},
        {"trigger: {type: interval, props: {every: 0}}", "from 100ms"},
        {"trigger: {type: interval, props: {every: 1h30}}", "from 100ms"},
        {"trigger: {type: file, props: {path: notes.txt}}", "start it with / or ~/"},
        {"trigger: {type: run, props: {staus: done}}", "did you mean \"status\""},
        {"runtime: server, trigger: {type: phrase, props: {phrase: go}}", "only in the HUD"},
        {"runtime: client, trigger: {type: webhook, props: {app: x}}", "only in levi serve"},
        {"trigger: {type: webhook, props: {app: nobody}}", "nobody"},
        {ON_MARKER("a") "actions: [{type: dance}]", "action 1"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(try_automation(box, "bad", cases[i][0]), 1, cases[i][1]);
}

Test(automation_document, props_are_typed_by_their_row_and_a_sole_runtime_is_filled_in)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_automation(box, "a", "trigger: {type: phrase, props: {phrase: 1.10}}");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "automation", "a", "--json"), NULL);
    expect_json(automation_props(body), "{\"phrase\": \"1.10\"}");
    expect_same(json_text(body, "runtime"), "client");
}

Test(automation_document, names_in_props_follow_renames)
{
    AUTO_JSON cJSON *body = json_parse(
        "{\"trigger\": {\"props\": {\"app\": \"old\", \"watch\": \"old\", \"project\": \"old\"}},"
        " \"actions\": [{\"props\": {\"persona\": \"old\", \"tool\": \"old\", \"text\": "
        "\"old\"}}]}",
        NULL);
    for (const char *const *kind = WORDS("app", "watch", "project", "persona", "functioncall");
         *kind; kind++)
        refs_rename(automation_type, body, *kind, "old", *kind);
    expect_json(automation_props(body),
                "{\"app\": \"app\", \"watch\": \"watch\", \"project\": \"project\"}");
    expect_json(json_get(body, "actions"), "[{\"props\": {\"persona\": \"persona\", \"tool\": "
                                           "\"functioncall\", \"text\": \"old\"}}]");
}

static bool fits(const char *trigger, const char *prop, const char *wanted, const char *member,
                 const char *happened)
{
    AUTO_JSON cJSON *props = json_object();
    AUTO_JSON cJSON *data = json_object();
    json_set_text(props, prop, wanted);
    json_set_text(data, member, happened);
    return trigger_find(trigger)->matches(props, data);
}

Test(automation_document, phrases_and_keys_match_as_people_write_them)
{
    cr_assert(fits("phrase", "phrase", "Ship it", "text", "Fine, SHIP\n it!"));
    cr_assert(fits("phrase", "phrase", "发布", "text", "请发布吧"));
    cr_assert_not(fits("phrase", "phrase", "ship it", "text", "the worship item"));
    cr_assert(fits("key", "key", "F9", "key", "f9"));
    cr_assert(fits("key", "key", "Ctrl+G", "key", "ctrl+g"));
    cr_assert_not(fits("key", "key", "alt+G", "key", "alt+g"));
}
