/* The tool calls of a turn's latest reply: run side by side where they may, and answered in order.
 */
#pragma once

#include "core/chat/conversation.h"
#include "core/chat/toolbox.h"

/* Set the first five and zero the rest. It must stay where it is until it is done. */
struct calls {
    struct conversation *conversation;
    struct toolbox *toolbox;
    int64_t run;
    /* Some have started or been answered. With `done`, all have, and it holds nothing. */
    void (*moved)(void *context, bool done);
    void *context;

    VEC(struct task *) tasks; /* in the order of their calls */
    bool stopping;
    bool unstored; /* some results are not in the store yet */
};

/* The head is a reply with calls. Adds the message for their results. */
void calls_start(struct calls *calls);
/* Answers those that are open with `why`, without a callback. Does nothing once it is done. */
void calls_stop(struct calls *calls, const char *why);

/* A call that has started, and whose result is not in the conversation yet. */
struct task {
    struct calls *calls;
    struct call *call; /* NULL once it has answered */
    char *answer;
    bool refused, alone;
};
