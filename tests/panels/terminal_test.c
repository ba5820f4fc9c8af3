#include <unistd.h>

#include "tests/panels/desk.h"
#include "tests/support/journeys.h"

/* A window title, a clipboard write, a mouse mode, a C1 introducer and a bell. */
#define HOSTILE "\033]0;pwned\a\033]52;c;cHduZWQ=\a\033[?1003h\302\2332J"
#define HOSTILE_JSON "\\u001b]0;pwned\\u0007\\u001b]52;c;cHduZWQ=\\u0007\\u001b[?1003h\\u009b2J"

static void expect_unharmed(struct hud *hud)
{
    for (const char *const *bytes = WORDS("\033]0;", "\033]52;", "\033[?1003h", "\302\233", "\a");
         *bytes; bytes++)
        expect_lacks(hud_bytes(hud)->data, *bytes);
}

Test(hud_terminal, a_models_text_never_controls_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "before" HOSTILE "after");
    submit(hud, "Say something.");
    expect_text(hud, "after");
    expect_text(hud, "before");
    expect_unharmed(hud);
}

Test(hud_terminal, a_models_calls_never_control_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "tool" HOSTILE, HOSTILE, "set_conversation_title",
              "{\"title\": \"" HOSTILE_JSON "\"}", "set_persona_field",
              "{\"field\": \"prompt\", \"value\": \"" HOSTILE_JSON "prompted\"}",
              "set_composer_input", "{\"text\": \"" HOSTILE_JSON "suggested\"}", "save_persona",
              "{}");
    submit(hud, "Do something.");
    expect_text(hud, "1 held");
    expect_text(hud, "prompted");
    expect_text(hud, "suggested");
    expect_unharmed(hud);
}

Test(hud_terminal, a_servers_error_and_a_documents_text_never_control_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: ada, description: \"" HOSTILE_JSON "\",\n"
                     " prompt: \"" HOSTILE_JSON "imported\"}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "imported");
    mock_queue(
        box->mock,
        (struct mock_reply){400, .body = "{\"error\": {\"message\": \"" HOSTILE_JSON "sorry\"}}"});
    submit(hud, "Hello");
    expect_wrapped(hud, "sorry");
    expect_unharmed(hud);
}

Test(hud_terminal, it_is_restored_on_quitting_in_mid_reply)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    cr_assert(hud_mode(hud, 1049) && hud_mode(hud, 2004));
    mock_say_paused(box->mock, "An old pond.", " A frog leaps.");
    submit(hud, "A haiku, please.");
    expect_text(hud, "An old pond.");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    expect_restored(hud);
    expect_rows(box, "SELECT count(*) FROM messages WHERE instr(body, 'An old pond.')", "1");
}

Test(hud_terminal, it_is_restored_and_typing_kept_when_told_to_end)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT(signals); i++) {
        AUTO_BOX struct sandbox *box = desk_open();
        AUTO_HUD struct hud *hud = desk_hud(box);
        type(hud, "last words");
        expect_text(hud, "last words");
        hud_signal(hud, signals[i]);
        hud_wait(hud);
        expect_restored(hud);
        expect_journalled(box, "last words");
    }
}

Test(hud_terminal, it_is_restored_on_a_crash)
{
    AUTO_BOX struct sandbox *box = desk_open();
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT(signals); i++) {
        AUTO_HUD struct hud *hud = desk_hud(box);
        hud_signal(hud, signals[i]);
        cr_assert_neq(hud_wait(hud), 0);
        expect_restored(hud);
    }
}

Test(hud_terminal, it_is_restored_while_suspended)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "ctrl+z");
    expect_suspended(hud);
    expect_restored(hud);
    hud_signal(hud, SIGCONT);
    expect_text(hud, "Answer in haiku.");
    type(hud, "back again");
    expect_text(hud, "back again");
}

Test(hud_terminal, it_is_left_alone_when_the_start_fails)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = levi_on_tty(box, 80, 24, "--persona", "nobody");
    expect_exit(hud, 1);
    expect_text(hud, "nobody");
    expect_restored(hud);
}

Test(hud_terminal, without_one_levi_points_to_ask)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(sandbox_shell(box, "levi"), 1, "`levi ask`");
    for (const char *const *line = WORDS("levi </dev/null", "levi >out", "echo Hi | levi"); *line;
         line++) {
        AUTO_HUD struct hud *hud = shell_on_tty(box, 200, 24, *line);
        expect_exit(hud, 1);
        expect_text(hud, "`levi ask`");
        cr_assert_eq(hud_count(hud, "\033"), 0);
    }
    cr_assert_neq(access(box->levi_home, F_OK), 0);
}

Test(hud_terminal, a_console_is_sent_no_clipboard_sequence)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "TERM", "linux");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "An old pond.");
    submit(hud, "A haiku, please.");
    expect_text(hud, "An old pond.");
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
    press(hud, "alt+y");
    expect_text(hud, "has no clipboard");
    cr_assert_eq(hud_count(hud, "\033]"), 0);
}

JOURNEYS(hud_direct, journey_direct)
UNMEDIATED_JOURNEYS(hud_direct, journey_direct)
