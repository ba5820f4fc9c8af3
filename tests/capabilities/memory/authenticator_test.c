#include <time.h>

#include "tests/capabilities/memory/remember.h"

#define WILL "{\"key\": \"will\"}"

static void seal_a_will(struct sandbox *box)
{
    acquire(box, "will", "All to the quokka.");
    expect_ok(on_key(box, "seal-record", "will"));
}

/* Declares `box` and `secret`. */
#define ENROLLED                                                                                   \
    AUTO_BOX struct sandbox *box = remember_open();                                                \
    const char *secret = remember_enrol(box);                                                      \
    seal_a_will(box)

static struct hud *start_erasing(struct sandbox *box)
{
    struct hud *tty = levi_on_tty(box, 120, 24, "call", "--as", "ada", "erase-record", WILL);
    expect_text(tty, "code:");
    return tty;
}

static void expect_refused(struct sandbox *box, const char *code, const char *reason)
{
    AUTO_HUD struct hud *tty = start_erasing(box);
    submit(tty, code);
    expect_text(tty, reason);
}

static void erase_with(struct sandbox *box, const char *code)
{
    AUTO_HUD struct hud *tty = start_erasing(box);
    submit(tty, code);
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_exit(tty, 0);
}

static const char *wrong_code(struct sandbox *box, const char *secret)
{
    return remember_code(box, secret, 1000);
}

Test(authenticator, a_code_and_a_yes_erase_a_sealed_record)
{
    ENROLLED;
    expect_failure(on_key(box, "erase-record", "will"), 1, "no option gives");
    expect_refused(box, "12345", "six digits");
    expect_refused(box, remember_code(box, secret, 3), "wrong");
    const char *code = remember_code(box, secret, 1);
    erase_with(box, sandbox_format(box, "%.3s %s", code, code + 3));
    expect_no_trace(box, "quokka");
}

Test(authenticator, the_prompt_forgives_a_slip_and_a_code_alone_erases_nothing)
{
    ENROLLED;
    AUTO_HUD struct hud *tty = start_erasing(box);
    submit(tty, wrong_code(box, secret));
    expect_text(tty, "that code is wrong\nThis is grave");
    submit(tty, remember_code(box, secret, 1));
    expect_text(tty, "Allow it?");
    submit(tty, "n");
    expect_exit(tty, 1);
    expect_rows(box, "SELECT count(*) FROM memories", "1");
}

Test(authenticator, the_hud_takes_a_yes_and_then_the_code)
{
    ENROLLED;
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "ada");
    mock_call(box->mock, "erase-record", WILL);
    mock_say(box->mock, "It is gone.");
    submit(hud, "Erase it.");
    expect_question(hud);
    expect_no_text(hud, "allow for this");
    press(hud, "y");
    expect_text(hud, "six digits");
    submit(hud, wrong_code(box, secret));
    expect_text(hud, "that code is wrong");
    expect_rows(box, "SELECT count(*) FROM memories", "1");
    submit(hud, remember_code(box, secret, 1));
    expect_contains(tool_result(box, 2), "Erased 1 version");
    expect_no_trace(box, "quokka");
}

Test(authenticator, of_two_processes_with_one_code_one_is_refused)
{
    ENROLLED;
    AUTO_HUD struct hud *first = start_erasing(box);
    AUTO_HUD struct hud *second = start_erasing(box);
    const char *code = remember_code(box, secret, 1);
    submit(first, code);
    submit(second, code);
    int asked = 0, refused = 0;
    for (int64_t since = 0; asked + refused < 2 && check_patient(&since);) {
        asked = hud_count(first, "Allow it?") + hud_count(second, "Allow it?");
        refused = !!hud_count(first, "already used") + !!hud_count(second, "already used");
    }
    cr_assert(asked == 1 && refused == 1);
}

Test(authenticator, a_backup_has_no_secret_and_a_restore_revives_no_code)
{
    ENROLLED;
    levi_ok(box, "backup", "copy.db");
    const char *code = remember_code(box, secret, 1);
    erase_with(box, code);
    levi_ok(box, "restore", "copy.db");
    expect_refused(box, code, "already used");
    const char *holders = sandbox_format(
        box, "grep -rlaF -D skip %s copy.db $LEVI_HOME | xargs ls -l | sed 's/ .*\\// /'", secret);
    expect_same(expect_ok(sandbox_shell(box, holders)), "-rw------- authenticator\n");
    expect_failure(sandbox_shell(box, "levi backup --force $LEVI_HOME/authenticator"), 1,
                   "part of");
}

