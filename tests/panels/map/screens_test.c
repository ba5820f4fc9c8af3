/* Maps of three sizes on a small terminal and a large one, at each zoom. */
#include "tests/panels/desk.h"

/* In each four rules, the first three are linked. The third has a Chinese text. */
static struct sandbox *open_with(int count)
{
    AUTO_BUF struct buf rules = {0}, links = {0};
    for (int i = 1; i <= count; i++) {
        buf_format(&rules, "{id: r%d, kind: must, text: %d %s, why: Reason %d.},", i, i,
                   i % 4 == 3 ? "保留格式" : "steps", i);
        if (i % 4 == 3)
            buf_format(
                &links,
                "{from: r%d, to: r%d, kind: overrides}, {from: r%d, to: r%d, kind: requires},",
                i - 2, i - 1, i, i - 1);
    }
    struct sandbox *box = sandbox_open();
    desk_import(box, sandbox_format(box, "{type: map, name: m, rules: [%s], links: [%s]}",
                                    rules.data, links.data));
    return box;
}

#define expect_level(hud, a, b) cr_assert_eq(cell_at(hud, a).row, cell_at(hud, b).row)

Test(map_screens, three_layers_fit_eighty_columns)
{
    AUTO_BOX struct sandbox *box = open_with(3);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--map", "m");
    press(hud, "f3");
    expect_text(hud, "┃ 1 steps           ┃╌╌╌╌▶│ 2 steps           │◀════│ 3 保留格式        │\n");
    expect_no_text(hud, "more ");
    press(hud, "-");
    expect_text(hud, "█M 1 steps   ▏╌╌╌╌▶▐M 2 steps   ▏◀════▐M 3 保留格式▏\n");
    press(hud, "+ +");
    expect_text(hud, "┃ Reason 1.  ");
    expect_text(hud, "more →");
    press(hud, "l l");
    expect_text(hud, "│◀════┃ 3 保留格式                      ┃\n");
    expect_text(hud, "more ←");
}

Test(map_screens, a_map_that_fits_opens_with_its_reasons)
{
    for (int count = 3; count <= 12; count += 9) {
        AUTO_BOX struct sandbox *box = open_with(count);
        AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--map", "m");
        press(hud, "f3");
        expect_text(hud, "│◀════│ 3 保留格式                     │");
        expect_level(hud, "┃ Reason 1.", "│ Reason 3.");
        expect_text(hud, sandbox_format(box, "│ Reason %d.", count));
        expect_no_text(hud, "more ");
        press(hud, "-");
        expect_text(hud, "│◀════│ 3 保留格式             │");
        expect_no_text(hud, "Reason 3.");
        press(hud, "-");
        expect_text(hud, "▏◀════▐M 3 保留格式       ▏");
    }
}

Test(map_screens, twelve_rules_scroll_on_a_small_terminal_until_zoomed_out)
{
    AUTO_BOX struct sandbox *box = open_with(12);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--map", "m");
    press(hud, "f3");
    expect_text(hud, "more ↓");
    press(hud, "G");
    expect_text(hud, "┃ 12 steps");
    expect_text(hud, "more ↑");
    press(hud, "-");
    expect_level(hud, "▐M 9 steps", "█M 12 steps");
    expect_text(hud, "▐M 1 steps");
    expect_no_text(hud, "more ");
}

Test(map_screens, sixty_rules_scroll_and_fit_the_overview)
{
    static const int sizes[][2] = {{80, 24}, {160, 48}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        AUTO_BOX struct sandbox *box = open_with(60);
        AUTO_HUD struct hud *hud = hud_start(box, sizes[i][0], sizes[i][1], "--map", "m");
        press(hud, "f3 G");
        expect_text(hud, "┃ 60 steps");
        expect_text(hud, "◀════│ 59 保留格式");
        expect_text(hud, "more ↑");
        press(hud, "+");
        expect_text(hud, "┃ Reason 60.");
        press(hud, "- -");
        expect_text(hud, "█M 60 steps");
        expect_text(hud, "▐M 1 steps");
        expect_no_text(hud, "more ");
    }
}

Test(map_screens, the_warnings_of_a_large_map_catch_up)
{
    AUTO_BOX struct sandbox *box = open_with(120);
    AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--map", "m");
    press(hud, "f3 a");
    submit(hud, "never 1 steps");
    press(hud, "esc");
    expect_text(hud, "✗");
    press(hud, "u");
    expect_text(hud, "120 rules");
    expect_no_text(hud, "✗");
}

Test(map_screens, a_link_s_letter_means_the_same_when_typed_ahead_of_the_screen)
{
    AUTO_BOX struct sandbox *box = open_with(60);
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--map", "m");
    type(hud, "\x1bORGfsgfd");
    save_once(hud, box, "m");
    expect_contains(saved(box, "map", "m"), "{from: r60, to: r58, kind: before}");
    expect_contains(saved(box, "map", "m"), "{from: r1, to: r4, kind: before}");
    press(hud, "G f");
    expect_text(hud, " s  MUST");
    cr_assert_eq(cell_at(hud, " s  MUST").row + 1, cell_at(hud, "58 steps").row);
    press(hud, "7");
    expect_text(hud, "No rule has that letter");
}

