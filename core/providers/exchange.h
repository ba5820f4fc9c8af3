/* One request to a model and its streamed reply, whatever the dialect. */
#pragma once

#include "core/providers/endpoint.h"
#include "core/providers/request.h"

/* Callbacks come from the loop, never from inside exchange_start. */
struct exchange_events {
    /* Optional. The reply grew. The callback may cancel the exchange. */
    void (*grew)(void *context);
    /*
     * The last callback; the exchange is already gone. `failure` is NULL when the reply reached
     * its proper end, and then every call part has a unique id, a tool name and arguments.
     */
    void (*ended)(void *context, const struct error *failure);
    /* Optional. Nothing has arrived, and it tries again in `wait_ms`. The callback may cancel. */
    void (*waiting)(void *context, const struct error *reason, int64_t wait_ms);
    /* Optional. It is being sent again with a change, which `how` tells. Must not cancel. */
    void (*amended)(void *context, const char *how);
};

struct exchange;

/*
 * The body that exchange_start sends first. It depends on nothing but the arguments, so the worker
 * may make it. A paused reply, a refused signature or too small a window on Ollama leads to an
 * amended one.
 */
cJSON *exchange_body(const struct endpoint *endpoint, const struct request *request) ALLOCATES;
/*
 * The whole request as {method, url, headers, body}, with "[key]" for the key. No key command
 * runs. `url` is null when there is no usable address, as with echo.
 */
cJSON *exchange_describe(const struct endpoint *endpoint, const struct request *request) ALLOCATES;

/*
 * Streams parts and usage into `reply`, which must outlive the exchange. Parts are only added or
 * extended. The endpoint and the request are needed only during this call.
 */
struct exchange *exchange_start(const struct endpoint *endpoint, const struct request *request,
                                struct message *reply, const struct exchange_events *events,
                                void *context);
/* Ends it without a further callback. */
void exchange_cancel(struct exchange *exchange);
