/* One attempt at a request to a provider: its key, its headers, and its failure in plain words. */
#pragma once

#include "core/providers/endpoint.h"
#include "core/providers/problem.h"

/* Callbacks come from the loop, never from inside fetch_start. */
struct fetch_events {
    /* More of a successful response. The callback may cancel the fetch. */
    void (*body)(void *context, const char *bytes, size_t length);
    /* The last callback; the fetch is already gone. `problem` is NULL after a whole response. */
    void (*ended)(void *context, const struct problem *problem);
};

struct fetch_request {
    const struct endpoint *endpoint;
    const char *path;
    const char *body; /* JSON; NULL for a GET */
    int64_t limit_ms; /* 0 for none */
};

struct fetch;

/* {method, url, headers} of what would be sent, with "[key]" for the key. Runs no command. */
cJSON *fetch_describe(struct fetch_request request) ALLOCATES;

/* What the request points to must outlive the fetch. */
struct fetch *fetch_start(struct fetch_request request, const struct fetch_events *events,
                          void *context) ALLOCATES;
/* Ends it without a further callback. Accepts NULL. */
void fetch_cancel(struct fetch *fetch);

/* The problem as the user reads it: which provider, and for one out of reach, what to check. */
void fetch_explain(const struct endpoint *endpoint, const struct problem *problem,
                   struct error *err);
