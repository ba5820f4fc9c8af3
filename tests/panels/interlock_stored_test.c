/* The interlock, with holds that wait in `levi serve`. */
#include "tests/capabilities/holds/asking.h"
#include "tests/capabilities/memory/remember.h"

static void go_to_question(struct hud *hud, const char *about)
{
    expect_text(hud, about);
    press(hud, "ctrl+g");
    expect_question(hud);
}

Test(stored_interlock, a_later_hud_sees_it_and_one_answer_clears_every_hud)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    AUTO_HUD struct hud *early = desk_hud(box);
    struct answer *call = kit_hold(served, 1, "sweep");
    expect_text(early, "mcp:client (for app:shop) wants to call deed");
    expect_text(early, "1 held");
    AUTO_HUD struct hud *late = hud_start(box, 80, 24);
    go_to_question(late, "sweep");
    expect_no_text(late, "allow for");
    press(late, "y");
    expect_contains(kit_text(call), "\"ok\":true");
    expect_no_text(late, "Interlock");
    expect_no_text(early, "Interlock");
    expect_no_text(early, "1 held");
    expect_contains(levi_ok(box, "runs", "1"), " in the HUD on ");
}

Test(stored_interlock, it_takes_a_reason_or_a_cancel_as_a_no)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    AUTO_HUD struct hud *hud = desk_hud(box);
    struct answer *first = kit_hold(served, 1, "sweep"), *second = kit_hold(served, 2, "dust");
    expect_text(hud, "1 of 2");
    go_to_question(hud, "sweep");
    press(hud, "r");
    submit(hud, "too early");
    expect_contains(kit_text(first), "said no: too early");
    go_to_question(hud, "dust");
    press(hud, "ctrl+c");
    expect_contains(kit_text(second), "said no");
    cr_assert_null(sandbox_read(box, "deeds"));
}

Test(stored_interlock, it_goes_when_withdrawn_or_its_process_dies)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    AUTO_HUD struct hud *hud = desk_hud(box);
    struct answer *call = kit_hold(served, 1, "sweep");
    expect_text(hud, "Interlock");
    answer_leave(call);
    expect_no_text(hud, "Interlock");
    kit_hold(served, 2, "dust");
    expect_text(hud, "Interlock");
    program_signal(served->program, SIGKILL);
    program_wait(served->program);
    expect_no_text(hud, "Interlock");
}

Test(stored_interlock, it_goes_when_it_expires)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    AUTO_SERVED struct served *served = kit_serve(box, WORDS("--patience", "3"));
    struct answer *call = kit_hold(served, 1, "sweep");
    expect_text(hud, "hold 1, until ");
    expect_no_text(hud, "Interlock");
    expect_contains(kit_text(call), "expired");
}

Test(stored_interlock, keys_meant_for_something_else_do_not_answer)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "Are ");
    expect_text(hud, "Are");
    kit_hold(served, 1, "sweep");
    kit_hold(served, 2, "dust");
    expect_text(hud, "1 of 2");
    type(hud, "you there");
    expect_text(hud, "Are you there");

    go_to_question(hud, "sweep");
    type(hud, "rnot toda");
    expect_text(hud, "no: not toda");
    levi_ok(box, "holds", "1", "no");
    expect_text(hud, "dust");
    type(hud, "y");
    expect_question(hud);
    expect_rows(box, "SELECT id FROM holds WHERE answer IS NULL", "2");
}

Test(stored_interlock, the_operators_own_call_comes_first)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call_paused(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    mock_say(box->mock, "Understood.");
    submit(hud, "Be sillier.");
    mock_chat(box->mock, 1);
    kit_hold(served, 1, "sweep");
    expect_text(hud, "sweep");
    mock_release(box->mock, 1);
    go_to_question(hud, "ada wants to save");
    press(hud, "y");
    expect_revision(box, "ada", 2);
    expect_text(hud, "sweep");
    cr_assert_null(sandbox_read(box, "deeds"));
}

Test(stored_interlock, a_grave_one_needs_the_code)
{
    AUTO_BOX struct sandbox *box = desk_open();
    const char *secret = remember_enrol(box);
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    kit_change_deed(box, "consequence: grave");
    struct answer *call = kit_hold(served, 1, "raze");
    AUTO_HUD struct hud *hud = desk_hud(box);
    go_to_question(hud, "This is grave");
    press(hud, "y");
    expect_text(hud, "six digits");
    submit(hud, remember_code(box, secret, 9));
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
    submit(hud, remember_code(box, secret, 1));
    expect_contains(kit_text(call), "\"ok\":true");
}
