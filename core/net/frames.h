/*
 * Cuts a response body into events, however its reads are split. One reader serves server-sent
 * events, JSON lines and a plain JSON body, because servers mix them: an event ends with the line
 * that closes its brackets.
 */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

enum { FRAME_LIMIT = 16 << 20 };

/* `name` is the event's name, or "". `data` ends in a NUL, and is borrowed. */
typedef void frame_fn(void *context, const char *name, const char *data, size_t length);

/* Start with {.event, .context}. */
struct frames {
    frame_fn *event;
    void *context;

    struct buf last_id; /* the latest `id` field, from which a stream may be resumed */
    long retry_ms;      /* the latest `retry` field, or 0 */

    struct buf line, name, data;
    bool started, after_cr;
    bool bare;  /* `data` is JSON that came without a field name */
    long depth; /* of the brackets open in `data` */
};

/* Fails on an event larger than FRAME_LIMIT. */
bool frames_feed(struct frames *frames, const char *bytes, size_t length, struct error *err);
/* The body has ended. Delivers a last event that lacks its line end, but not half of one. */
void frames_end(struct frames *frames);
void frames_free(struct frames *frames);
