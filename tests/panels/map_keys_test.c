/* The map editor under the operator's keys. */
#include "tests/panels/desk.h"

/* The start of the selected card's top edge. */
#define SELECTED(title) "┏ " title

static struct hud *open_house(struct sandbox *box, int columns, int rows)
{
    struct hud *hud = hud_start(box, columns, rows, "--map", "house");
    press(hud, "f3");
    expect_text(hud, "a add");
    return hud;
}

#define OPEN_HOUSE(columns, rows)                                                                  \
    AUTO_BOX struct sandbox *box = desk_open();                                                    \
    AUTO_HUD struct hud *hud = open_house(box, columns, rows)

#define save_and_show(hud, box) (save_once(hud, box, "house"), saved(box, "map", "house"))

Test(map_keys, ten_rules_and_four_links_take_at_most_forty_keys_beyond_their_text)
{
    static const char *const lines[] = {
        "never push to main because CI deploys it", "never log keys because logs travel",
        "read the issue because it has the goal",   "write a test because it proves the fault",
        "fix the cause because symptoms return",    "run the suite because fixes spread",
        "update the docs because users read them",  "prefer small commits because they revert",
        "prefer plain words because all can read",  "context releases are weekly",
    };
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "ada");
    size_t text = strlen("work");
    press(hud, "f3 n");
    submit(hud, "work");
    press(hud, "a");
    for (size_t i = 0; i < COUNT(lines); i++) {
        submit(hud, lines[i]);
        text += strlen(lines[i]);
    }
    expect_text(hud, "10 rules");
    /* Targets are picked in all three ways: by letter, by searching and by moving. */
    press(hud, "esc d a g f / r e a d enter f / w r i enter f G enter ctrl+s");
    expect_revision(box, "work", 1);
    expect_rows(box,
                "SELECT json_array_length(body, '$.rules'), json_array_length(body, '$.links')"
                " FROM documents JOIN revisions ON document = id WHERE name = 'work'",
                "10|4");
    int beyond = hud_keystrokes(hud) - (int)text;
    cr_assert(beyond <= 40, "it took %d", beyond);
}

Test(map_keys, quick_entry_shows_the_kind_and_stays_ready)
{
    OPEN_HOUSE(140, 44);
    press(hud, "a");
    submit(hud, "prefer");
    expect_text(hud, "Say what the rule is");
    type(hud, " tea");
    expect_text(hud, "+ PREFER  prefer tea");
    press(hud, "enter");
    type(hud, "never hout because it is rude");
    press(hud, "home right right right right right right s delete h up down enter");
    press(hud, "enter");
    expect_order(save_and_show(hud, box), "text: tea", "text: shout\n    why: it is rude");
}

Test(map_keys, editing_keys_stay_in_the_text)
{
    OPEN_HOUSE(140, 44);
    press(hud, "e home delete f right right delete x tab ctrl+u");
    submit(hud, "Just so.");
    expect_contains(save_and_show(hud, box), "text: forxe a push.\n    why: Just so.");
}

Test(map_keys, a_pasted_list_becomes_rules_in_one_undoable_step)
{
    OPEN_HOUSE(140, 44);
    paste(hud, "Don't:\r- shout\r- sulk\r");
    expect_text(hud, "6 rules");
    press(hud, "u");
    expect_text(hud, "3 rules ·");
    press(hud, "U");
    expect_contains(save_and_show(hud, box), "kind: never\n    text: sulk");
}

Test(map_keys, a_rule_changes_kind_and_is_duplicated_switched_off_and_locked)
{
    OPEN_HOUSE(140, 44);
    press(hud, "c c C y z l L");
    expect_text(hud, "advisory locked");
    const char *yaml = save_and_show(hud, box);
    expect_contains(yaml, "id: force\n    kind: must");
    expect_order(yaml, "locked: true", "id: small");
    expect_same(levi_ok(box, "compile", "map", "house"),
                "# Rules: house\n1. MUST: Force a push.\n   Why: It loses work.\n"
                "2. MUST: Run the tests.\n   Why: They catch slips.\n"
                "3. PREFER: Small patches.\n   Why: They get read.\n");
}

Test(map_keys, links_are_made_by_letter_or_by_moving_and_a_cycle_is_refused)
{
    OPEN_HOUSE(140, 44);
    press(hud, "f");
    expect_text(hud, "Rule 1 ──▶ before");
    press(hud, "enter");
    expect_text(hud, "Move to the other rule first");
    press(hud, "a f tab tab l enter f h h enter");
    expect_wrapped(hud,
                   "cycle: rule 1 before rule 2, rule 2 overrides rule 3, rule 3 before rule 1");
    press(hud, "f h esc");
    expect_text(hud, SELECTED("3 PREFER"));
    press(hud, "enter");
    expect_text(hud, "overridden by rule 2");
    const char *yaml = save_and_show(hud, box);
    expect_contains(yaml, "{from: force, to: tests, kind: before}");
    expect_contains(yaml, "{from: tests, to: small, kind: overrides}");
    expect_lacks(yaml, "from: small");
}

