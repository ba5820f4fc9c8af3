/*
 * A tree of messages, stored as it grows. In memory it is the one path that ends at the head,
 * read from the head backwards as far as anything looks. A store that cannot be written does not
 * stop a chat; it shows in db_trouble.
 */
#pragma once

#include "core/chat/message.h"
#include "core/docs/doc.h"

enum conversation_kind {
    CONVERSATION_CHAT,
    CONVERSATION_TRY,     /* each first message is one try of a draft */
    CONVERSATION_PRIVATE, /* never stored */
    CONVERSATION_ASIDE,   /* an app's or an automation's, and so never the operator's latest */
    CONVERSATION_EXCERPT, /* the same, but one turn of a chat that its client keeps */
};

/* A loaded message whose row may lack its body, which the next write makes up for. */
struct debt {
    struct message *message;
    struct bulk *bulk; /* that may yet store it, or NULL */
    int64_t purges;
};

struct conversation {
    int64_t id; /* 0 until it has a message */
    enum conversation_kind kind;
    struct doc *persona;
    struct doc *project; /* of a coding conversation; set it before the first message */
    struct doc *app;     /* whose it is, or NULL; the same */
    char *title;
    char *destination;  /* the address that has seen it; NULL before the first reply */
    size_t length;      /* of the path */
    struct usage usage; /* over all of its requests, on every branch */
    /* Of an excerpt: what is sent before its messages. Borrowed, and never stored. */
    struct messages earlier;
    const cJSON *sampling; /* over the persona's, whose max_tokens stays the most; the same */

    /*
     * The id that it had until its only message came to nothing. It takes that again, so that its
     * deletion also reaches the failed run and the input's history.
     */
    int64_t former_id;

    /* Private. */
    VEC(struct message *) newest_first;
    int64_t unread_head;               /* a large one, which is not read until something looks */
    size_t stored_parts, stored_bytes; /* of the streaming reply */
    struct timer store_timer;
    struct bulk *bulk; /* the head, sent ahead by conversation_wait */
    VEC(struct debt) debts;
    struct recall *recall; /* a large message that conversation_load_more is reading */
    int64_t purges;        /* that had reached it when it was last read */
    bool withholding; /* the head was under way during one, so what it gains may quote the text */
};

struct conversation *conversation_new(struct doc *persona, enum conversation_kind kind) ALLOCATES;
#define CONVERSATION_ABSENT "there is no conversation %lld"
/* NULL if there is none. If its persona was deleted, doc_exists says so. */
struct conversation *conversation_open(int64_t id, struct error *err);
void conversation_free(struct conversation *conversation);

/* The message at a position below `length`. It lasts until the head moves back past it. */
struct message *conversation_at(struct conversation *conversation, size_t position)
    __attribute__((returns_nonnull));
/*
 * Reads a slice of what a request for the messages before `end` needs. False once it is all in. A
 * large message is read by way of the backlog, so it is worth waiting for that between calls.
 */
bool conversation_load_more(struct conversation *conversation, size_t end);
/*
 * Reads back to a position, and says whether it got there. It stops at a large message, which is
 * then being read, and once it has read a weight of `most`: ask again.
 */
bool conversation_reaches(struct conversation *conversation, size_t position, size_t most);
/* The id of the last message before `end`, or 0. Unlike conversation_at, it need not read that. */
int64_t conversation_id_before(struct conversation *conversation, size_t end);
/* NULL when it is empty. */
struct message *conversation_head(struct conversation *conversation);
/* The position of the last user message before `end`; `length` when there is none. */
size_t conversation_last_asked(struct conversation *conversation, size_t end);

/* Takes the message and makes it the head. The first one also gives the title. */
void conversation_add(struct conversation *conversation, struct message *message);
/* The same, but it is not stored until conversation_store_head. */
void conversation_push(struct conversation *conversation, struct message *message);
/* The same for a streaming reply, but stored as by conversation_grew: a quick one only once. */
void conversation_expect(struct conversation *conversation, struct message *reply);
/* The streaming head grew: its new text reaches the store within a quarter of a second. */
void conversation_grew(struct conversation *conversation);
/*
 * As backlog_wait, before storing the head. A large one is written meanwhile, off the loop, so that
 * conversation_store_head has little left to do. Until then its texts must not change.
 */
bool conversation_wait(struct conversation *conversation, loop_fn *again, void *context);
/*
 * Stores the head as it now stands, and adds its usage to the stored totals. The body of a large
 * one that was not waited for follows by way of the backlog.
 */
void conversation_store_head(struct conversation *conversation);
/* The same, with `also` last in the transaction. False if that failed, and nothing was kept. */
bool conversation_store_head_with(struct conversation *conversation, loop_fn *also, void *context);

/* Moves the head back, keeping `length` messages. The rest stay in the store, as a branch. */
void conversation_rewind(struct conversation *conversation, size_t length);
/*
 * Deletes the messages from `position` on, which came to nothing, and goes back to `head`. One
 * that other stored messages follow is kept.
 */
void conversation_abandon(struct conversation *conversation, size_t position, int64_t head);

/* Which of its siblings a message is, from 1, and how many they are. */
struct branch {
    size_t number, count;
};
struct branch conversation_branch(struct conversation *conversation, size_t position);
/* The last position up to this one where the path has siblings; or 0. */
size_t conversation_last_fork(struct conversation *conversation, size_t position);
/* Turns to the next or previous sibling at a position. False when there is none. */
bool conversation_flip(struct conversation *conversation, size_t position, int step);
/* Makes the path pass through a stored message, and gives its position; `length` if it is gone. */
size_t conversation_visit(struct conversation *conversation, int64_t message);

/* What stands where a purge took text out; and where that would have broken JSON. */
#define PURGED "[purged]"
#define PURGED_JSON "{\"purged\":true}"

/*
 * If a purge has reached it in the store, does the same to what is loaded. Messages keep their
 * addresses. Every write does this first. A reply or a result that was under way is withheld.
 */
void conversation_follow_purges(struct conversation *conversation);

void conversation_retitle(struct conversation *conversation, const char *title);
