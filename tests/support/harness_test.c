/* The harness against plain shell commands: a fault in it would pass or fail every other test. */
#include <signal.h>

#include "tests/support/emulator.h"

Test(harness, a_program_gets_its_input_and_only_the_sandbox_s_variables)
{
    setenv("OPENAI_API_KEY", "the developer's own", true);
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "EXTRA", "set");
    const char *script =
        sandbox_script(box, "bin/say", "cat; echo \"[$OPENAI_API_KEY] $EXTRA\" >&2; exit 3");

    struct program *program = program_start(box, "piped", script, WORDS(NULL));

    expect_same(expect_failure(program, 3, "[] set"), "piped");
}

Test(harness, closing_the_sandbox_ends_its_programs_and_removes_its_files)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *program =
        program_start(box, NULL, "/bin/sh", WORDS("-c", "echo $$ up; exec sleep 600"));
    expect_output(program, "up");
    pid_t pid = (pid_t)strtol(program->out, NULL, 10);
    AUTO_FREE char *home = xstrdup(box->home);

    sandbox_close(&box);

    cr_assert_eq(kill(pid, 0), -1);
    cr_assert_null(realpath(home, NULL));
}

Test(harness, keys_arrive_as_a_terminal_sends_them)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud =
        hud_ready(shell_on_tty(box, 100, 4, "stty raw -echo; printf '>'; cat -vt"));

    press(hud, "ctrl+s esc é alt+enter shift+enter shift+tab ctrl+left f2 f5 up ctrl+_ +");
    type(hud, "añ");
    paste(hud, "x\ny");

    expect_text(hud, ">^S^[[27uM-CM-)^[^M^[[13;2u^[[Z^[[1;5D^[OQ^[[15~^[[A^_+aM-CM-1"
                     "^[[200~x^My^[[201~\n");
    cr_assert_eq(hud_keystrokes(hud), 15);
}

Test(harness, the_screen_has_text_places_and_colours)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = shell_on_tty(
        box, 20, 3, "printf 'gone\\r\\033[K-\\033[3b\\n日本\\033[1;38;5;9;48;2;1;2;3mred'");

    expect_exit(hud, 0);

    expect_same(hud_screen(hud), "----\n日本red\n\n");
    struct hud_cell red = cell_at(hud, "red");
    cr_assert(red.row == 1 && red.column == 4 && red.bold && !red.reverse);
    cr_assert(red.foreground == 9 && red.background == HUD_RGB + 0x010203);
    cr_assert_eq(cell_at(hud, "日").foreground, HUD_DEFAULT);
    cr_assert_eq(hud_cursor(hud).column, 7);
}

Test(harness, wrapped_text_is_followed_inside_its_frame)
{
    struct emulator *emulator = emulator_new(40, 4);
    AUTO_BUF struct buf output = {0};
    buf_put(&output, "one │ The quick  │ left\r\ntwo │ brown fo│ right\r\nsix │x jumps.│");
    emulator_show(emulator, &output, false);

    cr_assert(emulator_wraps(emulator, "The quick brown fox jumps."));
    cr_assert_not(emulator_wraps(emulator, "The quick jumps."));
    cr_assert_not(emulator_wraps(emulator, "The qui brown"));
    emulator_free(emulator);
}

Test(harness, half_a_frame_or_character_is_not_shown)
{
    struct emulator *emulator = emulator_new(10, 1);
    AUTO_BUF struct buf output = {0};
    const char *const steps[][2] = {
        {"a\xe6\x97", "a\n"},
        {"\xa5\033[?2026h\r\033[K", "a日\n"},
        {"b\033[?2026l", "b\n"},
    };
    for (size_t i = 0; i < COUNT(steps); i++) {
        buf_put(&output, steps[i][0]);
        emulator_show(emulator, &output, false);
        expect_same(emulator_text(emulator), steps[i][1]);
    }
    emulator_free(emulator);
}

Test(harness, modes_left_on_are_named)
{
    struct emulator *emulator = emulator_new(10, 1);
    AUTO_BUF struct buf output = {0};
    const char *const steps[][2] = {
        {"\033[?1049;2004h\033[?25l\033[>1u\033[>4;2m", "the alternate screen"},
        {"\033[?1049l", "bracketed paste"},
        {"\033[?2004l", "a hidden cursor"},
        {"\033[?25h\033[<u", "an extended key protocol"},
        {"\033[>4m", NULL},
    };
    for (size_t i = 0; i < COUNT(steps); i++) {
        buf_put(&output, steps[i][0]);
        emulator_show(emulator, &output, false);
        expect_same(emulator_left_on(emulator), steps[i][1]);
    }
    emulator_free(emulator);
}

Test(harness, a_program_can_be_resized_suspended_and_hung_up_on)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = shell_on_tty(box, 40, 9, "echo up; read x; stty size; exec cat");
    expect_text(hud, "up");

    resize(hud, 50, 12);
    press(hud, "enter");
    expect_text(hud, "12 50");

    press(hud, "ctrl+z");
    expect_suspended(hud);
    expect_restored(hud);

    hud_hang_up(hud);
    expect_exit(hud, 128 + SIGHUP);
}

Test(harness, line_settings_outlive_the_program)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = shell_on_tty(box, 40, 9, "stty -echo; echo up; exec sleep 600");
    expect_text(hud, "up");

    hud_signal(hud, SIGKILL);

    expect_exit(hud, 128 + SIGKILL);
    cr_assert_not(hud_termios(hud).c_lflag & ECHO);
}
