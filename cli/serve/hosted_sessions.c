#include "cli/serve/hosted_sessions.h"

#include "capabilities/apps/app.h"
#include "capabilities/mcp/publish.h"
#include "capabilities/mcp/rpc.h"
#include "capabilities/mcp/serve.h"
#include "core/base/text.h"

enum {
    /* For each app. */
    MOST_SESSIONS = 32,
    MOST_REQUESTS = 256,
    IDLE_MS = 30 * 60 * 1000,
    /* A slower answer becomes a stream, whose heartbeat keeps proxies from giving up. */
    SILENCE_MS = 5 * 1000,
};

struct exchange {
    struct hosted *hosted;
    struct visit *visit;
    cJSON *id;    /* of its request; NULL for a legacy client's own stream */
    bool listens; /* it is there for notifications, rather than for an answer */
    bool streaming;
    struct timer silence;
};

struct hosted {
    struct session *session;
    struct doc *app, *toolbank;
    char id[2 * ID_SIZE]; /* empty unless it is lasting */
    bool greeted;         /* `initialize` has succeeded */
    VEC(struct exchange *) exchanges;
    struct timer ending; /* armed while it has no exchange */
};

static VEC(struct hosted *) all;

static void end(void *hosted)
{
    hosted_close(hosted, "the client left");
}

/* From the loop, since its session may be in the middle of sending. */
static void rest(struct hosted *hosted)
{
    if (!hosted->exchanges.count)
        timer_start(&hosted->ending, hosted->greeted ? IDLE_MS : 0, end, hosted);
}

static void forget(struct exchange *exchange)
{
    struct hosted *hosted = exchange->hosted;
    VEC_DROP(hosted->exchanges, exchange);
    timer_stop(&exchange->silence);
    cJSON_Delete(exchange->id);
    free(exchange);
    rest(hosted);
}

static struct exchange *exchange_about(const struct hosted *hosted, const cJSON *id)
{
    VEC_EACH (exchange, hosted->exchanges)
        if (json_equal((*exchange)->id, id))
            return *exchange;
    return NULL;
}

static void begin_stream(void *context)
{
    struct exchange *exchange = context;
    if (!exchange->streaming)
        visit_stream(exchange->visit, NULL);
    exchange->streaming = true;
}

static void end_stream(struct exchange *exchange)
{
    begin_stream(exchange);
    visit_end(exchange->visit);
    forget(exchange);
}

static bool takes_streams(const struct exchange *exchange)
{
    const char *accept = visit_header(exchange->visit, "accept");
    return exchange->listens || (accept && strstr(accept, "text/event-stream"));
}

/* A slow reader may miss progress, but it must know that it has missed a change. */
static void notify(void *hosted, const char *line, const cJSON *about)
{
    struct exchange *exchange = exchange_about(hosted, about);
    if (!exchange || !takes_streams(exchange))
        return;
    begin_stream(exchange);
    if (visit_has_room(exchange->visit))
        visit_event(exchange->visit, NULL, "message", line);
    else if (exchange->listens)
        end_stream(exchange);
}

static int modern_status(int code)
{
    return code == RPC_METHOD_NOT_FOUND ? 404 : code == RPC_UNSUPPORTED_VERSION ? 400 : 200;
}

static void answer(void *context, const char *line, const cJSON *about, int code)
{
    struct hosted *hosted = context;
    struct exchange *exchange = exchange_about(hosted, about);
    if (!exchange)
        return;
    if (*hosted->id && !hosted->greeted && !code) {
        hosted->greeted = true;
        visit_set_header(exchange->visit, "Mcp-Session-Id", hosted->id);
    }
    if (line && !exchange->streaming) {
        visit_reply(exchange->visit, *hosted->id ? 200 : modern_status(code), "application/json",
                    line, strlen(line));
        forget(exchange);
        return;
    }
    if (line)
        visit_event(exchange->visit, NULL, "message", line);
    end_stream(exchange);
}

/* No stream can be resumed, so nobody would hear how the call went. */
static void left(void *context)
{
    struct exchange *exchange = context;
    struct session *session = exchange->hosted->session;
    AUTO_JSON cJSON *id = json_copy(exchange->id);
    forget(exchange);
    serve_cancel(session, id, "the client left");
}

static struct exchange *attend(struct hosted *hosted, struct visit *visit, const cJSON *id)
{
    struct exchange *exchange = xmalloc(sizeof *exchange);
    *exchange = (struct exchange){hosted, visit, json_copy(id)};
    VEC_PUSH(hosted->exchanges, exchange);
    timer_stop(&hosted->ending);
    visit_defer(visit, left, exchange);
    return exchange;
}

