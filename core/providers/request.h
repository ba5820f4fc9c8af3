/* What a model is asked, in no provider's dialect. */
#pragma once

#include "core/chat/message.h"

struct request {
    const char *model;
    const char *system;    /* may be empty */
    const cJSON *tools;    /* [{name, description, parameters}], with names valid on any wire */
    const cJSON *sampling; /* an object that may have temperature, top_p and max_tokens */
    struct message *const *messages; /* oldest first, as stored: unanswered calls and all */
    size_t message_count;
    long context, output; /* the model's limits in tokens, or 0 where they are unknown */
};

/* A copy that can go to the worker, with messages as from message_share. No text is NULL in it. */
struct request request_copy(const struct request *request);
/* Only for such a copy, or all zeros. */
void request_free(struct request *request);
/* Whether writing it out is work for the worker. */
bool request_is_heavy(const struct request *request);
