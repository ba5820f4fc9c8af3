#include "capabilities/functioncalls/transfer.h"

#include <strings.h>

#include "capabilities/functioncalls/outcome.h"
#include "core/base/text.h"
#include "core/net/http.h"
#include "core/net/media.h"
#include "core/net/private.h"
#include "core/net/url.h"
#include "core/providers/secrets.h"

enum { MOST_REDIRECTS = 10 };

struct transfer {
    struct call *call;
    struct outgoing request;
    struct transfer_terms terms;
    char *key;
    int redirects;
    int64_t spent_ms, sent_at;
    struct http *http;
    struct received received;
};

void outgoing_free(struct outgoing *request)
{
    free(request->method);
    free(request->url);
    cJSON_Delete(request->headers);
    free(request->body);
}

static void release(void *context)
{
    AUTO_FREE struct transfer *transfer = context;
    http_cancel(transfer->http);
    outgoing_free(&transfer->request);
    free(transfer->key);
    free(transfer->received.type);
    buf_free(&transfer->received.body);
}

/* Only the host is named, since the rest of an address may hold a key. */
static void refuse(struct transfer *transfer, const char *reason)
{
    struct url url;
    url_parse(transfer->request.url, &url, NULL);
    AUTO_FREE char *refusal = xformat("the request to %s failed: %s", url.host, reason);
    call_finish(transfer->call, refusal);
}

static void end_hop(struct transfer *transfer)
{
    http_cancel(transfer->http);
    transfer->http = NULL;
    timer_stop(&transfer->call->timer);
    transfer->spent_ms += loop_now() - transfer->sent_at;
}

static void send_request(struct transfer *transfer);

static void go_private(struct call *call)
{
    struct transfer *transfer = call->state;
    transfer->terms.may_be_private = true;
    send_request(transfer);
}

static void hold_for_private(struct transfer *transfer)
{
    AUTO_BUF struct buf url = {0};
    buf_put(&url, transfer->request.url);
    secrets_scrub(&url);
    call_hold_again(transfer->call, GUARD_PRIVATE, go_private, "%s %s",
                    transfer->redirects ? "follow a redirect to" : "fetch the private address",
                    url.data);
}

static bool carries_key(const struct transfer *transfer, const char *url)
{
    AUTO_FREE char *escaped = transfer->key ? url_escaped("", transfer->key) : NULL;
    return escaped && (strstr(url, escaped) || strstr(url, transfer->key));
}

static bool only_reads(const struct outgoing *request)
{
    return text_same(request->method, "GET") || text_same(request->method, "HEAD");
}

/* Whatever the operator wrote was meant for the first origin. */
static bool leave_origin(struct transfer *transfer, const char *url, struct error *err)
{
    struct outgoing *request = &transfer->request;
    if (request->body || !only_reads(request))
        return fail(err, "it redirects a %s to another origin, which is not followed",
                    request->method);
    if (carries_key(transfer, url))
        return fail(err, "it redirects to another origin with the key in the address");
    for (cJSON *header = json_first(request->headers), *next; header; header = next) {
        next = header->next;
        if (strcasecmp(header->string, "accept") != 0 || carries_key(transfer, header->valuestring))
            json_remove(request->headers, header);
    }
    return true;
}

static bool aim(struct transfer *transfer, long status, const char *url, struct error *err)
{
    struct outgoing *request = &transfer->request;
    struct url from, to;
    if (++transfer->redirects > MOST_REDIRECTS)
        return fail(err, "it redirects more than %d times", MOST_REDIRECTS);
    if (!url_parse(request->url, &from, err) || !url_parse(url, &to, err))
        return fail_in(err, "its redirect");
    if ((status == 303 && !text_same(request->method, "HEAD")) ||
        (status < 303 && text_same(request->method, "POST"))) {
        xreplace(&request->method, "GET");
        xreplace(&request->body, NULL);
    }
    if (!url_same_origin(&from, &to) && !leave_origin(transfer, url, err))
        return false;
    xreplace(&request->url, url);
    transfer->terms.may_be_private = false;
    return true;
}

