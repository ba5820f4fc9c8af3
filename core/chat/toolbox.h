/* What a turn may call. The layer above supplies it, so that core names no capability. */
#pragma once

#include "core/base/json.h"
#include "core/loop/loop.h"

/* Starts every refusal, which has changed nothing. */
#define NOT_DONE "Not done: "
/* Stands in its place when work had begun outside levi, and so may have had an effect. */
#define FAILED "Failed: "
/* Why a call was cancelled, as the model and the record are told. */
#define OPERATOR_CANCELLED "the operator cancelled it"
#define CALLER_GONE "nothing waits for it any longer"

struct offer {
    cJSON *tools; /* [{name, description, parameters}], in a stable order */
    cJSON *pages; /* [{surface, briefing}] for the open pages */
};

static inline void offer_free(struct offer *offer)
{
    cJSON_Delete(offer->tools);
    cJSON_Delete(offer->pages);
}
#define AUTO_OFFER __attribute__((cleanup(offer_free)))

/* The call is gone after this. */
typedef void answer_fn(void *context, const char *answer, bool refused);

struct call;

/* Embed it first in a larger struct, to carry the caller. */
struct toolbox {
    /* Asked before each request, since pages open and close during a turn. */
    struct offer (*offer)(struct toolbox *toolbox);
    /* `arguments` is JSON text. Answers exactly once, from the loop, unless cancelled. */
    struct call *(*call)(struct toolbox *toolbox, int64_t run, const char *tool,
                         const char *arguments, answer_fn *answer, void *context);
    /* Answers at once instead: with the result if the call has already run, or else a refusal. */
    void (*cancel)(struct call *call, const char *why);
    /*
     * Optional. False while some tools are not known yet, and `timer` then fires `again` when it
     * is worth asking again. With a NULL `again` it only ends such a wait.
     */
    bool (*ready)(struct toolbox *toolbox, struct timer *timer, loop_fn *again, void *context);
    /* Optional. Whether calls of this tool may run beside others of which that is true. */
    bool (*independent)(struct toolbox *toolbox, const char *tool);
};
