#include "core/providers/exchange.h"

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/net/url.h"
#include "core/providers/dialect.h"
#include "core/providers/fetch.h"
#include "core/providers/history.h"
#include "core/providers/model_names.h"

/* After the last event, the response gets this long to end, which saves its connection. */
enum { CLOSING_MS = 250 };
enum { MOST_FOLLOW_UPS = 16 };

struct exchange {
    struct endpoint *endpoint;
    char *path, *body;
    const struct exchange_events *events;
    void *context;
    struct reading reading;
    struct fetch *fetch;
    struct timer timer;
    int retries, follow_ups;
    struct usage earlier; /* of the requests that paused */

    /* The request, repaired, and what it points to. */
    struct request request;
    struct history history;
    char *model, *system;
    cJSON *tools, *sampling;
    bool unsigned_only;
};

static struct request over(const struct request *request, const struct history *history)
{
    struct request repaired = *request;
    repaired.model = request->model ? request->model : "";
    repaired.system = request->system ? request->system : "";
    repaired.messages = history->messages.at;
    repaired.message_count = history->messages.count;
    return repaired;
}

cJSON *exchange_body(const struct endpoint *endpoint, const struct request *request)
{
    AUTO_HISTORY struct history history = history_repair(endpoint, request);
    struct request repaired = over(request, &history);
    return endpoint->kind->dialect->body(endpoint, &repaired);
}

static char *chat_path(const struct endpoint *endpoint, const char *model)
{
    const char *path = endpoint->kind->dialect->path, *slot = strstr(path, "{model}");
    if (!slot)
        return xstrdup(path);
    AUTO_FREE char *escaped = url_escaped("", model_unlisted(model ? model : ""));
    return xformat("%.*s%s%s", (int)(slot - path), path, escaped, slot + strlen("{model}"));
}

cJSON *exchange_describe(const struct endpoint *endpoint, const struct request *request)
{
    AUTO_FREE char *path = chat_path(endpoint, request->model);
    cJSON *json = fetch_describe((struct fetch_request){endpoint, path, .body = ""});
    json_set(json, "body", exchange_body(endpoint, request));
    return json;
}

void exchange_cancel(struct exchange *exchange)
{
    if (!exchange)
        return;
    if (exchange->follow_ups)
        usage_add(&exchange->reading.reply->usage, exchange->earlier);
    timer_stop(&exchange->timer);
    fetch_cancel(exchange->fetch);
    reading_free(&exchange->reading);
    endpoint_free(exchange->endpoint);
    history_free(&exchange->history);
    cJSON_Delete(exchange->tools);
    cJSON_Delete(exchange->sampling);
    free(exchange->model);
    free(exchange->system);
    free(exchange->path);
    free(exchange->body);
    free(exchange);
}

/* Makes the body from `request`, which may be the exchange's own. */
static void prepare(struct exchange *exchange, const struct request *request)
{
    struct history history = history_repair(exchange->endpoint, request);
    history_free(&exchange->history);
    exchange->history = history;
    exchange->request = over(&exchange->request, &history);
    AUTO_JSON cJSON *body =
        exchange->endpoint->kind->dialect->body(exchange->endpoint, &exchange->request);
    free(exchange->body);
    exchange->body = json_print(body);
}

/* A key or a gateway can change unseen. Repaired messages are nobody's own, and lose signatures. */
static bool drop_signatures(struct exchange *exchange)
{
    if (exchange->unsigned_only || exchange->follow_ups)
        return false;
    exchange->unsigned_only = true;
    AUTO_FREE char *refused = xstrdup(exchange->body);
    prepare(exchange, &exchange->request);
    return !text_same(refused, exchange->body);
}

/* Whether the reading calls for another request, which is then ready to send. */
static bool follow_up(struct exchange *exchange)
{
    const struct reading *reading = &exchange->reading;
    bool refused = reading->failed && !reading->additions;
    if (refused && reading->problem.bad_signature)
        return drop_signatures(exchange);
    bool wanted =
        reading->failed ? refused && reading->problem.fault == FAULT_TOO_LONG : reading->paused;
    if (!wanted || !reading->dialect->follow || exchange->follow_ups == MOST_FOLLOW_UPS)
        return false;
    AUTO_JSON cJSON *body = json_parse(exchange->body, NULL);
    if (!body || !reading->dialect->follow(body, &exchange->request, reading))
        return false;
    free(exchange->body);
    exchange->body = json_print(body);
    exchange->follow_ups++;
    usage_add(&exchange->earlier, reading->reply->usage);
    reading->reply->usage = (struct usage){0};
    return true;
}

static void attempt(void *context);

static void report(void *context)
{
    struct exchange *exchange = context;
    struct reading *reading = &exchange->reading;
    if (follow_up(exchange)) {
        attempt(exchange);
        return;
    }
    if (reading->paused)
        reading_stop(reading, STOP_EARLY, "it kept pausing");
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
        bool moot = reading->problem.fault == FAULT_NO_TOOLS && !json_first(exchange->tools);
        reading->reply->fault = moot ? FAULT_OTHER : reading->problem.fault;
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
    reading->most_tokens = json_long(exchange->sampling, "max_tokens", 0);
    reading->binding = *exchange->history.binding ? exchange->history.binding : NULL;
    struct fetch_request request = {exchange->endpoint, exchange->path, exchange->body};
    exchange->fetch = fetch_start(request, &events, exchange);
}

struct exchange *exchange_start(const struct endpoint *endpoint, const struct request *request,
                                struct message *reply, const struct exchange_events *events,
                                void *context)
{
    struct exchange *exchange = xmalloc(sizeof *exchange);
    *exchange = (struct exchange){
        .endpoint = endpoint_copy(endpoint),
        .path = chat_path(endpoint, request->model),
        .events = events,
        .context = context,
        .reading.reply = reply,
        .tools = json_copy(request->tools),
        .sampling = json_copy(request->sampling),
    };
    xreplace(&exchange->model, request->model);
    xreplace(&exchange->system, request->system);
    exchange->request = (struct request){exchange->model,
                                         exchange->system,
                                         exchange->tools,
                                         exchange->sampling,
                                         .context = request->context,
                                         .output = request->output};
    prepare(exchange, request);
    attempt(exchange);
    return exchange;
}
