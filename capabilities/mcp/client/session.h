/* A conversation with one MCP server, in whichever era it speaks. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

enum era { ERA_UNKNOWN, ERA_MODERN, ERA_LEGACY };

/* They come from the loop, and only `ended` may close the session. */
struct session_events {
    /* It can take requests now, or its tools may have changed. */
    void (*changed)(void *context);
    /* It is of no more use. `died` unless the fault lay in reaching the server. */
    void (*ended)(void *context, const char *why, bool died);
};

/* `service` is a body. `likely` is the era to try first. NULL if nothing could be started. */
struct client_session *session_open(const cJSON *service, enum era likely,
                                    const struct session_events *events, void *context,
                                    struct error *err);
/* Fails the requests that are open with `why`, and stops the server. Accepts NULL. */
void session_close(struct client_session *session, const char *why);
/* Gives it up: `ended` follows, from the loop. */
void session_fail(struct client_session *session, const char *why, bool died);

enum era session_era(const struct client_session *session);
/* Whether arguments travel in headers too: see mirror.h. */
bool session_mirrors(const struct client_session *session);
/* Listens for changes again if that stream was lost, in which case `changed` runs first. */
void session_catch_up(struct client_session *session);

/* Borrowed. Without a `result`, `failure` says why. */
struct rpc_outcome {
    cJSON *result;      /* its members may be taken */
    const cJSON *error; /* when the server answered with one */
    const char *failure;
    bool barred; /* the server is out of reach, or will not let us in */
};

struct question {
    const char *method;
    cJSON *params;       /* taken; may be NULL */
    const cJSON *schema; /* of a called tool's arguments; must outlast the request */
    int64_t limit_ms;    /* 0 for none */
    /* The request is already gone. Never comes from inside session_ask. */
    void (*answered)(void *context, const struct rpc_outcome *outcome);
    /* Optional. */
    void (*progressed)(void *context, const cJSON *progress);
    void *context;
};

struct request *session_ask(struct client_session *session, struct question question) ALLOCATES;
/* Tells the server, and makes no callback. Accepts NULL. */
void request_cancel(struct request *request);
