/* What session.c and handshake.c share. */
#pragma once

#include "capabilities/mcp/client/link.h"
#include "capabilities/mcp/client/session.h"
#include "core/loop/loop.h"

struct client_session {
    cJSON *service;
    const struct session_events *events;
    void *context;
    struct link *link;
    VEC(struct request *) requests;
    long last_id;
    enum era era; /* the one being tried, until it is `open` */
    bool open;
    int silences;        /* requests in a row that ran out of time with no word from the server */
    long silent_through; /* last_id at the latest of those */
    struct error end;    /* empty until it has failed */
    bool died;
    struct timer ending;

    /* For handshake.c. */
    struct request *greeting, *listening;
    bool tried[ERA_LEGACY + 1]; /* by era: the server has turned it down */
    bool asked_twice;           /* for the modern revision */
    bool deaf;                  /* a stream of changes was lost */
    bool probed;                /* this process was sent `server/discover` on a guess */
    struct error objection;
    struct timer patience, deadline;
};

/* As session_ask, but sent before the session is open too. A NULL method only listens. */
struct request *session_ask_now(struct client_session *session, struct question question) ALLOCATES;
/* Takes the message. */
void session_send(struct client_session *session, cJSON *message);
/* Ends a request without a word to anyone. Accepts NULL. */
void request_drop(struct request *request);
/* Sends the requests that were waiting. */
void session_opened(struct client_session *session);
/* Starts the server, in place of one that has gone. */
bool session_connect(struct client_session *session, struct error *err);

void handshake_start(struct client_session *session, enum era era);
/* The server's process went during the handshake. True if it has been started again. */
bool handshake_survives(struct client_session *session);
