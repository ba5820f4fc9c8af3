/* What the store holds of one message. For conversation_write.c. */
#pragma once

#include "core/chat/conversation.h"

struct body {
    char *json;
    char *words; /* its text, folded for searching; or NULL */
};

struct body body_of(const struct message *message);
void body_free(struct body *body);
#define AUTO_BODY __attribute__((cleanup(body_free)))

/* Puts it in place of what a message's row had. These two belong in a transaction. */
void body_store(const struct body *body, int64_t message);
/* All that is left to do for a row that was inserted with its `json`. */
void body_store_words(const struct body *body, int64_t message);

/* Does body_store for a large message by way of the backlog, unless a purge comes first. */
struct bulk *bulk_post(const struct conversation *conversation, struct message *message) ALLOCATES;
/* Whether it is of that message as it now stands. This and bulk_release accept NULL. */
bool bulk_is_of(const struct bulk *bulk, const struct message *message);
/* Ask inside a transaction, since it has been tried by then. */
bool bulk_is_stored(const struct bulk *bulk);
/* The write goes on. */
void bulk_release(struct bulk *bulk);
