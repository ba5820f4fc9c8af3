#include "core/maps/rules.h"

#include "core/maps/graph.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

static char *any_id(struct dice *dice, const cJSON *map)
{
    const cJSON *rules = json_get(map, "rules");
    int at = (int)dice_roll(dice, json_count(rules) + 1);
    return xstrdup(json_text_or(cJSON_GetArrayItem(rules, at), "id", "missing"));
}

static bool any_edit(struct dice *dice, struct rules_edit *edit, struct error *err)
{
    AUTO_FREE char *id = any_id(dice, edit->body);
    AUTO_FREE char *other = any_id(dice, edit->body);
    AUTO_FREE char *text = dice_text(dice, 4);
    AUTO_JSON cJSON *rules = scratch_json("[{'kind': 'must', 'text': 'Same again.'}]");
    AUTO_JSON cJSON *ids = json_array();
    json_push(ids, json_string(id));
    json_push(ids, json_string(other));
    switch (dice_roll(dice, 10)) {
    case 0:
        cJSON_Delete(rules_append(edit, rules));
        return true;
    case 1:
        if (dice_roll(dice, 2))
            free(rules_duplicate(edit, ids));
        else
            rules_copy(edit, draft_body(edit->map), ids);
        return true;
    case 2:
        return rules_set(edit, id, "text", json_string(text), err);
    case 3:
        return rules_set(edit, id, "kind", json_string(DICE_PICK(dice, rule_kind_names)), err);
    case 4:
        return rules_set(edit, id, dice_roll(dice, 2) ? "off" : "locked",
                         cJSON_CreateBool(dice_roll(dice, 2) == 1), err);
    case 5:
        return rules_remove(edit, id, err);
    case 6:
        return rules_move(edit, id, dice_roll(dice, 8), err);
    case 7:
        return rules_unlink(edit, id, other, err);
    default:
        return rules_link(edit, id, other, DICE_PICK(dice, link_kind_names), err);
    }
}

static void expect_order_follows_links(const cJSON *map)
{
    AUTO_GRAPH struct graph graph = graph_of(map);
    AUTO_FREE size_t *order = graph_order(&graph, NULL);
    AUTO_FREE size_t *places = xcalloc(graph.rules.count, sizeof *places);
    if (!order || graph.links.count != json_count(json_get(map, "links")))
        check_fail("a cycle or a dangling link was let in");
    for (size_t i = 0; i < graph.rules.count; i++)
        places[order[i]] = i;
    VEC_EACH (link, graph.links)
        cr_assert(places[link->first] < places[link->second]);
}

Test(rules, undoing_random_edits_gives_the_original_back_and_redoing_the_result)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(
        map_type, "m",
        "{'rules': [{'id': 'a', 'kind': 'never', 'text': 'A.', 'blocks': ['time.now']},"
        " {'id': 'b', 'kind': 'must', 'text': 'B.'}, {'id': 'c', 'kind': 'prefer', 'text': 'C.'}],"
        " 'links': [{'from': 'a', 'to': 'c', 'kind': 'overrides'}]}");
    AUTO_JSON cJSON *original = json_copy(draft_body(map));
    int changes = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct dice dice = {seed};
        for (int step = 0; step < 50; step++) {
            AUTO_JSON cJSON *before = json_copy(draft_body(map));
            bool agent = dice_roll(&dice, 3) == 0;
            struct error err;
            struct rules_edit edit = rules_begin(map, agent ? BY_AGENT : BY_OPERATOR, agent);
            bool ok = rules_end(&edit, any_edit(&dice, &edit, &err), &err);
            bool changed = !json_equal(before, draft_body(map));
            cr_assert(ok || !changed, "seed %d: \"%s\" changed the map", (int)seed, err.text);
            changes += changed;
            expect_order_follows_links(draft_body(map));
        }
        AUTO_JSON cJSON *result = json_copy(draft_body(map));
        int steps = 0;
        while (draft_undo(map))
            steps++;
        cr_assert(json_equal(draft_body(map), original), "seed %d", (int)seed);
        cr_assert(!draft_changed(map), "seed %d", (int)seed);
        while (draft_redo(map))
            continue;
        cr_assert(json_equal(draft_body(map), result), "seed %d", (int)seed);
        while (steps--)
            cr_assert(draft_undo(map));
    }
    cr_assert(changes > 500, "only %d edits took effect", changes);
}
