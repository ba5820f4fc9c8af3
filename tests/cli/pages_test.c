/* The catalogues' page tools, and the deck's for binding, with no screen. */
#include "tests/panels/desk.h"

static const struct {
    const char *type, *fields;
} pages[] = {
    {"functioncall", "executor: {kind: command, config: {argv: [cat]}}"},
    {"skill", "body: Be short."},
    {"service", "command: [./absent]"},
    {"toolbank", "tools: []"},
    {"provider", "kind: echo"},
};

static struct sandbox *open_with_one_of_each(void)
{
    struct sandbox *box = desk_open();
    for (size_t i = 0; i < COUNT(pages); i++)
        desk_import(box, sandbox_format(box, "{type: %s, name: one, description: Old., %s}",
                                        pages[i].type, pages[i].fields));
    return box;
}

Test(catalogue_pages, each_lists_reads_drafts_and_saves)
{
    AUTO_BOX struct sandbox *box = open_with_one_of_each();
    for (size_t i = 0; i < COUNT(pages); i++) {
        const char *type = pages[i].type, *page = sandbox_format(box, "%s/one", type);
#define CALL(format, ...)                                                                          \
    levi(box, "call", "--page", page, "--as", "ada", sandbox_format(box, format, type), __VA_ARGS__)
        expect_contains(expect_ok(CALL("list_%ss", "{}")), "\"selected\": true");
        expect_failure(CALL("select_%s", "{\"name\": \"onne\"}"), 1, "did you mean \"one\"");
        expect_failure(CALL("set_%s_field", "{\"field\": \"name\", \"value\": \"two\"}"), 1,
                       "fix the arguments");
        expect_ok(CALL("set_%s_field", "{\"field\": \"description\", \"value\": \"New.\"}"));
        expect_contains(expect_ok(CALL("get_%s", "{}")), "New.");
        expect_failure(CALL("save_%s", "{}"), 1, "Not done");
        expect_contains(saved(box, type, "one"), "Old.");
        expect_ok(CALL("save_%s", "--yes"));
        expect_contains(saved(box, type, "one"), "New.");
        expect_failure(levi(box, "call", sandbox_format(box, "get_%s", type)), 1,
                       "live only while");
    }
}

Test(catalogue_pages, no_option_saves_an_agents_command_or_address)
{
    AUTO_BOX struct sandbox *box = open_with_one_of_each();
    static const char *const edits[][2] = {
        {"service", "{\"field\": \"command\", \"value\": [\"./other\"]}"},
        {"functioncall", "{\"field\": \"consequence\", \"value\": \"routine\"}"},
        {"provider", "{\"field\": \"kind\", \"value\": \"openai\"}"},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        const char *type = edits[i][0], *page = sandbox_format(box, "%s/one", type);
        expect_contains(expect_ok(CALL("set_%s_field", edits[i][1])), "once the operator confirms");
        expect_failure(CALL("save_%s", "--yes", "--allow", "authority,unconfined,secrets"), 1,
                       "Not done");
    }
    expect_rows(box, "SELECT max(revision) FROM documents WHERE name = 'one'", "1");
}

Test(catalogue_pages, an_agents_draft_of_a_toolbank_gives_it_nothing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    const char *type = "toolbank", *page = "toolbank/clock";
    expect_ok(CALL("set_%s_field", "{\"field\": \"tools\", \"value\": [\"math.eval\"]}"));
    expect_failure(levi(box, "call", "--page", page, "--as", "ada", "math.eval"), 1,
                   "none of the toolbanks");
    expect_failure(CALL("save_%s", "--yes"), 1, "authority");
    expect_ok(CALL("save_%s", "--yes", "--allow", "authority"));
}

Test(catalogue_pages, a_bad_page_is_named)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_failure(levi(box, "call", "--page", "tab/one", "time.now"), 2, "TYPE/NAME");
    expect_failure(levi(box, "call", "--page", "toolbank/clok", "time.now"), 1, "clock");
    expect_failure(levi(box, "call", "--page", "map", "-p", "ada", "time.now"), 2, "only one");
    expect_failure(levi(box, "call", "--page", "service", "get_service"), 1, "only the operator");
}

Test(catalogue_pages, the_deck_binds_only_tools_and_skills_that_exist)
{
    AUTO_BOX struct sandbox *box = open_with_one_of_each();
#define BIND(tool, json) levi(box, "call", "--persona", "ada", tool, json)
    expect_failure(BIND("bind_functioncall", "{\"name\": \"time.nov\"}"), 1, "time.now");
    expect_failure(BIND("bind_skill", "{\"name\": \"onne\"}"), 1, "\"one\"");
    expect_ok(BIND("bind_functioncall", "{\"name\": \"one\"}"));
    expect_ok(BIND("bind_functioncall", "{\"name\": \"one.*\"}"));
    expect_ok(BIND("bind_functioncall", "{\"name\": \"one\", \"bound\": false}"));
    expect_ok(BIND("bind_skill", "{\"name\": \"one\"}"));
    expect_ok(BIND("save_persona", "--yes"));
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "persona", "ada", "--json"), NULL);
    expect_json(json_get(body, "functioncalls"), "[\"one.*\"]");
    expect_json(json_get(body, "skills"), "[\"one\"]");
}

Test(catalogue_pages, pages_and_stored_tools_are_completed)
{
    AUTO_BOX struct sandbox *box = open_with_one_of_each();
    expect_contains(levi_ok(box, "__complete", "call", ""), "\none\tOld.\n");
    expect_contains(levi_ok(box, "__complete", "call", "--page", ""), "\nservice\t");
    expect_contains(levi_ok(box, "__complete", "call", "--page=skill/"), "\n--page=skill/one\t");
    const char *tools = levi_ok(box, "__complete", "call", "--page", "service/one", "");
    expect_contains(tools, "\nget_service\t");
    expect_lacks(tools, "\nget_persona\t");
    expect_contains(levi_ok(box, "__complete", "show", "skill", ""), "\nlevi-time\t");
}

Test(pages, a_tab_and_a_set_of_the_same_subject_each_have_their_own_skill)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_contains(levi_ok(box, "show", "skill", "levi-automation-tab"), "save_automation");
    expect_lacks(levi_ok(box, "show", "skill", "levi-automation"), "save_automation");
}
