/* One request to a model and its streamed reply, whatever the dialect. */
#pragma once

#include "core/chat/message.h"
#include "core/providers/endpoint.h"

struct request {
    const char *model;
    const char *system;    /* may be empty */
    const cJSON *tools;    /* [{name, description, parameters}], with names valid on any wire */
    const cJSON *sampling; /* an object that may have temperature, top_p and max_tokens */
    struct message *const *messages; /* oldest first, as stored: unanswered calls and all */
    size_t message_count;
    long context, output; /* the model's limits in tokens, or 0 where they are unknown */
};

/* Callbacks come from the loop, never from inside exchange_start. */
struct exchange_events {
    /* The reply grew. The callback may cancel the exchange. */
    void (*grew)(void *context);
    /*
     * The last callback; the exchange is already gone. `failure` is NULL when the reply reached
     * its proper end, and then every call part has a unique id, a tool name and arguments.
     */
    void (*ended)(void *context, const struct error *failure);
    /* Optional. Nothing has arrived, and it tries again in `wait_ms`. The callback may cancel. */
    void (*waiting)(void *context, const struct error *reason, int64_t wait_ms);
};

struct exchange;

/*
 * The body that exchange_start sends first. It depends on nothing but the arguments. A paused
 * reply, a refused signature or too small a window on Ollama leads to an amended one.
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
