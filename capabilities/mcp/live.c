/* The HUD's side. */
#include "capabilities/mcp/live.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "capabilities/mcp/serve_stream.h"
#include "capabilities/notice.h"
#include "core/base/file.h"
#include "core/store/peers.h"

enum { GUEST_LIMIT = 16, OPENING_LIMIT = 64 << 10 };

/* A connection. Most are pokes, which close without a word. */
struct visitor {
    int fd;
    struct buf opening;
    struct session *session;
    struct stream *stream; /* which then has the other two */
    bool met;
};

static VEC(struct visitor *) visitors;
static int64_t started;

bool live_say(int fd, const cJSON *line)
{
    AUTO_FREE char *json = json_print(line);
    AUTO_FREE char *text = xformat("%s\n", json);
    return write(fd, text, strlen(text)) == (ssize_t)strlen(text);
}

bool live_hear(int fd, struct buf *so_far, cJSON **line)
{
    char chunk[4096];
    ssize_t got = read(fd, chunk, sizeof chunk);
    *line = NULL;
    if (got <= 0)
        return got == 0 || (errno != EAGAIN && errno != EINTR);
    buf_add(so_far, chunk, (size_t)got);
    if (!memchr(chunk, '\n', (size_t)got))
        return so_far->length > OPENING_LIMIT;
    *line = json_parse_bytes(so_far->data, so_far->length, NULL);
    return true;
}

size_t live_guests(void)
{
    size_t count = 0;
    VEC_EACH (visitor, visitors)
        count += (*visitor)->met;
    return count;
}

static void see_off(struct visitor *visitor, const char *reason)
{
    VEC_DROP(visitors, visitor);
    if (visitor->stream) {
        stream_close(visitor->stream, reason);
    } else {
        serve_close(visitor->session, reason);
        loop_unwatch(visitor->fd);
        close(visitor->fd);
    }
    buf_free(&visitor->opening);
    free(visitor);
}

static void met(void *context)
{
    struct visitor *visitor = context;
    visitor->met = true;
    notice("An outside agent joined: %s", serve_name(visitor->session));
}

static void left(void *context, const struct error *failure)
{
    struct visitor *visitor = context;
    if (visitor->met)
        notice("An outside agent left: %s%s%s", serve_name(visitor->session),
               failure ? ", as " : "", failure ? failure->text : "");
    see_off(visitor, "the client left");
}

/* The terms are ours alone: nothing that a guest sends can answer a hold. */
static struct session *admit(const cJSON *choice, struct error *err)
{
    if (live_guests() < GUEST_LIMIT)
        return serve_open(
            (struct caller){.view = VIEW_DRAFTS, .sees_pages = true, .consent = CONSENT_ASK},
            choice, err);
    error_set(err, "the HUD has its limit of %d outside agents", GUEST_LIMIT);
    return NULL;
}

static bool introduce(int fd, const char *refusal)
{
    char folder[PATH_MAX];
    AUTO_JSON cJSON *card = json_object();
    json_set_number(card, "pid", getpid());
    json_set_text(card, "folder", getcwd(folder, sizeof folder));
    json_set_text(card, "terminal", ttyname(STDIN_FILENO));
    json_set_number(card, "started", (double)started);
    json_set_text(card, "error", refusal);
    return live_say(fd, card);
}

static void hear_opening(void *context, int fd, short events)
{
    static const struct stream_events from_guest = {met, left};
    struct visitor *visitor = context;
    AUTO_JSON cJSON *choice = NULL;
    if (!live_hear(fd, &visitor->opening, &choice))
        return;
    struct error err;
    visitor->session = choice ? admit(choice, &err) : NULL;
    if (choice && introduce(fd, visitor->session ? NULL : err.text) && visitor->session)
        visitor->stream = stream_open(visitor->session, fd, fd, &from_guest, visitor);
    else
        see_off(visitor, NULL);
}

static void arrived(int fd)
{
    struct visitor *visitor = xmalloc(sizeof *visitor);
    *visitor = (struct visitor){.fd = fd};
    VEC_PUSH(visitors, visitor);
    file_for_loop(fd);
    loop_watch(fd, POLLIN, hear_opening, visitor);
}

void live_welcome(void)
{
    started = loop_now();
    peers_receive_with(arrived);
}

void live_dismiss(void)
{
    peers_receive_with(NULL);
    while (visitors.count)
        see_off(VEC_LAST(visitors), "the operator closed the HUD");
}
