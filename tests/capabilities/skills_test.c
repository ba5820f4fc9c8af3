#include <unistd.h>

#include "capabilities/skills/skills.h"
#include "capabilities/tools.h"
#include "tests/capabilities/skilled.h"

#define SKILLED AUTO_BOX struct sandbox *box = skilled_open()
#define compiled(box) levi_ok(box, "compile", "persona", "ada")

/* What ada's model is answered. */
static const char *load(struct sandbox *box, const char *arguments)
{
    mock_call(box->mock, "load_skill", arguments);
    int chat = mock_say(box->mock, "Done.");
    levi_ok(box, "ask", "-p", "ada", "Go");
    return tool_result(box, chat);
}

static const char *load_file(struct sandbox *box, const char *skill, const char *file)
{
    return load(box, sandbox_format(box, "{\"name\": \"%s\", \"file\": \"%s\"}", skill, file));
}

Test(skills, the_model_sees_descriptions_and_loads_the_rest)
{
    SKILLED;
    AUTO_JSON cJSON *result = json_parse(load(box, "{\"name\": \"memo\"}"), NULL);
    expect_same(json_text(result, "text"), "Lead with the ask.");
    expect_json(json_get(result, "files"), "[\"docs/tone.md\", \"logo.png\"]");
    const struct mock_request *first = mock_chat(box->mock, 1);
    cr_assert(mock_offered(first, "load_skill"));
    expect_same(mock_system(first), compiled(box));
    expect_order(mock_system(first), "# Rules: house", "# Skills");
    expect_contains(mock_system(first), "\n- memo: Writing # memos.\n");
    expect_lacks(first->body.data, "Lead with");
    expect_lacks(first->body.data, "spare");
    expect_contains(load_file(box, "memo", "./docs/tone.md"), "Be plain.");
    expect_contains(load_file(box, "memo", "logo.png"), "Not done: logo.png is not text");
}

Test(skills, only_those_that_are_bound_load)
{
    SKILLED;
    expect_same(load(box, "{\"name\": \"spare\"}"),
                "Not done: \"spare\" is not one of your skills; choose from memo");
    skilled_bind(box, "");
    expect_contains(load(box, "{\"name\": \"memo\"}"), "Not done: load_skill is in none");
    cr_assert_not(mock_offered(mock_chat(box->mock, 3), "load_skill"));
    desk_import(box, "{type: persona, name: ada, functioncalls: [load_skill]}");
    expect_contains(load(box, "{\"name\": \"memo\"}"), "ask the operator to bind it");
}

Test(skills, nothing_outside_a_skill_loads)
{
    SKILLED;
    const char *secret = sandbox_write(box, "secret.txt", "The combination.");
    cr_assert_eq(symlink(secret, sandbox_format(box, "%s/" DEPLOY "/link.md", box->home)), 0);
    cr_assert_eq(symlink(box->home, sandbox_format(box, "%s/" DEPLOY "/up", box->home)), 0);
    levi_ok(box, "trust", "--yes");
    skilled_bind(box, "deploy");
    expect_contains(load_file(box, "deploy", "steps.md"), "Tag first.");
    const char *const paths[] = {"../../../secret.txt", secret, "link.md", "up/secret.txt"};
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_contains(load_file(box, "deploy", paths[i]), "Not done: skill \"deploy\" has no");
}

Test(skills, a_long_text_comes_in_pieces_that_join_up)
{
    SKILLED;
    AUTO_BUF struct buf whole = {0};
    AUTO_BUF struct buf joined = {0};
    for (int i = 0; i < 50000; i++)
        buf_put(&whole, "語");
    sandbox_write(box, DEPLOY "/long.md", whole.data);
    levi_ok(box, "trust", "--yes");
    skilled_bind(box, "deploy");
    const char *const format = "{\"name\": \"deploy\", \"file\": \"long.md\", \"offset\": %ld}";
    for (long offset = 0; offset >= 0;) {
        AUTO_JSON cJSON *piece = json_parse(load(box, sandbox_format(box, format, offset)), NULL);
        cr_assert_leq(strlen(json_text(piece, "text")), 64 << 10);
        buf_put(&joined, json_text(piece, "text"));
        offset = json_long(piece, "next_offset", -1);
    }
    cr_assert(text_same(joined.data, whole.data));
    expect_contains(load(box, sandbox_format(box, format, 150001L)), "has only 150000 bytes");
}

