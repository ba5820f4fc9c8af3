/* Maps that are checked, saved and exported a step at a time, so that no key has to wait. */
#include "tests/panels/desk.h"

enum { RULES = 2500 };

/* Only the last rule, which forbids what the first requires, is like another. */
static struct sandbox *open_large(const char *why)
{
    AUTO_BUF struct buf yaml = {0};
    buf_put(&yaml,
            "type: map\nname: big\nlinks: [{from: r2000, to: r2001, kind: before}]\nrules:\n");
    for (int i = 1; i <= RULES; i++)
        buf_format(&yaml,
                   "  # note %d\n  - {id: r%d, kind: %s, text: Polish widget w%d., why: '%s'}\n", i,
                   i, i < RULES ? "must" : "never", i < RULES ? i : 1, why);
    struct sandbox *box = sandbox_open();
    levi_ok(box, "import", sandbox_write(box, "big.yaml", yaml.data));
    return box;
}

#define call(box, tool, json) levi_ok(box, "call", "--yes", "--map", "big", tool, json)

Test(map_large, warnings_arrive_after_opening_and_follow_each_edit)
{
    AUTO_BOX struct sandbox *box = open_large("Shine.");
    AUTO_HUD struct hud *hud = hud_start(box, 120, 36, "--map", "big");
    press(hud, "f3 W");
    expect_wrapped(hud, "Rule 2500: contradicts r1");
    press(hud, "enter x W");
    expect_no_text(hud, "contradicts");
    expect_text(hud, "the map costs about");
    press(hud, "u");
    expect_wrapped(hud, "Rule 2500: contradicts r1");
}

Test(map_large, marked_rules_change_in_one_step)
{
    AUTO_BOX struct sandbox *box = open_large("Shine.");
    const char *before = saved(box, "map", "big");
    AUTO_HUD struct hud *hud = hud_start(box, 120, 36, "--map", "big");
    press(hud, "f3 * z");
    save_once(hud, box, "big");
    expect_same(levi_ok(box, "compile", "map", "big"), "");
    press(hud, "x");
    expect_text(hud, "Removed 2500 rules");
    press(hud, "u u ctrl+s");
    expect_revision(box, "big", 3);
    expect_same(saved(box, "map", "big"), before);
}

Test(map_large, its_history_shows_every_change_and_restores)
{
    AUTO_BOX struct sandbox *box = open_large("Shine.");
    const char *before = saved(box, "map", "big");
    AUTO_HUD struct hud *hud = hud_start(box, 120, 60, "--map", "big");
    press(hud, "f3 c");
    save_once(hud, box, "big");
    press(hud, "H");
    expect_text(hud, "[-must-]{+prefer+}");
    press(hud, "j");
    expect_text(hud, "rules ▸ r1 · added");
    int64_t since = 0;
    while (!strstr(hud_screen(hud), "r2000 before r2001") && check_patient(&since))
        for (int i = 0; i < 20; i++)
            press(hud, "pagedown");
    expect_text(hud, "r2000 before r2001");
    press(hud, "enter ctrl+s");
    expect_revision(box, "big", 3);
    expect_same(saved(box, "map", "big"), before);
}

Test(map_large, it_is_written_back_with_its_comments)
{
    AUTO_BOX struct sandbox *box = open_large("Shine.");
    AUTO_HUD struct hud *hud = hud_start(box, 120, 36, "--map", "big");
    press(hud, "f3 c");
    save_once(hud, box, "big");
    press(hud, ">");
    choose(hud, "y", "Write it");
    expect_text(hud, "Wrote big.yaml");
    const char *file = sandbox_read(box, "big.yaml");
    expect_contains(file, "# note 1\n  - id: r1\n    kind: prefer\n");
    expect_contains(file, "# note 2500\n  - id: r2500\n");
}

Test(map_large, tools_read_it_in_parts)
{
    AUTO_BOX struct sandbox *box = open_large("");
    AUTO_JSON cJSON *overview = json_parse(call(box, "get_map_overview", "{}"), NULL);
    cr_assert_eq(json_count(json_get(overview, "warnings")), 100);
    expect_same(json_text(json_first(json_get(overview, "warnings")), "check"), "contradiction");
    cr_assert_eq(json_long(overview, "more_warnings", 0), RULES + 2 - 100);

    size_t rules = 0, links = 0;
    for (long from = 1; from;) {
        const char *arguments = sandbox_format(box, "{\"from\": %ld}", from);
        AUTO_JSON cJSON *part = json_parse(call(box, "list_rules", arguments), NULL);
        expect_same(json_text(json_first(json_get(part, "rules")), "id"),
                    sandbox_format(box, "r%ld", from));
        rules += json_count(json_get(part, "rules"));
        links += json_count(json_get(part, "links"));
        from = json_long(part, "more_from", 0);
    }
    cr_assert_eq(rules, RULES);
    cr_assert_eq(links, 1);
}

Test(map_large, tools_change_and_save_it)
{
    AUTO_BOX struct sandbox *box = open_large("Shine.");
    call(box, "set_rule", "{\"id\": \"r700\", \"why\": \"Gleam.\"}");
    call(box, "remove_rule", "{\"id\": \"r900\"}");
    expect_contains(levi_ok(box, "diff", "map", "big"),
                    "@@ rules\n     kind: must\n     text: Polish widget w700.\n-    why: Shine.\n"
                    "+    why: Gleam.\n   - id: r701\n     kind: must\n@@ rules\n");
    call(box, "move_rule", "{\"id\": \"r2\", \"position\": 1500}");
    expect_contains(call(box, "save_map", "{}"), "as revision 2");
    const char *map = saved(box, "map", "big");
    expect_order(map, "id: r1501\n", "id: r2\n");
    expect_order(map, "id: r2\n", "id: r1502\n");
    expect_contains(map, "Gleam.");
    expect_lacks(map, "id: r900\n");
    expect_contains(call(box, "save_map", "{}"), "Nothing to save");
}
