/* The map editor's tools, and what a map does to a turn, through the real binary. */
#include "tests/panels/desk.h"

#define run(box, tool, json) levi(box, "call", "--yes", "--map", "house", tool, json)
#define call(box, tool, json) expect_ok(run(box, tool, json))
#define refused(box, tool, json, reason) expect_failure(run(box, tool, json), 1, reason)
#define LINK(from, kind, to) "{\"from\": \"" from "\", \"to\": \"" to "\", \"kind\": \"" kind "\"}"

static const char *save_and_compile(struct sandbox *box)
{
    call(box, "save_map", "{}");
    return levi_ok(box, "compile", "map", "house");
}

/* Has ada's model call time_now, and says whether that tool was offered. */
static bool offers_the_time(struct sandbox *box)
{
    int chat = mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "Done.");
    levi_ok(box, "ask", "-p", "ada", "When?");
    cr_assert(mock_offered(mock_chat(box->mock, chat), "time_wait"));
    return mock_offered(mock_chat(box->mock, chat), "time_now");
}

Test(map_tools, links_compile_into_order_and_words)
{
    AUTO_BOX struct sandbox *box = desk_open();
    call(box, "link_rules", LINK("force", "requires", "small"));
    call(box, "link_rules", LINK("tests", "before", "small"));
    call(box, "link_rules", LINK("tests", "overrides", "force"));
    expect_same(save_and_compile(box),
                "# Rules: house\n"
                "1. MUST: Run the tests.\n"
                "   Why: They catch slips.\n"
                "   Do this before rule 2.\n"
                "   This overrides rule 3 where they conflict.\n"
                "2. PREFER: Small patches.\n"
                "   Why: They get read.\n"
                "3. NEVER: Force a push.\n"
                "   Why: It loses work.\n"
                "   This depends on rule 2, which must be satisfied first.\n");

    const char *unlink = "{\"from\": \"small\", \"to\": \"force\", \"linked\": false}";
    call(box, "link_rules", unlink);
    refused(box, "link_rules", unlink, "there is no link");
    call(box, "remove_rule", "{\"id\": \"tests\"}");
    expect_lacks(call(box, "list_rules", "{}"), "\"from\"");
}

Test(map_tools, a_cycle_is_refused_by_name)
{
    AUTO_BOX struct sandbox *box = desk_open();
    call(box, "link_rules", LINK("force", "before", "tests"));
    call(box, "link_rules", LINK("small", "requires", "tests"));
    refused(box, "link_rules", LINK("small", "overrides", "force"),
            "force before tests, small requires tests, small overrides force");
    refused(box, "link_rules", LINK("small", "before", "small"), "itself");
    refused(box, "link_rules", LINK("small", "before", "test"), "did you mean \"tests\"");
    expect_lacks(call(box, "list_rules", "{}"), "overrides");
}

Test(map_tools, rules_are_added_changed_and_moved_in_the_draft)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_contains(call(box, "add_rules", NEW_RULE), "sign-commits-");
    call(box, "set_rule", "{\"id\": \"tests\", \"kind\": \"context\", \"text\": \"Tests exist.\"}");
    call(box, "set_rule", "{\"id\": \"force\", \"off\": true}");
    call(box, "move_rule", "{\"id\": \"tests\", \"position\": 99}");
    call(box, "set_map_meta", "{\"description\": \"Ours\"}");
    const char *text = call(box, "read_compiled_map", "{}");
    expect_order(text, "2. MUST: Sign commits.", "3. CONTEXT: Tests exist.");
    expect_lacks(text, "Force");
    expect_contains(call(box, "get_map_overview", "{}"), "\"description\": \"Ours\"");
    expect_lacks(saved(box, "map", "house"), "Sign");
    expect_contains(save_and_compile(box), "Sign");
}

Test(map_tools, a_batch_with_one_bad_rule_adds_none_and_says_which)
{
    static const char *const bad[] = {"{\"kind\": \"maybe\", \"text\": \"B.\"}",
                                      "{\"kind\": \"must\", \"text\": \" \"}",
                                      "{\"kind\": \"must\"}"};
    AUTO_BOX struct sandbox *box = desk_open();
    for (size_t i = 0; i < COUNT(bad); i++)
        refused(box, "add_rules",
                sandbox_format(box, "{\"rules\": [{\"kind\": \"must\", \"text\": \"A.\"}, %s]}",
                               bad[i]),
                "rules[1]");
    expect_contains(call(box, "get_map_overview", "{}"), "\"unsaved_changes\": false");
}