Test(skills, the_body_loads_though_the_files_are_too_large)
{
    SKILLED;
    cr_assert_eq(truncate(sandbox_write(box, DEPLOY "/film.mp4", ""), 1 << 30), 0);
    levi_ok(box, "trust", "--yes");
    skilled_bind(box, "deploy");
    const char *answer = load(box, "{\"name\": \"deploy\"}");
    expect_contains(answer, "How to ship.");
    expect_contains(answer, "larger than the limit");
}

Test(skills, a_folders_own_load_only_while_it_is_trusted)
{
    SKILLED;
    skilled_write(box, ".claude/skills/memo", "memo", "write here");
    skilled_bind(box, "memo, deploy");
    const struct program *before = levi(box, "compile", "persona", "ada");
    expect_contains(before->out, "- memo: Writing");
    expect_lacks(before->out, "deploy");
    expect_contains(before->err, "loads only after: levi trust");
    expect_contains(load(box, "{\"name\": \"deploy\"}"),
                    "Not done: skill \"deploy\" is this folder");
    expect_contains(levi(box, "list", "skill")->err, "levi trust");

    expect_failure(levi(box, "trust"), 1, "--yes");
    expect_failure(levi(box, "trust", "nowhere", "--yes"), 1, "is not a folder");
    levi_ok(box, "trust", box->home, "--yes");
    expect_contains(compiled(box), "- memo: When to write here.\n- deploy: When to ship.\n");
    expect_contains(levi(box, "show", "skill", "memo")->err, "hides another");
    skilled_write(box, "inner/" DEPLOY, "deploy", "ship inside");
    expect_lacks(expect_ok(sandbox_shell(box, "cd inner && levi compile persona ada")), "deploy");

    levi_ok(box, "trust", "--revoke");
    expect_same(compiled(box), before->out);
}

Test(skills, trust_lists_them_and_asks)
{
    SKILLED;
    for (int yes = 0; yes < 2; yes++) {
        AUTO_HUD struct hud *hud = levi_on_tty(box, 100, 24, "trust");
        expect_text(hud, "deploy: When to ship.");
        expect_text(hud, "[y/N]");
        submit(hud, yes ? "y" : "");
        expect_exit(hud, !yes);
        cr_assert_eq(levi(box, "show", "skill", "deploy")->status, !yes);
    }
}

Test(skills, every_layer_is_listed_and_shown)
{
    SKILLED;
    skilled_write(box, ".github/skills/writing/notes", "notes", "jot");
    cr_assert_eq(symlink(".agents", sandbox_format(box, "%s/.claude", box->home)), 0);
    levi_ok(box, "trust", "--yes");
    AUTO_JSON cJSON *list = json_parse(levi_ok(box, "list", "skill", "--json"), NULL);
    static const char *const layers[][2] = {
        {"deploy", "project"}, {"notes", "project"}, {"memo", "user"}, {"levi-time", "built-in"}};
    for (size_t i = 0; i < COUNT(layers); i++) {
        cJSON *row = json_find_by(list, "name", layers[i][0]);
        expect_same(json_text(row, "layer"), layers[i][1]);
        json_remove(list, row);
        cr_assert_null(json_find_by(list, "name", layers[i][0]));
    }
    expect_contains(levi_ok(box, "list", "skills"), "project   When to ship.\n");
    expect_contains(saved(box, "skill", "deploy"), "Tag first.");
    expect_contains(saved(box, "skill", "levi-time"), "`time_wait`: Wait before going on.");
    expect_failure(levi(box, "show", "skill", "deplyo"), 1, "did you mean \"deploy\"?");
}

/* The list shows a name once, so a second of that name would only be missing from it. */
Test(skills, no_two_built_in_ones_share_a_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_JSON cJSON *list = json_parse(levi_ok(box, "list", "skill", "--json"), NULL);
    cr_assert(tools_load(NULL));
    const cJSON *all = skills_built_in();
    cr_assert_gt(json_count(all), 0);
    JSON_EACH (skill, all) {
        const char *name = json_text(skill, "name");
        cr_assert_eq(json_find_by(all, "name", name), skill, "two are called %s", name);
    }
    cr_assert_eq(json_count(list), json_count(all));
}

