#include "tests/panels/desk.h"

#define map_hud(box) hud_start(box, 140, 44, "--map", "house")

Test(hud_map, an_edited_map_is_seen_by_others_only_once_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 a");
    submit(hud, "never skip review because bugs hide");
    press(hud, "esc");
    expect_journalled(box, "ugs hide");
    expect_text(hud, "1 draft");
    expect_lacks(saved(box, "map", "house"), "review");

    save_once(hud, box, "house");
    expect_order(saved(box, "map", "house"), "Small patches.", "kind: never");
    expect_order(saved(box, "map", "house"), "kip review", "ugs hide");
}

Test(hud_map, a_rule_has_its_text_and_reason_edited)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 e ctrl+u");
    submit(hud, "Rewrite history.");
    press(hud, "f3 w ctrl+u");
    submit(hud, "Others have pulled it.");
    save_once(hud, box, "house");
    expect_order(saved(box, "map", "house"), "Rewrite history.", "Others have pulled it.");
    expect_lacks(saved(box, "map", "house"), "Force a push.");
    expect_lacks(saved(box, "map", "house"), "It loses work.");
}

Test(hud_map, rules_are_reordered)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 J J K");
    save_once(hud, box, "house");
    expect_order(saved(box, "map", "house"), "Run the tests.", "Force a push.");
    expect_order(saved(box, "map", "house"), "Force a push.", "Small patches.");
}

Test(hud_map, a_removal_is_undone_and_redone)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    expect_text(hud, "Force a push.");
    press(hud, "f3 x");
    expect_no_text(hud, "Force a push.");
    press(hud, "u");
    expect_text(hud, "Force a push.");
    press(hud, "U");
    save_once(hud, box, "house");
    expect_lacks(saved(box, "map", "house"), "Force a push.");
}

Test(hud_map, the_compiled_text_is_what_compile_prints)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_FREE char *heading = xstrdup(levi_ok(box, "compile", "map", "house"));
    heading[strcspn(heading, "\n")] = '\0';
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 p");
    expect_text(hud, "Compiled");
    expect_wrapped(hud, heading);
}

Test(hud_map, a_new_map_takes_rules_and_another_is_opened)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f3 n");
    submit(hud, "garden");
    press(hud, "a");
    submit(hud, "must water the roses");
    press(hud, "esc ctrl+s");
    expect_revision(box, "garden", 1);
    expect_contains(saved(box, "map", "garden"), "ater the roses");
    press(hud, "m");
    submit(hud, "house");
    expect_text(hud, "Force a push.");
}

Test(hud_map, references_follow_a_rename)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 r");
    submit(hud, "hold");
    expect_journalled(box, "household");
    expect_contains(saved(box, "persona", "ada"), "maps: [house]");
    save_once(hud, box, "household");
    expect_contains(saved(box, "persona", "ada"), "maps: [household]");
}

Test(hud_map, deleting_a_map_in_use_names_its_users)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    command(hud, "Delete the map");
    press(hud, "y");
    expect_wrapped(hud, "used by");
    expect_text(hud, "ada");
    expect_revision(box, "house", 1);
}

Test(hud_map, changing_tab_keeps_the_draft)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    press(hud, "f3 x f2");
    expect_text(hud, "talking");
    expect_text(hud, "1 draft");
    press(hud, "f3");
    save_once(hud, box, "house");
}

Test(hud_map, an_agent_adds_a_rule_and_saves_the_map)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = map_hud(box);
    mock_call(box->mock, "add_rules", NEW_RULE, "save_map", "{}");
    mock_say(box->mock, "All saved.");
    submit(hud, "Add a rule about signing.");
    expect_question(hud);
    expect_text(hud, "Sign commits.");
    expect_lacks(saved(box, "map", "house"), "Sign commits.");
    press(hud, "y");
    expect_text(hud, "All saved.");
    expect_revision(box, "house", 2);
    expect_contains(saved(box, "map", "house"), "Sign commits.");
}

Test(hud_map, a_personas_draft_follows_the_rename_of_its_map)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "f3 m");
    submit(hud, "house");
    press(hud, "r");
    submit(hud, "hold");
    save_once(hud, box, "household");
    press(hud, "f2 ctrl+s");
    expect_revision(box, "ada", 3);
    expect_order(saved(box, "persona", "ada"), "Rhyme.", "maps: [household]");
}
