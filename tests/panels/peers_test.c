#include "tests/panels/desk.h"

Test(hud_peers, a_draft_and_unsent_text_stay_with_their_hud)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "half a thought");
    add_to_prompt(hud, " Rhyme.");
    expect_journalled(box, "Rhyme.");
    expect_journalled(box, "half a thought");

    AUTO_HUD struct hud *other = desk_hud(box);
    add_to_prompt(other, " Scan.");
    expect_text(other, "haiku. Scan.");
    expect_no_text(other, "half a thought");
    press(other, "ctrl+q d");
    expect_exit(other, 0);
    expect_journalled(box, "Rhyme.");
    expect_text(hud, "haiku. Rhyme.");
}

Test(hud_peers, a_draft_passes_on_once_its_hud_has_ended)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_HUD struct hud *other = desk_hud(box);
    pick_persona(other, "bob");
    add_to_prompt(other, " Ramble.");
    press(other, "ctrl+q k");
    expect_exit(other, 0);
    pick_persona(hud, "bob");
    expect_text(hud, "prose. Ramble.");
}

Test(hud_peers, a_save_shows_in_the_other_without_a_key)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_HUD struct hud *other = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    press(hud, "ctrl+s");
    expect_text(other, "haiku. Rhyme.");
    desk_import(box, "{type: persona, name: ada, prompt: Imported words.}");
    expect_text(hud, "Imported words.");
    expect_text(other, "Imported words.");
}

Test(hud_peers, changes_to_different_fields_merge)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_HUD struct hud *other = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    expect_text(hud, "1 draft");
    press(other, "f2 s enter");
    submit(other, "0.25");
    save_once(other, box, "ada");
    press(hud, "ctrl+s");
    expect_revision(box, "ada", 3);
    expect_order(saved(box, "persona", "ada"), "temperature: 0.25", "Rhyme.");
}

Test(hud_peers, changes_to_different_rules_merge)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--map", "house");
    AUTO_HUD struct hud *other = hud_start(box, 140, 44, "--map", "house");
    submit(hud, "/add_rules " NEW_RULE);
    expect_text(hud, "1 draft");
    press(other, "f3 x");
    save_once(other, box, "house");
    press(hud, "ctrl+s");
    expect_revision(box, "house", 3);
    expect_contains(saved(box, "map", "house"), "Sign commits.");
    expect_lacks(saved(box, "map", "house"), "Force a push.");
}

/* Both HUDs change ada's prompt, and the other one saves first. */
static void clash(struct sandbox *box, struct hud *hud)
{
    AUTO_HUD struct hud *other = desk_hud(box);
    add_to_prompt(hud, " Mine.");
    expect_text(hud, "haiku. Mine.");
    add_to_prompt(other, " Theirs.");
    save_once(other, box, "ada");
    press(hud, "ctrl+s");
    expect_text(hud, "- prompt: Answer in haiku. Theirs.");
    expect_text(hud, "+ prompt: Answer in haiku. Mine.");
    expect_revision(box, "ada", 2);
}

Test(hud_peers, a_conflict_is_settled_my_way)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    clash(box, hud);
    choose(hud, "m", "Keep mine");
    expect_revision(box, "ada", 3);
    expect_contains(saved(box, "persona", "ada"), "haiku. Mine.");
}

Test(hud_peers, a_conflict_is_settled_their_way)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    clash(box, hud);
    choose(hud, "t", "Take theirs");
    expect_no_text(hud, "1 draft");
    expect_no_text(hud, "Mine.");
    expect_contains(saved(box, "persona", "ada"), "haiku. Theirs.");
}

Test(hud_peers, an_answer_to_a_conflict_does_not_cover_a_later_save)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    clash(box, hud);
    desk_import(box, "{type: persona, name: ada, prompt: A third way.}");
    choose(hud, "m", "Keep mine");
    expect_wrapped(hud, "nothing was done");
    expect_contains(saved(box, "persona", "ada"), "A third way.");
}

Test(hud_peers, a_draft_outlives_a_deletion_elsewhere)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_HUD struct hud *other = desk_hud(box);
    add_to_prompt(hud, " Rhyme.");
    expect_text(hud, "haiku. Rhyme.");
    press(other, "f2 x y");
    expect_text(other, "Deleted");
    press(hud, "ctrl+s");
    expect_rows(box, "SELECT count(*) FROM documents WHERE name = 'ada'", "1");
    expect_contains(saved(box, "persona", "ada"), "Rhyme.");
}

#define PAIR(first, links)                                                                         \
    "{type: map, name: pair, links: [" links "], rules: [{id: a, kind: " first ", text: One.},"    \
    " {id: b, kind: must, text: Two.}]}"

Test(hud_peers, typing_into_a_map_that_clashes_marks_no_other_rule_as_an_agent_s)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, PAIR("must", ""));
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--map", "pair");
    press(hud, "f3 c");
    expect_text(hud, "PREFER");
    desk_import(box, PAIR("never", ""));
    expect_text(hud, "◆");
    press(hud, "e M");
    expect_text(hud, "One.M");
    type(hud, "ore");
    expect_text(hud, "One.More");
    expect_no_text(hud, "◆");
}

Test(hud_peers, undo_brings_back_no_link_that_would_now_close_a_cycle)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, PAIR("must", ""));
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--map", "pair");
    submit(hud, "/link_rules {\"from\": \"a\", \"to\": \"b\", \"kind\": \"before\"}");
    expect_text(hud, "1 draft");
    press(hud, "f3 z F");
    expect_text(hud, "┗ off");
    expect_no_text(hud, "▶");
    desk_import(box, PAIR("never", "{from: b, to: a, kind: before}"));
    expect_text(hud, "NEVER");
    press(hud, "u ctrl+s");
    expect_revision(box, "pair", 3);
}
