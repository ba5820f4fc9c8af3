/* Checks and saves that look only at what changed, against those that look at everything. */
#include "core/maps/rules.h"
#include "core/store/db.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

static const char *const ids[] = {"a", "b", "c", "d", "e"};

static void edit_once(struct dice *dice, struct rules_edit *edit)
{
    static const char *const changes[] = {
        "{'kind':'never'}", "{'kind':'must'}", "{'kind':'might'}",  "{'blocks':['wait']}",
        "{'blocks':[]}",    "{'id':'a'}",      "{'tools':['one']}", "{'tools':['two','one']}",
        "{'off':true}",     "{'text':''}",     "{'text':'Other.'}", "{'locked':true}"};
    AUTO_JSON cJSON *change = scratch_json(DICE_PICK(dice, changes));
    AUTO_JSON cJSON *rules = scratch_json("[{'kind':'never','text':'New.'}]");
    AUTO_JSON cJSON *some = json_array();
    const char *id = DICE_PICK(dice, ids), *other = DICE_PICK(dice, ids);
    json_push(some, json_string(id));
    json_set_text(rules->child, "id", id);
    size_t way = dice_roll(dice, 8);
    if (way == 0)
        cJSON_Delete(rules_append(edit, rules));
    else if (way == 1)
        rules_remove_all(edit, some);
    else if (way == 2)
        rules_shift(edit, some, dice_roll(dice, 2));
    else if (way == 3)
        rules_unlink(edit, id, other, NULL);
    else if (way < 6)
        rules_link_all(edit, some, other, "before");
    else
        rules_set_all(edit, some, change->child->string, change->child);
}

static void edit_draft(struct dice *dice, struct doc *map)
{
    AUTO_JSON cJSON *trusted = json_copy(draft_trusted(map));
    struct rules_edit edit = rules_begin(map, dice_roll(dice, 2) ? BY_AGENT : BY_OPERATOR, false);
    edit_once(dice, &edit);
    AUTO_JSON cJSON *whole = json_copy(edit.body);
    bool valid = doctype_accept(map_type, whole, NULL, NULL);
    cr_assert_eq(rules_end(&edit, true, NULL), valid, "%s", json_print(whole));
    cr_assert(!valid || json_equal(draft_body(map), whole));
    cr_assert(edit.by != BY_AGENT || json_equal(draft_trusted(map), trusted));
}

static void save_elsewhere(struct dice *dice, struct doc *map)
{
    struct rules_edit edit = {map, .body = json_copy(doc_saved(map))};
    AUTO_JSON cJSON *body = edit.body;
    edit_once(dice, &edit);
    if (!doctype_accept(map_type, body, NULL, NULL))
        return;
    save_begin();
    save_body(map_type, map->id, body, "other", true);
    cr_assert(save_end(true, NULL));
}

static void save_here(struct doc *map)
{
    AUTO_JSON cJSON *merged = draft_merged(map, SIDE_OURS, NULL);
    bool valid = doctype_accept(map_type, merged, NULL, NULL);
    struct save how = {"operator", .settle = true, SIDE_OURS};
    cr_assert_eq(save_draft(map, &how, NULL), valid);
    cr_assert(!valid || (json_equal(doc_saved(map), merged) && !draft_changed(map)));
}

static void expect_store_in_step(struct doc *map)
{
    AUTO_JSON cJSON *stored = doc_revision(map->id, map->revision);
    cr_assert(json_equal(stored, doc_saved(map)));
    cr_assert(draft_changed(map) || json_equal(stored, draft_body(map)));
    AUTO_FREE char *text = json_print(stored);
    static const char *const tools[] = {"wait", "one", "two"};
    for (size_t i = 0; i < COUNT(tools); i++)
        cr_assert_eq(db_run("SELECT count(*) FROM refs WHERE document = ? AND name = ?",
                            DB_TEXT(map->id), DB_TEXT(tools[i])),
                     strstr(text, tools[i]) != NULL);
}

Test(shortcuts, a_map_s_edits_and_saves_agree_with_whole_ones)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(map_type, "m", "{}");
    struct dice dice = {1};
    for (int i = 0; i < 6000; i++) {
        size_t action = dice_roll(&dice, 40);
        if (action == 0)
            save_here(map);
        else if (action < 4)
            save_elsewhere(&dice, map);
        else if (action == 4)
            draft_discard(map);
        else if (action < 16)
            (action < 13 ? draft_undo : draft_redo)(map);
        else
            edit_draft(&dice, map);
        expect_store_in_step(map);
        struct error err;
        AUTO_JSON cJSON *whole = json_copy(draft_body(map));
        cr_assert(doctype_accept(map_type, whole, NULL, &err), "step %d: %s", i, err.text);
    }
}
