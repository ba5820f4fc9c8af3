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
    bool paused;   /* it stopped, but has more to say when asked again */
    char *token;   /* what to ask with, if the dialect needs that */
    bool failed;
    struct problem problem; /* the first, once it has failed */
    size_t additions;       /* changes whenever the reply grows */

    size_t first_part; /* the number of parts that the reply had before */

    /* Of the request; set these after reading_start. */
    long most_tokens;    /* its limit on the reply, or 0 */
    const char *binding; /* as in struct history; NULL for none */

    struct frames frames;
    size_t sealed; /* parts before this one are not extended */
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
/* Text or reasoning, exactly as it is. */
void reading_add(struct reading *reading, enum part_kind kind, const char *text);
/* The part that reading_add would extend, made if need be. */
struct part *reading_open(struct reading *reading, enum part_kind kind);
/* What is added next starts a new part. */
void reading_break(struct reading *reading);
/* Closes the latest part of this kind and gives it notes, or adds one if it has them already. */
struct part *reading_seal(struct reading *reading, enum part_kind kind);
/* The part's opaque object, made if need be. */
cJSON *reading_notes(struct reading *reading, struct part *part);
/* Marks notes as good only after the prefix of this request, if the model binds its thinking. */
void reading_bind(const struct reading *reading, cJSON *notes);

/* Starts a call that the stream numbers `index`. NULL, having failed, when there are too many. */
struct part *reading_add_call(struct reading *reading, long index);
/* The same, for a call that comes in one piece. Any of the pieces may be NULL. */
struct part *reading_whole_call(struct reading *reading, long index, const char *id,
                                const char *name, const cJSON *arguments);
/* The latest call with this index and id, or NULL. A negative index or a NULL id matches any. */
struct part *reading_find_call(struct reading *reading, long index, const char *id);
/* `call` may be NULL. */
void reading_arguments(struct reading *reading, struct part *call, const char *text);

enum stop { STOP_DONE, STOP_PAUSED, STOP_LENGTH, STOP_FULL, STOP_FILTERED, STOP_EARLY };
/* The model stopped. `reason` is the server's word for it. */
void reading_stop(struct reading *reading, enum stop stop, const char *reason);
/* The same, by a table whose last row has no reason and stands for all others. */
struct stop_word {
    const char *reason;
    enum stop stop;
};
void reading_stop_by(struct reading *reading, const struct stop_word *words, const char *reason);
/* Fails with an error body. */
void reading_error(struct reading *reading, const cJSON *error);
