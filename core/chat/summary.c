#include "core/chat/summary.h"

struct summary {
    struct conversation *conversation, *errand;
    struct cut_plan plan;
    summary_fn *done;
    void *context;
};

static void ended(void *context, const struct turn_result *result)
{
    AUTO_FREE struct summary *summary = context;
    const struct message *reply = conversation_head(summary->errand);
    const char *failure = result->outcome != TURN_DONE     ? result->problem.text
                          : !message_has(reply, PART_TEXT) ? "the model said nothing"
                                                           : NULL;
    if (!failure)
        cut_make(summary->conversation, summary->plan, reply);
    conversation_free(summary->errand);
    summary->done(summary->context, failure);
}

struct turn *summary_start(const struct turn_setup *setup, struct cut_plan plan, summary_fn *done,
                           void *context)
{
    struct conversation *conversation = setup->conversation;
    struct conversation *errand = conversation_new(conversation->persona, CONVERSATION_PRIVATE);
    xreplace(&errand->destination, conversation->destination);
    errand->app = conversation->app;
    struct summary *summary = xmalloc(sizeof *summary);
    *summary = (struct summary){conversation, errand, plan, done, context};
    return turn_start(&(struct turn_setup){.conversation = errand,
                                           .view = setup->view,
                                           .caller = "summary",
                                           .model = setup->model,
                                           .may_move = setup->may_move,
                                           .ended = ended,
                                           .context = summary},
                      cut_summary_request(conversation, plan));
}
