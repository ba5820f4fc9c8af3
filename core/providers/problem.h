/* What went wrong with a request, in plain words, and whether to try it again. */
#pragma once

#include "core/chat/message.h"
#include "core/net/http.h"

struct problem {
    struct error error; /* one line, without keys or control characters */
    bool transient;     /* the same request may work later */
    bool unreachable;
    bool bad_signature; /* the server would not take back its model's signed thinking */
    enum fault fault;
    int64_t wait_ms; /* what the server asked for; negative when it did not say */
};

/* A problem that will not pass by itself. Any of the arguments may be outside text. */
void problem_set(struct problem *problem, const char *format, ...) PRINTF(2, 3);
/* From a transfer that failed, or whose status is not a success. `body` may be any bytes. */
void problem_from_response(struct problem *problem, const struct http_response *response,
                           const struct buf *body);
/* From an error body, of any provider's shape, that came inside a successful response. */
void problem_from_event(struct problem *problem, const cJSON *event);

/* Milliseconds to wait after `retries` earlier retries, or a negative number to give up. */
int64_t problem_retry_after(const struct problem *problem, int retries);
