/* The joiner's side: choosing a HUD, and then passing lines both ways. */
#include "capabilities/mcp/live.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

#include "capabilities/mcp/serve.h"
#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/loop/channel.h"
#include "core/store/home.h"
#include "core/store/peers.h"

enum {
    ANSWER_MS = 3000,
    /* A HUD opens its socket just after its first frame, so one started with us may lack it. */
    SECOND_LOOK_MS = 300,
};

/* A process that was asked whether it is a HUD. */
struct asked {
    struct roll_call *search;
    int fd;
    struct buf so_far;
    cJSON *card;
};

struct roll_call {
    VEC(struct asked) asked;
    size_t silent;
    bool done;
};

static void add_peer(void *context, int fd)
{
    struct roll_call *search = context;
    VEC_PUSH(search->asked, (struct asked){search, fd});
}

static void hear_card(void *context, int fd, short events)
{
    struct asked *asked = context;
    if (!live_hear(fd, &asked->so_far, &asked->card))
        return;
    loop_unwatch(fd);
    asked->search->done = !--asked->search->silent;
}

static void give_up(void *context)
{
    ((struct roll_call *)context)->done = true;
}

static void ask_everyone(struct roll_call *search, const cJSON *choice)
{
    peers_connect_each(add_peer, search);
    VEC_EACH (asked, search->asked) {
        if (live_say(asked->fd, choice)) {
            loop_watch(asked->fd, POLLIN, hear_card, asked);
            search->silent++;
        }
    }
    struct timer patience = {0};
    timer_start(&patience, ANSWER_MS, give_up, search);
    search->done = !search->silent;
    loop_run(&search->done);
    timer_stop(&patience);
}

static void search_free(struct roll_call *search)
{
    VEC_EACH (asked, search->asked) {
        loop_unwatch(asked->fd);
        close(asked->fd);
        buf_free(&asked->so_far);
        cJSON_Delete(asked->card);
    }
    VEC_FREE(search->asked);
}

static bool is_here(const cJSON *card)
{
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) && text_same(json_text(card, "folder"), folder);
}

static bool is_better(const cJSON *card, const cJSON *than)
{
    return is_here(card) != is_here(than)
               ? is_here(card)
               : json_number(card, "started", 0) > json_number(than, "started", 0);
}

/* NULL if none is a HUD. */
static const struct asked *choose(const struct roll_call *search, size_t *count)
{
    const struct asked *best = NULL;
    VEC_EACH (asked, search->asked) {
        *count += asked->card != NULL;
        if (asked->card && (!best || is_better(asked->card, best->card)))
            best = asked;
    }
    return best;
}

static int take(const struct asked *hud, size_t count, struct error *err)
{
    if (json_text(hud->card, "error")) {
        error_set(err, "%s", json_text(hud->card, "error"));
        return -1;
    }
    AUTO_FREE char *why =
        count == 1 ? NULL
                   : xformat("; of %zu, it is the latest%s", count,
                             is_here(hud->card) ? " that was started in this folder" : "");
    notice("joined the HUD on %s in %s (process %ld)%s",
           json_text_or(hud->card, "terminal", "a terminal"),
           json_text_or(hud->card, "folder", "a deleted folder"), json_long(hud->card, "pid", 0),
           why ? why : "");
    return fcntl(hud->fd, F_DUPFD_CLOEXEC, 0);
}

int live_join(const cJSON *choice, struct error *err)
{
    for (bool last = false;; last = true) {
        __attribute__((cleanup(search_free))) struct roll_call search = {0};
        ask_everyone(&search, choice);
        size_t count = 0;
        const struct asked *hud = choose(&search, &count);
        if (hud)
            return take(hud, count, err);
        if (search.silent) {
            error_set(err, "the HUD does not answer; if it is suspended, resume it with `fg`");
            return -1;
        }
        if (last)
            break;
        poll(NULL, 0, SECOND_LOOK_MS);
    }
    AUTO_FREE char *home = home_path("");
    error_set(err,
              "no HUD on this machine is using %s; start `levi` in another terminal first, or "
              "leave out --live",
              home);
    return -1;
}

struct relay {
    struct channel *client, *hud;
    int socket;
    bool client_left, done;
    struct error failure;
};

static void stop(void *context)
{
    ((struct relay *)context)->done = true;
}

static void to_hud(void *context, const char *line, size_t length)
{
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, line, length); /* so that a NUL cannot cut it short */
    channel_send(((struct relay *)context)->hud, text.data);
}

static void to_client(void *context, const char *line, size_t length)
{
    channel_send(((struct relay *)context)->client, line);
}

static void too_long(void *context)
{
    AUTO_FREE char *line = serve_too_long();
    to_client(context, line, 0);
}

/* The HUD then answers what it still can, and closes. */
static void pass_on_the_end(void *context)
{
    shutdown(((struct relay *)context)->socket, SHUT_WR);
}

static void client_ended(void *context, const struct error *failure)
{
    struct relay *relay = context;
    relay->client_left = true;
    if (failure) {
        relay->failure = *failure;
        stop(relay);
    } else {
        channel_drain(relay->hud, pass_on_the_end);
    }
}

static void hud_ended(void *context, const struct error *failure)
{
    struct relay *relay = context;
    if (!relay->client_left)
        notice("the HUD has closed");
    channel_drain(relay->client, stop);
}

bool live_relay(int in, int out, int hud, struct error *err)
{
    static const struct channel_events from_client = {to_hud, too_long, client_ended},
                                       from_hud = {to_client, NULL, hud_ended};
    struct relay relay = {.socket = hud};
    relay.client = channel_open(in, out, &from_client, &relay);
    relay.hud = channel_open(hud, hud, &from_hud, &relay);
    loop_run(&relay.done);
    channel_close(relay.client);
    channel_close(relay.hud);
    return !*relay.failure.text || fail(err, "%s", relay.failure.text);
}
