#include "core/docs/timeline.h"

#include "core/docs/patch.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

enum { STEPS = 30 };

/* Adds, removes, moves or replaces one child, at any depth. It opens what it passes through. */
static void change(struct dice *dice, cJSON *parent)
{
    static const char *const values[] = {"1", "'a'", "false", "[]", "{}", "[1,[2],{'k':3}]"};
    size_t count = json_count(sketch_open(parent));
    cJSON *child = cJSON_GetArrayItem(parent, (int)dice_roll(dice, count + 1));
    if ((cJSON_IsArray(child) || cJSON_IsObject(child)) && dice_roll(dice, 4)) {
        change(dice, child);
    } else if (child && dice_roll(dice, 2)) {
        json_insert(parent, dice_roll(dice, count), cJSON_DetachItemViaPointer(parent, child));
    } else if (child && dice_roll(dice, 2)) {
        json_remove(parent, child);
    } else if (cJSON_IsArray(parent)) {
        json_insert(parent, dice_roll(dice, count + 1), scratch_json(DICE_PICK(dice, values)));
    } else {
        char key[] = {(char)('a' + dice_roll(dice, 6)), '\0'};
        json_set(parent, key, scratch_json(DICE_PICK(dice, values)));
    }
}

static cJSON *changed_sketch(struct dice *dice, const cJSON *original)
{
    cJSON *sketch = sketch_of(original);
    for (size_t left = dice_roll(dice, 4); left; left--)
        change(dice, sketch);
    return sketch;
}

static void stamp(cJSON *state, void *context)
{
    json_insert(state, 0, cJSON_DetachItemViaPointer(state, json_set(state, "z", json_array())));
}

/* The oracle keeps every state whole. Comparing them as text minds the order of keys. */
Test(timeline, agrees_with_keeping_every_state)
{
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct dice dice = {seed};
        struct timeline timeline = {scratch_json("{'a':[1,2,{'b':[3]}],'c':{'d':4}}")};
        cJSON *states[STEPS + 1] = {json_copy(timeline.now)};
        size_t at = 0, last = 0;
        for (int i = 0; i < STEPS; i++) {
            AUTO_JSON cJSON *next = changed_sketch(&dice, timeline.now);
            cJSON *whole = json_copy(next);
            size_t action = dice_roll(&dice, 9);
            if (action < 3) {
                timeline_step(&timeline, next);
                last = ++at;
            } else if (action == 3) {
                timeline_amend(&timeline, next);
            } else if (action == 4) {
                timeline_unseal(&timeline);
                change(&dice, timeline.now);
                cJSON_Delete(whole);
                whole = json_copy(timeline.now);
            } else if (action == 5) {
                timeline_rewrite(&timeline, stamp, NULL);
                for (size_t each = 0; each <= last; each++)
                    stamp(states[each], NULL);
            } else if (action == 6) {
                cr_assert_eq(timeline_redo(&timeline), at < last);
                at += at < last;
            } else {
                cr_assert_eq(timeline_undo(&timeline), at > 0);
                at -= at > 0;
            }
            cJSON_Delete(action < 5 ? states[at] : whole);
            states[at] = action < 5 ? whole : states[at];
            AUTO_FREE char *wanted = json_print(states[at]);
            AUTO_FREE char *got = json_print(timeline.now);
            expect_same(got, wanted);
        }
        timeline_forget(&timeline);
        cJSON_Delete(timeline.now);
        cJSON_Delete(timeline.sealed);
        for (size_t i = 0; i < COUNT(states); i++)
            cJSON_Delete(states[i]);
    }
}

Test(timeline, a_patch_holds_only_what_changed)
{
    AUTO_JSON cJSON *from = scratch_json("{'name':'a','rules':[{'id':1},{'id':2},{'id':3}]}");
    AUTO_JSON cJSON *to = scratch_json("{'name':'b','rules':[{'id':1},{'id':3}]}");
    AUTO_JSON cJSON *wanted =
        scratch_json("[{'at':[0],'cut':1,'put':{'name':'b'}},{'at':[1,1],'cut':1,'put':[]}]");
    AUTO_JSON cJSON *patch = patch_between(from, to);
    cr_assert(json_equal(patch, wanted));
}

Test(timeline, a_sketch_is_checked_where_it_was_opened_and_against_what_it_borrows)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_saved(
        map_type, "m",
        "{'rules':[{'id':'a','kind':'must','text':'A.'},{'id':'b','kind':'must','text':'B.'}]}");
    struct error err;
    cr_assert_not(draft_set(map, "rules/b/kind", json_string("might"), BY_OPERATOR, &err));
    expect_contains(err.text, "rules[1].kind: must be one of");
    cr_assert_not(draft_set(map, "rules/b/id", json_string("a"), BY_OPERATOR, &err));
    expect_contains(err.text, "is there twice");
    cr_assert_not(draft_changed(map));
}
