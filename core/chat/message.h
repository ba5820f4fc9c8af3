/* One message model for every provider: a role and a list of typed parts. */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

enum role {
    ROLE_USER,
    ROLE_ASSISTANT,
    ROLE_TOOL,
    ROLE_CUT, /* old turns are left out from here on; its text, if any, is their summary */
};

enum part_kind {
    PART_TEXT,
    PART_REASONING,
    PART_CALL,   /* in an assistant message; `text` is the arguments, as JSON */
    PART_RESULT, /* in the tool message after it; `text` is the answer */
    PART_FILE,   /* in a user message: an attached text file */
    PART_IMAGE,  /* in a user message; `text` is base64 */
};

/* An answer may start with [{media, base64}]. A result keeps those in `opaque`, under that key. */
#define ANSWER_IMAGES "attached_images"
#define ANSWER_WITH_IMAGES "{\"ok\":true,\"" ANSWER_IMAGES "\":["

struct part {
    enum part_kind kind;
    struct buf text;
    char *call_id, *tool; /* of a call or a result */
    char *name, *media;   /* of an attachment; `media` is such as "image/png" */
    char *unread;         /* the path of one that is still to be read: see attach_soon */
    bool refused;         /* a result that starts with "Not done:" or "Failed:" */
    cJSON *opaque;        /* what the provider that made this part wants sent back */

    /* Private. */
    _Atomic int *sharers; /* of `text`, or NULL */
    size_t counted;       /* the length at which `tokens` was worked out */
    long tokens;
};

enum message_status {
    MESSAGE_COMPLETE,
    MESSAGE_STREAMING,
    MESSAGE_INCOMPLETE, /* cut off, cancelled or failed: its calls never run and are not resent */
};

struct usage {
    long input, output;   /* all tokens, with cached and reasoning ones; 0 when not reported */
    long cached, written; /* of the input: read from the provider's cache, and put into it */
    double usd;
    bool billed;    /* `usd` is the provider's own figure */
    bool unpriced;  /* `usd` leaves out tokens whose price is unknown */
    bool estimated; /* the provider gave no count */
};

void usage_add(struct usage *total, struct usage more);
/* Without `usd` when that is not known. */
cJSON *usage_to_json(struct usage usage) ALLOCATES;

/* Failures that a turn, or whoever asked for it, can do something about. */
enum fault {
    FAULT_OTHER,
    FAULT_TOO_LONG,
    FAULT_NO_TOOLS,
    FAULT_MAYBE_MODEL,
    FAULT_LENGTH, /* the reply reached max_tokens */
    FAULT_FILTERED,
};

struct message {
    int64_t id, parent_id; /* in the store; 0 for none */
    enum role role;
    enum message_status status;
    VEC(struct part) parts;
    struct usage usage;
    char *provider, *model; /* that made an assistant message */
    char *author;           /* the persona's name */
    long revision;          /* the persona's; 0 for a draft */
    char *problem;          /* why it is incomplete */
    enum fault fault;       /* the same, set by the exchange; not stored */
    int64_t request;        /* the event that records what was asked, for an assistant message */
    size_t first_kept;      /* for a cut: the position of the oldest message that is still sent */
};

struct messages {
    struct message **at; /* a VEC */
    size_t count, room;
};

struct message *message_new(enum role role) ALLOCATES;
/* A user's message with this text. */
struct message *message_saying(const char *text) ALLOCATES;
/* Without its ids. */
struct message *message_copy(const struct message *message) ALLOCATES;
/* The same, but long texts are shared, so that neither may then change one but by part_set. */
struct message *message_share(struct message *message) ALLOCATES;
void message_free(struct message *message);
void messages_free(struct messages *messages);

/* Adds an empty part. The pointer lasts until the next part is added. */
struct part *message_add(struct message *message, enum part_kind kind);
void part_set(struct part *part, const char *text);
/* Adds the result of a call. */
void message_answer(struct message *message, const struct part *call, const char *answer,
                    bool refused);
/* Extends the last part if it is of this kind, and otherwise adds one. */
void message_append(struct message *message, enum part_kind kind, const char *text, size_t length);
/* The text parts, joined. */
char *message_text(const struct message *message) ALLOCATES;
/* The same from the first that is not white space, to about `most` bytes. */
char *message_opening(const struct message *message, size_t most) ALLOCATES;
/* An estimate of what it takes in a request. Asking again is quick. */
long message_tokens(const struct message *message);
/* The work of reading or writing it, in bytes of text. */
size_t message_weight(const struct message *message);
/* What can be read or written in a small part of a frame. */
enum { LIGHT_WEIGHT = 256 << 10 };
bool message_has(const struct message *message, enum part_kind kind);

/* Everything but the ids, as it is stored. */
cJSON *message_to_json(const struct message *message) ALLOCATES;
struct message *message_from_json(const cJSON *json) ALLOCATES;