Test(map_tools, a_rule_cannot_be_blanked)
{
    AUTO_BOX struct sandbox *box = desk_open();
    refused(box, "set_rule", "{\"id\": \"force\", \"text\": \" \"}", "blank");
    refused(box, "set_rule", "{\"id\": \"force\"}", "give a field");
}

Test(map_tools, the_overview_has_users_and_the_drafts_warnings)
{
    AUTO_BOX struct sandbox *box = desk_open();
    call(box, "move_rule", "{\"id\": \"small\", \"position\": 1}");
    const char *overview = call(box, "get_map_overview", "{}");
    expect_order(overview, "used_by", "ada");
    expect_order(overview, "buried-never", "\"rule\": \"force\"");
}

Test(map_tools, no_tool_touches_a_locked_rule)
{
    static const char *const attempts[][2] = {
        {"set_rule", "{\"id\": \"a\", \"off\": true}"},
        {"set_rule_tools", "{\"id\": \"a\", \"blocks\": []}"},
        {"move_rule", "{\"id\": \"a\", \"position\": 2}"},
        {"remove_rule", "{\"id\": \"a\"}"},
        {"remove_rule", "{\"id\": \"b\"}"},
        {"link_rules", LINK("b", "overrides", "a")},
        {"link_rules", "{\"from\": \"a\", \"to\": \"b\", \"linked\": false}"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box,
                "{type: map, name: house, links: [{from: a, to: b, kind: before}], rules: [\n"
                " {id: a, kind: never, text: A., locked: true}, {id: b, kind: must, text: B.}]}");
    for (size_t i = 0; i < COUNT(attempts); i++)
        refused(box, attempts[i][0], attempts[i][1], "\"a\" is locked");
    refused(box, "set_rule", "{\"id\": \"a\", \"locked\": false}", "locked");
    expect_contains(call(box, "get_map_overview", "{}"), "\"unsaved_changes\": false");
}

Test(map_tools, routing_advises_and_blocking_refuses_with_the_reason)
{
    AUTO_BOX struct sandbox *box = desk_open();
    call(box, "set_rule_tools", "{\"id\": \"tests\", \"tools\": [\"time.wait\"]}");
    expect_contains(save_and_compile(box), "Tools for this: time.wait.");
    cr_assert(offers_the_time(box));

    refused(box, "set_rule_tools", "{\"id\": \"tests\", \"blocks\": [\"time.now\"]}",
            "only a never rule");
    call(box, "set_rule_tools", "{\"id\": \"force\", \"blocks\": [\"time.now\"]}");
    save_and_compile(box);
    cr_assert_not(offers_the_time(box));
    expect_refusal(box, 4, "because \"It loses work.\"");

    call(box, "set_rule", "{\"id\": \"force\", \"off\": true}");
    save_and_compile(box);
    cr_assert(offers_the_time(box));
}

Test(map_tools, the_policy_narrows_a_toolbanks_tools)
{
    static const char *const policies[] = {"{\"mode\": \"deny\", \"tools\": [\"time.now\"]}",
                                           "{\"mode\": \"allow\", \"tools\": [\"time.wait\"]}"};
    AUTO_BOX struct sandbox *box = desk_open();
    for (size_t i = 0; i < COUNT(policies); i++) {
        call(box, "set_tool_policy", policies[i]);
        save_and_compile(box);
        cr_assert_not(offers_the_time(box));
        expect_refusal(box, mock_chats(box->mock), "the policy of map \"house\"");
    }
}

Test(map_tools, surfaces_are_listed_and_only_known_ones_bound)
{
    AUTO_BOX struct sandbox *box = desk_open();
    refused(box, "set_map_surfaces", "{\"surfaces\": [\"ai:moon\"]}", "list_known_surfaces");
    expect_lacks(call(box, "list_known_surfaces", "{}"), "\"bound\": true");
    call(box, "set_map_surfaces", "{\"surfaces\": [\"ai:map-editor\"]}");
    expect_order(call(box, "list_known_surfaces", "{}"), "ai:map-editor", "\"bound\": true");
}
