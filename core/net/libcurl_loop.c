#include "core/net/libcurl_loop.h"

#include <sys/ioctl.h>

#include "core/loop/loop.h"

enum { TRICKLE_SIZE = 16 << 10, TRICKLES_BEFORE_REST = 16, REST_MS = 50 };
enum { LINES_FOR_A_MS = 8, LONGEST_REST_MS = 100 };
enum { CROWD = 64, TRICKLES_IN_A_CROWD = 2, BEAT_MS = 20 };

/* A socket that libcurl wants watched. */
struct line {
    int fd;
    short events;
    size_t gathered;        /* since it was last empty */
    unsigned long trickles; /* how often in a row that was little */
    struct timer rest;
};

static struct line *serving; /* NULL once libcurl has let it go */
static int64_t lines;
static size_t received;
static CURLM *multi;
static struct timer curl_timer;
static void (*tell_ended)(CURL *easy, CURLcode code);

static void advance(curl_socket_t fd, int flags)
{
    int count;
    curl.multi_socket_action(multi, fd, flags, &count);
    for (CURLMsg *message; (message = curl.multi_info_read(multi, &count));)
        tell_ended(message->easy_handle, message->data.result);
}

static void socket_ready(void *line, int fd, short events);
static void rested(void *context);

/*
 * Waking for each token of a reply costs several times more than reading a frame's worth. A crowd
 * rests for longer, and wakes on a common beat, so that one pass of the loop serves many.
 */
static void rest(struct line *line)
{
    int64_t ms = MIN(REST_MS + lines / LINES_FOR_A_MS, LONGEST_REST_MS);
    timer_start(&line->rest, ms - (lines > CROWD ? loop_now() % BEAT_MS : 0), rested, line);
}

/* Whether it is now worth resting. If not, the line may be gone: see `serving`. */
static bool serve(struct line *line, int flags)
{
    size_t before = received;
    serving = line;
    advance(line->fd, flags);
    if (!serving || received == before)
        return false;
    line->gathered += received - before;
    /* Some versions of libcurl read once a call, which would make a flood look like a trickle. */
    int unread = 0;
    if (ioctl(line->fd, FIONREAD, &unread) == 0 && unread)
        return false;
    line->trickles = line->gathered < TRICKLE_SIZE ? line->trickles + 1 : 0;
    line->gathered = 0;
    return line->trickles > (lines > CROWD ? TRICKLES_IN_A_CROWD : TRICKLES_BEFORE_REST) &&
           line->events == POLLIN;
}

static void rested(void *context)
{
    struct line *line = context;
    if (serve(line, CURL_CSELECT_IN))
        rest(line);
    else if (serving)
        loop_watch(line->fd, line->events, socket_ready, line);
}

static void socket_ready(void *line, int fd, short events)
{
    if (serve(line, (events & (POLLIN | POLLHUP | POLLERR) ? CURL_CSELECT_IN : 0) |
                        (events & POLLOUT ? CURL_CSELECT_OUT : 0))) {
        loop_unwatch(fd);
        rest(line);
    }
}

static void timer_due(void *context)
{
    advance(CURL_SOCKET_TIMEOUT, 0);
}

static int watch_socket(CURL *easy, curl_socket_t fd, int what, void *context, void *data)
{
    struct line *line = data ? data : xmalloc(sizeof *line);
    if (data)
        timer_stop(&line->rest);
    else
        lines++;
    int events = (what & CURL_POLL_IN ? POLLIN : 0) | (what & CURL_POLL_OUT ? POLLOUT : 0);
    *line = (struct line){fd, (short)events};
    curl.multi_assign(multi, fd, events ? line : NULL);
    if (events) {
        loop_watch(fd, line->events, socket_ready, line);
        return 0;
    }
    loop_unwatch(fd);
    serving = serving == line ? NULL : serving;
    free(line);
    lines--;
    return 0;
}

static int set_timer(CURLM *handle, long after_ms, void *context)
{
    if (after_ms < 0)
        timer_stop(&curl_timer);
    else
        timer_start(&curl_timer, after_ms, timer_due, NULL);
    return 0;
}

CURLM *libcurl_drive(void (*ended)(CURL *easy, CURLcode code))
{
    tell_ended = ended;
    if (!(multi = curl.multi_init()))
        die("out of memory");
    curl.multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl.multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
    return multi;
}

void libcurl_note_received(size_t bytes)
{
    received += bytes;
}
