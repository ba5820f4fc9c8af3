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

Test(import, what_show_prints_imports_unchanged)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "team/all.yaml", example);

    struct program *first = levi(box, "import", "team");

    expect_same(expect_ok(first),
                "created provider local\ncreated map code-review\ncreated persona reviewer\n");
    expect_contains(first->err, "there is no tool \"read_file\"");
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
