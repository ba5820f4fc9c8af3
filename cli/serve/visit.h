/*
 * One request to `levi serve`, once the door has checked its Host, Origin, key, size and body. A
 * handler answers before it returns, or calls visit_defer. After a whole answer the visit is gone.
 */
#pragma once

#include "capabilities/caller.h"

struct api_route;

struct visit {
    const struct api_route *route;
    struct doc *app;         /* whose key it showed */
    int64_t key;             /* as app_key_stands takes it */
    const cJSON *path;       /* the {parts} of its route, decoded, by name */
    const cJSON *query;      /* texts by name */
    size_t size;             /* of its body */
    const struct buf *bytes; /* where the route names no schema */
    const cJSON *body;       /* parsed and checked, where it does */
    void *digest;            /* as from the route's */
};

/* `name` is in lower case. NULL without one. */
const char *visit_header(const struct visit *visit, const char *name);
/* A whole number from the query, or `usual`. Unless it is in the range, answers and gives -1. */
int64_t visit_number(struct visit *visit, const char *name, int64_t usual, int64_t least,
                     int64_t most);
/* For the answer, before it begins. NULL sets none. */
void visit_set_header(struct visit *visit, const char *name, const char *value);

/* Whole answers. `type` is NULL for one without a body. */
void visit_reply(struct visit *visit, int status, const char *type, const char *bytes,
                 size_t length);
/* Takes `body`. */
void visit_json(struct visit *visit, int status, cJSON *body);
/* As json_set_text, for a text that may be too long to copy on the loop. Empties `text`. */
void visit_put_text(cJSON *object, const char *key, struct buf *text);
/*
 * As {error: {message, type, code}}, which OpenAI's clients read too. Known keys are taken out. On
 * a stream that has begun, it is the last event.
 */
void visit_fail(struct visit *visit, int status, const char *format, ...) PRINTF(3, 4);
/* The one answer for what does not exist and for what was not granted. */
void visit_absent(struct visit *visit);

/*
 * Keeps it open after the handler returns. If the client leaves, its key is revoked or the server
 * stops before the answer is whole, `left` gets `state` from the loop, and the visit is gone.
 */
void visit_defer(struct visit *visit, loop_fn *left, void *state);

/*
 * Begins a stream of events on a deferred visit. Write while visit_has_room; `room` gets the
 * state when that is true again, so that a slow reader costs no memory.
 */
void visit_stream(struct visit *visit, loop_fn *room);
bool visit_has_room(const struct visit *visit);
/* `id` and `name` may be NULL. */
void visit_event(struct visit *visit, const char *id, const char *name, const char *data);
void visit_end(struct visit *visit);
