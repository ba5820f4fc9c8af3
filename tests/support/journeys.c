#include "tests/support/journeys.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/dice.h"

struct hud *journey_direct(struct sandbox *box, const char *path)
{
    return hud_open(box, path, JOURNEY_COLUMNS, JOURNEY_ROWS, NULL);
}

static void import(struct sandbox *box, const char *yaml)
{
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

struct sandbox *journey_open(void)
{
    struct sandbox *box = sandbox_open();
    import(box, "{type: map, name: house,\n"
                " rules: [{id: force, kind: never, text: Force a push., why: It loses work.}]}\n"
                "---\n"
                "{type: persona, name: ada, prompt: Answer in haiku., maps: [house]}\n");
    return box;
}

struct hud *journey_start(struct sandbox *box, route_fn *route, const char *commands)
{
    struct hud *hud = route(box, sandbox_script(box, "journey", commands));
    expect_text(hud, "Answer in haiku.");
    return hud;
}

static void enter(struct hud *hud, const char *line)
{
    type(hud, line);
    press(hud, "enter");
}

static void quit(struct hud *hud)
{
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
}

/* Sends what is in the composer, which must be `text`. */
static void expect_composed(struct sandbox *box, struct hud *hud, const char *text)
{
    int chat = mock_say(box->mock, "Noted, café.");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, chat)), text);
    expect_text(hud, "Noted, caf");
}

struct relay *journey_long_reply(struct sandbox *box)
{
    AUTO_BUF struct buf text = {0};
    struct dice dice = {1};
    while (text.length < 60 * 1000)
        buf_format(&text, "%zx%s", dice_roll(&dice, 1 << 20), dice_roll(&dice, 90) ? " " : "\n\n");
    buf_put(&text, "Finis");
    mock_say(box->mock, text.data);
    int port = (int)strtol(strrchr(mock_origin(box->mock), ':') + 1, NULL, 10);
    struct relay *relay = relay_start(port, 200 * 1000, 0);
    sandbox_set(box, "OPENAI_BASE_URL",
                sandbox_format(box, "http://127.0.0.1:%d/v1", relay_port(relay)));
    return relay;
}

void journey_flip_tabs(struct hud *hud)
{
    for (int i = 0; i < 60; i++) {
        press(hud, i % 2 ? "f2" : "f3");
        poll(NULL, 0, 15);
        hud_screen(hud);
    }
}

/* Terminals and locales */

/* What is left of our sequences by a terminal that gives up on them half way. */
static void expect_no_litter(struct hud *hud)
{
    for (const char *const *scrap = WORDS("2004", "2026h", "2026l", "4;2m", ">4m", ">1u", "<u",
                                          "[0n", "$<", "\ufffd", "â");
         *scrap; scrap++)
        expect_lacks(hud_screen(hud), *scrap);
}

/* Talks, looks at the map, and leaves. Gives the terminal, which has ended. */
static struct hud *visit(struct sandbox *box, route_fn *route, const char *words)
{
    struct hud *hud = journey_start(box, route, JOURNEY_HUD "; echo \"ended $?\"; read -r _");
    type(hud, words);
    expect_composed(box, hud, words);
    expect_no_litter(hud);
    press(hud, "f3");
    expect_text(hud, "Force a push.");
    expect_no_text(hud, "Answer in haiku.");
    cr_assert_eq(cell_at(hud, "levi").row, 0);
    press(hud, "ctrl+q");
    expect_text(hud, "ended 0");
    expect_no_litter(hud);
    press(hud, "enter");
    expect_exit(hud, 0);
    return hud;
}

void journey_terminal_types(route_fn *route)
{
    static const struct {
        const char *name;
        bool extended_keys;
    } types[] = {{"xterm-kitty", true}, {"xterm-ghostty", true}, {"vt100"}, {"linux"}};
    for (size_t i = 0; i < COUNT(types); i++) {
        AUTO_BOX struct sandbox *box = journey_open();
        sandbox_set(box, "TERM", types[i].name);
        AUTO_HUD struct hud *hud = visit(box, route, "hello");
        expect_restored(hud);
        int private = hud_count(hud, "\033[>") + hud_count(hud, "\033[<");
        cr_assert_eq(private > 0, types[i].extended_keys, "%s", types[i].name);
    }
}

