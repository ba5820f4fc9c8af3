/* What turn.c, turn_request.c and turn_reply.c share. For them alone. */
#pragma once

#include "core/chat/calls.h"
#include "core/chat/reach.h"
#include "core/chat/spend.h"
#include "core/chat/turn.h"

struct turn {
    struct turn_setup setup;
    struct message *message; /* a copy of the one that it began with */
    size_t first;            /* the position of the first message that it added */
    int64_t old_head;
    struct endpoint *endpoint;
    struct model model;   /* as known at the current request */
    struct prompt prompt; /* until that is sent */
    struct charge charge; /* for that request */
    int64_t run;
    long steps;
    bool offered_tools, tools_refused;
    struct usage usage;
    bool fruitful; /* some reply has arrived */
    bool cancelled, ends_after_calls;
    bool left_thinking; /* it was cancelled while the provider had its request */
    bool closing;       /* its last reply has arrived, and the end of the run is stored with that */
    bool summarised;    /* or tried to be, since the last whole reply */
    enum fault fault;
    struct error refusal; /* of a recalled model, while the list is read again */

    /* At most one of these is under way. */
    struct loading *loading;
    struct reach reach;
    struct timer readying;
    struct turn *summary;
    struct exchange *exchange;
    struct calls calls;
    bool unstored; /* its latest reply has ended, and waits for the store */

    char *retry_reason;
    int64_t retry_at;
};

static inline struct conversation *chat(const struct turn *turn)
{
    return turn->setup.conversation;
}

static inline void notify(const struct turn *turn)
{
    if (turn->setup.changed)
        turn->setup.changed(turn->setup.context);
}

/* turn.c: its start and its end. */

/* Calls `ended`, and frees it. */
void turn_finish(struct turn *turn, enum turn_outcome outcome, const char *problem);
const char *turn_destination(const struct endpoint *endpoint);

/* turn_request.c: whether the next request may go, and what it says. */

/* The context is the turn. It may finish it. */
void turn_send_request(void *context);
/* A coding run that fills its model's context has nobody to ask, and summarises its old steps. */
bool turn_make_room(struct turn *turn);

/* turn_reply.c: taking in a reply, and going on from it. */

/* `record` is from prompt_record. */
void turn_start_exchange(struct turn *turn, const struct prompt *prompt, int64_t record);
/* `problem` is NULL for a whole reply. It is then `unstored`. */
void turn_close_reply(struct turn *turn, const char *problem);
void turn_store_reply(struct turn *turn);
