/* Streamable HTTP: a POST for each message, answered by JSON or by a stream of events. */
#include "capabilities/mcp/client/link.h"

#include "capabilities/mcp/client/mirror.h"
#include "capabilities/mcp/rpc.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/net/frames.h"
#include "core/net/http.h"
#include "core/net/url.h"
#include "core/tools/variables.h"

#define SESSION_HEADER "Mcp-Session-Id"

enum { REFUSAL_BYTES = 8 << 10, MOST_TRANSFERS = 256 };
enum { NOTIFY_MS = 10 * 1000, LINGER_MS = 1000, FAREWELL_MS = 1000 };
enum { RESUME_MS = 1000, SOONEST_RESUME_MS = 100, LATEST_RESUME_MS = 30 * 1000 };

/* An event that a worker is parsing. */
struct parcel {
    struct transfer *transfer; /* NULL once it is not wanted */
    struct buf text;
    cJSON *parsed;
    struct error garbled;
};

struct transfer {
    struct http_link *owner;
    long id;    /* of its request; 0 once that is over, and for what expects no answer */
    char *body; /* NULL for a GET */
    cJSON *headers;
    bool waits;     /* it is not yet sent */
    bool leads;     /* later ones must wait for it, or they could overtake it */
    bool listens;   /* it only carries notifications */
    bool reporting; /* we are inside one of its callbacks */
    struct http *http;
    struct frames frames;
    struct buf refusal;
    struct error garbled;
    struct parcel *parcel;
    struct error end; /* how the reply ended, once it has */
    struct timer timer;
};

struct http_link {
    struct link link;
    char *url, *session;
    cJSON *headers;
    VEC(struct transfer *) transfers;
    struct timer farewell;
    struct http *goodbye;
};

static VEC(struct http_link *) leaving;
static bool all_left;

static void launch(void *context);
static void conclude(struct transfer *transfer);

static void transfer_free(struct transfer *transfer)
{
    if (transfer->parcel)
        transfer->parcel->transfer = NULL;
    timer_stop(&transfer->timer);
    http_cancel(transfer->http);
    frames_free(&transfer->frames);
    buf_free(&transfer->refusal);
    cJSON_Delete(transfer->headers);
    free(transfer->body);
    free(transfer);
}

static void launch_waiting(struct http_link *owner)
{
    VEC_EACH (transfer, owner->transfers) {
        if ((*transfer)->waits)
            launch(*transfer);
        if ((*transfer)->leads)
            return;
    }
}

static void drop(void *context)
{
    struct transfer *transfer = context;
    struct http_link *owner = transfer->owner;
    VEC_DROP(owner->transfers, transfer);
    transfer_free(transfer);
    launch_waiting(owner);
}

static void deliver(struct transfer *transfer, const char *data, size_t length)
{
    link_deliver(&transfer->owner->link, link_parse(data, length, &transfer->garbled),
                 &transfer->garbled);
}

/* What follows a long event must not overtake it. That is rare, so the loop does the work again. */
static void catch_up(struct transfer *transfer)
{
    struct parcel *parcel = transfer->parcel;
    if (!parcel)
        return;
    parcel->transfer = NULL;
    transfer->parcel = NULL;
    deliver(transfer, parcel->text.data, parcel->text.length);
}

static void give_up(struct transfer *transfer, enum link_fault fault, const char *why)
{
    struct link *link = &transfer->owner->link;
    catch_up(transfer);
    if (transfer->id)
        link->events->unanswered(link->context, transfer->id, fault, why);
    drop(transfer);
}

static void parse(void *context)
{
    struct parcel *parcel = context;
    parcel->parsed = link_parse(parcel->text.data, parcel->text.length, &parcel->garbled);
}

static void parsed(void *context)
{
    AUTO_FREE struct parcel *parcel = context;
    struct transfer *transfer = parcel->transfer;
    buf_free(&parcel->text);
    if (!transfer) {
        cJSON_Delete(parcel->parsed);
        return;
    }
    transfer->parcel = NULL;
    transfer->reporting = true;
    if (!link_deliver(&transfer->owner->link, parcel->parsed, &parcel->garbled))
        transfer->garbled = parcel->garbled;
    if (transfer->http)
        transfer->reporting = false;
    else
        conclude(transfer);
}

static void take_event(void *context, const char *name, const char *data, size_t length)
{
    struct transfer *transfer = context;
    catch_up(transfer);
    if (length < LINK_LONG) {
        deliver(transfer, data, length);
        return;
    }
    transfer->parcel = xmalloc(sizeof *transfer->parcel);
    *transfer->parcel = (struct parcel){transfer};
    buf_add(&transfer->parcel->text, data, length);
    worker_run(parse, parsed, transfer->parcel);
}

static bool is_success(const struct http_response *response)
{
    return response->status / 100 == 2;
}

