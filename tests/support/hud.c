#include "tests/support/hud.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/emulator.h"

struct hud {
    struct program *program;
    struct emulator *emulator;
    int master; /* -1 after a hang-up */
    struct termios at_first;
    int keystrokes;
    bool mute;
};

/* Shows what has been written since, and says whether the program has ended. */
static bool catch_up(struct hud *hud)
{
    bool ended = program_poll(hud->program);
    emulator_show(hud->emulator, &hud->program->output, ended);
    struct buf *answers = emulator_answers(hud->emulator);
    if (!hud->mute && hud->master >= 0)
        program_feed(hud->program, hud->master, answers->data, answers->length);
    buf_cut(answers, 0);
    return ended;
}

static _Noreturn void disappoint(const struct hud *hud, const char *expected, const char *text)
{
    const struct program *program = hud->program;
    const char *state = program->ended
                            ? sandbox_format(program->box, "ended with status %d", program->status)
                            : "is running";
    check_fail("expected %s%s\n`%s` %s, and shows:\n%s", expected, text, program->command, state,
               emulator_text(hud->emulator));
}

typedef bool condition_fn(struct hud *hud, const char *text);

static void await(struct hud *hud, condition_fn *holds, const char *expected, const char *text)
{
    for (int64_t since = 0;;) {
        bool ended = catch_up(hud);
        if (holds(hud, text))
            return;
        if (ended || !check_patient(&since))
            disappoint(hud, expected, text);
    }
}

static void set_size(const struct hud *hud, int columns, int rows)
{
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    check_system(ioctl(hud->master, TIOCSWINSZ, &size) == 0, "cannot size the terminal");
}

static int open_slave(const struct hud *hud)
{
    const char *name = ptsname(hud->master);
    int slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    check_system(slave >= 0, "pty");
    return slave;
}

struct hud *hud_open(struct sandbox *box, const char *path, int columns, int rows, ...)
{
    struct hud *hud = xcalloc(1, sizeof *hud);
    hud->emulator = emulator_new(columns, rows);
    hud->master = posix_openpt(O_RDWR | O_NOCTTY);
    check_system(hud->master >= 0 && !grantpt(hud->master) && !unlockpt(hud->master), "pty");
    file_for_loop(hud->master);
    int slave = open_slave(hud);
    set_size(hud, columns, rows);
    hud->at_first = hud_termios(hud);

    VEC(const char *) arguments = {0};
    va_list args;
    va_start(args, rows);
    do
        VEC_PUSH(arguments, va_arg(args, const char *));
    while (VEC_LAST(arguments));
    va_end(args);
    hud->program = program_start_on(box, hud->master, slave, path, arguments.at);
    VEC_FREE(arguments);
    close(slave);
    return hud;
}

static bool is_ready(struct hud *hud, const char *text)
{
    return !(hud_termios(hud).c_lflag & ICANON) && !text_blank(emulator_text(hud->emulator));
}

struct hud *hud_ready(struct hud *hud)
{
    await(hud, is_ready, "the HUD to open", "");
    return hud;
}

void hud_close(struct hud **slot)
{
    AUTO_FREE struct hud *hud = *slot;
    if (!hud)
        return;
    *slot = NULL;
    /* First, since a SIGCONT can undo the stop that LeakSanitizer waits for at exit. */
    hud_signal(hud, SIGCONT);
    hud_signal(hud, SIGTERM);
    hud_wait(hud);
    if (hud->master >= 0)
        close(hud->master);
    emulator_free(hud->emulator);
}

/* Acting */

static void send_keys(struct hud *hud, const char *bytes, size_t length, size_t keystrokes)
{
    hud->keystrokes += (int)keystrokes;
    program_feed(hud->program, hud->master, bytes, length);
}

void hud_press(struct hud *hud, const char *keys)
{
    AUTO_FREE char *names = xstrdup(keys);
    char *state = NULL;
    for (char *key = strtok_r(names, " ", &state); key; key = strtok_r(NULL, " ", &state)) {
        AUTO_BUF struct buf bytes = {0};
        if (!emulator_encode(&bytes, key))
            check_fail("there is no key called \"%s\"", key);
        send_keys(hud, bytes.data, bytes.length, 1);
    }
}

void hud_type(struct hud *hud, const char *text)
{
    send_keys(hud, text, strlen(text), text_characters(text));
}

void hud_paste(struct hud *hud, const char *text)
{
    AUTO_FREE char *bytes = xformat("\033[200~%s\033[201~", text);
    /* Terminals send line ends as Enter does. */
    for (char *at = bytes + strlen(bytes); --at > bytes;)
        if (*at == '\n' && at[-1] != '\r')
            *at = '\r';
    send_keys(hud, bytes, strlen(bytes), 1);
}

