/* Patches and sketches between two versions of a long list. */
#include "core/docs/patch.h"

#include "tests/support/dice.h"

static cJSON *with_items(size_t count)
{
    cJSON *body = json_object(), *items = json_array_at(body, "items");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_push(items, json_object());
        json_set_number(item, "id", (double)i);
        json_set_text(item, "text", "Words.");
    }
    return body;
}

static void edit_once(struct dice *dice, cJSON *items)
{
    size_t count = json_count(items), place = dice_roll(dice, count + 1);
    cJSON *item = cJSON_GetArrayItem(items, (int)dice_roll(dice, count + 1));
    size_t way = item ? dice_roll(dice, 4) : 0;
    if (way == 0)
        json_insert(items, place, item && place % 2 ? json_copy(item) : dice_json(dice, 2));
    else if (way == 1)
        json_insert(items, place, cJSON_DetachItemViaPointer(items, item));
    else if (way == 2 && cJSON_IsObject(item))
        json_set(item, place % 2 ? "id" : "text", place % 3 ? dice_json(dice, 1) : NULL);
    else
        json_remove(items, item);
}

static void expect_printed_alike(const cJSON *a, const cJSON *b)
{
    AUTO_FREE char *x = json_print(a);
    AUTO_FREE char *y = json_print(b);
    expect_same(x, y);
}

Test(patch, it_leads_there_and_back_after_any_edits)
{
    for (uint64_t seed = 1; seed <= 500; seed++) {
        struct dice dice = {seed};
        AUTO_JSON cJSON *before = with_items(dice_roll(&dice, 80));
        AUTO_JSON cJSON *after = json_copy(before);
        for (size_t left = dice_roll(&dice, 60); left; left--)
            edit_once(&dice, json_get(after, "items"));
        AUTO_JSON cJSON *sketch = sketch_toward(before, after);
        expect_printed_alike(sketch, after);

        AUTO_JSON cJSON *tree = json_copy(before);
        cJSON *back = patch_apply(tree, patch_between(tree, after));
        expect_printed_alike(tree, after);
        cJSON_Delete(patch_apply(tree, back));
        expect_printed_alike(tree, before);
    }
}

Test(patch, a_distant_move_or_a_new_member_holds_nothing_else)
{
    AUTO_JSON cJSON *before = with_items(1000);
    AUTO_JSON cJSON *after = json_copy(before);
    cJSON *items = json_get(after, "items");
    json_insert(items, 900, cJSON_DetachItemViaPointer(items, items->child));
    json_set_bool(after, "new", true);
    AUTO_JSON cJSON *patch = patch_between(before, after);
    expect_json(patch, "[{\"at\":[0,0],\"cut\":1,\"put\":[]},"
                       "{\"at\":[0,900],\"cut\":0,\"put\":[{\"id\":0,\"text\":\"Words.\"}]},"
                       "{\"at\":[1],\"cut\":0,\"put\":{\"new\":true}}]");
}
