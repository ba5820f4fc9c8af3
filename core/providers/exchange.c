#include "core/providers/exchange.h"

#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/net/url.h"
#include "core/providers/dialect.h"
#include "core/providers/fetch.h"
#include "core/providers/history.h"
#include "core/providers/intake.h"
#include "core/providers/model_names.h"

/* After the last event, the response gets this long to end, which saves its connection. */
enum { CLOSING_MS = 250 };
enum { MOST_FOLLOW_UPS = 16 };

struct exchange {
    struct endpoint *endpoint;
    char *path, *body;
    size_t body_length; /* as first prepared */
    const struct exchange_events *events;
    void *context;
    struct message *reply;
    struct intake *intake; /* of the latest attempt */
    size_t announced;      /* of its additions */
    struct fetch *fetch;
    struct timer timer;
    int retries, follow_ups;
    struct usage earlier; /* of the requests that paused */

    struct request request; /* a copy, whose messages give way to the repaired ones */
    char binding[HISTORY_BINDING_SIZE];
    bool unsigned_only;
    bool preparing, abandoned; /* the worker has it; it was cancelled meanwhile */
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

static void free_rest(void *context)
{
    struct exchange *exchange = context;
    endpoint_free(exchange->endpoint);
    request_free(&exchange->request);
    free(exchange->path);
    free(exchange->body);
    free(exchange);
}

static void freed(void *context)
{
}

static void release(struct exchange *exchange)
{
    enum { SLOW_TO_FREE = 4 << 20 };
    intake_free(exchange->intake);
    if (exchange->body_length > SLOW_TO_FREE)
        worker_run(free_rest, freed, exchange);
    else
        free_rest(exchange);
}

void exchange_cancel(struct exchange *exchange)
{
    if (!exchange)
        return;
    if (exchange->follow_ups)
        usage_add(&exchange->reply->usage, exchange->earlier);
    timer_stop(&exchange->timer);
    fetch_cancel(exchange->fetch);
    exchange->abandoned = true;
    if (!exchange->preparing)
        release(exchange);
}

/* Repairs the request and makes its body. It may run on the worker. */
static void prepare(void *context)
{
    struct exchange *exchange = context;
    struct request *request = &exchange->request;
    struct history history = history_repair(exchange->endpoint, request);
    messages_free(&(struct messages){(struct message **)request->messages, request->message_count});
    *request = over(request, &history);
    memcpy(exchange->binding, history.binding, sizeof history.binding);
    AUTO_JSON cJSON *body = exchange->endpoint->kind->dialect->body(exchange->endpoint, request);
    free(exchange->body);
    exchange->body = json_print(body);
    exchange->body_length = strlen(exchange->body);
}

static void announce_amendment(const struct exchange *exchange, const char *how)
{
    if (exchange->events->amended)
        exchange->events->amended(exchange->context, how);
}

/* A key or a gateway can change unseen. Repaired messages are nobody's own, and lose signatures. */
static bool drop_signatures(struct exchange *exchange)
{
    if (exchange->unsigned_only || exchange->follow_ups)
        return false;
    exchange->unsigned_only = true;
    AUTO_FREE char *refused = xstrdup(exchange->body);
    prepare(exchange);
    if (text_same(refused, exchange->body))
        return false;
    announce_amendment(exchange, "without its signed thinking, which the server refused");
    return true;
}

/* Whether the reading calls for another request, which is then ready to send. */
static bool follow_up(struct exchange *exchange)
{
    const struct reading *reading = intake_reading(exchange->intake);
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
    announce_amendment(exchange, reading->failed ? "with twice the window, since it did not fit"
                                                 : "to go on with a reply that had paused");
    return true;
}

static void attempt(void *context);

static void report(void *context)
{
    struct exchange *exchange = context;
    struct reading *reading = intake_reading(exchange->intake);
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
        bool moot =
            reading->problem.fault == FAULT_NO_TOOLS && !json_first(exchange->request.tools);
        reading->reply->fault = moot ? FAULT_OTHER : reading->problem.fault;
        exchange_cancel(exchange);
        events->ended(listener, failed ? &failure : NULL);
        return;
    }
    timer_start(&exchange->timer, wait, attempt, exchange);
    if (events->waiting)
        events->waiting(listener, &failure, wait);
}

static void on_ended(void *context, const struct problem *problem)
{
    struct exchange *exchange = context;
    exchange->fetch = NULL;
    timer_stop(&exchange->timer);
    intake_end(exchange->intake, problem);
}

static void hang_up(void *context)
{
    struct exchange *exchange = context;
    fetch_cancel(exchange->fetch);
    on_ended(exchange, NULL);
}

static void on_body(void *context, const char *bytes, size_t length)
{
    const struct exchange *exchange = context;
    intake_feed(exchange->intake, bytes, length);
}

static void on_read(void *context, bool over)
{
    struct exchange *exchange = context;
    const struct reading *reading = intake_reading(exchange->intake);
    if (over)
        timer_start(&exchange->timer, 0, report, exchange);
    else if (reading->closed && !exchange->timer.armed)
        timer_start(&exchange->timer, CLOSING_MS, hang_up, exchange);
    bool grew = reading->additions != exchange->announced;
    exchange->announced = reading->additions;
    /* Last, since the listener may cancel. */
    if (grew && exchange->events->grew)
        exchange->events->grew(exchange->context);
}

static void attempt(void *context)
{
    static const struct fetch_events events = {on_body, on_ended};
    struct exchange *exchange = context;
    intake_free(exchange->intake);
    exchange->intake =
        intake_new(exchange->endpoint->kind->dialect, exchange->reply, on_read, exchange);
    exchange->announced = 0;
    struct reading *reading = intake_reading(exchange->intake);
    reading->most_tokens = json_long(exchange->request.sampling, "max_tokens", 0);
    intake_bind(exchange->intake, exchange->binding);
    struct fetch_request request = {exchange->endpoint, exchange->path, exchange->body};
    exchange->fetch = fetch_start(request, &events, exchange);
}

static void prepared(void *context)
{
    struct exchange *exchange = context;
    exchange->preparing = false;
    if (exchange->abandoned)
        release(exchange);
    else
        attempt(exchange);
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
        .reply = reply,
        .request = request_copy(request),
        .preparing = request_is_heavy(request),
    };
    if (exchange->preparing) {
        worker_run(prepare, prepared, exchange);
    } else {
        prepare(exchange);
        attempt(exchange);
    }
    return exchange;
}
