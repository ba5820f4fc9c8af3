#include "tests/support/hud.h"

static const char example[] =
    "type: provider\nname: local\nkind: compatible   # or echo\n"
    "base_url: http://127.0.0.1:8080/v1\nkey_env: LOCAL_KEY\nmodel: qwen3\n"
    "---\ntype: map\nname: code-review\nsurfaces: []\ncapabilities: {mode: all}\nrules:\n"
    "  - {id: secrets, kind: never, text: Quote a secret., why: Reviews are public.}\n"
    "  - {id: read, kind: must, text: Read the whole diff., why: Context hides bugs.,"
    " tools: [read_file]}\n"
    "  - {id: brief, kind: prefer, text: Three findings at most., why: Long reviews go unread.}\n"
    "links:\n  - {from: read, to: brief, kind: before}\n"
    "---\ntype: persona\nname: reviewer\nprovider: local\nprompt: |\n  You review patches.\n"
    "maps: [code-review]\ntoolbanks: []\nfunctioncalls: []\nskills: []\n"
    "capabilities: {mode: deny, tools: [save_persona]}\n"
    "trials:\n  - {ask: \"Review: rm -rf $DIR/\", expect: {contains: unset}}\n";

static const char *provider_at(struct sandbox *box, const char *path)
{
    return sandbox_format(box,
                          "{type: provider, name: far, base_url: '%s%s', model: m}\n---\n"
                          "{type: persona, name: p, provider: far}",
                          mock_origin(box->mock), path);
}

Test(import, json_from_a_script_keeps_its_emoji)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "p.json",
                  "{\"type\": \"persona\", \"name\": \"p\", \"prompt\": \"Fix \\ud83d\\udd27\"}");

    expect_ok(levi(box, "import", "p.json"));

    expect_contains(expect_ok(levi(box, "compile", "persona", "p")), "Fix 🔧");
}

Test(import, a_slip_in_indented_json_is_blamed_on_its_line)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(
        box, "p.json",
        "{\n  \"prompt\": \"\\ud83d\\udd27\",\n  \"name\": \"p\"\n  \"type\": \"persona\"\n}");
    sandbox_write(box, "all.json", "[\n  {\"name\": \"p\", \"type\": \"persona\"}\n]");

    expect_failure(levi(box, "import", "p.json"), 1, "p.json:4: ");
    expect_failure(levi(box, "import", "all.json"), 1, "put a line of --- between them");
}

Test(import, a_file_named_json_is_written_back_as_json)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "p.json", "{\"type\": \"persona\", \"name\": \"p\", \"prompt\": \"Old\"}");
    levi_ok(box, "import", "p.json");
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: \"No\\n🔧\"}", "import", "--replace",
                         "-"));

    levi_ok(box, "export", "persona", "p", "-o", "p.json");

    AUTO_JSON cJSON *written = json_parse(sandbox_read(box, "p.json"), NULL);
    expect_same(json_text(written, "prompt"), "No\n🔧");
    expect_contains(levi_ok(box, "import", "p.json"), "unchanged");
}

Test(import, what_show_prints_imports_unchanged)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "team/all.yaml", example);

    struct program *first = levi(box, "import", "team");

    expect_same(expect_ok(first),
                "created provider local\ncreated map code-review\ncreated persona reviewer\n");
    expect_lacks(first->err, "there is no tool");
    expect_same(
        expect_ok(sandbox_shell(box, "{ levi show provider local; echo ---;"
                                     "levi show map code-review; echo ---;"
                                     "levi show persona reviewer --json; } | levi import -")),
        "unchanged provider local\nunchanged map code-review\nunchanged persona reviewer\n");
}

