#include "core/formats/foreign/rule_text.h"
#include "core/maps/map.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

static const char guide[] = "# Shop\n\nA small shop.\n\n"
                            "Never:\n* Commit secrets\n* No debug builds\n\n"
                            "## Style\n\n"
                            "1. Use tabs, because the linter\n   insists.\n"
                            "2. Do _not_ push.\n   - Why: CI deploys it.\n"
                            "   - Use a branch\n"
                            "3. Prefer short names.\n\n"
                            "```yaml\n- not a rule\n```\n\n"
                            "| a | b |\n|---|---|\n| 1 | $5 {{x}} |\n\n"
                            "## Common mistakes\n- Use eval\n";

static struct sandbox *with_guide(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_write(box, "shop/.git/HEAD", "");
    sandbox_write(box, "shop/AGENTS.md", guide);
    expect_same(levi_ok(box, "import", "shop"), "created map shop.agents\n");
    return box;
}

static void expect_kinds(const char *text, const char *wanted)
{
    AUTO_JSON cJSON *map = json_object();
    AUTO_BUF struct buf kinds = {0};
    rule_text_split(map, text, NULL);
    JSON_EACH (rule, json_get(map, "rules"))
        buf_join(&kinds, json_text(rule->prev, "why") ? "+why " : " ", json_text(rule, "kind"));
    cr_assert_str_eq(buf_text(&kinds), wanted, "%s\ngave %s", text, buf_text(&kinds));
}

Test(rule_files, kinds_follow_the_words_and_what_leads_up_to_them)
{
    static const char *const cases[][2] = {
        {guide, "context context context never never context must+why never+why context prefer "
                "context context context context"},
        {"## Don'ts\n- Skip tests\n## Do\n- Tests first", "context never context must"},
        {"## Do's and don'ts\n- Use eval", "context context"},
        {"- **Never:**\n  - Edit dist\n- Run tests", "context never must"},
        {"Do not do any of these:\n- Push to main", "context context"},
        {"## Never\nInstead:\n- Use a branch", "context context must"},
        {"## Forbidden\n- Keys must not be logged\n### Git\n- Push",
         "context context context context"},
        {"Nunca:\n- Subir claves", "context context"},
        {"- ❌ Use eval\n- No need to build", "context context"},
        {"- Don't skip it just because it is slow\n- Run it", "never must"},
        {"- If it fails, stop\n- **Tests**: use mocks\n- Build: `make`", "must must context"},
        {"Always lint.\nNever push.", "must never"},
        {"~~~\n```\n- a\n~~~\n<!--\n- Use b\n-->\n* * *", "context context context"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_kinds(cases[i][0], cases[i][1]);
}

Test(rule_files, the_compiled_text_keeps_each_meaning)
{
    AUTO_BOX struct sandbox *box = with_guide();

    const char *compiled = levi_ok(box, "compile", "map", "shop.agents");

    expect_contains(compiled, "Never:\n* NEVER: Commit secrets\n* No debug builds\n");
    expect_contains(compiled, "1. MUST: Use tabs, because the linter\n   insists.\n2. Do _not_");
    expect_contains(compiled, "```yaml\n- not a rule\n```\n");
    expect_contains(compiled, "## Common mistakes\n- Use eval\n");
}

Test(rule_files, writing_back_changes_only_what_was_edited)
{
    AUTO_BOX struct sandbox *box = with_guide();
    expect_same(levi_ok(box, "export", "map", "shop.agents", "--as", "agents-md"), guide);

    expect_ok(sandbox_shell(box, "levi show map shop.agents | sed 's/Never:/Also:/' |"
                                 "levi import --replace -"));

    expect_contains(levi_ok(box, "export", "map", "shop.agents", "--as", "agents-md"),
                    "Also:\n* NEVER: Commit secrets\n* No debug builds\n\n## Style\n\n1. Use tabs");
}

Test(rule_files, namesakes_in_a_repository_get_names_of_their_own)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    static const char *const paths[] = {".claude/CLAUDE.md", ".cursor/rules/ui.mdc",
                                        ".cursorrules",      ".git/HEAD",
                                        "CLAUDE.md",         ".github/copilot-instructions.md",
                                        "a/src/AGENTS.md",   "b/.cursor/rules/ui.mdc",
                                        "b/src/AGENTS.md"};
    for (size_t i = 0; i < COUNT(paths); i++)
        sandbox_write(box, sandbox_format(box, "r/%s", paths[i]), sandbox_format(box, "- %zu", i));

    expect_same(levi_ok(box, "import", "r"),
                "created map r.claude.claude\ncreated map ui\ncreated map r.cursorrules\n"
                "created map r.github.copilot-instructions\ncreated map r.claude\n"
                "created map r.a.src.agents\ncreated map b.ui\ncreated map r.b.src.agents\n");
}

Test(rule_files, front_matter_survives_and_its_patterns_carry_over)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *file = "---\ndescription: UI: all of it\nglobs: **/*.{ts,tsx}, *.css\n"
                       "alwaysApply: false\nowner: web\n---\n- Use hooks\n";
    levi_ok(box, "import", sandbox_write(box, "ui.mdc", file));

    expect_same(levi_ok(box, "export", "map", "ui", "--as", "cursor-rule"), file);
    expect_contains(levi_ok(box, "compile", "map", "ui"), "match: **/*.{ts,tsx}, *.css\n");
    expect_contains(levi_ok(box, "export", "map", "ui", "--as", "copilot-instructions"),
                    "**/*.{ts,tsx},*.css");
    expect_ok(sandbox_shell(box, "levi show map ui | sed 's/^    owner: web/    owner: app/' |"
                                 "levi import --replace -"));
    expect_contains(levi_ok(box, "export", "map", "ui", "--as", "cursor-rule"),
                    "owner: app\ndescription: ");
}

