#include "core/docs/changes.h"

#include "core/docs/diff.h"
#include "core/docs/schema.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

static void expect_rebuilt(struct diff diff, const char *before, const char *after)
{
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf new = {0};
    VEC_EACH (piece, diff.lines) {
        cr_assert_neq(*piece->text & 0xc0, 0x80, "a character was split");
        buf_add(&old, piece->text, piece->mark == '+' ? 0 : piece->length);
        buf_add(&new, piece->text, piece->mark == '-' ? 0 : piece->length);
    }
    diff_free(&diff);
    expect_same(buf_text(&old), before);
    expect_same(buf_text(&new), after);
}

Test(changes, a_word_diff_rebuilds_both_texts)
{
    struct dice dice = {5};
    for (int round = 0; round < 300; round++) {
        /* A few are long enough for the search to give way. */
        size_t pieces = round % 100 ? 20 : 4000;
        AUTO_FREE char *shared = dice_text(&dice, 10);
        AUTO_FREE char *old = dice_text(&dice, pieces);
        AUTO_FREE char *new = dice_text(&dice, pieces);
        AUTO_FREE char *before = xformat("%s%s", old, shared);
        AUTO_FREE char *after = xformat("%s%s", shared, new);
        expect_rebuilt(diff_words(before, after), before, after);
        expect_rebuilt(diff_whole_lines(before, after), before, after);
    }
}

/* From few lines, so that two texts share some. */
static cJSON *some_lines(struct dice *dice)
{
    static const char *const lines[] = {"one", "two words", "", "é 日本", "one"};
    AUTO_BUF struct buf text = {0};
    buf_put(&text, DICE_PICK(dice, lines));
    for (size_t left = dice_roll(dice, 6); left; left--)
        buf_format(&text, "\n%s", DICE_PICK(dice, lines));
    buf_put(&text, dice_roll(dice, 2) ? "\nend" : "\nend\n");
    return json_string(text.data);
}

static cJSON *some_map(struct dice *dice)
{
    static const char *const ids[] = {"a", "b", "c", "d", "e"}, *const kinds[] = {"must", "never"};
    cJSON *map = scratch_json("{'type':'map','name':'m','rules':[],'links':[]}");
    cJSON *rules = json_get(map, "rules"), *links = json_get(map, "links");
    json_set(map, "description", dice_roll(dice, 3) ? some_lines(dice) : NULL);
    if (dice_roll(dice, 2))
        json_set(map, "capabilities", scratch_json("{'mode':'allow'}"));
    for (size_t i = 0; i < COUNT(ids); i++) {
        if (!dice_roll(dice, 3))
            continue;
        JSON_EACH (earlier, rules) {
            if (dice_roll(dice, 4))
                continue;
            cJSON *link = scratch_json("{'kind':'before'}");
            json_set_text(link, "from", json_text(earlier, "id"));
            json_set_text(link, "to", ids[i]);
            json_insert(links, dice_roll(dice, json_count(links) + 1), link);
        }
        cJSON *rule = scratch_json(dice_roll(dice, 3) ? "{}" : "{'off':true}");
        json_set_text(rule, "id", ids[i]);
        json_set_text(rule, "kind", DICE_PICK(dice, kinds));
        if (text_same(json_text(rule, "kind"), "never") && dice_roll(dice, 2))
            json_set(rule, "locked", scratch_json("true"));
        json_set(rule, "text", some_lines(dice));
        json_set(rule, "why", dice_roll(dice, 2) ? some_lines(dice) : NULL);
        json_insert(rules, dice_roll(dice, json_count(rules) + 1), rule);
    }
    return map;
}

/* From a change picked at random, the first that goes: a link has to wait for its rule. */
static bool revert_any(struct doc *doc, struct dice *dice)
{
    struct changes changes = changes_of(doc);
    bool reverted = false;
    size_t first = changes.count ? dice_roll(dice, changes.count) : 0;
    for (size_t i = 0; i < changes.count && !reverted; i++) {
        const struct change_item *change = &changes.at[(first + i) % changes.count];
        struct error err;
        reverted = changes_revert(doc, change, &err);
        cr_assert(reverted || text_same(change->path, "links"), "%s: %s", change->path, err.text);
    }
    changes_free(&changes);
    return reverted;
}