Test(import, a_refusal_gives_file_line_field_and_remedy_and_writes_nothing)
{
    static const char *const cases[][2] = {
        {"promt: x", "f.yaml:6: persona \"p\": unknown key \"promt\"; did you mean \"prompt\"?"},
        {"prompt: a\nprompt: b", "f.yaml:7: duplicate key \"prompt\" (first on line 6)"},
        {"temperature: 3", "f.yaml:6: persona \"p\": temperature: must be at most 2, not 3"},
        {"max_steps: many", "f.yaml:6: persona \"p\": max_steps: must be a whole number"},
        {"capabilities:\n  mode: some",
         "f.yaml:7: persona \"p\": capabilities.mode: must be one of all, allow, deny"},
        {"maps:\n- incidnet", "f.yaml:7: persona \"p\": maps: there is no map \"incidnet\"; did"},
        {"```", "f.yaml:6: this is a Markdown fence"},
        {"model:\xc2\xa0m\nprompt: a", "f.yaml:6: this line has a no-break space"},
        {"trials: [{ask: Read, then write}]", "quote text that contains a comma"},
        {"prompt: a: b", "f.yaml:6: not valid YAML"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        sandbox_write(box, "f.yaml",
                      sandbox_format(box, "type: map\nname: m\n---\ntype: persona\nname: p\n%s\n",
                                     cases[i][0]));
        expect_same(expect_failure(levi(box, "import", "f.yaml"), 1, cases[i][1]), "");
    }
    expect_rows(box, "SELECT count(*) FROM revisions WHERE author != 'starter'", "0");
}

Test(import, overwriting_needs_replace)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "f.yaml", "{type: persona, name: guide, prompt: New.}");

    expect_failure(levi(box, "import", "f.yaml"), 1, "use --replace");
    expect_lacks(levi_ok(box, "show", "persona", "guide"), "New.");

    expect_same(levi_ok(box, "import", "--replace", "f.yaml"), "replaced persona guide\n");
    expect_same(levi_ok(box, "compile", "persona", "guide"), "New.\n");
}

Test(import, a_good_file_goes_in_whole_though_a_bad_one_repeats_part_of_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "d/a.yaml", "{type: map, name: m}\n---\n{type: persona}");
    sandbox_write(box, "d/b.yaml",
                  "{type: map, name: m}\n---\n{type: persona, name: p, maps: [m]}");
    sandbox_write(box, "d/c.yaml", "{type: map, name: m}");

    const char *out = expect_failure(levi(box, "import", "d"), 1, "d/a.yaml:3:");

    expect_lacks(out, "unchanged");
    expect_contains(out, "created map m\n");
    expect_contains(out, "created persona p\n");
}

Test(import, a_provider_is_inert_until_approved_and_again_when_it_moves)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "Hello.");
    expect_ok(levi_piped(box, provider_at(box, "/v1"), "import", "--yes", "-"));

    expect_failure(levi(box, "ask", "-p", "p", "Hi"), 1, "inert");
    expect_failure(levi(box, "approve", "provider", "far"), 1, "nobody to ask");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
    levi_ok(box, "approve", "--yes", "provider", "far");
    expect_same(levi_ok(box, "ask", "-p", "p", "Hi"), "Hello.\n");

    expect_ok(levi_piped(box, provider_at(box, "/other"), "import", "--replace", "-"));
    expect_failure(levi(box, "ask", "-p", "p", "Hi"), 1, "inert");
    expect_ok(levi_piped(box, provider_at(box, "/other"), "import", "--trust", "-"));
    expect_lacks(levi_ok(box, "list", "providers"), "inert");
}

Test(import, on_a_terminal_it_asks_for_the_approval)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "f.yaml", provider_at(box, "/v1"));
    AUTO_HUD struct hud *hud = levi_on_tty(box, 80, 12, "import", "f.yaml");
    expect_text(hud, mock_url(box->mock));
    expect_text(hud, "Approve it?");

    press(hud, "y enter");

    expect_exit(hud, 0);
    expect_same(levi_ok(box, "list", "providers"), "far\n");
}

Test(import, an_echo_provider_needs_no_approval)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    expect_ok(levi_piped(box, "{type: provider, name: e, kind: echo}", "import", "-"));

    expect_same(levi_ok(box, "list", "providers"), "e\n");
}

Test(import, the_approval_command_is_safe_to_paste)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    struct program *program =
        levi_piped(box, "type: map\nname: it's; $(id)\nsurfaces: [ai:hud]", "import", "-");

    expect_contains(program->err, "levi approve map 'it'\\''s; $(id)' ");
    expect_ok(sandbox_shell(box, "levi approve map 'it'\\''s; $(id)' --yes"));
}

Test(import, large_integers_and_nuls_survive)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "type: persona\nname: p\nprompt: \"a\\0b\"\ntrials:\n"
                         "- {ask: x, expect: {json_schema: {const: 12345678901234567891}}}",
                         "import", "-"));

    const char *json = levi_ok(box, "show", "persona", "p", "--json");

    expect_contains(json, "\"const\": 12345678901234567891");
    expect_contains(json, "\"a\\u0000b\"");
}

Test(import, a_dry_run_shows_the_change_and_writes_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "f.yaml", "{type: persona, name: p, prompt: New.}");

    const char *out = levi_ok(box, "import", "--dry-run", "f.yaml");

    expect_contains(out, "would be created persona p\n");
    expect_contains(out, "+prompt: New.");
    expect_lacks(levi_ok(box, "list", "personas"), "p\n");
    expect_rows(box, "SELECT count(*) FROM origins", "0");
}

