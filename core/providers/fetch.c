#include "core/providers/fetch.h"

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/net/url.h"
#include "core/providers/address.h"
#include "core/providers/dialect.h"
#include "core/providers/key.h"

enum { ERROR_BODY_LIMIT = 64 << 10, ANSWER_SLICE = 4096 };

struct fetch {
    struct fetch_request request;
    const struct fetch_events *events;
    void *context;
    struct timer timer;
    struct key_run *key_run;
    struct http *http;
    struct buf held; /* an error's body, or the answer of a dialect that needs no server */
    size_t served;
};

void fetch_cancel(struct fetch *fetch)
{
    if (!fetch)
        return;
    timer_stop(&fetch->timer);
    key_cancel(fetch->key_run);
    http_cancel(fetch->http);
    buf_free(&fetch->held);
    free(fetch);
}

static void finish(struct fetch *fetch, const struct problem *problem)
{
    const struct fetch_events *events = fetch->events;
    void *context = fetch->context;
    fetch_cancel(fetch);
    events->ended(context, problem);
}

static void refuse(struct fetch *fetch, const char *reason)
{
    struct problem problem;
    problem_set(&problem, "%s", reason);
    finish(fetch, &problem);
}

static void judge(struct fetch *fetch, const struct http_response *response)
{
    if (response->status == 401)
        key_forget(fetch->request.endpoint->key_command);
    struct problem problem;
    bool whole = response->fault == HTTP_OK && response->status / 100 == 2;
    if (!whole)
        problem_from_response(&problem, response, &fetch->held);
    finish(fetch, whole ? NULL : &problem);
}

static void on_body(void *context, const struct http_response *response, const char *bytes,
                    size_t length)
{
    struct fetch *fetch = context;
    if (response->status / 100 == 2) {
        fetch->events->body(fetch->context, bytes, length);
        return;
    }
    buf_add(&fetch->held, bytes, length);
    if (fetch->held.length > ERROR_BODY_LIMIT)
        judge(fetch, response);
}

static void on_ended(void *context, const struct http_response *response)
{
    struct fetch *fetch = context;
    fetch->http = NULL;
    judge(fetch, response);
}

static cJSON *outline(const struct fetch_request *request, const char *key)
{
    const struct endpoint *endpoint = request->endpoint;
    AUTO_FREE char *url = xformat("%s%s", endpoint->base_url, request->path);
    cJSON *json = json_object();
    json_set_text(json, "method", request->body ? "POST" : "GET");
    json_set_text(json, "url", url);
    cJSON *headers = json_object_at(json, "headers");
    if (request->body)
        json_set_text(headers, "Content-Type", "application/json");
    if (endpoint->kind->dialect->headers)
        endpoint->kind->dialect->headers(headers, endpoint, key);
    return json;
}

cJSON *fetch_describe(struct fetch_request request)
{
    const struct endpoint *endpoint = request.endpoint;
    cJSON *json = outline(&request, endpoint->key_env || endpoint->key_command ? "[key]" : NULL);
    /* An address from the environment was never checked, and may hold a password. */
    if (!address_check(endpoint->base_url, NULL))
        json_set(json, "url", cJSON_CreateNull());
    return json;
}

static void send_request(struct fetch *fetch, const char *key)
{
    static const struct http_events events = {on_body, on_ended};
    AUTO_JSON cJSON *json = outline(&fetch->request, key);
    struct http_request request = {json_text(json, "url"), json_get(json, "headers"),
                                   fetch->request.body, fetch->request.limit_ms,
                                   .body_lasts = true};
    fetch->http = http_start(&request, &events, fetch);
}

static void on_key(void *context, const char *key, const char *failure)
{
    struct fetch *fetch = context;
    fetch->key_run = NULL;
    if (failure)
        refuse(fetch, failure);
    else
        send_request(fetch, key);
}

static void serve_answer(void *context)
{
    struct fetch *fetch = context;
    size_t length = MIN(fetch->held.length - fetch->served, ANSWER_SLICE);
    if (!length) {
        finish(fetch, NULL);
        return;
    }
    char slice[ANSWER_SLICE];
    memcpy(slice, fetch->held.data + fetch->served, length);
    fetch->served += length;
    timer_start(&fetch->timer, 0, serve_answer, fetch);
    fetch->events->body(fetch->context, slice, length);
}

static void begin(void *context)
{
    struct fetch *fetch = context;
    const struct endpoint *endpoint = fetch->request.endpoint;
    if (endpoint->kind->dialect->answer) {
        endpoint->kind->dialect->answer(fetch->request.body, &fetch->held);
        serve_answer(fetch);
        return;
    }
    struct error err;
    if (!address_check(endpoint->base_url, &err) || !endpoint_has_key(endpoint, &err)) {
        refuse(fetch, err.text);
        return;
    }
    http_preload();
    AUTO_FREE char *key = key_known(endpoint->key_env, endpoint->key_command);
    if (key || !endpoint->key_command)
        send_request(fetch, key);
    else
        fetch->key_run = key_run(endpoint->key_command, on_key, fetch);
}

struct fetch *fetch_start(struct fetch_request request, const struct fetch_events *events,
                          void *context)
{
    struct fetch *fetch = xmalloc(sizeof *fetch);
    *fetch = (struct fetch){request, events, context};
    timer_start(&fetch->timer, 0, begin, fetch);
    return fetch;
}

void fetch_explain(const struct endpoint *endpoint, const struct problem *problem,
                   struct error *err)
{
    struct url url;
    struct problem told;
    if (!address_check(endpoint->base_url, NULL) || !url_parse(endpoint->base_url, &url, NULL))
        problem_set(&told, "provider \"%s\": %s", endpoint->name, problem->error.text);
    else if (problem->unreachable)
        problem_set(&told, "cannot reach provider \"%s\" at %s: %s; check %s", endpoint->name,
                    endpoint->base_url, problem->error.text,
                    url_is_loopback(&url) ? "that the server is running on that port"
                                          : "the address, the network and any proxy");
    else
        problem_set(&told, "provider \"%s\" at %s: %s", endpoint->name, endpoint->base_url,
                    problem->error.text);
    *err = told.error;
}
