/* Messages of one line each, over a pair of descriptors, without ever blocking the loop. */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* For one line in, and for all that waits to go out to a peer that is not reading. */
enum { CHANNEL_LINE_LIMIT = 16 << 20, CHANNEL_QUEUE_LIMIT = 64 << 20 };

/* They come from the loop, never from inside a channel_ function. Any may close the channel. */
struct channel_events {
    /* Raw bytes without the line end, followed by a NUL, and borrowed. Never a blank line. */
    void (*message)(void *context, const char *line, size_t length);
    /* Optional. A line passed the limit, and is being dropped. Without this, that is a failure. */
    void (*too_long)(void *context);
    /*
     * No more messages will come. `failure` is NULL at the end of the input, and sending still
     * works then. Comes at most once.
     */
    void (*ended)(void *context, const struct error *failure);

    /*
     * In place of `message`. A long line goes to `parse` on the worker, while the rest wait.
     * `parsed` takes the result, or `drop` does if the channel has closed meanwhile.
     */
    void *(*parse)(const char *line, size_t length);
    void (*parsed)(void *context, void *result);
    loop_fn *drop;
};

struct channel;

/*
 * Takes both descriptors, which may be one socket, or regular files. It changes none of their
 * flags, so they may be shared with another process. SIGPIPE must be ignored.
 */
struct channel *channel_open(int in, int out, const struct channel_events *events,
                             void *context) ALLOCATES;
/* Sends a line, which holds no line end, now or once the peer reads. Dropped after a failure. */
void channel_send(struct channel *channel, const char *line);
/* Calls `drained` once, from the loop, when all that was sent is written or never can be. */
void channel_drain(struct channel *channel, loop_fn *drained);
/* Closes the descriptors, drops what is unwritten, and makes no more callbacks. Accepts NULL. */
void channel_close(struct channel *channel);
