#include "core/providers/exchange.h"

#include "core/loop/loop.h"
#include "core/providers/dialect.h"
#include "core/providers/fetch.h"
#include "core/providers/history.h"

/* After the last event, the response gets this long to end, which saves its connection. */
enum { CLOSING_MS = 250 };

struct exchange {
    struct endpoint *endpoint;
    char *path, *body;
    const struct exchange_events *events;
    void *context;
    struct reading reading;
    struct fetch *fetch;
    struct timer timer;
    int retries;
};

cJSON *exchange_body(const struct endpoint *endpoint, const struct request *request)
{
    AUTO_HISTORY struct history history = history_repair(endpoint->name, request);
    struct request repaired = *request;
    repaired.messages = history.messages.at;
    repaired.message_count = history.messages.count;
    return endpoint->kind->dialect->body(endpoint, &repaired);
}

cJSON *exchange_describe(const struct endpoint *endpoint, const struct request *request)
{
    AUTO_BUF struct buf path = {0};
    endpoint->kind->dialect->path(&path, request->model);
    cJSON *json = fetch_describe((struct fetch_request){endpoint, path.data, .body = ""});
    json_set(json, "body", exchange_body(endpoint, request));
    return json;
}

void exchange_cancel(struct exchange *exchange)
{
    if (!exchange)
        return;
    timer_stop(&exchange->timer);
    fetch_cancel(exchange->fetch);
    reading_free(&exchange->reading);
    endpoint_free(exchange->endpoint);
    free(exchange->path);
    free(exchange->body);
    free(exchange);
}

static void attempt(void *context);

static void report(void *context)
{
    struct exchange *exchange = context;
    const struct reading *reading = &exchange->reading;
    const struct exchange_events *events = exchange->events;
    void *listener = exchange->context;
    bool failed = reading->failed;
    struct error failure;
    int64_t wait = -1;
    if (failed)
        fetch_explain(exchange->endpoint, &reading->problem, &failure);
    if (failed && !reading->additions)
        wait = problem_retry_after(&reading->problem, exchange->retries++);
    if (wait < 0) {
        exchange_cancel(exchange);
        events->ended(listener, failed ? &failure : NULL);
        return;
    }
    timer_start(&exchange->timer, wait, attempt, exchange);
    if (events->waiting)
        events->waiting(listener, &failure, wait);
}

/* The last thing that a callback does, since the listener may cancel. */
static void announce_growth(struct exchange *exchange, size_t before)
{
    if (exchange->reading.additions != before && exchange->events->grew)
        exchange->events->grew(exchange->context);
}

static void on_ended(void *context, const struct problem *problem)
{
    struct exchange *exchange = context;
    size_t before = exchange->reading.additions;
    exchange->fetch = NULL;
    reading_end(&exchange->reading, problem);
    timer_start(&exchange->timer, 0, report, exchange);
    announce_growth(exchange, before);
}

static void hang_up(void *context)
{
    struct exchange *exchange = context;
    fetch_cancel(exchange->fetch);
    on_ended(exchange, NULL);
}

static void on_body(void *context, const char *bytes, size_t length)
{
    struct exchange *exchange = context;
    size_t before = exchange->reading.additions;
    reading_feed(&exchange->reading, bytes, length);
    if (exchange->reading.closed && !exchange->timer.armed)
        timer_start(&exchange->timer, CLOSING_MS, hang_up, exchange);
    announce_growth(exchange, before);
}

static void attempt(void *context)
{
    static const struct fetch_events events = {on_body, on_ended};
    struct exchange *exchange = context;
    struct reading *reading = &exchange->reading;
    reading_free(reading);
    reading_start(reading, exchange->endpoint->kind->dialect, reading->reply);
    struct fetch_request request = {exchange->endpoint, exchange->path, exchange->body};
    exchange->fetch = fetch_start(request, &events, exchange);
}

struct exchange *exchange_start(const struct endpoint *endpoint, const struct request *request,
                                struct message *reply, const struct exchange_events *events,
                                void *context)
{
    AUTO_JSON cJSON *body = exchange_body(endpoint, request);
    struct buf path = {0};
    endpoint->kind->dialect->path(&path, request->model);
    struct exchange *exchange = xmalloc(sizeof *exchange);
    *exchange = (struct exchange){
        .endpoint = endpoint_copy(endpoint),
        .path = buf_take(&path),
        .body = json_print(body),
        .events = events,
        .context = context,
        .reading.reply = reply,
    };
    attempt(exchange);
    return exchange;
}