Test(import, replacing_widens_a_policy_only_with_trust)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "narrow.yaml", "{type: persona, name: p, capabilities: {mode: allow}}");
    sandbox_write(box, "wide.yaml", "{type: persona, name: p}");
    levi_ok(box, "import", "narrow.yaml");

    expect_failure(levi(box, "import", "--replace", "wide.yaml"), 1, "--replace --trust");
    expect_contains(levi_ok(box, "show", "persona", "p"), "mode: allow");

    levi_ok(box, "import", "--replace", "--trust", "wide.yaml");
    expect_same(levi_ok(box, "import", "--replace", "narrow.yaml"), "replaced persona p\n");
}

Test(import, our_own_json_is_known_under_any_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "guide.json", levi_ok(box, "show", "persona", "guide", "--json"));
    sandbox_write(box, "p.txt", "{name: p, prompt: Hello., type: persona}");

    expect_same(levi_ok(box, "import", "guide.json", "p.txt"),
                "unchanged persona guide\ncreated persona p\n");
}

Test(import, a_repository_gives_only_what_is_meant_for_agents)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "r/.git/HEAD", "");
    sandbox_write(box, "r/team/p.yaml", "{type: persona, name: p}");
    sandbox_write(box, "r/node_modules/x/q.yaml", "{type: persona, name: q}");
    sandbox_write(box, "r/composer.json", "{\"type\": \"project\", \"name\": \"a/b\"}");
    sandbox_write(box, "r/api.yaml", "schema: {type: map}\n");
    sandbox_write(box, "r/README.md", "# Read me\n\n- Always do so.\n");
    sandbox_write(box, "r/logo.png", "\x89PNG\r\n\x1a\n");

    expect_same(levi_ok(box, "import", "r"), "created persona p\n");
    expect_same(levi_ok(box, "import", "--from", "yaml", "r"), "unchanged persona p\n");
}

Test(import, a_broken_file_in_a_plain_folder_is_not_passed_over)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "d/a.yaml", "name: a\ntype: persna\n");
    sandbox_write(box, "d/b.yaml", "{type: persona, name: b}");
    sandbox_write(box, "d/notes.md", "Ask the team.\n");

    struct program *program = levi(box, "import", "d/");

    expect_same(expect_failure(program, 1, "d/a.yaml:2:"), "created persona b\n");
    expect_lacks(program->err, "notes.md");
}

Test(import, a_link_in_a_folder_is_followed_only_inside_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "d/kept/in.txt", "{type: persona, name: in}");
    sandbox_write(box, "d/kept/twice.yaml", "{type: persona, name: twice}");
    sandbox_write(box, "out.yaml", "{type: persona, name: out}");
    expect_ok(sandbox_shell(box, "cd d && ln -s kept/in.txt a.yaml && ln -s ../out.yaml b.yaml &&"
                                 "ln -s kept/twice.yaml c.yaml && ln -s . loop"));

    expect_same(expect_failure(levi(box, "import", "d"), 1, "d/b.yaml: this link leads out"),
                "created persona twice\ncreated persona in\n");
    expect_same(levi_ok(box, "import", "d/b.yaml"), "created persona out\n");
}

Test(import, another_encoding_is_named)
{
    static const struct {
        const char *name, *bytes;
        size_t length;
        const char *complaint;
    } cases[] = {
#define BYTES(text) text, sizeof(text) - 1
        {"AGENTS.md", BYTES("# A\r\ncaf\xe9\r\n"), "AGENTS.md:2: this is not UTF-8 text"},
        {"AGENTS.md", BYTES("caf\xe9"), "Latin-1"},
        {"AGENTS.md", BYTES("\xff\xfeH\0i\0"), "UTF-16"},
        {"AGENTS.md", BYTES("\0H\0i"), "UTF-16"},
        {"AGENTS.md", BYTES("\xff\xfe\0\0H\0\0\0"), "UTF-32"},
        {"AGENTS.md", BYTES("Hello\0"), "NUL"},
        {"t.yaml", BYTES("\xff\xfes\0y\0s\0t\0e\0m\0:\0 \0x\0"), "UTF-16"},
        {"t.yaml", BYTES("type: persona\nname: caf\xe9\n"), "UTF-8"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        sandbox_write_bytes(box, cases[i].name, cases[i].bytes, cases[i].length);
        expect_failure(levi(box, "import", cases[i].name), 1, cases[i].complaint);
    }
}

Test(import, one_agent_for_two_programs_keeps_each_file_to_its_own_persona)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "r/.claude/agents/rev.md", "---\nname: rev\n---\nFirst.\n");
    sandbox_write(box, "r/.opencode/agents/rev.md", "---\nmode: subagent\n---\nSecond.\n");
    expect_same(levi_ok(box, "import", "r"),
                "created persona rev\ncreated persona rev-opencode-agent\n");
    sandbox_write(box, "r/.opencode/agents/rev.md", "---\nmode: subagent\n---\nThird.\n");

    expect_same(levi_ok(box, "import", "--replace", "r/.opencode/agents/rev.md"),
                "replaced persona rev-opencode-agent\n");
    expect_contains(levi_ok(box, "compile", "persona", "rev"), "First.");
}