void journey_locales(route_fn *route)
{
    static const char *const settings[][3] = {
        {"LANG", "C.UTF-8", "héllo 北京"},
        {"LANG", "C", "hello"},
        {"LANG", "xx_XX.UTF-8", "héllo 北京"},
        {"LC_TIME", "xx_XX", "héllo 北京"},
    };
    for (size_t i = 0; i < COUNT(settings); i++) {
        AUTO_BOX struct sandbox *box = journey_open();
        sandbox_set(box, settings[i][0], settings[i][1]);
        AUTO_HUD struct hud *hud = visit(box, route, settings[i][2]);
        expect_restored(hud);
    }
}

/* Keys */

void journey_split_sequences(route_fn *route)
{
    /* Each piece ends in mid-sequence, and its echo shows that it was read before the next. */
    static const char *const pieces[][2] = {
        {"one two\033[1;", "one two"},
        {"5Dnew \345\214", "one new two"},
        {"\227\033[20", "new 北two"},
        {"0~a\rb\033[201~", "btwo"},
    };
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, route, JOURNEY_HUD);
    for (size_t i = 0; i < COUNT(pieces); i++) {
        type(hud, pieces[i][0]);
        expect_text(hud, pieces[i][1]);
    }
    expect_composed(box, hud, "one new 北a\nbtwo");
    quit(hud);
}

static void expect_typed(route_fn *route, const char *bytes, const char *text)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, route, JOURNEY_HUD);
    type(hud, bytes);
    expect_composed(box, hud, text);
    quit(hud);
}

/* Ctrl+J, Alt+Enter, Ctrl+A, and Ctrl+S, which must not stop the output. */
void journey_plain_keys(route_fn *route)
{
    expect_typed(route, "a\nb\033\rd\001c\023", "a\nb\ncd");
}

/* Shift+Enter and Ctrl+A, as kitty and as xterm send them. */
void journey_extended_keys(route_fn *route)
{
    expect_typed(route, "a\033[13;2uc\033[97;5ub\033[27;2;13~d\033[27;5;97~-", "a\nb\n-dc");
}

/* Resizing */

static void resize_through(struct hud *hud, int far_terminal, int columns, int rows)
{
    size_t before = hud_bytes(hud)->length;
    resize(hud, columns, rows);
    struct winsize size = {0};
    for (int64_t since = 0;
         size.ws_col != columns || size.ws_row != rows || hud_bytes(hud)->length == before;)
        if (ioctl(far_terminal, TIOCGWINSZ, &size) != 0 || !check_patient(&since))
            check_fail("nothing was drawn at %dx%d", columns, rows);
}

void journey_resizing(route_fn *route)
{
    static const char *const views[][2] = {
        {"alt+7", "Providers"},        {"alt+6", "clock"},   {"f3", "Force a push."},
        {"f2", "Answer in haiku."},    {"n", "New persona"}, {"ctrl+c x", "Delete it"},
        {"ctrl+c ctrl+p", "Commands"},
    };
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, route, "tty >terminal; " JOURNEY_HUD);
    AUTO_FREE char *name = text_trimmed(sandbox_read(box, "terminal"));
    int far_terminal = open(name, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    check_system(far_terminal >= 0, name);
    for (size_t i = 0; i < COUNT(views); i++) {
        press(hud, views[i][0]);
        expect_text(hud, views[i][1]);
        resize_through(hud, far_terminal, 1, 1);
        resize_through(hud, far_terminal, JOURNEY_COLUMNS, JOURNEY_ROWS);
        expect_text(hud, "levi");
        expect_text(hud, views[i][1]);
    }
    close(far_terminal);
    press(hud, "ctrl+c");
    quit(hud);
}

/* Leaving and coming back */

/* A FIFO that the HUD and its children inherit as descriptor 3, and so hold until they end. */
static int open_lifeline(struct sandbox *box)
{
    const char *path = sandbox_format(box, "%s/lifeline", box->home);
    int fd = mkfifo(path, 0600) == 0 ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    check_system(fd >= 0, path);
    return fd;
}

static void expect_all_gone(int lifeline)
{
    char byte;
    for (int64_t since = 0; read(lifeline, &byte, 1) != 0;)
        if (!check_patient(&since))
            check_fail("the HUD, or a child of it, is still running");
    close(lifeline);
}