static void take_body(void *context, const struct http_response *response, const char *bytes,
                      size_t length)
{
    struct transfer *transfer = context;
    struct http_link *owner = transfer->owner;
    if (!is_success(response)) {
        buf_add(&transfer->refusal, bytes, MIN(length, REFUSAL_BYTES - transfer->refusal.length));
        return;
    }
    /* Only `initialize` is sent with no revision agreed. */
    if (!*owner->link.revision && transfer->id && !transfer->listens)
        xreplace(&owner->session, json_text(response->headers, "mcp-session-id"));
    struct error err;
    transfer->reporting = true;
    if (frames_feed(&transfer->frames, bytes, length, &err))
        transfer->reporting = false;
    else
        give_up(transfer, LINK_BROKEN, err.text);
}

/* A refusal's JSON-RPC error often has no id, but can only be about this request. */
static bool pass_on_error(struct transfer *transfer)
{
    AUTO_JSON cJSON *message =
        json_parse_bytes(buf_text(&transfer->refusal), transfer->refusal.length, NULL);
    if (!json_text(json_get(message, "error"), "message") || rpc_kind_of(message) != RPC_RESPONSE)
        return false;
    json_set_number(message, "id", (double)transfer->id);
    struct link *link = &transfer->owner->link;
    link->events->message(link->context, message);
    drop(transfer);
    return true;
}

/* The protocol says 404, but servers made from the official examples say 400. */
static bool has_expired(const struct transfer *transfer, long status)
{
    return json_get(transfer->headers, SESSION_HEADER) && !transfer->listens && transfer->body &&
           (status == 404 || (status == 400 && strstr(buf_text(&transfer->refusal), "ession")));
}

static const char *hint_for(long status)
{
    if (status / 100 == 3)
        return ", a redirect, which is never followed; give the final address as url";
    if (status == 401 || status == 403)
        return "; name a key in headers, as in Authorization: Bearer ${TOKEN} (there is no OAuth)";
    return status == 404 || status == 405 ? "; the url must be its Streamable HTTP one, often /mcp"
                                          : "";
}

static void take_refusal(struct transfer *transfer, long status)
{
    struct http_link *owner = transfer->owner;
    /* A 403 may be about one tool alone. */
    bool barred = status == 401 || status / 100 == 3;
    if (transfer->id && has_expired(transfer, status)) {
        if (text_same(owner->session, json_text(transfer->headers, SESSION_HEADER))) {
            xreplace(&owner->session, NULL);
            *owner->link.revision = '\0';
        }
        give_up(transfer, LINK_EXPIRED, "the server keeps forgetting the session");
        return;
    }
    if (!barred && pass_on_error(transfer))
        return;
    struct error why;
    error_set(&why, "the server answered HTTP %ld%s", status, hint_for(status));
    if (transfer->refusal.length < REFUSAL_BYTES && *buf_text(&transfer->refusal) != '<')
        link_quote(&why, &transfer->refusal);
    give_up(transfer, barred ? LINK_BARRED : LINK_REFUSED, why.text);
}

/* A legacy server may close a stream early, and expect to be asked for the rest. */
static void resume_later(struct transfer *transfer)
{
    struct frames *frames = &transfer->frames;
    struct frames fresh = {take_event, transfer, .retry_ms = frames->retry_ms};
    buf_put(&fresh.last_id, frames->last_id.data);
    frames_free(frames);
    *frames = fresh;
    xreplace(&transfer->body, NULL);
    json_set_text(transfer->headers, "Last-Event-ID", frames->last_id.data);
    long wait = frames->retry_ms ? frames->retry_ms : RESUME_MS;
    transfer->reporting = false;
    timer_start(&transfer->timer, CLAMP(wait, SOONEST_RESUME_MS, LATEST_RESUME_MS), launch,
                transfer);
}

/* The reply has ended, and all of it has been delivered. */
static void conclude(struct transfer *transfer)
{
    if (transfer->id && !transfer->listens && transfer->frames.last_id.length &&
        mcp_is_legacy(transfer->owner->link.revision)) {
        resume_later(transfer);
    } else if (*transfer->garbled.text) {
        error_prefix(&transfer->garbled, "the server's answer cannot be read");
        give_up(transfer, LINK_BROKEN, transfer->garbled.text);
    } else {
        give_up(transfer, LINK_BROKEN, transfer->end.text);
    }
}

static void take_end(void *context, const struct http_response *response)
{
    struct transfer *transfer = context;
    transfer->http = NULL;
    transfer->reporting = true;
    if (!response->status) {
        struct error why;
        bool lost = response->fault == HTTP_BROKEN;
        error_set(&why, "%s%s", lost ? "" : "cannot reach the server: ", response->failure.text);
        give_up(transfer, lost ? LINK_BROKEN : LINK_BARRED, why.text);
        return;
    }
    if (!is_success(response)) {
        take_refusal(transfer, response->status);
        return;
    }
    frames_end(&transfer->frames);
    error_set(&transfer->end, "%s",
              response->fault ? response->failure.text : "the server's reply held no answer");
    if (!transfer->parcel)
        conclude(transfer);
}

