/* The gate and the page tools, through `levi call`. */
#include "tests/core/docs/scratch.h"
#include "tests/support/hud.h"

static struct sandbox *with_documents(void)
{
    struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "type: map\nname: m\nrules:\n"
                         "- {id: a, kind: never, text: Wait., blocks: [time.wait]}\n"
                         "- {id: b, kind: must, text: Read.}\n"
                         "- {id: c, kind: must, text: Stay., locked: true}\n---\n"
                         "{type: persona, name: p, prompt: Old., maps: [m], toolbanks: [clock],"
                         " capabilities: {mode: deny, tools: [time.now]}}",
                         "import", "-"));
    return box;
}

/* Arguments are as for scratch_json. */
static const char *quoted(struct sandbox *box, const char *arguments)
{
    AUTO_JSON cJSON *json = scratch_json(arguments);
    AUTO_FREE char *text = json_print(json);
    return sandbox_format(box, "%s", text);
}

#define deck(box, tool, json) levi(box, "call", "--persona", "p", tool, quoted(box, json))
#define deck_as_p(box, tool, json)                                                                 \
    levi(box, "call", "--persona", "p", "--as", "p", "--yes", tool, quoted(box, json))
#define editor(box, tool, json) levi(box, "call", "--map", "m", tool, quoted(box, json))

Test(call, a_draft_lasts_between_calls_and_only_a_yes_saves_it)
{
    AUTO_BOX struct sandbox *box = with_documents();
    expect_ok(deck(box, "set_persona_field", "{'field':'prompt','value':'New.'}"));

    expect_contains(expect_ok(deck(box, "get_persona", "{}")), "New.");
    expect_contains(levi_ok(box, "diff"), "-prompt: Old.\n+prompt: New.\n");
    expect_failure(deck(box, "save_persona", "{}"), 1, "Not done: to save persona \"p\" needs");
    expect_contains(levi_ok(box, "show", "persona", "p"), "prompt: Old.");

    expect_contains(expect_ok(deck_as_p(box, "save_persona", "{}")), "as revision 2");
    expect_contains(levi_ok(box, "show", "persona", "p"), "prompt: New.");
    expect_same(levi_ok(box, "diff", "persona", "p"), "");
    expect_contains(expect_ok(deck(box, "save_persona", "{}")), "Nothing to save");
}

Test(call, the_deck_s_tools_read_and_edit)
{
    AUTO_BOX struct sandbox *box = with_documents();

    expect_contains(expect_ok(deck(box, "list_personas", "{}")), "\"selected\": true");
    expect_contains(expect_ok(deck(box, "list_catalogs", "{}")), "\"name\": \"clock\"");
    expect_contains(expect_ok(deck(box, "select_persona", "{'name':'guide'}")),
                    "editing \"guide\"");
    expect_contains(expect_ok(deck(box, "open_dial_panel", "{'panel':'maps'}")), "no screen");
    expect_ok(deck(box, "set_provider", "{'provider':'echo','model':'e'}"));
    expect_ok(deck(box, "bind_map", "{'name':'incident'}"));
    expect_ok(deck(box, "bind_toolbank", "{'name':'clock','bound':false}"));
    expect_ok(deck(box, "set_persona_field", "{'field':'temperature','value':'0.5'}"));
    expect_ok(deck(box, "set_persona_field", "{'field':'capabilities','value':''}"));
    expect_ok(deck(box, "set_persona_field", "{'field':'functioncalls','value':''}"));
    levi_ok(box, "call", "--persona", "p", "--yes", "save_persona");

    expect_same(levi_ok(box, "show", "persona", "p"),
                "type: persona\nname: p\nprovider: echo\nmodel: e\ntemperature: 0.5\nprompt: Old.\n"
                "maps: [m, incident]\ntoolbanks: []\nfunctioncalls: []\nskills: []\n"
                "capabilities: {mode: all}\n");
}

Test(call, the_map_editor_s_tools_read_and_edit_and_a_rename_is_followed)
{
    AUTO_BOX struct sandbox *box = with_documents();

    expect_contains(expect_ok(editor(box, "get_map_overview", "{}")), "\"rules\": 3");
    expect_ok(editor(box, "add_rules", "{'rules':[{'kind':'prefer','text':'Rest.','why':'So.'}]}"));
    expect_ok(editor(box, "set_rule", "{'id':'b','text':'Skim.'}"));
    expect_ok(editor(box, "remove_rule", "{'id':'a'}"));
    expect_ok(editor(box, "move_rule", "{'id':'b','position':12345678901234567891}"));
    expect_ok(editor(box, "set_map_meta", "{'name':'n'}"));
    expect_contains(expect_ok(editor(box, "list_rules", "{}")), "Rest.");
    expect_contains(expect_ok(editor(box, "read_compiled_map", "{}")), "# Rules: n");
    levi_ok(box, "call", "--map", "m", "--yes", "save_map");

    expect_same(
        levi_ok(box, "compile", "persona", "p"),
        "Old.\n\n# Rules: n\n1. MUST: Stay.\n2. PREFER: Rest.\n   Why: So.\n3. MUST: Skim.\n");
}

