/* Everything that goes into one request. A turn sends it, and the inspector shows it. */
#pragma once

#include "core/chat/compile.h"
#include "core/chat/conversation.h"
#include "core/chat/toolbox.h"
#include "core/models/model.h"
#include "core/providers/exchange.h"

struct prompt {
    struct endpoint *endpoint;
    struct compiled system;
    cJSON *tools, *sampling;
    struct model model;             /* of a past request, only its limits */
    VEC(struct message *) messages; /* borrowed from the conversation, but for `summary` */
    struct message *summary;        /* stands first, for what was left out; or NULL */
    size_t left_out;                /* how many messages that is */
    long counted;                   /* the provider's last count of the input, or 0 */
    size_t uncounted;               /* the first of `messages` that came after it */
    size_t unkept; /* how many came from an app's client, and are not in the store */
    char *sealed;  /* the record of `system`, after prompt_seal */
};

/* What the conversation would send now, up to `end`. A NULL toolbox offers nothing. */
struct prompt prompt_next(struct conversation *conversation, size_t end, struct view view,
                          struct toolbox *toolbox, const struct endpoint *endpoint);
/* What was sent to get the reply at `position`. */
bool prompt_past(struct conversation *conversation, size_t position, struct prompt *out,
                 struct error *err);
void prompt_free(struct prompt *prompt);
#define AUTO_PROMPT __attribute__((cleanup(prompt_free)))

/* It borrows from the prompt. */
struct request prompt_request(const struct prompt *prompt);
/* An estimate of its tokens. */
long prompt_tokens(const struct prompt *prompt);
long prompt_tool_tokens(const cJSON *tool);

/* The part of recording it that needs no store. It must come first. */
void prompt_seal(struct prompt *prompt);
/* Adds it to a run's events, and gives the id for the reply's `request`. */
int64_t prompt_record(const struct prompt *prompt, int64_t run);
/* Records that it was sent again with a change, and reads back each such note. */
void prompt_amend(int64_t run, int64_t request, const char *how);
cJSON *prompt_amendments(int64_t request) ALLOCATES;
