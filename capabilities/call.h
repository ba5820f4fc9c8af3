/* One call of a tool, as its executor and the interlock see it. */
#pragma once

#include "capabilities/caller.h"
#include "capabilities/tool.h"
#include "core/docs/draft.h"

/* What the operator is asked to agree to. A yes counts only while all of it stays the same. */
struct hold {
    struct buf summary;   /* one line, such as: save persona "guide" */
    struct buf diff;      /* as from diff_documents; when empty, the arguments are shown */
    struct buf authority; /* the part of it that is an agent's change to authority */
    struct buf detail;    /* lines shown before the arguments, such as the command to run */
    bool complete;        /* `detail` tells all that the arguments do, so they are not shown */
    long revision;        /* the saved revision that the diff is against */
    unsigned guards;      /* of enum guard; `authority` implies its own */
};

void hold_free(struct hold *hold);

struct call {
    struct caller *caller;
    struct tool *tool; /* what runs: where a functioncall stands for another tool, that one */
    cJSON *arguments;
    struct doc *doc; /* the document on its page when it was made */
    enum consequence consequence;
    struct hold hold;
    cJSON *result;      /* an object; the executor adds to it */
    char *progress;     /* the latest word from a slow call, or NULL */
    struct timer timer; /* free for a deferred executor to use */
    void *state;        /* as given to call_defer */
    int64_t run;
    bool acted; /* set once a request is sent or a program started: see FAILED */
    bool done;  /* set once its work cannot be undone: even a cancel then answers with `result` */

    /* Private to the gate. */
    char *name, *argument_text, *allowance;
    cJSON *given;            /* a long `argument_text`, as a worker parsed it */
    struct parsing *parsing; /* while it does */
    cJSON *agreed;           /* what was shown, while a yes is checked */
    enum consequence least;
    struct tool *unlisted;
    int64_t hold_id, started, held_at;
    bool own_run, deferred, vouched;
    bool raising; /* its hold is on record, but not yet on the list */
    answer_fn *answer;
    void *context;
    loop_fn *release;
    void (*admitted)(struct call *call), (*resume)(struct call *call);
};

static inline enum author call_author(const struct call *call)
{
    return caller_is_agent(call->caller) ? BY_AGENT : BY_OPERATOR;
}

/* Whether parsing or storing its arguments would take a good part of a frame. */
bool call_is_long(const struct call *call);

/* Adds a sentence to the result's "message". Yields true. */
bool call_say(struct call *call, const char *format, ...) PRINTF(2, 3);

/*
 * Keeps the call open after `run` returns, until call_finish. However it ends, cancelled too, its
 * timer is stopped and `release`, if given, gets `state`: that must stop all work for the call.
 */
void call_defer(struct call *call, loop_fn *release, void *state);
/* Answers and frees it. Never from inside `run`. `refusal` is NULL on success. */
void call_finish(struct call *call, const char *refusal);
/*
 * Ends a `weigh` that called call_defer, and releases its state. Never from inside `weigh`. With a
 * refusal it is call_finish.
 */
void call_weighed(struct call *call, const char *refusal);

void call_progress(struct call *call, const char *format, ...) PRINTF(2, 3);
/*
 * For a deferred call that meets something new, such as a redirect: holds it, to do what the words
 * say. Its diff, authority and revision stay. On a yes `resume` runs; otherwise the call ends,
 * perhaps before this returns.
 */
void call_hold_again(struct call *call, unsigned guards, void (*resume)(struct call *call),
                     const char *format, ...) PRINTF(4, 5);
