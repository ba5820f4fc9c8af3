#include "tests/support/sandbox.h"

#include "cli/verbs.h"

Test(commands, help_and_version_make_no_store)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    expect_same(levi_ok(box, "--version"), "levi " LEVI_VERSION "\n");
    expect_contains(levi_ok(box, "--help"), "  import PATH...  ");
    expect_lacks(levi_ok(box, "ask", "--help"), "levi import");
    expect_contains(levi_ok(box, "help", "tools"), "| `save_map` |  | consequential |");

    expect_ok(sandbox_shell(box, "test ! -e $LEVI_HOME/levi.db"));
}

Test(commands, every_help_fits_a_standard_terminal)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (const struct verb *verb = verbs; verb->name; verb++) {
        const char *help = verb == verbs ? levi_ok(box, "help") : levi_ok(box, "help", verb->name);
        expect_contains(help, sandbox_format(box, "usage: levi %s", verb->name));
        for (const char *line = help; *line; line = strchr(line, '\n') + 1)
            cr_assert_leq(strcspn(line, "\n"), 80, "too long: %s", line);
    }
}

Test(commands, bad_usage_is_2_and_a_failure_is_1)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    expect_failure(levi(box, "lsit"), 2, "did you mean \"list\"?");
    expect_failure(levi(box, "list"), 2, "usage: levi list TYPE");
    expect_failure(levi(box, "list", "cats"), 2, "unknown type \"cats\"");
    expect_failure(levi(box, "list", "maps", "--trust"), 2, "--trust does not apply");
    expect_failure(levi(box, "--frob"), 2, "unknown option --frob");
    expect_failure(levi(box, "list", "--jsno"), 2, "did you mean --json?");
    expect_failure(levi(box, "list", "--json=1"), 2, "--json takes no value");
    expect_failure(levi(box, "ask", "--json", "rm", "-rf"), 2, "unknown option -r;");
    expect_failure(levi(box, "show", "persona"), 2, "NAME is missing");
    expect_failure(levi(box, "import"), 2, "PATH is missing");
    expect_failure(levi(box, "help", "improt"), 2, "did you mean \"import\"?");
    expect_failure(levi(box, "ask", "-p"), 2, "-p needs a value");
    expect_failure(levi(box, "diff", "map"), 2, "both TYPE and NAME");
    expect_failure(levi(box, "compile", "toolbank", "clock"), 2, "only a persona or a map");
    expect_failure(levi(box, "show", "persona", "giude"), 1, "did you mean \"guide\"?");
    expect_failure(levi(box, "diff", "map", "absent"), 1, "there is no map");
    expect_failure(levi(box, "import", "absent.yaml"), 1, "absent.yaml: No such file");
}

Test(commands, list_gives_type_and_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    AUTO_JSON cJSON *list = json_parse(levi_ok(box, "list", "persona", "--json"), NULL);

    expect_same(json_text(json_find_by(list, "name", "guide"), "type"), "persona");
    expect_same(levi_ok(box, "list", "providers", "--json"), "[]\n");
}

Test(commands, compile_says_where_each_line_came_from)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "{type: map, name: m, rules: [{id: r, kind: never, text: Lie.}]}\n---\n"
                         "{type: persona, name: p, prompt: Help., maps: [m]}",
                         "import", "-"));

    AUTO_JSON cJSON *result = json_parse(levi_ok(box, "compile", "persona", "p", "--json"), NULL);

    expect_same(json_text(result, "text"), "Help.\n\n# Rules: m\n1. NEVER: Lie.\n");
    const cJSON *rule = json_find_by(json_get(result, "sources"), "field", "rules/r");
    cr_assert_eq(json_long(rule, "line", 0), 4);
}

Test(commands, doctor_fails_only_when_something_is_broken)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_contains(levi_ok(box, "doctor"), "answers, with 1 model");

    sandbox_no_provider(box);
    expect_contains(levi_ok(box, "doctor"), "warn  provider");

    sandbox_set(box, "OPENAI_BASE_URL", mock_dead_url(box->mock));
    expect_contains(expect_failure(levi(box, "doctor"), 1, ""), "fail  provider");
}

Test(commands, doctor_asks_every_provider_once_and_reports_in_order)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *providers =
        sandbox_format(box,
                       "{type: provider, name: a, kind: compatible, base_url: '%s'}\n---\n"
                       "{type: provider, name: b, kind: compatible, base_url: '%s'}",
                       mock_url(box->mock), mock_dead_url(box->mock));
    expect_ok(levi_piped(box, providers, "import", "--trust", "-"));

    const char *report = expect_failure(levi(box, "doctor"), 1, "");

    expect_contains(report, "answers, with 1 model\nfail  provider   b: ");
    expect_contains(report, "auto: takes a\n");
    cr_assert_eq(mock_requests(box->mock, "/v1/models"), 1);
}
