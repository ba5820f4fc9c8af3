/*
 * A tree of messages, stored as it grows. In memory it is the one path that ends at the head.
 * A store that cannot be written does not stop a chat; it shows in db_trouble.
 */
#pragma once

#include "core/chat/message.h"
#include "core/docs/doc.h"

struct conversation {
    int64_t id; /* 0 until it has a message */
    struct doc *persona;
    char *title;
    char *destination;              /* the address that has seen it; NULL before the first reply */
    VEC(struct message *) messages; /* oldest first */
    struct usage usage;             /* over all of its requests */

    /* How much of the streaming reply is in the store. */
    size_t stored_parts, stored_bytes;
    struct timer store_timer;
};

struct conversation *conversation_new(struct doc *persona) ALLOCATES;
void conversation_free(struct conversation *conversation);

/* Takes the message and makes it the head. The first one also gives the title. */
void conversation_add(struct conversation *conversation, struct message *message);
/* The streaming head grew: its new text reaches the store within a quarter of a second. */
void conversation_grew(struct conversation *conversation);
/* Stores the head as it now stands, and counts its usage. */
void conversation_store_head(struct conversation *conversation);
/* Moves the head back, keeping `count` messages. The rest stay in the store, as a branch. */
void conversation_rewind(struct conversation *conversation, size_t count);

void conversation_retitle(struct conversation *conversation, const char *title);
