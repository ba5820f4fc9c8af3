#include "core/chat/turn.h"

#include "core/base/text.h"
#include "core/chat/attach.h"
#include "core/chat/health.h"
#include "core/chat/run.h"
#include "core/chat/turn_state.h"
#include "core/runs/follow.h"
#include "core/store/backlog.h"

struct ending {
    int64_t run;
    const char *status;
};

static void end_run(void *context)
{
    AUTO_FREE struct ending *ending = context;
    run_end(ending->run, ending->status);
}

static void record_end(const struct turn *turn, enum turn_outcome outcome)
{
    struct ending *ending = xmalloc(sizeof *ending);
    *ending = (struct ending){turn->run, turn->setup.run && !turn->fruitful ? "interrupted"
                                         : outcome == TURN_DONE             ? "done"
                                         : outcome == TURN_CANCELLED        ? "cancelled"
                                                                            : "failed"};
    /* The others acknowledge nothing, and need not wait for a large message to come or go. */
    if (turn->fruitful && outcome != TURN_CANCELLED)
        end_run(ending);
    else
        backlog_post(end_run, NULL, ending, 0);
}

void turn_finish(struct turn *turn, enum turn_outcome outcome, const char *problem)
{
    struct turn_result result = {outcome,     .fruitless = !turn->fruitful, turn->message,
                                 turn->usage, turn->model.context,          turn->run,
                                 turn->fault, turn->tools_refused};
    error_set(&result.problem, "%s", problem);
    if (result.fruitless && !turn->setup.dry_run)
        conversation_abandon(chat(turn), turn->first, turn->old_head);
    if (turn->closing)
        follow_note_end();
    else if (turn->run)
        record_end(turn, outcome);
    turn->setup.ended(turn->setup.context, &result);
    prompt_free(&turn->prompt);
    endpoint_free(turn->endpoint);
    message_free(turn->message);
    free(turn->retry_reason);
    free(turn);
}

const char *turn_destination(const struct endpoint *endpoint)
{
    return endpoint->base_url ? endpoint->base_url : endpoint->kind->name;
}

static void reached(void *context, const struct reach_result *result)
{
    struct turn *turn = context;
    const char *before = chat(turn)->destination;
    if (turn->endpoint &&
        (!result->endpoint || text_same(result->endpoint->model, turn->endpoint->model))) {
        health_note_failure(turn->endpoint, turn->refusal.text, false);
        turn_finish(turn, TURN_FAILED, turn->refusal.text);
    } else if (!result->endpoint) {
        turn_finish(turn, result->no_provider ? TURN_NO_PROVIDER : TURN_FAILED,
                    result->problem.text);
    } else if (before && !text_same(before, turn_destination(result->endpoint)) &&
               !turn->setup.may_move && !turn->setup.dry_run) {
        struct error err;
        error_set(&err, "this conversation was held with %s, and would now go to %s", before,
                  turn_destination(result->endpoint));
        turn_finish(turn, TURN_WOULD_MOVE, err.text);
    } else {
        if (turn->run)
            run_set_model(turn->run, result->endpoint->model);
        endpoint_free(turn->endpoint);
        turn->endpoint = endpoint_copy(result->endpoint);
        turn_send_request(turn);
    }
}

/* Its message, while large attachments are read. The turn and the backlog each let go of it. */
struct loading {
    struct message *message;
    bool ok;
    struct error err;
    int owners;
};

static void store_message(void *context)
{
    struct turn *turn = context;
    if (conversation_wait(chat(turn), store_message, turn))
        return;
    conversation_store_head(chat(turn));
    reach_start(&turn->reach);
}

static void load(void *context)
{
    struct loading *loading = context;
    loading->ok = attach_read_rest(loading->message, &loading->err);
    message_tokens(loading->message);
}

static void leave_loading(void *context)
{
    struct loading *loading = context;
    if (!loading || --loading->owners)
        return;
    message_free(loading->message);
    free(loading);
}

static void take_loaded(void *context)
{
    struct turn *turn = context;
    if (backlog_wait(take_loaded, turn))
        return;
    struct loading loaded = *turn->loading;
    turn->loading->message = loaded.ok ? NULL : loaded.message;
    leave_loading(turn->loading);
    turn->loading = NULL;
    if (!loaded.ok) {
        turn_finish(turn, TURN_FAILED, loaded.err.text);
        return;
    }
    conversation_push(chat(turn), loaded.message);
    store_message(turn);
    notify(turn);
}

/* By way of the backlog, so that the journal keeps the unsent text until the message is stored. */
static void start_loading(struct turn *turn, struct message *message)
{
    turn->loading = xmalloc(sizeof *turn->loading);
    *turn->loading = (struct loading){message, .owners = 2};
    backlog_post(load, leave_loading, turn->loading, SIZE_MAX);
    if (!backlog_wait(take_loaded, turn))
        timer_start(&turn->readying, 0, take_loaded, turn);
}

struct turn *turn_start(const struct turn_setup *setup, struct message *message)
{
    struct conversation *conversation = setup->conversation;
    struct turn *turn = xmalloc(sizeof *turn);
    *turn = (struct turn){
        .setup = *setup,
        .message = message ? message_share(message) : NULL,
        .first = conversation->length - setup->replaces,
        .old_head = conversation_id_before(conversation, conversation->length),
        .run = setup->run,
        .reach = {conversation->persona, setup->view, setup->model, reached, turn, setup->dry_run},
    };
    conversation_rewind(conversation, turn->first);
    if (message && attach_has_unread(message)) {
        start_loading(turn, message);
    } else if (message) {
        conversation_push(conversation, message);
        store_message(turn);
    } else {
        reach_start(&turn->reach);
    }
    return turn;
}

void turn_cancel(struct turn *turn)
{
    turn_stop(turn, OPERATOR_CANCELLED);
}

static void halt(struct turn *turn, const char *why, bool done)
{
    turn->cancelled = true;
    backlog_leave(turn);
    leave_loading(turn->loading);
    reach_cancel(&turn->reach);
    if (turn->exchange) {
        exchange_cancel(turn->exchange);
        turn_close_reply(turn, done ? NULL : "cancelled");
    }
    if (turn->unstored)
        turn_store_reply(turn);
    struct toolbox *toolbox = turn->setup.toolbox;
    if (toolbox && toolbox->ready)
        toolbox->ready(toolbox, &turn->readying, NULL, NULL);
    timer_stop(&turn->readying);
    if (turn->summary)
        turn_stop(turn->summary, why);
    calls_stop(&turn->calls, why);
    turn_finish(turn, done ? TURN_DONE : TURN_CANCELLED, done ? "" : "cancelled");
}

void turn_stop(struct turn *turn, const char *why)
{
    halt(turn, why, false);
}

void turn_end_now(struct turn *turn, const char *why)
{
    halt(turn, why, true);
}

void turn_end_after_calls(struct turn *turn)
{
    turn->ends_after_calls = true;
}

int64_t turn_run(const struct turn *turn)
{
    return turn->run;
}

const struct call *turn_call(const struct turn *turn, size_t index)
{
    return index < turn->calls.tasks.count ? turn->calls.tasks.at[index]->call : NULL;
}

const char *turn_answer(const struct turn *turn, size_t index, bool *refused)
{
    const struct task *task = index < turn->calls.tasks.count ? turn->calls.tasks.at[index] : NULL;
    *refused = task && task->refused;
    return task ? task->answer : NULL;
}

bool turn_is_summarising(const struct turn *turn)
{
    return turn->summary;
}

const char *turn_retrying(const struct turn *turn, int64_t *until)
{
    *until = turn->retry_at;
    return turn->retry_reason;
}