static void set_misses(struct sandbox *box, const char *secret, int misses, long seconds_ago)
{
    sandbox_write(box, "ledger",
                  sandbox_format(box, "{\"secret\": \"%s\", \"misses\": %d, \"missed_at\": %ld}",
                                 secret, misses, (long)time(NULL) - seconds_ago));
    expect_ok(sandbox_shell(box, "cat ledger >$LEVI_HOME/authenticator"));
}

Test(authenticator, guesses_are_limited_across_processes)
{
    ENROLLED;
    for (int i = 0; i < 5; i++)
        expect_refused(box, wrong_code(box, secret), "that code is wrong");
    expect_refused(box, remember_code(box, secret, 1), "too many wrong codes");
    set_misses(box, secret, 5, 31);
    expect_refused(box, wrong_code(box, secret), "try again in 60 s");
    set_misses(box, secret, 900, -1000000);
    expect_refused(box, remember_code(box, secret, 1), "try again in 3600 s");
    set_misses(box, secret, 900, 3601);
    erase_with(box, remember_code(box, secret, 1));
    seal_a_will(box);
    expect_refused(box, wrong_code(box, secret), "that code is wrong\n");
}

Test(authenticator, enrolling_needs_a_terminal_and_a_right_code)
{
    AUTO_BOX struct sandbox *box = remember_open();
    seal_a_will(box);
    expect_failure(levi(box, "enrol"), 1, "needs a terminal");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "enrol");
    submit(tty, wrong_code(box, remember_shown_secret(box, tty)));
    expect_text(tty, "agrees with this one\nThe code");
    press(tty, "enter");
    expect_exit(tty, 1);
    expect_failure(on_key(box, "erase-record", "will"), 1, "levi enrol");
}

Test(authenticator, replacing_needs_a_code_from_the_old_one)
{
    ENROLLED;
    AUTO_HUD struct hud *again = levi_on_tty(box, 200, 24, "enrol");
    expect_text(again, "--replace");
    expect_exit(again, 1);
    AUTO_HUD struct hud *guess = levi_on_tty(box, 80, 24, "enrol", "--replace");
    expect_text(guess, "enrolled authenticator:");
    submit(guess, wrong_code(box, secret));
    expect_exit(guess, 1);

    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "enrol", "--replace");
    expect_text(tty, "enrolled authenticator:");
    submit(tty, remember_code(box, secret, 1));
    const char *fresh = remember_shown_secret(box, tty);
    submit(tty, remember_code(box, fresh, 0));
    expect_exit(tty, 0);
    expect_refused(box, remember_code(box, secret, 1), "wrong");
    erase_with(box, remember_code(box, fresh, 1));
}

Test(authenticator, a_slow_enrolment_does_not_replace_a_quick_one)
{
    AUTO_BOX struct sandbox *box = remember_open();
    AUTO_HUD struct hud *slow = levi_on_tty(box, 80, 24, "enrol");
    const char *secret = remember_shown_secret(box, slow);
    remember_enrol(box);
    submit(slow, remember_code(box, secret, 0));
    expect_text(slow, "changed meanwhile");
}

Test(authenticator, a_damaged_file_refuses_and_says_how_to_start_again)
{
    AUTO_BOX struct sandbox *box = remember_open();
    seal_a_will(box);
    expect_ok(sandbox_shell(box, "echo rubbish >$LEVI_HOME/authenticator"));
    expect_failure(on_key(box, "erase-record", "will"), 1, "damaged; delete it");
}

Test(authenticator, the_qr_code_fits_80x24_in_its_own_colours_or_says_what_it_needs)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "enrol");
    remember_shown_secret(box, tty);
    struct hud_cell corner = cell_at(tty, "▄▄▄▄▄▄▄");
    cr_assert(corner.row == 1 && corner.foreground == 16 && corner.background == 231);
    /* Fonts draw these two with a seam above, which scanners cannot read across. */
    cr_assert(!hud_count(tty, "█") && !hud_count(tty, "▀"));

    sandbox_set(box, "LC_ALL", "C");
    AUTO_HUD struct hud *ascii = levi_on_tty(box, 80, 24, "enrol");
    remember_shown_secret(box, ascii);
    expect_text(ascii, "needs a window of");
}
