/* The shell with stand-in panels, drawn on a grid. */
#include "tests/tui/drawing.h"
#include "tui/shell/commands.h"
#include "tui/shell/dialog.h"
#include "tui/shell/paint.h"
#include "tui/shell/toasts.h"

static struct buf events;

static void note(const char *event)
{
    buf_join(&events, " ", event);
}

static void scope_opened(const char *scope)
{
    note("open");
    note(scope);
}

static void scope_closed(const char *scope)
{
    note("close");
    note(scope);
}

static void draw_name(struct panel *panel, struct canvas canvas)
{
    pen_line(canvas, 0, STYLE_TEXT, "in %s", panel->ops->name);
}

static void run_noted(struct panel *panel, int value)
{
    note(panel ? panel->ops->name : "global");
}

static void run_close(struct panel *panel, int value)
{
    shell_close(panel);
}

static const char *always_busy(struct panel *panel)
{
    return "It is in use";
}

static const struct command stage_commands[] = {
    {"stage.new", "n", "New thing", run_noted, "new"},
    {"stage.delete", "d", "Delete thing", run_noted, "delete", .why_not = always_busy},
    {0},
};
static const struct command closing_commands[] = {{"close", "y", "Yes", run_close}, {0}};

static struct editor *input_of(struct panel *panel)
{
    return panel->state;
}

static void input_close(struct panel *panel)
{
    editor_free(panel->state);
}

static void input_draw(struct panel *panel, struct canvas canvas)
{
    editor_draw(panel->state, canvas_take_bottom(&canvas, 1), panel->focused);
    draw_name(panel, canvas);
}

static const struct panel_ops deck = {"deck", .scope = "deck", .commands = stage_commands,
                                      .draw = draw_name};
static const struct panel_ops map = {"map", .scope = "map", .draw = draw_name};
static const struct panel_ops floats[] = {
    {"one", .placement = PLACE_RIGHT, .scope = "dial", .height = 2, .draw = draw_name},
    {"two", .placement = PLACE_RIGHT, .scope = "dial", .height = 2, .draw = draw_name},
    {"left", .placement = PLACE_LEFT, .commands = closing_commands, .draw = draw_name},
    {"cover", .placement = PLACE_COVER, .draw = draw_name},
};
static const struct panel_ops alert = {"alert", .placement = PLACE_ALERT,
                                       .commands = closing_commands, .draw = draw_name};
static const struct panel_ops dock = {
    "dock",
    .placement = PLACE_DOCK,
    .state_size = sizeof(struct editor),
    .close = input_close,
    .draw = input_draw,
    .editor = input_of,
};

static const struct tab tabs[] = {
    {"tab.deck", "Deck", &deck}, {"tab.map", "Map", &map, .rail = RAIL_HIDDEN}, {0}};
static const struct command app_commands[] = {{"save", "ctrl+s", "Save", run_noted, "save"}, {0}};
static const struct shell_app app = {"levi", tabs, app_commands, .scope_opened = scope_opened,
                                     .scope_closed = scope_closed};

static void start(void)
{
    stack_start(&app, 0);
    shell_open(&dock, NULL, true);
    buf_cut(&events, 0);
}

TestSuite(shell, .init = start, .fini = stack_close_all);

static void press(const char *names)
{
    for (int key; (key = key_next(&names));) {
        toasts_dismiss(false);
        commands_take_key(key);
    }
}

static const char *screen(int width, int height)
{
    stack_sweep();
    paint_screen(drawing_start(width, height));
    return drawing_text();
}

static const char *focus(void)
{
    return shell_focused()->ops->name;
}

Test(shell, printable_keys_type_in_text_and_are_commands_outside_it)
{
    press("n ? 2 ctrl+s");
    expect_contains(screen(80, 24), "┃ n?2 ");
    press("esc n 2");
    expect_same(events.data, "global deck close deck open map");
}

Test(shell, the_footer_shows_what_works_and_an_unavailable_key_says_why)
{
    press("esc");
    expect_contains(screen(80, 24), "\n n new  ^S save  ^P commands  Tab focus  ");
    expect_contains(screen(30, 24), "\n n new  ^S save       F1 help");
    press("d");
    expect_contains(screen(80, 24), "• It is in use");
    expect_same(buf_text(&events), "");
}

Test(shell, an_error_wraps_and_stays_above_good_news)
{
    shell_toast(TOAST_ERROR, "the first part of it, and then the very end");
    shell_toast(TOAST_OK, "Saved");
    expect_contains(screen(40, 24),
                    " ✗ the first part of it, and\n   then the very end\n ✓ Saved ");
}

