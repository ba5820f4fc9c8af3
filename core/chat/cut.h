/* Leaving old turns out of a conversation that has outgrown its model. They stay in the store. */
#pragma once

#include "core/chat/conversation.h"

/* The position of the last cut before `end`; `end` when there is none. */
size_t cut_find(struct conversation *conversation, size_t end);

struct cut_plan {
    size_t first, first_kept; /* what would be left out; nothing when they are equal */
    long tokens;              /* about what that saves */
};

/* Keeps the latest whole turns, or steps of a coding run, that fit a third of `context` (or 0). */
struct cut_plan cut_plan(struct conversation *conversation, long context);
/* A message that asks a model to summarise what the plan leaves out. */
struct message *cut_summary_request(struct conversation *conversation,
                                    struct cut_plan plan) ALLOCATES;
/* Adds the cut at the head. `summary` is the model's reply, or NULL to drop the turns. */
void cut_make(struct conversation *conversation, struct cut_plan plan,
              const struct message *summary);