Test(map_screens, a_short_panel_leaves_the_cards_where_they_are)
{
    AUTO_BOX struct sandbox *box = open_with(3);
    AUTO_HUD struct hud *hud = hud_start(box, 100, 28, "--map", "m");
    press(hud, "f3");
    struct hud_cell before = cell_at(hud, "┃ 1 steps");
    press(hud, "W");
    expect_text(hud, "Warnings");
    cr_assert_eq(cell_at(hud, "┃ 1 steps").row, before.row);
    cr_assert_eq(cell_at(hud, "┃ 1 steps").column, before.column);
    press(hud, "f3 G");
    cr_assert_eq(cell_at(hud, "┃ 3 保留格式").row, before.row);
}

Test(map_screens, cards_flow_beside_the_compiled_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = hud_start(box, 146, 36, "--map", "patch-review");
    press(hud, "f3 p G");
    expect_text(hud, "┃ A formatter");
    for (int number = 1; number <= 6; number++)
        expect_text(hud, sandbox_format(box, number < 6 ? "╭ %d " : "┏ %d ", number));
}

Test(map_screens, the_compiled_text_scrolls_back_when_it_has_room)
{
    AUTO_BOX struct sandbox *box = open_with(12);
    AUTO_HUD struct hud *hud = hud_start(box, 146, 26, "--map", "m");
    press(hud, "f3 p G");
    expect_text(hud, "12. MUST");
    expect_no_text(hud, "# Rules: m");
    resize(hud, 146, 70);
    expect_text(hud, "# Rules: m");
}

Test(map_screens, the_compiled_text_of_a_large_map_follows_an_edit)
{
    AUTO_BOX struct sandbox *box = open_with(120);
    AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--map", "m");
    press(hud, "f3 z p");
    expect_text(hud, "1. MUST: 2 steps");
    expect_text(hud, "╭ 1 MUST");
}

#define RULE_FILE                                                                                  \
    "---\nglobs: '*.c'\n---\n# House\n\nHow we\nwork here.\n\n## Tests\n\n- Always run\n  them.\n" \
    "- Never skip one.\n\n---\n\n```sh\nmake test\n```\n\n| Do | With |\n|---|---|\n| a | b |\n"

Test(map_screens, a_files_headings_and_prose_are_lines_between_its_cards)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "import", sandbox_write(box, "m.mdc", RULE_FILE));
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--map", "m");
    press(hud, "f3");
    expect_text(hud, "▌ House ───");
    expect_text(hud, "  How we work here.\n");
    expect_text(hud, "│ Always run them.  │ │ Never skip one.   │");
    expect_text(hud, "╭ 1 MUST");
    expect_text(hud, "  ╌╌╌╌╌╌");
    expect_text(hud, "sh · 1 line  make test");
    expect_text(hud, "table · 1 row  | Do | With |");
    expect_text(hud, "2 rules");
    expect_no_text(hud, "CONTEXT");
    expect_same(levi_ok(box, "export", "map", "m", "--as", "cursor-rule"), RULE_FILE);

    press(hud, "j j e");
    expect_text(hud, "## Tests");
    submit(hud, " first");
    expect_text(hud, "▌ ● Tests first ───");
    press(hud, "j p");
    expect_text(hud, "┏ 1 MUST");
    expect_text(hud, "▐ - Always run");
    save_once(hud, box, "m");
    expect_contains(levi_ok(box, "export", "map", "m", "--as", "cursor-rule"),
                    "work here.\n\n## Tests first\n\n- Always run\n  them.\n");
}

Test(map_screens, no_panels_cover_the_selected_card)
{
    static const int sizes[][2] = {{68, 20}, {80, 24}, {120, 36}, {160, 48}};
    static const char *const panels[][2] = {
        {"enter", "┏ Rule"},    {"o", "┏ Outline"},  {"p", "┏ Compiled"},
        {"T", "┏ Tool policy"}, {"W", "┏ Warnings"}, {"s", "┏ Surfaces"},
    };
    AUTO_BOX struct sandbox *box = open_with(3);
    for (size_t size = 0; size < COUNT(sizes); size++) {
        AUTO_HUD struct hud *hud = hud_start(box, sizes[size][0], sizes[size][1], "--map", "m");
        for (size_t i = 0; i < COUNT(panels); i++) {
            press(hud, "f3");
            press(hud, panels[i][0]);
            expect_text(hud, panels[i][1]);
            const char *card =
                (expect_text(hud, "┏ 1 MUST ━"), strstr(hud_screen(hud), "┏ 1 MUST"));
            for (card += strlen("┏ 1 MUST "); text_starts(card, "━");)
                card += strlen("━");
            cr_assert(text_starts(card, "┓"), "%s", hud_screen(hud));
        }
    }
}
