/* For the files that keep conversations in the store, and for nothing above them. */
#pragma once

#include "core/chat/conversation.h"

/* One that is missing comes back empty, with a problem that says so. */
struct message *conversation_read_message(int64_t id) ALLOCATES;
/* Replaces a stored message, and the words and title that were made from it. */
void conversation_rewrite_message(int64_t conversation, const struct message *message);
/* Writes the destination and the head. */
void conversation_store_place(struct conversation *conversation);
/* db_commit, with a failure left for db_trouble. */
bool conversation_commit(void);
