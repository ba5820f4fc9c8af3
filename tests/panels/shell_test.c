#include "tests/panels/desk.h"
#include "tests/support/guest.h"

Test(hud_shell, help_opens_and_closes_and_a_question_mark_types_in_text)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f1");
    expect_text(hud, "New conversation");
    press(hud, "esc");
    type(hud, "why?");
    expect_text(hud, "why?");
    expect_no_text(hud, "New conversation");
    press(hud, "f2 ?");
    expect_text(hud, "Duplicate the persona");
}

Test(hud_shell, the_palette_does_without_function_keys)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    command(hud, "map editor");
    expect_text(hud, "Force a push.");
    command(hud, "Quit");
    expect_exit(hud, 0);
}

Test(hud_shell, a_command_that_cannot_run_says_why)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "ctrl+s");
    expect_text(hud, "No unsaved changes");
    expect_revision(box, "ada", 1);
}

Test(hud_shell, tab_moves_the_focus)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "tab l");
    expect_text(hud, "Answer in prose.");
    press(hud, "tab");
    type(hud, "llama");
    expect_text(hud, "llama");
    expect_text(hud, "Answer in prose.");
}

Test(hud_shell, a_closed_composer_keeps_its_text)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "half a thought");
    expect_text(hud, "half a thought");
    command(hud, "Close the composer");
    expect_no_text(hud, "half a thought");
    press(hud, "f4");
    expect_text(hud, "half a thought");
}

Test(hud_shell, a_small_screen_still_edits_chats_and_answers)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 60, 16, "--persona", "ada");
    press(hud, "f2 e ctrl+end");
    type(hud, " Rhyme.");
    expect_text(hud, "haiku. Rhyme.");
    mock_call(box->mock, "save_persona", "{}");
    mock_say(box->mock, "It is saved.");
    press(hud, "esc f4");
    submit(hud, "Save it.");
    expect_question(hud);
    expect_text(hud, "+ prompt: Answer in haiku. Rhyme.");
    press(hud, "y");
    expect_text(hud, "It is saved.");
}

/* Ctrl+L repaints from scratch, so new output shows that a frame of this size was drawn. */
static void draw_at(struct hud *hud, int columns, int rows)
{
    resize(hud, columns, rows);
    size_t before = hud_bytes(hud)->length;
    press(hud, "ctrl+l");
    for (int64_t since = 0; hud_bytes(hud)->length == before;)
        cr_assert(check_patient(&since), "nothing was drawn at %dx%d", columns, rows);
}

static void squeeze(struct hud *hud)
{
    static const int sizes[][2] = {{80, 24}, {60, 16}, {40, 10}, {20, 6},   {9, 4},   {3, 2},
                                   {1, 1},   {200, 3}, {4, 60},  {200, 60}, {140, 44}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        draw_at(hud, sizes[i][0], sizes[i][1]);
}

Test(hud_shell, every_panel_comes_through_tiny_sizes)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    static const char *const panels[][2] = {
        {"f2", "A novelist"},         {"e", "$EDITOR"},         {"esc s", "top_p"},
        {"esc t", "list_personas"},   {"esc n", "New persona"}, {"esc x", "Delete it"},
        {"esc f5", "ai:hud"},         {"f1", "Help"},           {"esc ctrl+p", "Commands"},
        {"esc f3", "Force a push."},  {"p", "Compiled"},        {"f4 /", "list_rules"},
        {"ctrl+c f2 f", "time.now"},  {"alt+3", "Routine: it"}, {"t", "calls it for real"},
        {"alt+5", "No services yet"},
    };
    for (size_t i = 0; i < COUNT(panels); i++) {
        press(hud, panels[i][0]);
        expect_text(hud, panels[i][1]);
        squeeze(hud);
        expect_text(hud, panels[i][1]);
    }
}

Test(hud_shell, a_hold_comes_through_tiny_sizes)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    submit(hud, "Be sillier.");
    expect_question(hud);
    squeeze(hud);
    expect_question(hud);
    press(hud, "y");
    expect_revision(box, "ada", 2);
}

Test(hud_shell, a_guest_shows_in_the_header_and_ctrl_c_cancels_its_hold)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_sockets(box, 1);
    AUTO_GUEST struct guest *guest = guest_join(box, LEGACY, "--live");
    expect_text(hud, "◆ 1 guest");
    guest_call(guest, "set_persona_field", NEW_PROMPT);
    int save = guest_send_call(guest, "save_persona", "{}");
    expect_question(hud);
    press(hud, "ctrl+c");
    expect_contains(guest_answer(guest, save), "the operator cancelled it");
    guest_leave(guest);
    expect_no_text(hud, "1 guest");
}
