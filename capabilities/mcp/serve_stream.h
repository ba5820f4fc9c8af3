/* A session over a pair of descriptors, one message to a line. */
#pragma once

#include "capabilities/mcp/serve.h"

struct stream_events {
    loop_fn *met; /* as in serve_events */
    /* The client has left, and has every answer that it can get. `failure` may be NULL. */
    void (*over)(void *context, const struct error *failure);
};

struct stream;

/* Takes the session and both descriptors, which may be one socket. */
struct stream *stream_open(struct session *session, int in, int out,
                           const struct stream_events *events, void *context) ALLOCATES;
/* Refuses what is in flight for this reason, writes what can be without waiting, and frees it. */
void stream_close(struct stream *stream, const char *reason);