Test(shell, a_later_toast_joins_an_unread_one_and_typing_spares_both)
{
    shell_toast(TOAST_INFO, "Fetching…");
    shell_toast(TOAST_OK, "Fetched");
    shell_toast(TOAST_INFO, "A run ended");
    shell_toast(TOAST_INFO, "A run ended");
    toasts_dismiss(true);
    expect_contains(screen(40, 24), "\n ✓ Fetched\n • A run ended  ");
    expect_lacks(screen(40, 24), "Fetching");
    for (int i = 0; i < 3; i++)
        shell_toast(TOAST_ERROR, "Fault %d", i);
    shell_toast(TOAST_OK, "Saved");
    expect_contains(screen(40, 24), "\n ✗ Fault 0\n ✗ Fault 1\n ✗ Fault 2  ");
    toasts_dismiss(false);
    expect_contains(screen(80, 24), "^P commands");
}

Test(shell, an_unbound_alt_key_is_esc_and_then_the_key)
{
    press("alt+n");
    expect_same(focus(), "deck");
    expect_same(events.data, "deck");
}

Test(shell, any_key_is_parted_from_an_esc_that_tmux_joined_to_it)
{
    press("alt+ctrl+s");
    expect_same(focus(), "deck");
    press("alt+n f1 alt+n");
    expect_same(focus(), "deck");
    expect_same(events.data, "global deck deck");
}

Test(shell, a_word_key_is_esc_and_a_letter_only_where_there_is_no_text)
{
    press("a alt+b alt+d");
    expect_same(focus(), "dock");
    press("alt+d");
    expect_contains(screen(80, 24), "It is in use");
}

Test(shell, a_joined_esc_answers_no_question_and_drops_no_text)
{
    shell_open(&alert, NULL, true);
    press("alt+y");
    expect_same(focus(), "alert");
    press("y ctrl+p S a v alt+q");
    expect_contains(screen(80, 24), "› Sav");
}

Test(shell, on_a_short_screen_the_stage_in_use_takes_rows_from_the_dock)
{
    screen(80, 24);
    cr_assert_eq(stack_top(DOCKS)->place.height, 12);
    press("esc");
    screen(80, 24);
    cr_assert_eq(stack_top(DOCKS)->place.height, 8);
    screen(160, 48);
    cr_assert_eq(stack_top(DOCKS)->place.height, 24);
}

Test(shell, a_change_of_tab_closes_the_floats_and_their_scope_but_not_an_alert)
{
    shell_open(&floats[0], NULL, false);
    shell_open(&floats[1], NULL, false);
    shell_open(&alert, NULL, false);
    shell_show_tab(1, false);
    expect_same(events.data, "open dial close dial close deck open map");
    expect_same(focus(), "dock");
    cr_assert_not_null(shell_find(&alert));
}

Test(shell, floats_share_the_room_and_the_stage_learns_what_is_left)
{
    for (size_t i = 0; i < 3; i++)
        shell_open(&floats[i], NULL, false);
    expect_contains(screen(160, 48), "in one");
    expect_contains(drawing_text(), "in two");
    expect_contains(drawing_text(), "in left");
    struct rect clear = shell_find(&deck)->uncovered;
    cr_assert(clear.x > 0 && clear.width > 0 && clear.x + clear.width < 160);
}

Test(shell, focus_goes_round_and_returns_to_where_it_was)
{
    shell_open(&floats[2], NULL, true);
    press("y");
    expect_same(focus(), "dock");
    shell_open(&floats[0], NULL, false);
    press("tab tab");
    expect_same(focus(), "one");
    press("esc");
    expect_same(focus(), "deck");
    cr_assert_null(shell_find(&floats[0]));
}

Test(shell, an_alert_leaves_the_input_in_view_and_gets_focus_only_when_asked)
{
    shell_open(&alert, NULL, false);
    press("y");
    expect_contains(screen(60, 16), "in alert");
    expect_contains(drawing_text(), "┃ y ");
    press("tab");
    expect_same(focus(), "alert");
    cr_assert(shell_pass_key(shell_focused_before(), 'o'));
    shell_close(shell_open(&floats[0], NULL, true));
    expect_same(focus(), "dock");
    expect_contains(screen(60, 16), "┃ yo ");
}

Test(shell, on_a_small_screen_focus_gets_the_room)
{
    expect_lacks(screen(60, 16), "in deck");
    press("esc");
    expect_contains(screen(60, 16), "in deck");
    expect_lacks(drawing_text(), "in dock");
    expect_contains(screen(80, 24), "in dock");
}

