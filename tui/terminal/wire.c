#include "tui/terminal/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/loop/loop.h"
#include "tui/input/decoder.h"
#include "tui/terminal/pace.h"

#define STATUS_REQUEST "\033[5n"

enum { LAST_ANSWER_MS = 3000 };

static struct buf unsent;
static bool remote, painted;
static struct pace pace;
static struct timer retry;
static int owed;       /* answers, even those that `pace` has given up on */
static size_t matched; /* bytes of one */
static int64_t asked_at;

void wire_open(void)
{
    remote = !text_blank(getenv("SSH_TTY")) || !text_blank(getenv("SSH_CONNECTION"));
    painted = false;
    pace = (struct pace){0};
}

static void on_writable(void *context, int fd, short events);

/* The shell shares the descriptor's flags, so it is non-blocking only for the moment. */
static bool flush(void)
{
    int flags = fcntl(STDOUT_FILENO, F_GETFL);
    fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
    ssize_t put = write(STDOUT_FILENO, unsent.data, unsent.length);
    bool gone = put < 0 && errno != EAGAIN && errno != EINTR;
    fcntl(STDOUT_FILENO, F_SETFL, flags);

    buf_splice(&unsent, 0, gone ? unsent.length : (size_t)MAX(put, 0), "", 0);
    if (unsent.length)
        loop_watch(STDOUT_FILENO, POLLOUT, on_writable, NULL);
    else
        loop_unwatch(STDOUT_FILENO);
    return !gone;
}

static void on_writable(void *context, int fd, short events)
{
    flush();
}

static void ask(void)
{
    buf_put(&unsent, STATUS_REQUEST);
    asked_at = loop_now();
    owed++;
}

/* The first screen is not counted, so that a start asks nothing. */
static bool send_added(size_t length)
{
    if (remote && painted && pace_sent(&pace, loop_now(), length))
        ask();
    return flush();
}

bool wire_send(const char *bytes, size_t length)
{
    buf_add(&unsent, bytes, length);
    return send_added(length);
}

void wire_frame(const struct buf *frame)
{
    if (!frame->length)
        return;
    wire_send(frame->data, frame->length);
    painted = true;
}

static void wake(void *context)
{
}

bool wire_ready(bool for_key)
{
    timer_stop(&retry);
    if (unsent.length)
        return false;
    int64_t delay = remote ? pace_delay(&pace, loop_now(), for_key) : 0;
    if (delay)
        timer_start(&retry, delay, wake, NULL);
    return !delay;
}

static bool ends_answer(char byte)
{
    matched = byte == STATUS_ANSWER[matched] ? matched + 1 : byte == STATUS_ANSWER[0];
    if (STATUS_ANSWER[matched])
        return false;
    matched = 0;
    owed--;
    return true;
}

void wire_hear(const char *bytes, size_t length)
{
    for (size_t at = 0; owed && at < length; at++) {
        if (ends_answer(bytes[at]) && pace_answered(&pace, loop_now())) {
            ask();
            flush();
        }
    }
}

/* A terminal that has answered before is only behind a stalled link, however long ago we asked. */
static int64_t patience_left(void)
{
    return pace.answered ? LAST_ANSWER_MS : asked_at + LAST_ANSWER_MS - loop_now();
}

bool wire_awaits_answer(void)
{
    return owed && patience_left() > 0;
}

void wire_settle(const struct buf *last)
{
    file_write_fd(STDOUT_FILENO, unsent.data, unsent.length);
    file_write_fd(STDOUT_FILENO, last->data, last->length);

    /* A byte at a time, which leaves what was typed after the last answer to the next program. */
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    for (int64_t until = loop_now() + patience_left(), left;
         owed && (left = until - loop_now()) > 0;) {
        char byte;
        if (poll(&input, 1, (int)left) <= 0)
            continue;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            break;
        if (ends_answer(byte)) {
            pace.answered = true;
            until = loop_now() + LAST_ANSWER_MS;
        }
    }
    owed = 0;
    matched = 0;
}

void wire_rest(void)
{
    loop_unwatch(STDOUT_FILENO);
    timer_stop(&retry);
    buf_free(&unsent);
    pace_forget(&pace);
}