Test(changes, reverting_them_all_in_any_order_gives_what_is_saved)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m", "{}");
    struct dice dice = {7};
    for (int round = 0; round < 200; round++) {
        struct error err;
        cr_assert(draft_replace(map, some_map(&dice), BY_OPERATOR, &err), "%s", err.text);
        if (round % 10 == 0) {
            scratch_save(map);
            continue;
        }
        for (int steps = 0; revert_any(map, &dice); steps++)
            cr_assert_lt(steps, 200);
        AUTO_FREE char *saved = json_print(doc_saved(map));
        expect_json(draft_body(map), saved);
        cr_assert_not(draft_changed(map));
    }
}

Test(changes, reverting_one_of_an_agents_changes_confirms_no_other)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m", "{}");
    struct dice dice = {11};
    for (int round = 0; round < 100; round++) {
        cr_assert(draft_replace(map, some_map(&dice), BY_OPERATOR, NULL));
        scratch_save(map);
        const cJSON *schema = doctype_schema(map_type);
        AUTO_JSON cJSON *saved = schema_project(schema, doc_saved(map), "x-authority");
        AUTO_FREE char *wanted = json_print(saved);
        cr_assert(draft_replace(map, some_map(&dice), BY_AGENT, NULL));
        while (revert_any(map, &dice)) {
            AUTO_JSON cJSON *trusted = schema_project(schema, draft_trusted(map), "x-authority");
            expect_json(trusted, wanted);
        }
        cr_assert_not(draft_changed(map));
    }
}

static void revert(struct doc *doc, size_t index, size_t count)
{
    struct changes changes = changes_of(doc);
    struct error err;
    cr_assert_eq(changes.count, count);
    cr_assert(changes_revert(doc, &changes.at[index], &err), "%s", err.text);
    changes_free(&changes);
}

Test(changes, one_stretch_of_a_text_goes_back_exactly)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{'prompt':'a\\nb\\nc'}");
    scratch_set(persona, "prompt", "'A\\nb\\nc\\nd'", BY_OPERATOR);
    revert(persona, 1, 2);
    expect_same(json_text(draft_body(persona), "prompt"), "A\nb\nc");
}

Test(changes, a_removed_rule_returns_beside_its_neighbour)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m",
                                    "{'rules':[{'id':'a','kind':'must','text':'A'},"
                                    "{'id':'b','kind':'must','text':'B'},"
                                    "{'id':'c','kind':'must','text':'C'}]}");
    scratch_set(map, "rules", "[{'id':'c','kind':'must','text':'C'}]", BY_OPERATOR);
    revert(map, 1, 2);
    revert(map, 0, 1);
    cr_assert_not(draft_changed(map));
}

Test(changes, a_model_with_a_slash_in_its_name_goes_back)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *provider =
        scratch_saved(provider_type, "p", "{'kind':'echo','models':[{'id':'a/b','context':4096}]}");
    scratch_set(provider, "models", "[{'id':'a/b','context':8192}]", BY_OPERATOR);
    revert(provider, 0, 1);
    cr_assert_not(draft_changed(provider));
}

Test(changes, a_new_document_has_only_what_was_written_in_it)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_draft(persona_type, "p", "{'description':'New.'}");
    revert(persona, 0, 1);
    cr_assert_eq(changes_of(persona).count, 0);
}

Test(changes, only_the_rule_that_an_agent_added_is_marked_as_its_own)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m", "{}");
    scratch_set(map, "rules", "[{'id':'a','kind':'must','text':'A'}]", BY_OPERATOR);
    scratch_set(map, "rules",
                "[{'id':'a','kind':'must','text':'A'},{'id':'b','kind':'must','text':'B'}]",
                BY_AGENT);
    struct changes changes = changes_of(map);
    cr_assert_eq(changes.count, 2);
    cr_assert_not(changes_by_agent(map, &changes.at[0]));
    cr_assert(changes_by_agent(map, &changes.at[1]));
    changes_free(&changes);
}
