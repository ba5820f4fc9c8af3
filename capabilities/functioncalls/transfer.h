/*
 * An HTTP request made for a call, with its limits and its redirects. Cancelling the call ends it,
 * and a failure ends the call. A private address that nobody agreed to holds the call first.
 */
#pragma once

#include "capabilities/call.h"

struct outgoing {
    char *method, *url;
    cJSON *headers;
    char *body; /* NULL for none */
};

void outgoing_free(struct outgoing *request);
#define AUTO_OUTGOING __attribute__((cleanup(outgoing_free)))

struct received {
    char *url; /* after redirects */
    long status;
    char *type; /* its Content-Type, or NULL */
    struct buf body;
    bool cut; /* there was more than `max_bytes` */
};

struct transfer_terms {
    int64_t limit_ms; /* for all hops, and not counting holds */
    size_t max_bytes;
    bool may_be_private; /* the first address; never a redirect */
    const char *key;     /* which the request carries, or NULL */
    /* Whatever the status. It must finish the call, or defer it anew. */
    void (*done)(struct call *call, const struct received *received);
};

/* Defers the call, and takes what is in `request`. */
void transfer_start(struct call *call, struct outgoing *request, struct transfer_terms terms);
/* Refuses the call with the status and the start of the body, unless the status is 2xx. */
bool transfer_refuse_status(struct call *call, const struct received *received);
