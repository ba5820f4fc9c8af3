#include "tui/terminal/terminal.h"

#include <errno.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/loop.h"
#include "tui/input/decoder.h"
#include "tui/terminal/display.h"

/* Bracketed paste, then the kitty and xterm ways to tell Shift+Enter from Enter. */
#define MODES_ON "\033[?2004h\033[>1u\033[>4;2m"
/* It also ends a synchronized frame, and parks the cursor where there is no alternate screen. */
#define MODES_OFF "\033[?2026l\033[>4m\033[<u\033[?2004l\033[999H\033[K"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static const struct terminal_hooks *hooks; /* NULL while closed */
static struct decoder decoder;
static struct timer silence;
static struct termios their_modes, our_modes;
static struct buf greeting, farewell;
static struct sigaction before_crash[COUNT(crashes)];
static volatile sig_atomic_t held;
static bool lent;

/* The one way out. It is safe in a signal handler, which endwin is not. */
static void restore(void)
{
    if (!held)
        return;
    held = false;
    file_write_fd(STDOUT_FILENO, farewell.data, farewell.length);
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &their_modes);
}

static void take(void)
{
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &our_modes);
    if (!held)
        file_write_fd(STDOUT_FILENO, greeting.data, greeting.length);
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
    if (hooks)
        hooks->lost();
}

/* While the terminal is lent, its Ctrl+C is meant for the other program. */
static void on_interrupt(void *context)
{
    if (!lent)
        on_end(context);
}

static void on_change(void *context)
{
    if (held)
        take();
}

static void on_stop(void *context);

static void stop(pid_t whom)
{
    bool was_held = held;
    restore();
    signal(SIGTSTP, SIG_DFL);
    kill(whom, SIGTSTP);
    loop_signal(SIGTSTP, on_stop, NULL);
    if (was_held)
        take();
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
    loop_signal(SIGWINCH, on_change, NULL);
    loop_signal(SIGCONT, on_change, NULL);
    loop_signal(SIGTSTP, on_stop, NULL);

    static char spare_stack[1 << 16]; /* for when the crash is a stack overflow */
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction crash = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &crash, &before_crash[i]);
}

static void on_silence(void *context)
{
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
    decoder_feed(&decoder, bytes, (size_t)got);
    int patience = decoder_patience(&decoder);
    if (patience < 0)
        timer_stop(&silence);
    else
        timer_start(&silence, patience, on_silence, NULL);
}

bool terminal_open(const struct terminal_hooks *wanted, struct error *err)
{
    if (!isatty(STDIN_FILENO) || tcgetattr(STDOUT_FILENO, &their_modes) != 0)
        return fail(err, "standard input and output must be a terminal");
    catch_signals(); /* first, or ncurses installs its own */
    if (!display_open(err))
        return false;
    tcgetattr(STDOUT_FILENO, &our_modes);

    display_capability(&greeting, "smcup");
    buf_put(&greeting, MODES_ON);
    display_capability(&farewell, "sgr0");
    buf_put(&farewell, MODES_OFF);
    display_capability(&farewell, "cnorm");
    display_capability(&farewell, "rmcup");
    held = true;
    die_hook(restore);
    atexit(restore);
    file_write_fd(STDOUT_FILENO, MODES_ON, strlen(MODES_ON));

    hooks = wanted;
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

struct canvas terminal_canvas(void)
{
    return display_canvas();
}

void terminal_show(void)
{
    if (held)
        display_show();
}

void terminal_repair(void)
{
    display_reset();
    hooks->stale();
}

bool terminal_send(const struct buf *sequence)
{
    return held && file_write_fd(STDOUT_FILENO, sequence->data, sequence->length);
}

void terminal_suspend(void)
{
    stop(0); /* the whole job, or a parent such as make would keep the shell waiting */
}

void terminal_lend(void)
{
    lent = true;
    loop_unwatch(STDIN_FILENO);
    timer_stop(&silence);
    restore();
}

void terminal_reclaim(void)
{
    if (!hooks)
        return;
    lent = false;
    take();
    loop_watch(STDIN_FILENO, POLLIN, on_input, NULL);
}
