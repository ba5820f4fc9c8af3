/*
 * Decides how much paint may be on its way to a remote terminal. sshd and TCP swallow many seconds
 * of output before a write blocks, so only the terminal's own answers tell what has arrived.
 * This is the arithmetic alone: times are in milliseconds, and come from the caller.
 */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

/* A request for a receipt that has not been answered yet. */
struct pace_request {
    int64_t at;
    size_t covers; /* bytes since the request before it */
    size_t behind; /* bytes that were in flight, these included */
};

/* All zeros is a link of which nothing is known. */
struct pace {
    VEC(struct pace_request) requests; /* oldest first */
    size_t in_flight;                  /* what they cover */
    size_t loose;                      /* recent bytes that none covers */
    size_t window, overdraft;
    int64_t last_sent, last_news, quickest;
    int silences; /* in a row */
    bool asked, answered;
};

/*
 * 0 when a frame may be sent now. Otherwise, how long until it is worth asking again if no answer
 * comes first. A frame that shows a key's effect may overtake a little.
 */
int64_t pace_delay(struct pace *pace, int64_t now, bool for_key);
/* Notes output. True when a request must follow it. */
bool pace_sent(struct pace *pace, int64_t now, size_t bytes);
/* Notes an answer. True when another request must be sent at once. */
bool pace_answered(struct pace *pace, int64_t now);
/* Takes all that was sent to have arrived, and frees the memory. What was learnt stays. */
void pace_forget(struct pace *pace);
