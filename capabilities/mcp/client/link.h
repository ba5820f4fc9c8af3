/* Carries JSON-RPC messages to a server and back, over stdio or Streamable HTTP. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

enum link_fault {
    LINK_BARRED,  /* the server is out of reach, or will not let us in */
    LINK_REFUSED, /* it turned this request down */
    LINK_EXPIRED, /* it no longer knows our session, and did nothing */
    LINK_BROKEN,  /* it took the request, and the answer was lost */
};

/* They come from the loop, and only `closed` may close the link. */
struct link_events {
    void (*message)(void *context, const cJSON *message);
    /* No response will come to that request. With an id of 0, to any of them. */
    void (*unanswered)(void *context, long id, enum link_fault fault, const char *why);
    /* The server's process has gone. */
    void (*closed)(void *context, const char *why);
};

struct link {
    const struct link_ops *ops;
    const struct link_events *events;
    void *context;
    char revision[16]; /* of MCP: set by the owner, and emptied when the session expires */
};

/* stdio has none of the optional ones but `explain`. */
struct link_ops {
    /* `schema` is that of a called tool's arguments, or NULL. */
    void (*send)(struct link *link, const cJSON *message, const cJSON *schema);
    void (*close)(struct link *link);
    /* Optional. That request is over, answered or not. */
    void (*forget)(struct link *link, long id);
    /* Optional. Opens the legacy era's stream of notifications, which ends as request `id`. */
    void (*listen)(struct link *link, long id);
    /* Optional. Adds to a failure what else the server has said. */
    void (*explain)(struct link *link, struct error *failure);
};

/* `service` is a body. NULL, with the reason, if nothing could be started. */
struct link *link_open(const cJSON *service, const struct link_events *events, void *context,
                       struct error *err);
/* Before exit: gives HTTP servers a moment to hear that their sessions are over. */
void links_end(void);

/* For the two kinds of link. */
struct link *link_open_stdio(const cJSON *service, struct error *err);
struct link *link_open_http(const cJSON *service, struct error *err);
/* May run on a worker, and should for LINK_LONG bytes or more. */
enum { LINK_LONG = 128 << 10 };
cJSON *link_parse(const char *bytes, size_t length, struct error *err);
/* Takes what that gave, and hands on a message, or a batch. Fails on anything else. */
bool link_deliver(struct link *link, cJSON *parsed, struct error *err);
/* Appends the end of a server's own words, on one line and without any key. */
void link_quote(struct error *failure, const struct buf *words);
