/* For the files that keep conversations in the store, and for nothing above them. */
#pragma once

#include "core/chat/conversation.h"

/* One that is missing comes back empty, with a problem that says so. */
struct message *conversation_read_message(int64_t id) ALLOCATES;
/* Replaces a stored message, and the words and title that were made from it. */
void conversation_rewrite_message(int64_t conversation, const struct message *message);
/* Has the destination and the head written. */
void conversation_store_place(struct conversation *conversation);
/* The same, having first deleted these messages, newest first, as far as nothing follows them. */
struct dead_end {
    VEC(int64_t) messages; /* taken */
    size_t bytes;
    bool empties; /* so that the conversation goes too */
};
void conversation_store_without(struct conversation *conversation, struct dead_end dead_end);
/* For when the head changes: drops what was still to be written of it. */
void conversation_leave_head(struct conversation *conversation);
/* For a message that is unloaded: no later write will store its body. */
void conversation_drop_debt(struct conversation *conversation, const struct message *message);
/* Drops a message that was being read, which a purge may have outdated. */
void conversation_drop_recall(struct conversation *conversation);
/* db_commit, with a failure left for db_trouble. */
bool conversation_commit(void);