Test(skills, the_source_map_names_each_and_its_layer)
{
    SKILLED;
    levi_ok(box, "trust", "--yes");
    skilled_bind(box, "deploy, memo, levi-time");
    AUTO_JSON cJSON *result = json_parse(levi_ok(box, "compile", "persona", "ada", "--json"), NULL);
    const cJSON *sources = json_get(result, "sources");
    expect_same(json_text(json_find_by(sources, "field", "skills"), "name"), "ada");
    expect_same(json_text(json_find_by(sources, "layer", "project"), "name"), "deploy");
    expect_same(json_text(json_find_by(sources, "layer", "user"), "name"), "memo");
    expect_same(json_text(json_find_by(sources, "layer", "built-in"), "name"), "levi-time");
}

Test(skills, a_switch_covers_every_layer)
{
    SKILLED;
    levi_ok(box, "trust", "--yes");
    skilled_bind(box, "deploy, levi-time, memo");
    desk_import(box, "{type: skill, name: deploy, off: true}\n---\n"
                     "{type: skill, name: levi-time, off: true}");
    expect_contains(compiled(box), "first.\n- memo");
    expect_contains(load(box, "{\"name\": \"deploy\"}"), "is switched off");
    desk_import(box, "{type: skill, name: levi-time, off: false}");
    expect_contains(load(box, "{\"name\": \"levi-time\"}"), "Wait before going on.");
}

Test(skills, without_the_tool_there_is_no_index)
{
    SKILLED;
    desk_import(box, "{type: persona, name: ada, prompt: Hi., skills: [memo],"
                     " capabilities: {mode: allow, tools: [time.now]}}");
    expect_contains(load(box, "{\"name\": \"memo\"}"), "does not allow load_skill");
    expect_same(mock_system(mock_chat(box->mock, 1)), "Hi.\n");
    expect_same(compiled(box), "Hi.\n");
    expect_contains(levi_ok(box, "check", "persona", "ada"), "a policy removes load_skill");
}

Test(skills, an_export_does_not_speak_of_our_tool)
{
    SKILLED;
    const char *text = levi_ok(box, "export", "persona", "ada", "--as", "claude-agent");
    expect_contains(text, "Answer in haiku.");
    expect_lacks(text, "load_skill");
}

Test(skills, bent_rules_and_unknown_names_warn)
{
    SKILLED;
    struct program *import = levi_piped(box,
                                        "{type: skill, name: My Skill, body: Hi}\n---\n"
                                        "{type: persona, name: cy, skills: [mem, deploy]}",
                                        "import", "--trust", "--json", "-");
    expect_contains(expect_ok(import), "other programs expect up to 64 lower-case letters");
    expect_contains(import->out, "cannot tell when");
    expect_contains(import->out, "there is no skill \\\"mem\\\"\"");
    expect_contains(import->out, "loads only after: levi trust");
}

Test(skills, what_is_at_risk_is_refused)
{
    static const char *const cases[][2] = {
        {"name: a/b", "cannot be a path"},
        {"name: '..'", "cannot be a path"},
        {"name: s, files: [{path: ../x}]", "not a plain path"},
        {"name: s, files: [{path: /etc/x}]", "not a plain path"},
        {"name: s, files: [{path: 'a\\b'}]", "backslash"},
        {"name: s, files: [{path: skill.md}]", "is the skill's body"},
        {"name: s, files: [{path: a}, {path: a}]", "\"a\""},
        {"name: s, files: [{path: a/b}, {path: a}]", "both a file and a folder"},
        {"name: s, files: [{path: a, text: x, base64: eA==}]", "keep one"},
        {"name: s, files: [{path: a, base64: '!'}]", "is not base64"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(
            levi_piped(box, sandbox_format(box, "{type: skill, %s}", cases[i][0]), "import", "-"),
            1, cases[i][1]);
}

Test(skills, one_that_is_kept_from_models_loads_only_on_a_yes)
{
    SKILLED;
    levi_ok(box, "import",
            sandbox_write(box, "ship/SKILL.md",
                          "---\nname: ship\ndescription: Releasing.\n"
                          "disable-model-invocation: true\n---\nPush the tag.\n"));
    skilled_bind(box, "ship");
    expect_contains(compiled(box), "- ship: Only when you are asked for it by name.");
    expect_contains(load(box, "{\"name\": \"ship\"}"), "needs the operator's yes");
    expect_contains(load_file(box, "ship", "./SKILL.md"), "needs the operator's yes");
    expect_contains(
        levi_ok(box, "call", "--as", "ada", "--yes", "load_skill", "{\"name\": \"ship\"}"),
        "Push the tag.");
    expect_contains(levi_ok(box, "call", "load_skill", "{\"name\": \"ship\"}"), "Push the tag.");
}