Test(rule_files, our_own_export_imports_to_the_same_rules)
{
    static const char *const names[] = {"agents-md", "cursor-rule", "copilot-instructions"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "type: map\nname: review\nrules:\n"
                         "- {id: a, kind: never, text: Quote a secret., why: It is public.}\n"
                         "- {id: b, kind: never, text: Don't guess because you can.}\n"
                         "- {id: c, kind: must, text: \"Read:\\n- all\\n\\n2. of it\", "
                         "tools: [get_map]}\n"
                         "- {id: d, kind: context, text: Never is a word.}\n"
                         "links: [{from: a, to: c, kind: before}, {from: a, to: d, kind: before}]",
                         "import", "-"));
    AUTO_JSON cJSON *before = json_parse(levi_ok(box, "show", "map", "review", "--json"), NULL);
    expect_contains(levi_ok(box, "compile", "map", "review"), "\n2. Don't guess");

    for (size_t i = 0; i < COUNT(names); i++) {
        const char *text = levi_ok(box, "export", "map", "review", "--as", names[i]);
        expect_ok(levi_piped(box, text, "import", "--replace", "--from", names[i], "-"));
        AUTO_JSON cJSON *after = json_parse(levi_ok(box, "show", "map", "review", "--json"), NULL);
        cr_assert(json_equal(json_get(before, "rules"), json_get(after, "rules")), "%s", text);
        cr_assert(json_equal(json_get(before, "links"), json_get(after, "links")), "%s", text);
    }
}

Test(rule_files, links_and_tools_follow_the_authors_own_layout_and_read_back)
{
    AUTO_BOX struct sandbox *box = with_guide();
    AUTO_JSON cJSON *map = json_parse(levi_ok(box, "show", "map", "shop.agents", "--json"), NULL);
    cJSON *secrets = json_find_by(json_get(map, "rules"), "text", "Commit secrets");
    cJSON *link = json_push(json_array_at(map, "links"), json_object());
    json_set_text(link, "from", json_text(secrets, "id"));
    json_set_text(link, "to", json_text(secrets->next, "id"));
    json_set_text(link, "kind", "overrides");
    json_push(json_array_at(secrets->next, "tools"), json_string("time.now"));
    AUTO_FREE char *edited = json_print(map);
    expect_ok(levi_piped(box, edited, "import", "--replace", "-"));

    levi_ok(box, "export", "map", "shop.agents", "-o", "shop/AGENTS.md");

    const char *relations = "\n## How these rules relate\n\n"
                            "- NEVER rule “Commit secrets” overrides NEVER rule “No debug builds” "
                            "where they conflict.\n"
                            "- NEVER rule “No debug builds” uses these tools: time.now\n";
    expect_same(sandbox_read(box, "shop/AGENTS.md"), sandbox_format(box, "%s%s", guide, relations));
    AUTO_BOX struct sandbox *other = sandbox_open();
    sandbox_write(other, "shop/.git/HEAD", "");
    sandbox_write(other, "shop/AGENTS.md", sandbox_read(box, "shop/AGENTS.md"));
    levi_ok(other, "import", "shop");
    expect_same(levi_ok(other, "show", "map", "shop.agents"),
                levi_ok(box, "show", "map", "shop.agents"));

    expect_ok(sandbox_shell(
        box, "sed 's/time.now/time.add/' shop/AGENTS.md >new; mv new shop/AGENTS.md"));
    levi_ok(box, "import", "--replace", "shop");
    expect_contains(levi_ok(box, "show", "map", "shop.agents"), "[time.add]");
    expect_contains(levi_ok(box, "show", "map", "shop.agents"), "overrides");
}

Test(rule_files, a_persona_is_written_with_its_maps)
{
    AUTO_BOX struct sandbox *box = with_guide();
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: Be kind., maps: [shop.agents]}",
                         "import", "-"));

    const char *text = levi_ok(box, "export", "persona", "p", "--as", "cursor-rule");

    expect_contains(text, "---\nalwaysApply: true\n---\n\nBe kind.\n");
    expect_contains(text, "* NEVER: Commit secrets\n");
}

Test(rule_files, no_word_is_lost_or_reordered)
{
    static const char *const marks[] = {"",   "",    "- ",   "  * ",   "\t+ ", "1. ", "   ",
                                        "# ", "```", "<!--", "- [x] ", "| ",   "> ",  "\n"};
    static const char *const words[] = {"Never", "Never:",  "NEVER:", "MUST:", "use", "Why:", "é",
                                        "it.",   "because", "`",      "-->",   "---", ",",    ""};
    struct dice dice = {5};
    for (int round = 0; round < 3000; round++) {
        AUTO_BUF struct buf text = {0};
        AUTO_BUF struct buf again = {0};
        buf_put(&text, "Start\n");
        for (size_t lines = dice_roll(&dice, 10); lines; lines--) {
            buf_put(&text, DICE_PICK(&dice, marks));
            buf_put(&text, DICE_PICK(&dice, words));
            for (size_t count = dice_roll(&dice, 4); count; count--)
                buf_format(&text, " %s", DICE_PICK(&dice, words));
            buf_put(&text, dice_roll(&dice, 4) ? "x\n" : ".\n");
        }
        AUTO_JSON cJSON *map = json_object();
        rule_text_split(map, text.data, NULL);
        map_complete(map);
        rule_text_join(&again, map);
        expect_same(again.data, text.data);
    }
}