Test(call, a_refusal_says_why_and_changes_nothing)
{
    AUTO_BOX struct sandbox *box = with_documents();

    expect_failure(deck(box, "list_rules", "{}"), 1, "live only while the map editor is open");
    expect_failure(deck(box, "get_personna", "{}"), 1, "did you mean \"get_persona\"?");
    expect_failure(deck(box, "bind_map", "{'nmae':'m'}"), 1, "did you mean \"name\"?");
    expect_failure(deck(box, "bind_map", "{'name':'m','name':'x'}"), 1, "duplicate key");
    expect_failure(deck(box, "bind_map", "{'name':'absent'}"), 1, "there is no map");
    expect_failure(deck(box, "set_persona_field", "{'field':'name','value':'guide'}"), 1,
                   "already");
    expect_failure(deck(box, "set_persona_field", "{'field':'top_p','value':2}"), 1, "at most 1");
    expect_failure(editor(box, "remove_rule", "{'id':'c'}"), 1, "is locked");
    expect_failure(editor(box, "add_rules",
                          "{'rules':[{'kind':'must','text':'A.'},{'kind':'must','text':' '}]}"),
                   1, "rules[1].text");
    expect_failure(levi(box, "call", "time.now", "{"), 1, "not valid JSON");

    expect_same(levi_ok(box, "diff"), "");
}

Test(call, a_persona_gains_nothing_by_editing_its_authority)
{
    AUTO_BOX struct sandbox *box = with_documents();

    expect_ok(
        deck_as_p(box, "set_persona_field", "{'field':'capabilities','value':{'mode':'all'}}"));
    expect_ok(deck_as_p(box, "bind_map", "{'name':'m','bound':false}"));
    levi_ok(box, "call", "--map", "m", "--as", "p", "set_rule", "{\"id\":\"a\",\"off\":true}");

    expect_failure(deck_as_p(box, "time.now", "{}"), 1, "does not allow time.now");
    expect_failure(deck_as_p(box, "time_wait", "{'seconds':0}"), 1, "blocked by a rule");
    expect_failure(deck_as_p(box, "save_persona", "{}"), 1, "--yes does not cover");
    expect_failure(levi(box, "call", "--map", "m", "--yes", "save_map"), 1, "--yes does not cover");
}

Test(call, a_persona_cannot_lift_a_restriction_that_is_only_drafted)
{
    AUTO_BOX struct sandbox *box = with_documents();
    expect_ok(deck(box, "set_persona_field",
                   "{'field':'capabilities','value':{'mode':'deny','tools':['list_personas']}}"));

    expect_ok(deck_as_p(box, "set_persona_field",
                        "{'field':'capabilities','value':{'mode':'deny','tools':['time.now']}}"));

    expect_failure(deck_as_p(box, "list_personas", "{}"), 1, "does not allow list_personas");
}

Test(call, a_yes_does_not_cover_a_save_that_moved_while_it_waited)
{
    AUTO_BOX struct sandbox *box = with_documents();
    expect_ok(deck(box, "set_persona_field", "{'field':'description','value':'Mine.'}"));
    AUTO_HUD struct hud *hud = levi_on_tty(box, 200, 24, "call", "--persona", "p", "save_persona");
    expect_text(hud, "+description: Mine.");
    expect_text(hud, "Allow it?");

    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: Theirs.}", "import", "--replace",
                         "--trust", "-"));
    press(hud, "y enter");

    expect_exit(hud, 1);
    expect_text(hud, "changed while this waited");
    expect_ok(deck_as_p(box, "save_persona", "{}"));
    expect_contains(levi_ok(box, "show", "persona", "p"), "Mine.\nprovider: auto\nprompt: Theirs.");
}

Test(call, calls_at_once_lose_no_edit)
{
    AUTO_BOX struct sandbox *box = with_documents();
    struct program *programs[6];
    for (size_t i = 0; i < COUNT(programs); i++)
        programs[i] = levi_start(box, NULL, "call", "--map", "m", "add_rules",
                                 quoted(box, "{'rules':[{'kind':'must','text':'Again.'}]}"));
    for (size_t i = 0; i < COUNT(programs); i++)
        expect_ok(programs[i]);

    expect_contains(expect_ok(editor(box, "get_map_overview", "{}")), "\"rules\": 9");
}

Test(call, text_is_not_cut_at_a_nul)
{
    AUTO_BOX struct sandbox *box = with_documents();

    expect_ok(deck(box, "set_persona_field", "{'field':'prompt','value':'a\\u0000b'}"));

    expect_contains(expect_ok(deck(box, "get_persona", "{}")), "\"a\\u0000b\"");
}
