/* What the files of a session share. */
#pragma once

#include "capabilities/mcp/publish.h"
#include "capabilities/mcp/rpc.h"
#include "capabilities/mcp/serve.h"

/* A request that has no answer yet. */
struct ticket {
    struct session *session;
    cJSON *message;
    const cJSON *id, *params;
    const struct method *method;
    bool modern;
    bool cancelled;     /* by its client, which then wants no answer */
    struct timer timer; /* for a list that waits for services, or a call that waits for a yes */
    struct call *call;
    long steps;   /* how often it has reported progress */
    cJSON *marks; /* for a subscription: see serve_changes.c */
};

struct session {
    struct publication publication; /* first, so that its caller leads back here */
    const struct serve_events *events;
    void *context;
    VEC(struct ticket *) tickets;
    bool met;
    cJSON *marks; /* what a legacy client is told of unasked; NULL before `initialize` */
    loop_fn *finished;
    struct timer finishing;
};

typedef void ticket_fn(struct ticket *ticket);

/* Each of these answers the ticket and frees it. They take `result` and `data`. */
void ticket_reply(struct ticket *ticket, cJSON *result);
void ticket_fail(struct ticket *ticket, enum rpc_code code, const char *message, cJSON *data);
/* The text of a parameter. Without one it fails the ticket, and gives NULL. */
const char *ticket_needs(struct ticket *ticket, const char *parameter);
/* Takes `params`. `about` may be NULL. */
void serve_notify(struct session *session, const struct ticket *about, const char *method,
                  cJSON *params);

/* serve_methods.c */
enum { LEGACY = 1, MODERN = 2, BOTH = LEGACY | MODERN };

struct method {
    const char *name;
    ticket_fn *run;
    unsigned eras;
    bool cacheable;
    bool early;             /* it may come before `initialize` */
    enum list_kind listing; /* for a list, with the key of its entries */
    const char *key;
};

/* NULL if there is none. */
const struct method *serve_method(const char *name);

/* serve_calls.c */
ticket_fn serve_call;
void serve_progressed(const struct call *call);

/* serve_changes.c */
ticket_fn serve_listen, serve_subscribe, serve_unsubscribe;
/* From now on, tells a legacy client when any list changes. */
void serve_watch_lists(struct session *session);
/* The client is being given this list, which may be newer than the last that it was told of. */
void serve_listed(struct session *session, enum list_kind listing, const cJSON *entries);
/* Answers a subscription, as its orderly end. */
void serve_end_subscription(struct ticket *ticket);
/* Every open session. */
struct sessions {
    struct session *const *at;
    size_t count;
};
struct sessions serve_sessions(void);
