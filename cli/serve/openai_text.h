/* The text of a turn as an OpenAI client gets it: all of its replies, up to a stop sequence. */
#pragma once

#include "core/chat/conversation.h"

/* Start with all zeros but `stops` and `position`. */
struct openai_text {
    cJSON *stops; /* an array of texts, none empty; owned */
    struct buf said;
    bool stopped;    /* `said` ends where a stop sequence began */
    size_t position; /* of the first message that is still to be read */

    /* Private. */
    size_t part, offset; /* how far that has been read */
    bool between;        /* a reply has ended since the last text */
};

/* Adds what the conversation has gained. */
void openai_text_follow(struct openai_text *text, struct conversation *conversation);
/* How much of `said` can no longer turn out to be the start of a stop sequence. */
size_t openai_text_sure(const struct openai_text *text);
void openai_text_free(struct openai_text *text);