void hud_resize(struct hud *hud, int columns, int rows)
{
    catch_up(hud);
    emulator_resize(hud->emulator, columns, rows);
    set_size(hud, columns, rows);
}

void hud_signal(struct hud *hud, int number)
{
    program_signal(hud->program, number);
}

void hud_hang_up(struct hud *hud)
{
    close(hud->master);
    hud->master = -1;
    keeper_hang_up(&hud->program->keeper);
}

void hud_stall(struct hud *hud, bool stalled)
{
    int slave = open_slave(hud);
    check_system(tcflow(slave, stalled ? TCOOFF : TCOON) == 0, "cannot stall the terminal");
    close(slave);
}

void hud_mute(struct hud *hud, bool mute)
{
    hud->mute = mute;
}

int hud_keystrokes(const struct hud *hud)
{
    return hud->keystrokes;
}

/* Expecting */

static bool shows(struct hud *hud, const char *text)
{
    return strstr(emulator_text(hud->emulator), text) != NULL;
}

static bool lacks(struct hud *hud, const char *text)
{
    return !shows(hud, text);
}

static bool wraps(struct hud *hud, const char *text)
{
    return emulator_wraps(hud->emulator, text);
}

static bool wrote(struct hud *hud, const char *text)
{
    const struct buf *output = &hud->program->output;
    for (size_t at = 0; at < output->length; at += strlen(output->data + at) + 1)
        if (strstr(output->data + at, text))
            return true;
    return false;
}

void hud_expect(struct hud *hud, const char *text, enum hud_test test)
{
    static const struct {
        condition_fn *holds;
        const char *expected;
    } tests[] = {
        [HUD_SHOWS] = {shows, "to see: "},
        [HUD_LACKS] = {lacks, "not to see: "},
        [HUD_WRAPS] = {wraps, "to see, however wrapped: "},
        [HUD_WROTE] = {wrote, "the bytes: "},
    };
    await(hud, tests[test].holds, tests[test].expected, text);
}

static bool has_ended(struct hud *hud, const char *text)
{
    return hud->program->ended;
}

int hud_wait(struct hud *hud)
{
    await(hud, has_ended, "the program to end", "");
    return hud->program->status;
}

void hud_expect_exit(struct hud *hud, int status)
{
    if (hud_wait(hud) != status)
        disappoint(hud, "status ", sandbox_format(hud->program->box, "%d", status));
}

static bool is_suspended(struct hud *hud, const char *text)
{
    return hud->program->keeper.stopped;
}

void hud_expect_suspended(struct hud *hud)
{
    await(hud, is_suspended, "the program to be suspended", "");
}

static const char *left_on(struct hud *hud)
{
    struct termios now = hud_termios(hud), then = hud->at_first;
    bool same = now.c_iflag == then.c_iflag && now.c_oflag == then.c_oflag &&
                now.c_lflag == then.c_lflag && !memcmp(now.c_cc, then.c_cc, sizeof now.c_cc);
    return same ? emulator_left_on(hud->emulator) : "changed line settings";
}

void hud_expect_restored(struct hud *hud)
{
    for (int64_t since = 0;;) {
        bool ended = catch_up(hud);
        const char *left = left_on(hud);
        if (!left)
            return;
        if (ended || !check_patient(&since))
            disappoint(hud, "the terminal to be restored, but it has ", left);
    }
}

/* Looking */

struct hud_cell hud_cell_at(struct hud *hud, const char *text)
{
    hud_expect(hud, text, HUD_SHOWS);
    return emulator_cell(hud->emulator, strstr(emulator_text(hud->emulator), text));
}

struct hud_cell hud_cursor(struct hud *hud)
{
    catch_up(hud);
    return emulator_cursor(hud->emulator);
}

const char *hud_screen(struct hud *hud)
{
    catch_up(hud);
    return emulator_text(hud->emulator);
}

const struct buf *hud_bytes(struct hud *hud)
{
    catch_up(hud);
    return &hud->program->output;
}

int hud_count(struct hud *hud, const char *bytes)
{
    const struct buf *output = hud_bytes(hud);
    int count = 0;
    for (size_t at = 0; at < output->length; at++)
        count += output->data[at] == *bytes && text_starts(output->data + at, bytes);
    return count;
}

bool hud_mode(struct hud *hud, int mode)
{
    catch_up(hud);
    return emulator_mode(hud->emulator, mode);
}

struct termios hud_termios(struct hud *hud)
{
    struct termios settings = {0};
    check_system(tcgetattr(hud->master, &settings) == 0, "cannot read the line settings");
    return settings;
}