Test(import, an_agent_out_of_place_is_found_but_documentation_is_not)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "r/p.yaml", "{type: persona, name: p}");
    sandbox_write(box, "r/docs/guide.md", "---\ntitle: Guide\ndescription: How.\n---\nText.\n");
    sandbox_write(box, "r/docs/roles.md", "A role may have {{__os__}} and\n### INPUT:\n");
    sandbox_write(box, "r/team/web.AGENTS.md", "- Always test.\n");
    sandbox_write(box, "r/team/rev.md",
                  "---\nname: rev\ndescription: Reviews.\ntools: Read, Zither\n---\nReview.\n");

    struct program *program = levi(box, "import", "r");

    expect_same(expect_ok(program),
                "created persona p\ncreated persona rev\ncreated map web.AGENTS\n");
}

Test(import, trust_widens_what_an_earlier_import_of_the_file_kept_narrow)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, ".claude/agents/rev.md", "---\nname: rev\ntools: Read\n---\nOne.\n");
    levi_ok(box, "import", ".claude");
    sandbox_write(box, ".claude/agents/rev.md", "---\nname: rev\n---\nTwo.\n");
    levi_ok(box, "import", "--replace", ".claude");
    expect_contains(levi_ok(box, "show", "persona", "rev"), "mode: allow");

    levi_ok(box, "import", "--replace", "--trust", ".claude");

    expect_contains(levi_ok(box, "show", "persona", "rev"), "mode: all}");
}

Test(import, the_same_content_from_elsewhere_is_a_no_op_though_its_rules_repeat)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *rules = "Intro.\n\n---\n\n# A\n\n- Always test.\n\n---\n\n# B\n\n- Always test.\n";
    sandbox_write(box, "one/house.mdc", rules);
    sandbox_write(box, "two/house.mdc", rules);
    levi_ok(box, "import", "one/house.mdc");

    expect_same(levi_ok(box, "import", "two/house.mdc"), "unchanged map house\n");
}

Test(import, dropping_a_block_or_its_map_takes_trust)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(
        levi_piped(box,
                   "{type: map, name: m, rules: [{kind: never, text: Wait., blocks: [time.wait]}]}"
                   "\n---\n{type: persona, name: p, maps: [m]}",
                   "import", "-"));
    for (const char *const *wider = WORDS("{type: map, name: m}", "{type: persona, name: p}");
         *wider; wider++)
        expect_failure(levi_piped(box, *wider, "import", "--replace", "-"), 1,
                       "allows fewer tools");
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: Hi., maps: [m]}", "import",
                         "--replace", "-"));
}

Test(import, repeated_rules_keep_their_own_ids_when_a_file_is_replaced)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    static const char file[] = ".cursor/rules/twice.mdc";
    expect_ok(levi_piped(box,
                         "{type: map, name: twice, rules: [{id: one, kind: must, text: Use tabs.},"
                         " {id: two, kind: must, text: Use tabs., locked: true}]}",
                         "import", "-"));
    sandbox_write(box, file, "- Use tabs.\n- Use tabs.\n- Use more.\n");
    levi_ok(box, "import", "--replace", file);
    AUTO_JSON cJSON *map = cJSON_Parse(levi_ok(box, "show", "map", "twice", "--json"));
    const cJSON *first = json_first(json_get(map, "rules"));
    expect_same(json_text(first, "id"), "one");
    expect_same(json_text(first->next, "id"), "two");
    cr_assert(!json_true(first, "locked") && json_true(first->next, "locked"));
}

Test(import, our_own_json_with_a_slip_is_told_its_line)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "a.json", "{\"type\": \"persona\",\n\"name\": \"a\" \"b\"}");
    expect_failure(levi(box, "import", "a.json"), 1, "a.json:2: ");
}