static void expect_kept(struct sandbox *box, const char *text)
{
    expect_rows(box,
                sandbox_format(box, "SELECT count(*) FROM journal WHERE instr(data, '%s')", text),
                "1");
}

void journey_job_control(route_fn *route)
{
    AUTO_BOX struct sandbox *box = journey_open();
    int lifeline = open_lifeline(box);
    AUTO_HUD struct hud *hud =
        route(box, sandbox_script(box, "journey", "PS1='ready ' exec sh -i"));
    expect_text(hud, "ready");
    enter(hud, JOURNEY_HUD " 3>lifeline");
    expect_text(hud, "Answer in haiku.");
    type(hud, "half a");
    expect_text(hud, "half a");

    press(hud, "ctrl+z");
    expect_text(hud, "Stopped");
    enter(hud, "bg; until jobs >jobs; grep -q Stopped jobs; do sleep 0.1; done; echo $((6 * 7))nd");
    expect_text(hud, "42nd\n");
    enter(hud, "printf '\\033[H\\033[2J%s\\n' $((6 * 8))th; read -r _; fg");
    expect_text(hud, "48th\n");
    press(hud, "enter");
    expect_text(hud, "Answer in haiku.");
    type(hud, " thought");
    expect_text(hud, "half a thought");

    press(hud, "ctrl+z");
    expect_text(hud, "Stopped");
    enter(hud, "kill %1; bg");
    expect_all_gone(lifeline);
    expect_kept(box, "half a thought");
    enter(hud, "wait; exit 0");
    expect_exit(hud, 0);
}

void journey_clipboard(route_fn *route)
{
    AUTO_BOX struct sandbox *box = journey_open();
    AUTO_HUD struct hud *hud = journey_start(box, route, JOURNEY_HUD);
    type(hud, "hello");
    expect_composed(box, hud, "hello");
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
    press(hud, "alt+y");
    expect_bytes(hud, "\033]52;");
    expect_bytes(hud, ";Tm90ZWQsIGNhZsOpLg==\a");
    quit(hud);
}

/* A child that a mere hang-up would not end. */
#define STUBBORN "trap '' HUP; echo started >started; exec sleep 300"

static void drop(struct sandbox *box, struct hud *hud, int lifeline)
{
    for (int64_t since = 0; !sandbox_read(box, "started"); hud_screen(hud))
        if (!check_patient(&since))
            check_fail("the child never started:\n%s", hud_screen(hud));
    hud_hang_up(hud);
    expect_all_gone(lifeline);
}

void journey_drop_at_a_key_command(route_fn *route)
{
    AUTO_BOX struct sandbox *box = journey_open();
    import(box, sandbox_format(box,
                               "{type: provider, name: locked, kind: compatible, model: mock,\n"
                               " base_url: '%s', key_command: ['%s']}",
                               mock_url(box->mock), sandbox_script(box, "key", STUBBORN)));
    int lifeline = open_lifeline(box);
    AUTO_HUD struct hud *hud = journey_start(box, route, "exec " JOURNEY_HUD " 3>lifeline");
    enter(hud, "Hello");
    type(hud, "unsent words");
    press(hud, "f2 e ctrl+end");
    type(hud, " Rhyme.");
    expect_text(hud, "haiku. Rhyme.");
    drop(box, hud, lifeline);

    AUTO_HUD struct hud *again = journey_start(box, route, JOURNEY_HUD);
    expect_text(again, "haiku. Rhyme.");
    expect_text(again, "unsent words");
    hud_hang_up(again);
}

void journey_drop_in_the_editor(route_fn *route)
{
    AUTO_BOX struct sandbox *box = journey_open();
    sandbox_set(box, "EDITOR",
                sandbox_script(box, "edit", "printf ' Long work.' >>\"$1\"; " STUBBORN));
    int lifeline = open_lifeline(box);
    AUTO_HUD struct hud *hud = journey_start(box, route, "exec " JOURNEY_HUD " 3>lifeline");
    type(hud, "unsent words");
    press(hud, "f2 E");
    drop(box, hud, lifeline);
    expect_kept(box, "Long work.");
    expect_kept(box, "unsent words");
}
