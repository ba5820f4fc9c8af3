/* Asking a server for its tools, page by page. */
#pragma once

#include "capabilities/mcp/client/session.h"

/* All zeros is idle. */
struct listing {
    struct client_session *session;
    /* Takes `tools`, [{name, description, parameters}]; without them, `failure` says why. */
    void (*done)(void *context, cJSON *tools, const char *failure);
    void *context;
    int64_t due; /* on the loop's clock */
    /* For `done` to read: how many tools were unusable, and why the first was. */
    size_t left_out;
    struct error reason;

    /* Private. */
    struct request *request;
    cJSON *tools;
    size_t pages, bytes, count;
};

/* Set the first four fields first. */
void listing_start(struct listing *listing);
/* Makes no callback. */
void listing_stop(struct listing *listing);

static inline bool listing_is_running(const struct listing *listing)
{
    return listing->tools;
}
