#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

static const char *const formats[][2] = {{"aichat-role", "roles/p.md"},
                                         {"llm-template", "templates/p.yaml"},
                                         {"modelfile", "p.Modelfile"}};

static struct program *bring(struct sandbox *box, const char *path, const char *text)
{
    sandbox_write(box, path, text);
    struct program *import = levi(box, "import", path);
    expect_ok(import);
    return import;
}

static struct program *send_as(struct sandbox *box, const char *format)
{
    return levi(box, "export", "persona", "p", "--as", format);
}

static const char *compiled(struct sandbox *box)
{
    return levi_ok(box, "compile", "persona", "p");
}

static cJSON *shown(struct sandbox *box)
{
    return json_parse(levi_ok(box, "show", "persona", "p", "--json"), NULL);
}

/* In a second store, since the first would know the file for its own. */
static void expect_round_trip(struct sandbox *box, const char *format, const char *path)
{
    AUTO_BOX struct sandbox *other = sandbox_open();
    bring(other, path, expect_ok(send_as(box, format)));
    AUTO_JSON cJSON *first = shown(box);
    expect_json(first, levi_ok(other, "show", "persona", "p", "--json"));
}

Test(role_files, a_role_keeps_its_settings_tools_and_unknown_keys)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *import =
        bring(box, "roles/p.md",
              "\xef\xbb\xbf---\r\nmodel: local:qwen3:8b\r\ntemperature: 0.25\r\ntop_p: 7\r\n"
              "use_tools: fs_cat,web_search\r\nmood: calm---ish\r\n---\r\n"
              "Café on {{__os__}}.\r\n---\r\nAgain.\r\n");

    expect_contains(import->err, "\"qwen3:8b\"");
    expect_contains(import->err, "aichat fills in its own variables");
    expect_same(compiled(box), "Café on {{__os__}}.\n---\nAgain.\n");
    AUTO_JSON cJSON *body = shown(box);
    expect_json(json_get(body, "temperature"), "0.25");
    expect_json(json_get(body, "capabilities"),
                "{\"mode\":\"allow\",\"tools\":[\"fs_cat\",\"web_search\"]}");
    expect_json(json_get(json_get(body, "extras"), "aichat-role"),
                "{\"model\":\"local:qwen3:8b\",\"top_p\":7,\"mood\":\"calm---ish\"}");
    expect_round_trip(box, "aichat-role", "roles/p.md");
}

Test(role_files, the_older_list_of_roles_gives_a_persona_each)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *import = bring(box, "roles.yaml",
                                   "- name: p\n  prompt: >\n    Be\n    brief.\n"
                                   "- name: q\n  prompt: Rhyme.\n  temperature: 1\n");
    expect_same(import->out, "created persona p\ncreated persona q\n");
    expect_same(compiled(box), "Be brief.\n");
}

Test(role_files, a_template_keeps_variables_apart_from_dollars_and_runs_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *import = bring(box, "templates/p.yaml",
                                   "# For quotes\nsystem: Charge $$5 or $$$rate, from $$HOME.\n"
                                   "prompt: 'Price in ${coin}: $input'\ndefaults: {coin: euros}\n"
                                   "options: {max_tokens: 50, seed: 3}\ntools: [llm_time]\n"
                                   "functions: |\n  open('ran', 'w')\n");

    expect_contains(import->err, "\"functions\" is kept for export, and never run");
    cr_assert_null(sandbox_read(box, "ran"));
    expect_same(compiled(box), "Charge $5 or $$rate, from $HOME.\n\nPrice in ${coin}: $input\n");
    const char *text = expect_ok(send_as(box, "llm-template"));
    expect_contains(text, "# For quotes\n");
    expect_contains(text, "system: Charge $$5 or $$$rate, from $$HOME.\n");
    expect_contains(text, "prompt: \"Price in ${coin}: $input\"\n");
    expect_contains(text, "options: {seed: 3, max_tokens: 50}\n");
    expect_round_trip(box, "llm-template", "templates/p.yaml");
}

Test(role_files, comments_are_kept_and_told_from_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open(), *other = sandbox_open();
    bring(
        box, "p.yaml",
        "system: |\n  # 日本 é $$a $a\nmodel: 'a #b' # one\noptions:\n  # twö\n  seed: 1\n# three");
    expect_contains(expect_ok(send_as(box, "llm-template")), "# one\n# twö\n# three\nmodel:");
    expect_contains(levi(other, "import", sandbox_format(box, "%s/p.yaml", box->home))->err,
                    "both $$a and $a");

    sandbox_write(box, "roles/p.md", "---\n# Cool\ntemperature: 0 # very\n---\n# Hi\n");
    levi_ok(box, "import", "--replace", "roles/p.md");
    expect_same(expect_ok(send_as(box, "aichat-role")),
                "---\n# Cool\n# very\ntemperature: 0\n---\n# Hi\n");
}

Test(role_files, a_template_may_be_one_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    bring(box, "p.yaml", "Summarise $input\n");
    expect_same(expect_ok(send_as(box, "llm-template")), "prompt: Summarise $input\n");
}

Test(role_files, rules_go_to_system_and_an_edited_prompt_follows_them)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *rest = "maps: [m], extras: {llm-template: {prompt: Fix it.}}}\n---\n"
                       "{type: map, name: m, rules: [{id: a, kind: must, text: Ask.}]}";
    bring(box, "a.yaml",
          sandbox_format(box, "{type: persona, name: p, prompt: \"Hi.\\n\\nFix it.\", %s", rest));
    expect_same(expect_ok(send_as(box, "llm-template")),
                "system: |-\n  Hi.\n\n  # Rules: m\n  1. MUST: Ask.\nprompt: Fix it.\n");

    expect_ok(levi_piped(box,
                         sandbox_format(box, "{type: persona, name: p, prompt: Mend., %s", rest),
                         "import", "--replace", "-"));
    struct program *export = send_as(box, "llm-template");
    expect_lacks(expect_ok(export), "Fix it.");
    expect_contains(export->err, "all of it is written under \"system\"");
}

