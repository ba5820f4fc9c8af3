#include "tui/terminal/terminal.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/loop/loop.h"
#include "tui/input/decoder.h"
#include "tui/terminal/description.h"
#include "tui/terminal/display.h"
#include "tui/terminal/looks.h"
#include "tui/terminal/wire.h"

#define PASTE_ON "\033[?2004h"
/* The kitty and xterm ways to tell Shift+Enter from Enter. */
#define KEYS_ON "\033[>1u\033[>4;2m"
#define KEYS_OFF "\033[>4m\033[<u"
/* It also parks the cursor, for where there is no alternate screen. */
#define PASTE_OFF "\033[?2004l\033[999H\033[K"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static const struct terminal_hooks *hooks; /* NULL while closed */
static struct decoder decoder;
static struct timer silence, comeback;
static struct termios their_modes, our_modes;
static struct buf greeting, farewell;
static struct sigaction before_crash[COUNT(crashes)];
static volatile sig_atomic_t held;
static bool lent, ending;
static unsigned long releases;

/* The one way out. It is safe in a signal handler. */
static void restore(void)
{
    if (!held)
        return;
    held = false;
    wire_settle(&farewell);
    file_write_fd(STDOUT_FILENO, looks_farewell(), strlen(looks_farewell()));
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &their_modes);
}

static void release(void)
{
    loop_unwatch(STDIN_FILENO);
    timer_stop(&silence);
    timer_stop(&comeback);
    restore();
    wire_rest();
    releases++;
}

static void on_input(void *context, int fd, short events);

static void take(void)
{
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &our_modes);
    if (!held) {
        wire_send(greeting.data, greeting.length);
        loop_watch(STDIN_FILENO, POLLIN, on_input, NULL);
    }
    held = true;
    terminal_repair();
}

static void on_crash(int number)
{
    restore();
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &before_crash[i], NULL);
    raise(number);
}

static void on_end(void *context)
{
    ending = true;
    if (hooks)
        hooks->lost();
}

/* While the terminal is lent, its Ctrl+C is meant for the other program. */
static void on_interrupt(void *context)
{
    if (!lent)
        on_end(context);
}

static void on_resize(void *context)
{
    if (held)
        take();
}

static bool in_background(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* A shell's `fg` tells only a job that is stopped, so in the background we stop again. */
static void come_back(void *context)
{
    if (!hooks || lent || ending)
        return;
    if (in_background())
        kill(0, SIGTTOU);
    else
        take();
}

/* Not at once: the shell may have continued us only to deliver a signal to end. */
static void on_continue(void *context)
{
    timer_start(&comeback, 0, come_back, NULL);
}

static void on_stop(void *context);

static void stop(pid_t whom)
{
    release();
    signal(SIGTSTP, SIG_DFL);
    kill(whom, SIGTSTP);
    loop_signal(SIGTSTP, on_stop, NULL);
    /* With no shell to return to, we were not stopped, and no SIGCONT comes. */
    if (!in_background())
        come_back(NULL);
}

static void on_stop(void *context)
{
    stop(getpid());
}

static void catch_signals(void)
{
    loop_signal(SIGTERM, on_end, NULL);
    loop_signal(SIGHUP, on_end, NULL);
    loop_signal(SIGINT, on_interrupt, NULL);
    loop_signal(SIGQUIT, on_interrupt, NULL);
    loop_signal(SIGWINCH, on_resize, NULL);
    loop_signal(SIGCONT, on_continue, NULL);
    loop_signal(SIGTSTP, on_stop, NULL);

    static char spare_stack[1 << 16]; /* for when the crash is a stack overflow */
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction crash = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &crash, &before_crash[i]);
}

static void on_silence(void *context);

static void await_rest(void)
{
    int patience = decoder_patience(&decoder);
    if (patience < 0 || !held)
        timer_stop(&silence);
    else
        timer_start(&silence, patience, on_silence, NULL);
}

static void on_silence(void *context)
{
    if (wire_awaits_answer() && decoder_extend(&decoder))
        await_rest();
    else
        decoder_expire(&decoder);
}

static void on_input(void *context, int fd, short events)
{
    char bytes[1 << 16];
    ssize_t got = read(fd, bytes, sizeof bytes);
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (got <= 0) {
        loop_unwatch(fd);
        hooks->lost();
        return;
    }
    wire_hear(bytes, (size_t)got);
    unsigned long before = releases;
    decoder_feed(&decoder, bytes, (size_t)got);
    /* A key gave the terminal away, and the rest of an unfinished answer went with it. */
    if (releases != before)
        decoder_drop(&decoder);
    await_rest();
}

bool terminal_present(struct error *err)
{
    return (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) ||
           fail(err, "the HUD needs a terminal on standard input and output; use `levi ask` in a "
                     "script or a pipe, and `ssh -t` for a remote command");
}

bool terminal_basic(void)
{
    static const char *const families[] = {"vt1", "vt2",   "vt3",  "vt4",
                                           "vt5", "linux", "ansi", "cons25"};
    const char *type = getenv("TERM");
    for (size_t i = 0; type && i < COUNT(families); i++)
        if (text_starts(type, families[i]))
            return true;
    return false;
}

static void measure(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    display_reset(size.ws_col, size.ws_row);
}

bool terminal_open(const struct terminal_hooks *wanted, struct error *err)
{
    if (!terminal_present(err) || !display_open(err))
        return false;
    wire_open();
    catch_signals();
    tcgetattr(STDOUT_FILENO, &their_modes);
    our_modes = their_modes;
    cfmakeraw(&our_modes);
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &our_modes);

    description_put(&greeting, "smcup");
    buf_put(&greeting, terminal_basic() ? PASTE_ON : PASTE_ON KEYS_ON);
    description_put(&farewell, "sgr0");
    buf_put(&farewell, terminal_basic() ? FRAME_OFF PASTE_OFF : FRAME_OFF KEYS_OFF PASTE_OFF);
    description_put(&farewell, "cnorm");
    description_put(&farewell, "rmcup");
    held = true;
    die_hook(restore);
    atexit(restore);
    wire_send(greeting.data, greeting.length);
    measure();

    hooks = wanted;
    lent = ending = false;
    decoder = (struct decoder){.key = hooks->key, .paste = hooks->paste};
    loop_watch(STDIN_FILENO, POLLIN, on_input, NULL);
    return true;
}

void terminal_close(void)
{
    terminal_lend();
    hooks = NULL;
    decoder_free(&decoder);
    buf_free(&greeting);
    buf_free(&farewell);
    display_close();
}

bool terminal_ready(bool for_key)
{
    return held && wire_ready(for_key);
}

struct canvas terminal_canvas(void)
{
    return display_canvas();
}

void terminal_show(void)
{
    if (held)
        wire_frame(display_frame());
}

void terminal_repair(void)
{
    measure();
    hooks->stale();
}

bool terminal_send(const struct buf *sequence)
{
    return held && wire_send(sequence->data, sequence->length);
}

void terminal_suspend(void)
{
    stop(0); /* the whole job, or a parent such as make would keep the shell waiting */
}

void terminal_lend(void)
{
    lent = true;
    release();
}

void terminal_reclaim(void)
{
    lent = false;
    come_back(NULL);
}
