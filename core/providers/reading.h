/* Building a reply from the bytes of a response. It touches neither the network nor the loop. */
#pragma once

#include "core/chat/message.h"
#include "core/net/frames.h"
#include "core/providers/problem.h"

struct dialect;

struct reading {
    const struct dialect *dialect;
    struct message *reply;
    bool finished; /* the model said that it had stopped; only usage may follow */
    bool closed;   /* nothing more will be read */
    bool failed;
    struct problem problem; /* the first, once it has failed */
    size_t additions;       /* changes whenever the reply grows */

    struct frames frames;
    size_t bytes;
    bool understood; /* at least one event was JSON */
    VEC(struct streamed_call {
        long index;
        size_t part;
    }) calls;
    enum { THINK_UNKNOWN, THINK_INSIDE, THINK_JUST_ENDED, THINK_OVER } think;
    struct buf undecided; /* text that may turn out to be a <think> tag */
};

/* The reading must stay where it is until it is freed. */
void reading_start(struct reading *reading, const struct dialect *dialect, struct message *reply);
void reading_feed(struct reading *reading, const char *bytes, size_t length);
/*
 * The response is over, because of `cause` unless that is NULL. True when the reply is whole, and
 * then every call has a unique id, a tool name and arguments.
 */
bool reading_end(struct reading *reading, const struct problem *cause);
void reading_free(struct reading *reading);

/* The rest is for dialects. Text may be NULL, and a part lasts until the next is added. */

/* A <think> block at the start of the text becomes reasoning. */
void reading_text(struct reading *reading, const char *text);
void reading_reasoning(struct reading *reading, const char *text);
/* Starts a call that the stream numbers `index`. NULL, having failed, when there are too many. */
struct part *reading_add_call(struct reading *reading, long index);
/* The latest call with this index and id, or NULL. A negative index or a NULL id matches any. */
struct part *reading_find_call(struct reading *reading, long index, const char *id);
void reading_arguments(struct reading *reading, struct part *call, const char *text);

enum stop { STOP_DONE, STOP_LENGTH, STOP_FILTERED, STOP_EARLY };
/* The model stopped. `reason` is the server's word for it. */
void reading_stop(struct reading *reading, enum stop stop, const char *reason);
/* Fails with an error body. */
void reading_error(struct reading *reading, const cJSON *error);