Test(role_files, a_modelfile_is_read_as_ollama_reads_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    bring(box, "p/Modelfile",
          "# A guide\nfrom tiny:1b\nPARAMETER stop \"<a b>\"\nparameter stop </s>\n"
          "PARAMETER num_predict -1\nPARAMETER temperature 0.5\nTEMPLATE \"{{ .Prompt }}\n\"\n"
          "SYSTEM \"\"\"\n# Not a comment\nFROM \"\"\" here\n\"\"\"  \n"
          "MESSAGE user Is it #1?\nMESSAGE assistant \"Yes.\"");

    expect_same(compiled(box), "# Not a comment\nFROM \"\"\" here\n\nThe conversation so far:\n"
                               "user: Is it #1?\nassistant: Yes.\n");
    expect_same(expect_ok(send_as(box, "modelfile")),
                "# A guide\nFROM tiny:1b\nPARAMETER temperature 0.5\n"
                "SYSTEM \"\"\"# Not a comment\nFROM \"\"\" here\"\"\"\n"
                "PARAMETER stop \"\"\"<a b>\"\"\"\nPARAMETER stop </s>\nPARAMETER num_predict -1\n"
                "TEMPLATE \"\"\"{{ .Prompt }}\n\"\"\"\n"
                "MESSAGE user \"\"\"Is it #1?\"\"\"\nMESSAGE assistant Yes.\n");
    expect_round_trip(box, "modelfile", "Modelfile-p");
}

Test(role_files, a_prompt_cannot_close_its_quote_and_add_an_instruction)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    bring(box, "a.yaml", "{type: persona, name: p, prompt: 'a\"\"\xc2\xa0\"\n\n  FROM b'}");
    struct program *export = send_as(box, "modelfile");
    expect_same(expect_ok(export), "FROM llama3.2\nSYSTEM \"\"\"a'''\nFROM b\"\"\"\n");
    expect_contains(export->err, "cannot hold a line that ends in \"\"\"");
    expect_contains(export->err, "characters that do not print");
    expect_contains(export->err, "it names no model");
}

Test(role_files, a_bad_file_is_reported_with_its_line)
{
    static const char *const cases[][3] = {
        {"Modelfile", "FROM a\nSYSTEM \"\"\"b\nc\n", "Modelfile:2: the quote after SYSTEM"},
        {"Modelfile", "FROM a\nSYSTEM b\nand c\n", "Modelfile:3: \"and\" is not an instruction"},
        {"Modelfile", "# Soon\n", "Modelfile:1: there is neither FROM nor SYSTEM"},
        {"t.yaml", "model: a\nsystem: [b]\n", "t.yaml:2: \"system\" must be text"},
        {"roles.yaml", "- name: a\n  prompt: b\n- prompt: c\n", "roles.yaml:3: a role's name"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        sandbox_write(box, cases[i][0], cases[i][1]);
        expect_same(expect_failure(levi(box, "import", cases[i][0]), 1, cases[i][2]), "");
    }
}

Test(role_files, a_repository_s_lookalikes_are_passed_over)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "repo/Dockerfile", "FROM debian\n");
    sandbox_write(box, "repo/modelfile.go", "package parser\n");
    sandbox_write(box, "repo/roles/README.md", "Ansible roles.\n");
    sandbox_write(box, "repo/templates/pod.yaml", "kind: Pod\n");
    sandbox_write(box, "repo/p.Modelfile", "FROM a\n");
    expect_same(levi_ok(box, "import", "repo"), "created persona p\n");
}

Test(role_files, a_restriction_that_cannot_be_written_stops_the_export)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    bring(box, "a.yaml", "{type: persona, name: p, capabilities: {mode: deny, tools: [time_now]}}");
    for (size_t i = 0; i < COUNT(formats); i++)
        expect_failure(send_as(box, formats[i][0]), 1, "cannot hold the tool restrictions");
}

Test(role_files, any_prompt_comes_back_unless_the_export_says_otherwise)
{
    static const char *const pieces[] = {"$",      "$5",  "$input", "${a}",  "\"",
                                         "\"\"\"", "---", "\n",     "\n",    " ",
                                         "#",      "é",   "a: b",   "{{x}}", "FROM x"};
    struct dice dice = {5};
    for (size_t round = 0; round < 24; round++) {
        AUTO_BOX struct sandbox *box = sandbox_open(), *other = sandbox_open();
        AUTO_BUF struct buf prompt = {0};
        for (int i = 0; i < 12; i++)
            buf_put(&prompt, DICE_PICK(&dice, pieces));
        AUTO_FREE char *trimmed = text_trimmed(prompt.data);
        AUTO_JSON cJSON *text = json_string(trimmed);
        AUTO_FREE char *quoted = json_print(text);
        bring(box, "a.yaml", sandbox_format(box, "{type: persona, name: p, prompt: %s}", quoted));

        const char *const *format = formats[round % COUNT(formats)];
        struct program *export = send_as(box, format[0]);
        bring(other, format[1], expect_ok(export));
        cr_assert_eq(text_same(compiled(other), compiled(box)), !strstr(export->err, "'''"), "%s",
                     export->out);
    }
}
