/* What the door keeps of each visit. For door.c, body.c and visit.c. */
#pragma once

#include "cli/serve/visit.h"
#include "core/net/httpd.h"

struct visit_state {
    struct visit visit; /* first, so that one can be cast to the other */
    struct httpd_request *request;
    cJSON *path, *query, *body;
    cJSON *asked_headers, *headers;
    loop_fn *left, *room;
    void *state;
    struct printing *printing; /* a large answer, which the worker has */
    double began;              /* when all of it had come, in ms */
    bool streaming, answered;
    bool spoke; /* since the last heartbeat */
};

/* Makes one, as the request's context. */
struct visit_state *visit_open(struct httpd_request *request) ALLOCATES;
/* Tells its handler if the answer was not whole, and frees it. */
void visit_close(struct httpd_request *request);
/* Ends each unanswered visit for which `ends` is true: with this error, or by breaking it off. */
void visits_dismiss(bool (*ends)(const struct visit_state *visit), int status, const char *reason);
