/* A turn: one message from the user, then requests and tool calls until the model is done. */
#pragma once

#include "core/chat/prompt.h"

/* The most requests in a turn, unless its persona sets max_steps. */
enum { TURN_STEPS = 25 };

enum turn_outcome {
    TURN_DONE,
    TURN_FAILED,
    TURN_CANCELLED,
    TURN_NO_PROVIDER, /* or no key for it */
    TURN_NO_FUEL,     /* a cap on spending stopped it */
    TURN_NO_TOOLS,    /* it works in a project, and its model cannot call tools */
    TURN_WOULD_MOVE, /* the conversation was held with another provider; ask, then set `may_move` */
    TURN_NEAR_LIMIT, /* of the context, in a chat; offer a cut, or set `may_fill` */
    TURN_TOO_LONG,   /* the provider refused it for that */
};

struct turn_result {
    enum turn_outcome outcome;
    struct error problem;
    /* Nothing came of it, so the conversation is as it was before. */
    bool fruitless;
    struct message *message; /* the one that it began with, or NULL */
    struct usage usage;
    long context;       /* the model's window, or 0 */
    int64_t run;        /* its record; 0 if it was refused before any request */
    enum fault fault;   /* of its last reply */
    bool tools_refused; /* by the server, so it went on without them */
};

/* Callbacks come from the loop or from turn_cancel, never from turn_start. */
struct turn_setup {
    struct conversation *conversation; /* names the persona */
    struct view view;
    struct toolbox *toolbox; /* NULL for an errand, which has no tools and no system prompt */
    const char *caller;      /* for the record, such as "composer"; must outlive the turn */
    const char *model;       /* in place of the persona's, or NULL; the same */
    size_t replaces;         /* how many of the latest messages to leave behind, as a branch */
    bool may_move, may_fill;
    int64_t run; /* an interrupted run to go on with: see resume.h */
    /* If set, it gets the first request instead of the provider, and the turn ends there. */
    void (*dry_run)(void *context, const struct prompt *prompt);

    /* The conversation, or what the turn is doing, has changed. Must not cancel the turn. */
    loop_fn *changed;
    /* The last callback. The turn is gone, and the conversation is free for another. */
    void (*ended)(void *context, const struct turn_result *result);
    void *context;
};

struct turn;

/* Takes the message. With NULL it answers again the one that is then at the head. */
struct turn *turn_start(const struct turn_setup *setup, struct message *message) ALLOCATES;
/* Ends it now, keeping a partial reply. Calls `ended`. */
void turn_cancel(struct turn *turn);
/* The same when it is not the operator's doing. Its open calls are answered with `why`. */
void turn_stop(struct turn *turn, const char *why);
/* The same for a caller that has all that it wanted, so that it ends as done. */
void turn_end_now(struct turn *turn, const char *why);

/* Has it end as done once the calls of its latest reply have their results. */
void turn_end_after_calls(struct turn *turn);

/* Its record; 0 before the first request. */
int64_t turn_run(const struct turn *turn);
/* Of the calls with no result in the conversation yet, the one at `index`, if it is under way. */
const struct call *turn_call(const struct turn *turn, size_t index);
/* Or its answer, if it ended ahead of an earlier one; otherwise NULL. */
const char *turn_answer(const struct turn *turn, size_t index, bool *refused);
/* A coding run makes room for itself when it fills its model's context. */
bool turn_is_summarising(const struct turn *turn);
/* While it waits to retry: why, and until when on loop_now's clock. Otherwise NULL. */
const char *turn_retrying(const struct turn *turn, int64_t *until);
