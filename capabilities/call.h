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
    long revision;        /* the saved revision that the diff is against */
};

struct call {
    struct caller *caller;
    const struct tool *tool;
    cJSON *arguments;
    struct doc *doc; /* the document on its page when it was made */
    enum consequence consequence;
    struct hold hold;
    cJSON *result; /* an object; the executor adds to it */

    /* Private to the gate. */
    char *name, *argument_text;
    int64_t run, hold_id, started;
    bool own_run;
    answer_fn *answer;
    void *context;
    struct timer timer; /* free for a deferred executor to use */
    bool deferred;
};

static inline enum author call_author(const struct call *call)
{
    return call->caller->persona ? BY_AGENT : BY_OPERATOR;
}

/* Adds a sentence to the result's "message". Yields true. */
bool call_say(struct call *call, const char *format, ...) PRINTF(2, 3);

/* Keeps the call open after `run` returns, until call_finish. A cancel stops its timer. */
void call_defer(struct call *call);
/* Answers and frees it. `refusal` is NULL on success. */
void call_finish(struct call *call, const char *refusal);
