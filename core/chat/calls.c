#include "core/chat/calls.h"

#include "core/store/backlog.h"

enum { CALLS_AT_ONCE = 8 };

static void go_on(struct calls *calls);

/* The calls are in the reply, and their results in the message after it. */
static const struct part *unanswered(const struct calls *calls, size_t skipped)
{
    struct conversation *conversation = calls->conversation;
    size_t answered = conversation_head(conversation)->parts.count + skipped;
    VEC_EACH (part, conversation_at(conversation, conversation->length - 2)->parts)
        if (part->kind == PART_CALL && !answered--)
            return part;
    return NULL;
}

static void add_result(struct calls *calls, const char *answer, bool refused)
{
    message_answer(conversation_head(calls->conversation), unanswered(calls, 0), answer, refused);
}

/* No further call starts until the results before it are in the store. */
static void store_results(void *context)
{
    struct calls *calls = context;
    if (calls->unstored ? conversation_wait(calls->conversation, store_results, calls)
                        : backlog_wait(store_results, calls))
        return;
    if (calls->unstored)
        conversation_store_head(calls->conversation);
    calls->unstored = false;
    go_on(calls);
}

/* Results keep the order of their calls, whichever ends first. */
static void answered(void *context, const char *answer, bool refused)
{
    struct task *task = context;
    struct calls *calls = task->calls;
    bool is_next = task == calls->tasks.at[0];
    *task = (struct task){calls, NULL, xstrdup(answer), refused};
    while (calls->tasks.count && !calls->tasks.at[0]->call) {
        AUTO_FREE struct task *first = calls->tasks.at[0];
        VEC_REMOVE(calls->tasks, 0);
        add_result(calls, first->answer, first->refused);
        free(first->answer);
    }
    calls->unstored = calls->unstored || is_next;
    if (!calls->stopping)
        store_results(calls);
}

static size_t running(const struct calls *calls)
{
    size_t count = 0;
    VEC_EACH (task, calls->tasks)
        count += (*task)->call != NULL;
    return count;
}

static void go_on(struct calls *calls)
{
    struct toolbox *toolbox = calls->toolbox;
    for (const struct part *call; (call = unanswered(calls, calls->tasks.count));) {
        bool alone = !toolbox->independent || !toolbox->independent(toolbox, call->tool);
        if (calls->tasks.count &&
            (alone || calls->tasks.at[0]->alone || running(calls) == CALLS_AT_ONCE))
            break;
        struct task *task = xmalloc(sizeof *task);
        *task = (struct task){calls, .alone = alone};
        VEC_PUSH(calls->tasks, task);
        task->call =
            toolbox->call(toolbox, calls->run, call->tool, buf_text(&call->text), answered, task);
    }
    if (!calls->tasks.count)
        VEC_FREE(calls->tasks);
    calls->moved(calls->context, !calls->tasks.count);
}

void calls_start(struct calls *calls)
{
    conversation_add(calls->conversation, message_new(ROLE_TOOL));
    go_on(calls);
}

void calls_stop(struct calls *calls, const char *why)
{
    if (!calls->tasks.count && !calls->unstored)
        return;
    backlog_leave(calls);
    calls->stopping = true;
    while (calls->tasks.count)
        calls->toolbox->cancel(calls->tasks.at[0]->call, why);
    VEC_FREE(calls->tasks);
    AUTO_FREE char *refusal = xformat(NOT_DONE "%s", why);
    while (unanswered(calls, 0))
        add_result(calls, refusal, true);
    calls->unstored = false;
    conversation_store_head(calls->conversation);
}