static void redirect(struct transfer *transfer, long status, const char *location)
{
    AUTO_FREE char *url = url_resolve(transfer->request.url, location);
    struct error err;
    struct url to;
    if (!aim(transfer, status, url, &err))
        refuse(transfer, err.text);
    else if (url_parse(url, &to, NULL) && private_host(to.host))
        hold_for_private(transfer);
    else
        send_request(transfer);
}

static void deliver(struct transfer *transfer)
{
    transfer->received.url = transfer->request.url;
    call_defer(transfer->call, NULL, NULL);
    transfer->terms.done(transfer->call, &transfer->received);
    release(transfer);
}

static void conclude(struct transfer *transfer, const struct http_response *response)
{
    long status = transfer->received.status = response->status;
    AUTO_FREE char *location = NULL;
    xreplace(&location, json_text(response->headers, "location"));
    xreplace(&transfer->received.type, json_text(response->headers, "content-type"));
    end_hop(transfer);
    if (location && ((status >= 301 && status <= 303) || status == 307 || status == 308))
        redirect(transfer, status, location);
    else
        deliver(transfer);
}

/* Half of a key would not be recognised, and so not scrubbed. */
static void drop_half_key(struct buf *body, const char *key)
{
    for (size_t length = key ? MIN(strlen(key), body->length) : 0; length; length--) {
        if (!memcmp(body->data + body->length - length, key, length)) {
            buf_cut(body, body->length - length);
            return;
        }
    }
}

static void on_body(void *context, const struct http_response *response, const char *bytes,
                    size_t length)
{
    struct transfer *transfer = context;
    struct received *received = &transfer->received;
    size_t room = transfer->terms.max_bytes - received->body.length;
    buf_add(&received->body, bytes, MIN(length, room));
    received->cut = length > room;
    if (!received->cut)
        return;
    drop_half_key(&received->body, transfer->key);
    conclude(transfer, response);
}

static void on_ended(void *context, const struct http_response *response)
{
    struct transfer *transfer = context;
    transfer->http = NULL;
    if (!transfer->redirects &&
        (response->fault == HTTP_UNREACHABLE || response->fault == HTTP_PRIVATE))
        transfer->call->acted = false;
    if (response->fault == HTTP_OK) {
        conclude(transfer, response);
    } else if (response->fault == HTTP_PRIVATE) {
        end_hop(transfer);
        hold_for_private(transfer);
    } else {
        refuse(transfer, response->failure.text);
    }
}

static void time_out(void *context)
{
    struct transfer *transfer = context;
    AUTO_FREE char *reason =
        xformat("no whole answer came within %g seconds", (double)transfer->terms.limit_ms / 1000);
    refuse(transfer, reason);
}

static void send_request(struct transfer *transfer)
{
    static const struct http_events events = {on_body, on_ended};
    const struct outgoing *request = &transfer->request;
    buf_cut(&transfer->received.body, 0);
    transfer->received.cut = false;
    transfer->sent_at = loop_now();
    transfer->call->acted |= !only_reads(request);
    timer_start(&transfer->call->timer, MAX(transfer->terms.limit_ms - transfer->spent_ms, 0),
                time_out, transfer);
    transfer->http =
        http_start(&(struct http_request){request->url, request->headers, request->body,
                                          .method = request->method,
                                          .public_only = !transfer->terms.may_be_private,
                                          .patient = true, .enough = transfer->terms.max_bytes + 1},
                   &events, transfer);
}

void transfer_start(struct call *call, struct outgoing *request, struct transfer_terms terms)
{
    struct transfer *transfer = xmalloc(sizeof *transfer);
    *transfer = (struct transfer){call, *request, terms};
    *request = (struct outgoing){0};
    xreplace(&transfer->key, terms.key);
    call_defer(call, release, transfer);
    send_request(transfer);
}

bool transfer_refuse_status(struct call *call, const struct received *received)
{
    if (received->status / 100 == 2)
        return false;
    AUTO_BUF struct buf text = {0};
    media_text(&text, received->type, buf_text(&received->body), received->body.length);
    struct url url;
    url_parse(received->url, &url, NULL);
    AUTO_FREE char *excerpt = outcome_excerpt(&text, KEEP_START);
    AUTO_FREE char *reason = xformat("%s answered HTTP %ld%s%s", url.host, received->status,
                                     *excerpt ? ": " : "", excerpt);
    call_finish(call, reason);
    return true;
}
