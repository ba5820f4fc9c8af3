#include "tui/shell/toasts.h"

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "tui/shell/shell.h"
#include "tui/text/wrap.h"

enum { SHOWN_MS = 4000, MOST_TOASTS = 3, MARK_COLUMNS = 2 };

/* Oldest first. */
static struct notice {
    char *text;
    enum toast kind;
    int64_t since;
    bool asked_for; /* it answers a key, so it was looked for */
} toasts[MOST_TOASTS];
static size_t count;
static bool answering;
static struct timer timer;

static void drop(size_t at)
{
    free(toasts[at].text);
    memmove(toasts + at, toasts + at + 1, (--count - at) * sizeof *toasts);
}

static int64_t time_left(size_t at)
{
    return toasts[at].since + SHOWN_MS - loop_now();
}

/* The first that is no error; otherwise `count`. */
static size_t first_to_go(void)
{
    size_t at = 0;
    while (at < count && toasts[at].kind == TOAST_ERROR)
        at++;
    return at;
}

static void expire(void *context)
{
    size_t at;
    while ((at = first_to_go()) < count && time_left(at) <= 0)
        drop(at);
    timer_stop(&timer);
    if (at < count)
        timer_start(&timer, time_left(at), expire, NULL);
    shell_redraw_soon();
}

void toasts_dismiss(bool typing)
{
    for (size_t at = count; at--;)
        if (!typing || toasts[at].asked_for || time_left(at) <= 0)
            drop(at);
    if (!count)
        timer_stop(&timer);
}

void toasts_answer_a_key(bool now)
{
    answering = now;
}

static bool tells_of_progress(const struct notice *toast)
{
    const char *dots = strstr(toast->text, "…");
    return toast->kind == TOAST_INFO && dots && !dots[strlen("…")];
}

void shell_toast(enum toast kind, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    for (size_t at = count; at--;)
        if (tells_of_progress(&toasts[at]) || text_same(toasts[at].text, text.data))
            drop(at);
    /* Good news must not push out an error that has not been read. */
    if (count == MOST_TOASTS && (first_to_go() < count || kind == TOAST_ERROR))
        drop(first_to_go() % count);
    if (count < MOST_TOASTS)
        toasts[count++] = (struct notice){buf_take(&text), kind, loop_now(), answering};
    expire(NULL);
}

int toasts_height(int width)
{
    int rows = 0;
    for (size_t at = 0; at < count; at++)
        rows += wrap_height(toasts[at].text, width - MARK_COLUMNS);
    return rows;
}

void toasts_draw(struct canvas canvas)
{
    static const struct {
        int32_t mark;
        enum style style;
    } looks[] = {
        [TOAST_INFO] = {U'•', STYLE_ACCENT},
        [TOAST_OK] = {U'✓', STYLE_OK},
        [TOAST_ERROR] = {U'✗', STYLE_DANGER},
    };
    for (size_t at = 0; at < count; at++) {
        enum toast kind = toasts[at].kind;
        /* A long one leaves a row for each of those after it. */
        int room = canvas.height - (int)(count - at - 1);
        int rows = wrap_height(toasts[at].text, canvas.width - MARK_COLUMNS);
        struct canvas own = canvas_take_top(&canvas, MAX(MIN(rows, room), 1));
        canvas_put(canvas_take_left(&own, MARK_COLUMNS), 0, 0, looks[kind].style, looks[kind].mark);
        pen_paragraph(own, kind == TOAST_ERROR ? STYLE_STRONG : STYLE_TEXT, toasts[at].text);
    }
}