Test(shell, the_palette_runs_another_panels_command_there)
{
    press("ctrl+p n e w t enter");
    expect_same(events.data, "deck");
    expect_same(focus(), "deck");
    press("ctrl+p n e w t");
    shell_show_tab(1, false);
    press("enter");
    expect_contains(screen(80, 24), "\"New thing\" is no longer available");
}

Test(shell, help_lists_the_keys_and_scrolls)
{
    press("f1");
    expect_contains(screen(80, 24), "New thing");
    press("G");
    expect_contains(screen(80, 24), "Put back what was cut");
    press("f1");
    expect_same(focus(), "dock");
}

static void chosen(void *context, int option)
{
    buf_format(&events, "[%d]", option);
}

static void ask_choice(void)
{
    dialog_choose(&(struct choice_dialog){
        "Quit?", "There are drafts.", .options = {{"k", "Keep"}, {"s", "Save"}}, .done = chosen});
}

Test(shell, a_choice_takes_every_key_and_answers_once)
{
    static const char *const answers[] = {"ctrl+s alt+2 s", "enter", "down enter", "esc", "ctrl+c"};
    for (size_t i = 0; i < COUNT(answers); i++) {
        ask_choice();
        press(answers[i]);
    }
    expect_same(events.data, "[1][0][1][-1][-1]");
    ask_choice();
    stack_close_all();
    expect_contains(events.data, "[-1][-1][-1]");
}

static bool named(void *context, const char *answer, struct error *err)
{
    note(answer ? answer : "cancelled");
    return !text_same(answer, "a") || fail(err, "that name is taken");
}

static void ask_name(void)
{
    dialog_prompt(&(struct prompt_dialog){"Name", .initial = "a", .done = named});
}

Test(shell, a_prompt_shows_a_refusal_in_place)
{
    ask_name();
    press("enter");
    expect_contains(screen(80, 24), "✗ that name is taken");
    press("b enter");
    ask_name();
    press("esc");
    expect_same(events.data, "a ab cancelled");
}

static void picked(void *context, const struct pick *pick)
{
    note(pick ? pick->label : "cancelled");
    note(pick && pick->detail ? pick->detail : "typed");
}

static struct panel *ask_model(void)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Model", .accepts_typed = true, .done = picked});
    picker_add(picker, &(struct pick){"qwen3-coder"});
    picker_add(picker, &(struct pick){"qwen3", "small"});
    return picker;
}

Test(shell, a_picker_filters_takes_typed_text_and_keeps_its_place_among_new_items)
{
    ask_model();
    press("q w e n 3 enter");
    ask_model();
    press("q w up enter");
    struct panel *picker = ask_model();
    press("down");
    picker_clear(picker);
    picker_add(picker, &(struct pick){"a"});
    picker_add(picker, &(struct pick){"b"});
    picker_add(picker, &(struct pick){"qwen3", "large"});
    press("enter");
    expect_same(events.data, "qwen3 small qw typed qwen3 large");
}

/* Never Enter, since the palette offers to suspend the process. */
static void act_at_random(void)
{
    static const char *const keys[] = {"tab",    "shift+tab", "esc",   "esc",      "esc",
                                       "y",      "d",         "北",    "pagedown", "f1",
                                       "ctrl+p", "down",      "alt+1", "alt+2"};
    size_t choice = drawing_random(24);
    if (choice < COUNT(keys))
        press(keys[choice]);
    else if (choice < 19)
        shell_open(&floats[drawing_random(COUNT(floats))], NULL, drawing_random(2));
    else if (choice == 19)
        shell_open(drawing_random(2) ? &alert : &dock, NULL, drawing_random(2));
    else if (choice == 20)
        shell_size_dock((enum dock_size)drawing_random(3));
    else if (choice == 21)
        shell_close(shell_find(&dock));
    else if (choice == 22)
        (drawing_random(2) ? ask_choice : ask_name)();
    else
        ask_model();
}

Test(shell, anything_draws_at_any_size_and_focus_is_never_out_of_view)
{
    for (int round = 0; round < 3000; round++) {
        act_at_random();
        screen(1 + (int)drawing_random(round % 2 ? 12 : 100), 1 + (int)drawing_random(20));
        expect_contains(screen(60, 16), "F1 help");
        if (!panel_is(shell_focused(), STAGES))
            expect_contains(drawing_text(), "┗");
    }
}
