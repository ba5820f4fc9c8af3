#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

#define BASE                                                                                       \
    "{'type':'map','name':'m','rules':[{'id':'a0','kind':'must','text':'t'},"                      \
    "{'id':'b0','kind':'must','text':'t'},{'id':'a1','kind':'must','text':'t'},"                   \
    "{'id':'b1','kind':'must','text':'t'}]}"

static cJSON *base_map(void)
{
    cJSON *map = scratch_json(BASE);
    cr_assert(doctype_accept(map_type, map, NULL, NULL));
    return map;
}

/* Adds, rewrites and removes only rules whose ids start with `owner`. */
static cJSON *edited(struct dice *dice, char owner)
{
    cJSON *map = base_map(), *rules = json_get(map, "rules");
    for (int i = 0; i < 5; i++) {
        AUTO_FREE char *id = xformat("%c%zu", owner, dice_roll(dice, 5));
        cJSON *rule = json_find_by(rules, "id", id);
        if (!rule) {
            rule = scratch_json("{'kind':'prefer','text':'new'}");
            json_set_text(rule, "id", id);
            /* Putting back one of the base's elsewhere would be a move, which may conflict. */
            if (id[1] > '1')
                json_insert(rules, dice_roll(dice, 6), rule);
            else
                cJSON_Delete(rule);
        } else if (dice_roll(dice, 2)) {
            json_set_text(rule, "why", id);
        } else {
            json_remove(rules, rule);
        }
    }
    return map;
}

static cJSON *cleanly(const cJSON *base, const cJSON *ours, const cJSON *theirs)
{
    AUTO_JSON cJSON *conflicts = json_array();
    cJSON *merged = merge(doctype_schema(map_type), base, ours, theirs, SIDE_OURS, conflicts);
    expect_json(conflicts, "[]");
    return merged;
}

static void expect_rules_of(const cJSON *merged, const cJSON *side, char owner)
{
    for (int i = 0; i < 5; i++) {
        AUTO_FREE char *id = xformat("%c%d", owner, i);
        cr_assert(json_equal(json_find_by(json_get(merged, "rules"), "id", id),
                             json_find_by(json_get(side, "rules"), "id", id)));
    }
}

Test(merge, one_sided_and_equal_changes_are_kept_exactly)
{
    struct dice dice = {1};
    AUTO_JSON cJSON *base = base_map();
    for (int i = 0; i < 100; i++) {
        AUTO_JSON cJSON *side = edited(&dice, 'a');
        AUTO_JSON cJSON *ours = cleanly(base, side, base);
        AUTO_JSON cJSON *theirs = cleanly(base, base, side);
        AUTO_JSON cJSON *both = cleanly(base, side, side);
        cr_assert(json_equal(ours, side) && json_equal(theirs, side) && json_equal(both, side));
    }
}

Test(merge, edits_to_different_rules_are_all_kept_whoever_saves_first)
{
    struct dice dice = {2};
    AUTO_JSON cJSON *base = base_map();
    for (int i = 0; i < 200; i++) {
        AUTO_JSON cJSON *a = edited(&dice, 'a');
        AUTO_JSON cJSON *b = edited(&dice, 'b');
        for (int a_first = 0; a_first < 2; a_first++) {
            AUTO_JSON cJSON *merged = a_first ? cleanly(base, b, a) : cleanly(base, a, b);
            cr_assert(doctype_accept(map_type, merged, NULL, NULL));
            expect_rules_of(merged, a, 'a');
            expect_rules_of(merged, b, 'b');
        }
    }
}

Test(merge, removing_a_rule_that_the_other_side_changed_is_a_conflict)
{
    AUTO_JSON cJSON *base = base_map();
    AUTO_JSON cJSON *ours = base_map();
    AUTO_JSON cJSON *theirs = base_map();
    AUTO_JSON cJSON *conflicts = json_array();
    json_remove(json_get(ours, "rules"), json_first(json_get(ours, "rules")));
    json_set_text(json_first(json_get(theirs, "rules")), "why", "It matters.");

    AUTO_JSON cJSON *merged =
        merge(doctype_schema(map_type), base, ours, theirs, SIDE_THEIRS, conflicts);

    expect_json(conflicts, "[\"rules/a0\"]");
    cr_assert(json_equal(merged, theirs));
}
