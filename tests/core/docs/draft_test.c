#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

static void expect_field(const cJSON *body, const char *field, const char *json)
{
    AUTO_JSON cJSON *wanted = scratch_json(json);
    AUTO_FREE char *text = json_print(wanted);
    expect_json(json_get(body, field), text);
}

Test(drafts, an_agent_cannot_shed_a_map_by_unbinding_and_renaming_it)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_draft(map_type, "fence", "{'capabilities':{'mode':'allow'}}");
    struct doc *persona = scratch_draft(persona_type, "p", "{'maps':['fence']}");

    scratch_set(persona, "maps", "[]", BY_AGENT);
    scratch_set(map, "name", "'gone'", BY_AGENT);

    expect_field(draft_trusted(persona), "maps", "['gone']");
    cr_assert(draft_undo(persona));
    expect_field(draft_body(persona), "maps", "['gone']");
}

Test(drafts, a_saved_rename_does_not_bring_back_what_a_draft_unbound)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "old", "{}");
    struct doc *persona = scratch_saved(persona_type, "p", "{'maps':['old']}");
    scratch_set(persona, "maps", "[]", BY_OPERATOR);

    scratch_set(map, "name", "'new'", BY_OPERATOR);
    scratch_save(map);

    expect_field(doc_saved(persona), "maps", "['new']");
    expect_field(draft_body(persona), "maps", "[]");
    cr_assert(draft_undo(persona));
    cr_assert_not(draft_changed(persona));
}

Test(drafts, a_draft_follows_a_rename_by_another_process)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    scratch_saved(map_type, "old", "{}");
    struct doc *persona = scratch_saved(persona_type, "p", "{}");
    scratch_set(persona, "maps", "['old']", BY_OPERATOR);

    levi_ok(box, "call", "--map", "old", "set_map_meta", "{\"name\":\"new\"}");
    levi_ok(box, "call", "--map", "old", "--yes", "save_map");
    scratch_save(persona);

    expect_field(doc_saved(persona), "maps", "['new']");
}

Test(drafts, a_journalled_draft_follows_what_was_renamed_while_nobody_held_it)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *maps[] = {scratch_saved(map_type, "in", "{}"),
                          scratch_saved(map_type, "out", "{}")};
    scratch_saved(persona_type, "p", "{'maps':['out']}");
    levi_ok(box, "call", "--persona", "p", "bind_map", "{\"name\":\"in\"}");
    levi_ok(box, "call", "--persona", "p", "bind_map", "{\"name\":\"out\",\"bound\":false}");
    for (size_t i = 0; i < COUNT(maps); i++) {
        scratch_set(maps[i], "name", sandbox_format(box, "'%s2'", maps[i]->name), BY_OPERATOR);
        scratch_save(maps[i]);
    }

    levi_ok(box, "call", "--persona", "p", "--yes", "save_persona");

    expect_contains(levi_ok(box, "show", "persona", "p"), "maps: [in2]\n");
}

Test(drafts, authority_that_an_agent_put_back_is_still_a_draft)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{'max_steps':2}");
    scratch_set(persona, "max_steps", "900", BY_OPERATOR);

    scratch_set(persona, "max_steps", "2", BY_AGENT);

    cr_assert(draft_changed(persona));
    draft_discard(persona);
    expect_field(draft_trusted(persona), "max_steps", "2");
}

Test(drafts, a_duplicate_does_not_confirm_an_agent_s_edits)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{'max_steps':2}");
    scratch_set(persona, "max_steps", "900", BY_AGENT);

    struct doc *copy = draft_duplicate(persona, "copy", NULL);

    expect_field(draft_body(copy), "max_steps", "900");
    expect_field(draft_trusted(copy), "max_steps", "2");
    cr_assert_not(draft_by_agent(copy, "name"));
}

Test(drafts, an_inert_document_cannot_be_duplicated)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    expect_ok(levi_piped(box, "{type: map, name: m, surfaces: [\"ai:hud\"]}", "import", "-"));
    struct error err;

    cr_assert_null(draft_duplicate(doc_find(map_type, "m", NULL), "copy", &err));

    expect_contains(err.text, "approve it");
}

Test(drafts, typing_cannot_remove_a_required_field)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{}");
    cr_assert(draft_type(persona, "name", json_string("q"), NULL));

    cr_assert_not(draft_type(persona, "name", NULL, NULL));

    expect_field(draft_body(persona), "name", "'q'");
}