Test(map_keys, unlinking_asks_which_only_when_there_are_several)
{
    OPEN_HOUSE(140, 44);
    press(hud, "F");
    expect_text(hud, "This rule has no links");
    press(hud, "f a f l enter h F");
    submit(hud, "before");
    expect_no_text(hud, "Unlink");
    press(hud, "G F");
    expect_contains(save_and_show(hud, box), "{from: force, to: tests, kind: before}");
    expect_lacks(saved(box, "map", "house"), "to: small");
    press(hud, "g F");
    expect_no_text(hud, "─▶");
}

Test(map_keys, a_move_that_links_overrule_says_so)
{
    OPEN_HOUSE(140, 44);
    press(hud, "f a K");
    expect_text(hud, "still rule 2");
}

Test(map_keys, tools_are_routed_and_blocked_by_part_of_their_name)
{
    OPEN_HOUSE(140, 44);
    press(hud, "B");
    submit(hud, "time.n");
    press(hud, "esc esc");
    expect_text(hud, "enforced");
    press(hud, "l B");
    expect_text(hud, "Only a never rule can block");
    press(hud, "b");
    submit(hud, "time.w");
    expect_order(save_and_show(hud, box), "blocks: [time.now]", "tools: [time.wait]");
}

Test(map_keys, search_finds_a_rule_and_zoom_has_three_levels)
{
    OPEN_HOUSE(140, 44);
    press(hud, "/");
    submit(hud, "patches");
    expect_text(hud, SELECTED("3 PREFER"));
    expect_text(hud, "They catch slips.");
    press(hud, "-");
    expect_no_text(hud, "They catch slips.");
    expect_text(hud, "advisory");
    press(hud, "-");
    expect_no_text(hud, "advisory");
    press(hud, "+ +");
    expect_text(hud, "They catch slips.");
}

Test(map_keys, marked_rules_move_link_and_are_copied_together)
{
    OPEN_HOUSE(140, 44);
    press(hud, "space l space");
    expect_text(hud, "2 marked");
    press(hud, "J J f g enter * Y");
    submit(hud, "plain-words");
    expect_text(hud, "Copied 3 rules");
    expect_order(save_and_show(hud, box), "id: small", "id: force");
    press(hud, "m");
    submit(hud, "plain-words");
    save_once(hud, box, "plain-words");
    expect_order(saved(box, "map", "plain-words"), "{from: force, to: small, kind: before}",
                 "{from: tests, to: small, kind: before}");
}

Test(map_keys, removing_marked_rules_leaves_no_marks)
{
    OPEN_HOUSE(140, 44);
    press(hud, "* x");
    expect_text(hud, "Press a and type a rule");
    press(hud, "u");
    expect_text(hud, "Force a push.");
    expect_no_text(hud, "marked");
}

Test(map_keys, the_users_are_shown_and_an_unused_map_is_deleted)
{
    OPEN_HOUSE(140, 44);
    expect_text(hud, "used by ada");
    press(hud, "n");
    submit(hud, "spare");
    expect_text(hud, "no persona uses it");
    press(hud, "ctrl+s");
    expect_revision(box, "spare", 1);
    press(hud, "X y");
    expect_no_text(hud, "▸ spare");
    expect_failure(levi(box, "show", "map", "spare"), 1, "spare");
}

Test(map_panels, each_opens_on_its_key_and_closes_on_escape)
{
    static const char *const panels[][2] = {
        {"enter", "Rule · force"},
        {"o", "Outline"},
        {"p", "Compiled"},
        {"s", "Surfaces · house"},
        {"T", "Tool policy · house"},
        {"W", "Nothing to warn about"},
    };
    OPEN_HOUSE(80, 24);
    for (size_t i = 0; i < COUNT(panels); i++) {
        press(hud, panels[i][0]);
        expect_text(hud, panels[i][1]);
        press(hud, "esc");
        expect_no_text(hud, panels[i][1]);
    }
}

Test(map_panels, the_selection_moves_between_the_compiled_text_and_the_canvas)
{
    OPEN_HOUSE(160, 48);
    press(hud, "p j");
    expect_text(hud, SELECTED("2 MUST"));
    expect_text(hud, "13▐ 2. MUST: Run the tests.");
    press(hud, "f3 h");
    expect_text(hud, "▐ 1. NEVER");
    press(hud, "o G");
    expect_text(hud, "▐ 3. PREFER");
}

Test(map_panels, what_is_typed_is_not_hidden_behind_one)
{
    OPEN_HOUSE(100, 24);
    press(hud, "p a");
    type(hud, "never type so long a line that it runs on beneath the panel unseen");
    expect_text(hud, "unseen");
    expect_text(hud, "3 rules ·");
    press(hud, "ctrl+u esc l e");
    type(hud, " Every one, outright.");
    press(hud, "tab");
    expect_text(hud, "MUST · why");
    cr_assert(cell_at(hud, "MUST · why").column + 40 < cell_at(hud, "Compiled").column);
}

