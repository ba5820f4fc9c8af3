/*
 * One MCP client's session, in either era: messages in, messages out, and no transport. Its calls
 * pass the gate as a guest's.
 */
#pragma once

#include "capabilities/caller.h"

struct serve_events {
    /*
     * One message, as a line. `about` is the id of the request that it answers or belongs to, or
     * NULL. It must not use the session.
     */
    void (*send)(void *context, const char *line, const cJSON *about);
    /* Optional. The client has made its first request, and serve_name says who it is. */
    loop_fn *met;
    /*
     * Optional. Gets each request's answer in place of `send`, with its error's code or 0. `line`
     * is NULL for one that was cancelled.
     */
    void (*answer)(void *context, const char *line, const cJSON *about, int code);
};

struct session;

/*
 * `terms` gives the view, the pages, the consent and any app, and `choice` is {toolbanks, persona}.
 * Fails on a name that is not saved.
 */
struct session *serve_open(struct caller terms, const cJSON *choice, struct error *err);
/* Says where its messages go. Call it before any are received. */
void serve_attach(struct session *session, const struct serve_events *events, void *context);
const char *serve_name(const struct session *session);

/* It has one or the other. */
struct received {
    cJSON *message;
    cJSON *complaint; /* the answer to what is not JSON-RPC */
};

/* Makes a struct received of one message, whatever its bytes. The worker may. */
void *serve_read(const char *bytes, size_t length) ALLOCATES;
void serve_drop(void *received);
/* Takes `received`. */
void serve_receive(struct session *session, struct received *received);
/* Takes `message`. */
void serve_take(struct session *session, cJSON *message);
/* Stops the request with this id, if there is one, and leaves it unanswered. */
void serve_cancel(struct session *session, const cJSON *id, const char *reason);
/* The answer to a message that was too large to take. */
char *serve_too_long(void) ALLOCATES;

/* No more will come. Withdraws its holds, and calls `finished` once the rest have their answers. */
void serve_finish(struct session *session, loop_fn *finished);
/* Refuses its calls for this reason, ends its subscriptions, and frees it. Accepts NULL. */
void serve_close(struct session *session, const char *reason);
/* Refuses the calls of every session. */
void serve_cancel_all(const char *reason);