Test(drafts, a_conflict_is_refused_until_it_is_settled)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{}");
    scratch_set(persona, "prompt", "'ours'", BY_OPERATOR);
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: theirs, max_steps: 1}", "import",
                         "--replace", "-"));
    struct error err;

    cr_assert_not(save_draft(persona, &(struct save){"operator"}, &err));

    expect_contains(err.text, "someone else saved a different prompt");
    expect_field(draft_trusted(persona), "max_steps", "1");
    cr_assert(save_draft(persona, &(struct save){"operator", .settle = true}, &err));
    expect_field(doc_saved(persona), "prompt", "'ours'");
    expect_field(doc_saved(persona), "max_steps", "1");
}

Test(drafts, a_conflict_that_is_undone_does_not_pass_for_what_is_saved)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *doc = scratch_saved(persona_type, "p", "{'prompt':'Old.'}");
    scratch_set(doc, "prompt", "'Mine.'", BY_OPERATOR);
    expect_ok(
        levi_piped(box, "{type: persona, name: p, prompt: Theirs.}", "import", "--replace", "-"));
    docs_refresh();
    cr_assert(draft_undo(doc) && draft_changed(doc));
    scratch_save(doc);
    expect_same(json_text(draft_body(doc), "prompt"), "Theirs.");
    cr_assert(doc->revision == 2 && !draft_changed(doc));
}

Test(drafts, deleting_what_is_in_use_names_its_users)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m", "{}");
    scratch_saved(persona_type, "kept", "{'maps':['m']}");
    scratch_draft(persona_type, "drafted", "{'maps':['m']}");
    struct error err;

    cr_assert_not(save_deletion(map, &err));

    expect_same(err.text, "map \"m\" is used by persona \"kept\", persona \"drafted\"");
    levi_ok(box, "show", "map", "m");
}

/* Only agents write "rogue", or a step limit of 999. */
static void edit_at_random(struct dice *dice, struct doc *persona)
{
    enum author by = dice_roll(dice, 2) ? BY_AGENT : BY_OPERATOR;
    static const char *const lists[] = {"functioncalls", "capabilities/tools"};
    static const char *const modes[] = {"all", "allow", "deny"};
    AUTO_FREE char *tool = xformat("%s%zu", by == BY_AGENT ? "rogue" : "fair", dice_roll(dice, 3));
    AUTO_FREE char *text = dice_text(dice, 4);
    bool ok = true;
    switch (dice_roll(dice, 6)) {
    case 0:
        ok = draft_set(persona, "prompt", json_string(text), by, NULL);
        break;
    case 1:
        ok =
            draft_set(persona, "max_steps", cJSON_CreateNumber(by == BY_AGENT ? 999 : 7), by, NULL);
        break;
    case 2:
        ok = draft_set(persona, "capabilities/mode", json_string(DICE_PICK(dice, modes)), by, NULL);
        break;
    case 3:
        ok = draft_type(persona, "description", json_string(tool + strlen(tool) - 1), NULL) &&
             draft_type(persona, "description", json_string(text), NULL);
        break;
    default:
        ok = draft_include(persona, DICE_PICK(dice, lists), tool, dice_roll(dice, 3), by, NULL);
    }
    cr_assert(ok);
}

static void expect_no_rogue(struct doc *persona)
{
    const cJSON *trusted = draft_trusted(persona);
    AUTO_FREE char *text = json_print(trusted);
    expect_lacks(text, "rogue");
    cr_assert_neq(json_long(trusted, "max_steps", 0), 999);
}

Test(drafts, random_edits_undo_and_redo_and_never_lend_an_agent_authority)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    for (uint64_t seed = 1; seed <= 30; seed++) {
        struct dice dice = {seed};
        struct doc *persona =
            scratch_draft(persona_type, sandbox_format(box, "p%d", (int)seed), "{}");
        AUTO_JSON cJSON *first = json_copy(draft_body(persona));
        for (int i = 0; i < 30; i++) {
            edit_at_random(&dice, persona);
            expect_no_rogue(persona);
        }
        AUTO_JSON cJSON *last = json_copy(draft_body(persona));
        AUTO_JSON cJSON *last_trusted = json_copy(draft_trusted(persona));

        while (draft_undo(persona))
            expect_no_rogue(persona);
        cr_assert(json_equal(draft_body(persona), first));
        while (draft_redo(persona))
            expect_no_rogue(persona);
        cr_assert(json_equal(draft_body(persona), last));
        cr_assert(json_equal(draft_trusted(persona), last_trusted));
    }
}
