/* The shell's life: input in, frames out. */
#include "core/loop/loop.h"
#include "tui/input/decoder.h"
#include "tui/shell/commands.h"
#include "tui/shell/paint.h"
#include "tui/shell/toasts.h"
#include "tui/terminal/terminal.h"
#include "tui/widgets/external.h"

enum { FRAME_MS = 50 };

static bool ending, stale, urgent;
static int64_t last_frame, last_key;
static struct timer frame_timer;

void shell_redraw_soon(void)
{
    stale = true;
}

void shell_redraw_now(void)
{
    urgent = true;
}

/* Waking the loop is enough. */
static void frame_due(void *context)
{
}

static void before_wait(void *context)
{
    stack_sweep();
    int64_t now = loop_now();
    if (!urgent && !stale)
        return;
    if (!urgent && now < last_frame + FRAME_MS) {
        if (!frame_timer.armed)
            timer_start(&frame_timer, last_frame + FRAME_MS - now, frame_due, NULL);
    } else if (terminal_ready(urgent)) {
        urgent = stale = false;
        last_frame = now;
        timer_stop(&frame_timer);
        paint_screen(terminal_canvas());
        terminal_show();
        /* Drawing may itself ask for another frame. */
        if (stale)
            timer_start(&frame_timer, FRAME_MS, frame_due, NULL);
    }
}

/* False for input that follows the key that quit. */
static bool accept_input(int key)
{
    toasts_dismiss(key_printable(key) && panel_editor(shell_focused()));
    shell_redraw_now();
    if (stack_app()->before_input)
        stack_app()->before_input();
    /* Keys typed ahead must find a new panel laid out, as slower ones would. */
    if (!ending && shell_focused() && !shell_focused()->drawn)
        paint_screen(terminal_canvas());
    return !ending;
}

static void on_key(void *context, int key)
{
    toasts_answer_a_key(true);
    if (accept_input(key))
        commands_take_key(key);
    toasts_answer_a_key(false);
    last_key = loop_now();
}

static void on_paste(void *context, const char *text)
{
    if (accept_input(0) && text)
        commands_take_paste(text);
    if (!text)
        shell_toast(TOAST_ERROR, "Nothing was pasted: a paste holds at most %d MiB",
                    PASTE_LIMIT >> 20);
    last_key = loop_now();
}

int64_t shell_last_key(void)
{
    return last_key;
}

void shell_quit(void)
{
    ending = true;
}

bool shell_start(const struct shell_app *app, size_t tab, struct error *err)
{
    static const struct terminal_hooks hooks = {on_key, on_paste, shell_redraw_now, shell_quit};
    if (!terminal_open(&hooks, err))
        return false;
    ending = false;
    shell_redraw_now();
    stack_start(app, tab);
    return true;
}

void shell_run(void)
{
    loop_before_wait(before_wait, NULL);
    loop_run(&ending);
    loop_before_wait(NULL, NULL);

    external_cancel();
    if (stack_app()->leave)
        stack_app()->leave();
    stack_close_all();
    commands_free();
    toasts_dismiss(false);
    timer_stop(&frame_timer);
    terminal_close();
}
