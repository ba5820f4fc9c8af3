/* A turn: one message from the user, then requests and tool calls until the model is done. */
#pragma once

#include "core/chat/conversation.h"
#include "core/chat/toolbox.h"

enum turn_outcome {
    TURN_DONE,
    TURN_FAILED,
    TURN_CANCELLED,
    TURN_NO_PROVIDER,
    TURN_WOULD_MOVE, /* the conversation was held with another provider; ask, then set `may_move` */
};

struct turn_result {
    enum turn_outcome outcome;
    struct error problem;
    /* The message, if nothing came of it. It is then no longer in the conversation. */
    const char *unsent;
};

/* Callbacks come from the loop or from turn_cancel, never from turn_start. */
struct turn_setup {
    struct conversation *conversation; /* names the persona */
    struct view view;
    struct toolbox *toolbox;
    const char *caller; /* for the record, such as "composer"; must outlive the turn */
    bool may_move;

    /* The conversation, or what the turn is doing, has changed. Must not cancel the turn. */
    loop_fn *changed;
    /* The last callback. The turn is gone, and the conversation is free for another. */
    void (*ended)(void *context, const struct turn_result *result);
    void *context;
};

struct turn;

struct turn *turn_start(const struct turn_setup *setup, const char *text) ALLOCATES;
/* Ends it now, keeping a partial reply. Calls `ended`. */
void turn_cancel(struct turn *turn);

/* The tool call that it is waiting for, or NULL. */
const struct call *turn_call(const struct turn *turn);
/* While it waits to retry: why, and until when on loop_now's clock. Otherwise NULL. */
const char *turn_retrying(const struct turn *turn, int64_t *until);