static bool admits_request(struct visit *visit)
{
    size_t count = 0;
    VEC_EACH (hosted, all)
        count += (*hosted)->app == visit->app ? (*hosted)->exchanges.count : 0;
    if (count >= MOST_REQUESTS)
        visit_fail(visit, 429, "the limit is %d open MCP requests for each app", MOST_REQUESTS);
    return count < MOST_REQUESTS;
}

void hosted_take(struct hosted *hosted, struct visit *visit, cJSON *message)
{
    const cJSON *id = json_get(message, "id");
    if (rpc_kind_of(message) != RPC_REQUEST) {
        serve_take(hosted->session, message);
        visit_reply(visit, 202, NULL, NULL, 0);
        rest(hosted);
        return;
    }
    if (exchange_about(hosted, id)) {
        visit_json(visit, 400, rpc_id_in_use(id));
    } else if (admits_request(visit)) {
        struct exchange *exchange = attend(hosted, visit, id);
        exchange->listens = text_same(json_text(message, "method"), "subscriptions/listen");
        if (takes_streams(exchange))
            timer_start(&exchange->silence, SILENCE_MS, begin_stream, exchange);
        serve_take(hosted->session, message);
        return;
    }
    cJSON_Delete(message);
}

void hosted_listen(struct hosted *hosted, struct visit *visit)
{
    struct exchange *exchange = exchange_about(hosted, NULL);
    if (exchange)
        end_stream(exchange);
    exchange = attend(hosted, visit, NULL);
    exchange->listens = true;
    begin_stream(exchange);
}

void hosted_close(struct hosted *hosted, const char *reason)
{
    serve_close(hosted->session, reason);
    while (hosted->exchanges.count)
        end_stream(VEC_LAST(hosted->exchanges));
    timer_stop(&hosted->ending);
    VEC_DROP(all, hosted);
    VEC_FREE(hosted->exchanges);
    free(hosted);
}

static void close_the_unpublished(void *context)
{
    for (size_t i = all.count; i--;)
        if (!publish_is_offered(all.at[i]->toolbank, all.at[i]->app))
            hosted_close(all.at[i], "these tools are no longer on offer");
}

static void docs_changed(void *context)
{
    static struct timer soon;
    if (all.count)
        timer_start(&soon, 0, close_the_unpublished, NULL);
}

/* Many clients never end a session, so the one that has been idle longest gives way. */
static bool make_room(const struct doc *app)
{
    size_t count = 0;
    struct hosted *idlest = NULL;
    VEC_EACH (each, all) {
        struct hosted *hosted = *each;
        if (hosted->app != app || !hosted->greeted)
            continue;
        count++;
        if (hosted->ending.armed && (!idlest || hosted->ending.due < idlest->ending.due))
            idlest = hosted;
    }
    if (count >= MOST_SESSIONS && idlest)
        end(idlest);
    return count < MOST_SESSIONS || idlest;
}

struct hosted *hosted_open(struct visit *visit, struct doc *toolbank, bool lasting)
{
    static const struct serve_events events = {.send = notify, .answer = answer};
    static bool observing;
    if (!observing)
        docs_observe(docs_changed, NULL);
    observing = true;
    if (lasting && !make_room(visit->app)) {
        visit_fail(visit, 429, "the limit is %d MCP sessions in use for each app", MOST_SESSIONS);
        return NULL;
    }
    AUTO_JSON cJSON *choice = publish_choice_of(toolbank);
    struct session *session = serve_open(app_caller(visit->app), choice, NULL);
    if (!session) {
        visit_absent(visit);
        return NULL;
    }
    struct hosted *hosted = xmalloc(sizeof *hosted);
    *hosted = (struct hosted){session, visit->app, toolbank};
    if (lasting) {
        id_new(hosted->id);
        id_new(hosted->id + strlen(hosted->id));
    }
    serve_attach(session, &events, hosted);
    VEC_PUSH(all, hosted);
    rest(hosted);
    return hosted;
}

struct hosted *hosted_find(const char *id, const struct doc *app, const struct doc *toolbank)
{
    VEC_EACH (hosted, all)
        if ((*hosted)->greeted && (*hosted)->app == app && (*hosted)->toolbank == toolbank &&
            text_same((*hosted)->id, id))
            return *hosted;
    return NULL;
}