static void launch(void *context)
{
    static const struct http_events events = {take_body, take_end};
    struct transfer *transfer = context;
    transfer->waits = false;
    json_set_text(transfer->headers, "Content-Type", transfer->body ? "application/json" : NULL);
    json_set_text(transfer->headers, "Accept",
                  transfer->body ? "application/json, text/event-stream" : "text/event-stream");
    struct http_request request = {.url = transfer->owner->url,
                                   .headers = transfer->headers,
                                   .body = transfer->body,
                                   .limit_ms = transfer->id ? 0 : NOTIFY_MS,
                                   .patient = true};
    transfer->http = http_start(&request, &events, transfer);
}

static cJSON *session_headers(const struct http_link *owner)
{
    cJSON *headers = json_copy(owner->headers);
    if (*owner->link.revision)
        json_set_text(headers, "MCP-Protocol-Version", owner->link.revision);
    json_set_text(headers, SESSION_HEADER, owner->session);
    return headers;
}

static struct transfer *add_transfer(struct http_link *owner, long id)
{
    struct transfer *transfer = xmalloc(sizeof *transfer);
    *transfer = (struct transfer){owner, id, .headers = session_headers(owner), .waits = true,
                                  .frames = {take_event, transfer}};
    VEC_PUSH(owner->transfers, transfer);
    return transfer;
}

static void post(struct link *link, const cJSON *message, const cJSON *schema)
{
    struct http_link *owner = (struct http_link *)link;
    enum rpc_kind kind = rpc_kind_of(message);
    /* A flood of pings must not use up our descriptors. */
    if (kind == RPC_RESPONSE && owner->transfers.count >= MOST_TRANSFERS)
        return;
    struct transfer *transfer =
        add_transfer(owner, kind == RPC_REQUEST ? json_long(message, "id", 0) : 0);
    transfer->body = json_print(message);
    transfer->leads = text_same(json_text(message, "method"), "notifications/initialized");
    if (text_same(link->revision, MCP_MODERN))
        mirror_add(transfer->headers, message, schema);
    launch_waiting(owner);
}

static void open_stream(struct link *link, long id)
{
    add_transfer((struct http_link *)link, id)->listens = true;
    launch_waiting((struct http_link *)link);
}

/* A stream that has just answered is left to end, which keeps its connection for the next. */
static void forget(struct link *link, long id)
{
    VEC_EACH (transfer, ((struct http_link *)link)->transfers) {
        if ((*transfer)->id != id)
            continue;
        (*transfer)->id = 0;
        if ((*transfer)->reporting)
            timer_start(&(*transfer)->timer, LINGER_MS, drop, *transfer);
        else
            drop(*transfer);
        return;
    }
}

/* Ending a session */

static void link_free(struct http_link *owner)
{
    VEC_DROP(leaving, owner);
    all_left = !leaving.count;
    cJSON_Delete(owner->headers);
    free(owner->url);
    free(owner->session);
    free(owner);
}

static void ignore_body(void *context, const struct http_response *response, const char *bytes,
                        size_t length)
{
}

static void has_left(void *context, const struct http_response *response)
{
    link_free(context);
}

static void say_goodbye(void *context)
{
    static const struct http_events events = {ignore_body, has_left};
    struct http_link *owner = context;
    AUTO_JSON cJSON *headers = session_headers(owner);
    http_cancel(owner->goodbye);
    struct http_request request = {
        .url = owner->url, .headers = headers, .limit_ms = FAREWELL_MS, .method = "DELETE"};
    owner->goodbye = http_start(&request, &events, owner);
}

static void close_link(struct link *link)
{
    struct http_link *owner = (struct http_link *)link;
    VEC_FREE_ALL(owner->transfers, transfer_free);
    if (!owner->session) {
        link_free(owner);
        return;
    }
    VEC_PUSH(leaving, owner);
    timer_start(&owner->farewell, 0, say_goodbye, owner);
}

static void stop_waiting(void *context)
{
    all_left = true;
}

void links_end(void)
{
    static struct timer patience;
    if (!leaving.count)
        return;
    /* What else was waiting on the loop belongs to a command that has finished. */
    loop_forget();
    VEC_EACH (owner, leaving)
        say_goodbye(*owner);
    all_left = false;
    timer_start(&patience, FAREWELL_MS, stop_waiting, NULL);
    loop_run(&all_left);
}

static cJSON *read_headers(const cJSON *written, struct error *err)
{
    AUTO_JSON cJSON *headers = json_object();
    JSON_EACH (header, written) {
        AUTO_BUF struct buf value = {0};
        if (!variables_expand(header->valuestring, &value, err))
            return NULL;
        AUTO_FREE char *trimmed = text_trimmed(buf_text(&value));
        json_set_text(headers, header->string, trimmed);
    }
    return json_copy(headers);
}

struct link *link_open_http(const cJSON *service, struct error *err)
{
    static const struct link_ops ops = {post, close_link, forget, open_stream};
    AUTO_BUF struct buf address = {0};
    struct url url;
    if (!variables_expand(json_text_or(service, "url", ""), &address, err) ||
        !url_parse(buf_text(&address), &url, err))
        return NULL;
    cJSON *headers = read_headers(json_get(service, "headers"), err);
    if (!headers)
        return NULL;
    struct http_link *owner = xmalloc(sizeof *owner);
    *owner = (struct http_link){.link.ops = &ops, .url = buf_take(&address), .headers = headers};
    return &owner->link;
}
