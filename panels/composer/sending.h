/* A chat's turns, with the questions that they can raise. A message that comes to nothing goes
 * back to the input. */
#pragma once

#include "panels/composer/chat.h"

/* Takes the message. During a turn it joins the queue. */
void sending_send(struct chat *chat, struct message *message);
/* Takes the message, which starts a branch in place of the one at `position`. */
void sending_replace(struct chat *chat, size_t position, struct message *message);
/* Takes the message, which starts the chat afresh, as a branch. It never goes to the input. */
void sending_repeat(struct chat *chat, struct message *message);
/* Answers the user message at `position` again, as a branch. */
void sending_regenerate(struct chat *chat, size_t position);
/* Takes the latest message out of the queue. The caller owns it. */
struct message *sending_withdraw(struct chat *chat);

/* Asks whether to summarise or drop the old turns. */
void sending_offer_cut(struct chat *chat);
