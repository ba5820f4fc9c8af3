/* The HUD on a link that is slow, stalled or silent. */
#include "tests/panels/desk.h"
#include "tests/support/journeys.h"

#define REQUEST "\033[5n"
#define BIG_FRAME "\033[?2026h"

static struct sandbox *remote_box(void)
{
    struct sandbox *box = journey_open();
    sandbox_set(box, "SSH_TTY", "/dev/pts/9");
    return box;
}

/* Repaints until the terminal has been asked once more. */
static void provoke_request(struct hud *hud)
{
    int before = hud_count(hud, REQUEST);
    press(hud, "ctrl+l");
    for (int64_t since = 0; hud_count(hud, REQUEST) == before;)
        cr_assert(check_patient(&since), "the terminal was not asked");
}

/* A HUD that knows that its terminal answers, and is owed nothing. */
static struct hud *acquainted(struct sandbox *box, const char *commands)
{
    struct hud *hud = journey_start(box, journey_direct, commands);
    provoke_request(hud);
    for (int64_t since = 0; hud_count(hud, REQUEST) < 2;)
        cr_assert(check_patient(&since), "the round trip was not measured");
    return hud;
}

Test(hud_link, a_stalled_terminal_blocks_nothing_and_then_gets_only_the_newest_frame)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, journey_direct, JOURNEY_HUD);
    int frames = hud_count(hud, BIG_FRAME);
    hud_stall(hud, true);
    journey_flip_tabs(hud);
    press(hud, "f4");
    type(hud, "still here");
    expect_journalled(box, "still here");
    hud_stall(hud, false);
    expect_text(hud, "still here");
    cr_assert_leq(hud_count(hud, BIG_FRAME) - frames, 2);
}

Test(hud_link, a_local_terminal_is_never_asked)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, journey_direct, "exec " JOURNEY_HUD);
    journey_flip_tabs(hud);
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    cr_assert_eq(hud_count(hud, REQUEST), 0);
}

static void expect_one_byte_echoes(struct sandbox *box, struct hud *hud)
{
    static const char text[] = "Typing-costs-one-byte-a-key";
    type(hud, "Ty");
    expect_journalled(box, "Ty");
    expect_text(hud, "Ty");
    size_t before = hud_bytes(hud)->length;
    for (int length = 3; length < (int)sizeof text; length++) {
        type(hud, sandbox_format(box, "%c", text[length - 1]));
        expect_text(hud, sandbox_format(box, "%.*s", length, text));
    }
    expect_same(hud_bytes(hud)->data + before, text + 2);
}

Test(hud_link, starting_and_typing_ask_nothing)
{
    AUTO_BOX struct sandbox *box = remote_box();
    AUTO_HUD struct hud *hud = journey_start(box, journey_direct, JOURNEY_HUD);
    expect_one_byte_echoes(box, hud);
    cr_assert_eq(hud_count(hud, REQUEST), 0);
}

Test(hud_link, typing_stays_one_byte_after_receipts)
{
    AUTO_BOX struct sandbox *box = remote_box();
    AUTO_HUD struct hud *hud = acquainted(box, JOURNEY_HUD);
    expect_one_byte_echoes(box, hud);
}

Test(hud_link, a_terminal_that_never_answers_is_asked_once)
{
    AUTO_BOX struct sandbox *box = remote_box();
    AUTO_RELAY struct relay *pacer = journey_long_reply(box);
    AUTO_HUD struct hud *hud = journey_start(box, journey_direct, "exec " JOURNEY_HUD);
    hud_mute(hud, true);
    provoke_request(hud);
    submit(hud, "Go on.");
    expect_text(hud, "Finis");
    cr_assert_gt(relay_peak(pacer), 0, "the reply was not paced");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    cr_assert_eq(hud_count(hud, REQUEST), 1);
}

Test(hud_link, lost_answers_hold_frames_back_but_freeze_nothing)
{
    AUTO_BOX struct sandbox *box = remote_box();
    AUTO_HUD struct hud *hud = acquainted(box, JOURNEY_HUD);
    hud_mute(hud, true);
    int frames = hud_count(hud, BIG_FRAME);
    journey_flip_tabs(hud);
    press(hud, "f4");
    type(hud, "still here");
    expect_text(hud, "still here");
    cr_assert_leq(hud_count(hud, BIG_FRAME) - frames, 15);
}

Test(hud_link, an_answer_in_pieces_or_in_a_paste_is_not_typing)
{
    AUTO_BOX struct sandbox *box = remote_box();
    AUTO_HUD struct hud *hud = acquainted(box, JOURNEY_HUD);
    hud_mute(hud, true);
    provoke_request(hud);
    type(hud, "one\033[0");
    expect_text(hud, "one");
    type(hud, "n two \033[200~th\033[0nree\033[201~");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "one two three");
}

Test(hud_link, a_late_answer_never_reaches_the_next_program)
{
    static const struct {
        const char *commands, *with_key, *later;
    } ways[] = {
        {JOURNEY_HUD "; ./reader", "\021", "\033[0n"},
        {JOURNEY_HUD "; ./reader", "\021\033[", "0n"},
        {JOURNEY_HUD "; ./reader", "\021\033[0n", ""},
        {"set -m; " JOURNEY_HUD "; ./reader; kill %1; bg; wait", "\032", "\033[0n"},
        {"EDITOR=./reader " JOURNEY_HUD, "\030", "\033[0n"},
    };
    for (size_t i = 0; i < COUNT(ways); i++) {
        AUTO_BOX struct sandbox *box = remote_box();
        sandbox_script(box, "reader", "echo reading; head -n 1 >line; echo finished; read -r _");
        AUTO_HUD struct hud *hud = acquainted(box, ways[i].commands);
        hud_mute(hud, true);
        provoke_request(hud);
        type(hud, ways[i].with_key);
        expect_bytes(hud, "\033[?2004l");
        type(hud, ways[i].later);
        expect_text(hud, "reading");
        submit(hud, "mine");
        expect_text(hud, "finished");
        expect_same(sandbox_read(box, "line"), "mine\n");
        press(hud, "enter");
    }
}