Test(map_panels, a_warning_appears_at_once_and_jumps_to_its_rule)
{
    OPEN_HOUSE(160, 48);
    press(hud, "J J g w ctrl+u enter l W");
    expect_text(hud, "Rule 1: has no reason");
    expect_text(hud, SELECTED("1 MUST"));
    press(hud, "j enter");
    expect_no_text(hud, "Warnings");
    expect_text(hud, SELECTED("3 NEVER"));
    expect_text(hud, "buried below a preference");
}

Test(map_panels, on_a_narrow_terminal_the_outline_leads)
{
    OPEN_HOUSE(60, 16);
    expect_text(hud, "MUST    Run the tests.");
    press(hud, "j f a");
    expect_text(hud, "──▶");
    press(hud, "o");
    expect_text(hud, SELECTED("2 NEVER"));
    press(hud, "o");
    expect_no_text(hud, SELECTED("2 NEVER"));
    resize(hud, 120, 30);
    expect_text(hud, SELECTED("2 NEVER"));
}

Test(map_panels, an_agent_selects_a_rule_and_opens_a_panel)
{
    OPEN_HOUSE(140, 44);
    mock_call(box->mock, "select_rule", "{\"id\": \"small\"}", "open_map_panel",
              "{\"panel\": \"rule\"}");
    mock_say(box->mock, "There.");
    press(hud, "f4");
    submit(hud, "Show me.");
    expect_text(hud, "There.");
    expect_text(hud, "Rule · small");
}

/* Takes a turn in the composer, and gives its system text. */
static const char *system_text(struct hud *hud, struct sandbox *box)
{
    const char *reply = sandbox_format(box, "Reply %d.", mock_chats(box->mock));
    int chat = mock_say(box->mock, reply);
    press(hud, "f4");
    submit(hud, "Hello");
    expect_text(hud, reply);
    return mock_system(mock_chat(box->mock, chat));
}

#define BOUND_MAP                                                                                  \
    "{type: map, name: bound, surfaces: [ai:map-editor], rules: [{kind: must, text: Whisper.}]}"

Test(map_surfaces, a_bound_map_loads_after_the_personas_while_its_screen_is_open)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, BOUND_MAP);
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_lacks(system_text(hud, box), "Whisper.");
    press(hud, "f3");
    expect_order(system_text(hud, box), "Small patches.", "Whisper.");
}

Test(map_surfaces, an_imported_binding_is_inert_until_approved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_ok(levi_piped(box, BOUND_MAP, "import", "-"));
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--map", "bound");
    expect_text(hud, "(inert)");
    expect_lacks(system_text(hud, box), "Whisper.");
    command(hud, "Approve an import");
    submit(hud, "bound");
    choose(hud, "y", "Approve");
    expect_no_text(hud, "(inert)");
    expect_contains(system_text(hud, box), "Whisper.");
}

Test(map_surfaces, an_agents_binding_is_inert_and_the_operators_is_not)
{
    OPEN_HOUSE(140, 44);
    mock_call(box->mock, "set_map_surfaces", "{\"surfaces\": [\"ai:map-editor\"]}");
    expect_lacks(system_text(hud, box), "Force a push.");
    expect_lacks(system_text(hud, box), "Force a push.");
    press(hud, "f3 s");
    expect_wrapped(hud, "An agent chose this.");
    press(hud, "enter");
    expect_contains(system_text(hud, box), "Force a push.");
}

Test(map_keys, a_change_of_kind_that_reverses_a_rule_says_so)
{
    OPEN_HOUSE(120, 36);
    press(hud, "c");
    expect_text(hud, "The rule now reads MUST: Force a push.");
}

Test(map_keys, the_editor_first_opens_on_the_map_of_a_persona_chosen_after_a_chat)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "Hello.");
    submit(hud, "Hi");
    expect_text(hud, "Hello.");
    pick_persona(hud, "critic");
    press(hud, "f3");
    expect_text(hud, "Maps ▸ patch-review");
    pick_persona(hud, "oncall");
    press(hud, "f3");
    expect_text(hud, "Maps ▸ patch-review");
}

Test(map_keys, the_editor_opens_on_the_personas_map_and_shows_markdown_as_words)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: map, name: zoo, rules: [\n"
                     " {kind: context, text: '## Feeding', layout: {prose: true}},\n"
                     " {kind: must, text: 'Feed **twice**.', why: Hunger., layout: {mark: '* '}},\n"
                     " {kind: must, text: 'Skip `**a**`.', why: Globs., layout: {mark: '* '}}]}\n"
                     "---\n{type: persona, name: ada, maps: [zoo]}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f3");
    expect_text(hud, "Feed twice.");
    expect_text(hud, "▌ Feeding ──");
    expect_text(hud, "Skip `**a**`.");
}
