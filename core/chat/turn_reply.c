#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/chat/health.h"
#include "core/chat/run.h"
#include "core/chat/turn_state.h"
#include "core/docs/draft.h"
#include "core/store/db.h"

enum { OPENING_COUNT_SHARE = 4 };

static void calls_moved(void *context, bool done)
{
    struct turn *turn = context;
    if (!done)
        notify(turn);
    else if (turn->ends_after_calls)
        turn_finish(turn, TURN_DONE, "");
    else /* The last call may have used up this pass of the loop. */
        timer_start(&turn->readying, 0, turn_send_request, turn);
}

/* It is stored with the reply. */
static void note_destination(const struct turn *turn)
{
    if (!text_same(chat(turn)->destination, turn_destination(turn->endpoint)))
        xreplace(&chat(turn)->destination, turn_destination(turn->endpoint));
}

static void reply_grew(void *context)
{
    struct turn *turn = context;
    note_destination(turn);
    xreplace(&turn->retry_reason, NULL);
    conversation_grew(chat(turn));
    notify(turn);
}

static void reply_delayed(void *context, const struct error *reason, int64_t delay_ms)
{
    struct turn *turn = context;
    xreplace(&turn->retry_reason, reason->text);
    turn->retry_at = loop_now() + delay_ms;
    notify(turn);
}

static void request_amended(void *context, const char *how)
{
    struct turn *turn = context;
    prompt_amend(turn->run, conversation_head(chat(turn))->request, how);
}

/* A reply that was cut off has no count, or only the one that it opened with, but was not free. */
static void meter(struct turn *turn, struct message *reply)
{
    struct usage *usage = &reply->usage;
    if (reply->problem && usage->output < message_tokens(reply) / OPENING_COUNT_SHARE)
        usage->output = 0;
    usage->estimated = reply->parts.count && (!usage->input || !usage->output);
    if (usage->estimated) {
        usage->input = usage->input ? usage->input : turn->charge.estimate.input;
        usage->output = usage->output ? usage->output : message_tokens(reply);
    }
    if (usage->input || usage->output)
        model_price(&turn->model, usage);
    usage_add(&turn->usage, *usage);
    usage_add(&chat(turn)->usage, *usage);
}

static void record_spend(void *context)
{
    const struct turn *turn = context;
    struct usage usage = conversation_head(chat(turn))->usage;
    /* A provider that is left while it thinks has still read the request. */
    if (usage.input || !turn->left_thinking)
        spend_settle(&turn->charge, usage);
}

static void record_reply(void *context)
{
    const struct turn *turn = context;
    const struct message *reply = conversation_head(chat(turn));
    cJSON *event = json_object();
    json_set_number(event, "message", (double)reply->id);
    json_set_number(event, "input", (double)reply->usage.input);
    json_set_number(event, "output", (double)reply->usage.output);
    json_set_text(event, "problem", reply->problem);
    run_event(turn->run, "reply", event);
}

static void record_all(void *context)
{
    const struct turn *turn = context;
    record_spend(context);
    record_reply(context);
    if (turn->closing)
        run_store_end(turn->run, "done");
}

void turn_close_reply(struct turn *turn, const char *problem)
{
    struct message *reply = conversation_head(chat(turn));
    turn->exchange = NULL;
    turn->left_thinking = turn->cancelled && !turn->retry_reason;
    turn->fault = reply->fault;
    reply->status = problem ? MESSAGE_INCOMPLETE : MESSAGE_COMPLETE;
    xreplace(&reply->problem, problem);
    meter(turn, reply);
    if (!problem || reply->parts.count) {
        note_destination(turn);
        turn->fruitful = true;
    }
    xreplace(&turn->retry_reason, NULL);
    turn->unstored = true;
}

void turn_store_reply(struct turn *turn)
{
    turn->unstored = false;
    /* Whoever asked is waiting, so it is one commit; but neither half may take the other down. */
    if (!conversation_store_head_with(chat(turn), record_all, turn)) {
        turn->closing = false;
        db_begin(DB_QUICK);
        record_spend(turn);
        conversation_commit();
        conversation_store_head_with(chat(turn), record_reply, turn);
    }
}

/* For a request that was refused outright, and can be put another way at no cost in steps. */
static void take_back(struct turn *turn)
{
    turn->steps--;
    conversation_abandon(chat(turn), chat(turn)->length - 1, 0);
}

static void reply_failed(struct turn *turn, const struct error *failure)
{
    enum fault fault = turn->fault;
    bool empty = !conversation_head(chat(turn))->parts.count;
    if (fault == FAULT_NO_TOOLS && empty && turn->offered_tools && !turn->tools_refused) {
        turn->tools_refused = true;
        model_learn_no_tools(turn->endpoint);
        take_back(turn);
        turn_send_request(turn);
        return;
    }
    if (fault == FAULT_MAYBE_MODEL && turn->reach.recalled && !turn->fruitful) {
        turn->refusal = *failure;
        take_back(turn);
        reach_again(&turn->reach);
        return;
    }
    if (fault == FAULT_TOO_LONG && empty && chat(turn)->project && !turn->summarised) {
        take_back(turn);
        if (turn_make_room(turn))
            return;
    }
    if (fault != FAULT_LENGTH && fault != FAULT_FILTERED)
        health_note_failure(turn->endpoint, failure->text, fault == FAULT_OTHER);
    turn_finish(turn, fault == FAULT_TOO_LONG ? TURN_TOO_LONG : TURN_FAILED, failure->text);
}

static void go_on_from_reply(void *context)
{
    struct turn *turn = context;
    if (conversation_wait(chat(turn), go_on_from_reply, turn))
        return;
    const struct message *reply = conversation_head(chat(turn));
    bool calls = turn->setup.toolbox && message_has(reply, PART_CALL);
    bool failed = reply->problem;
    struct error failure;
    error_set(&failure, "%s", failed ? reply->problem : "");
    turn->closing = !failed && !calls;
    turn_store_reply(turn);
    if (failed) {
        reply_failed(turn, &failure);
    } else if (calls) {
        turn->summarised = false;
        turn->calls = (struct calls){chat(turn), turn->setup.toolbox, turn->run, calls_moved, turn};
        calls_start(&turn->calls);
    } else {
        turn_finish(turn, TURN_DONE, "");
    }
}

static void reply_ended(void *context, const struct error *failure)
{
    turn_close_reply(context, failure ? failure->text : NULL);
    go_on_from_reply(context);
}

static struct message *new_reply(const struct turn *turn)
{
    struct doc *persona = chat(turn)->persona;
    struct message *reply = message_new(ROLE_ASSISTANT);
    reply->status = MESSAGE_STREAMING;
    reply->revision = persona->revision;
    xreplace(&reply->author, persona->name);
    xreplace(&reply->provider, turn->endpoint->name);
    xreplace(&reply->model, turn->endpoint->model);
    return reply;
}

static bool is_from_draft(const struct turn *turn, const struct prompt *prompt)
{
    bool drafted = draft_changed(chat(turn)->persona);
    VEC_EACH (span, prompt->system.spans)
        drafted = drafted || (span->doc && draft_changed(span->doc));
    return drafted && turn->setup.view.drafts;
}

void turn_start_exchange(struct turn *turn, const struct prompt *prompt, int64_t record)
{
    static const struct exchange_events events = {reply_grew, reply_ended, reply_delayed,
                                                  request_amended};
    struct message *reply = new_reply(turn);
    struct request request = prompt_request(prompt);
    turn->offered_tools = json_first(prompt->tools);
    turn->exchange = exchange_start(turn->endpoint, &request, reply, &events, turn);
    reply->request = record;
    reply->revision = is_from_draft(turn, prompt) ? 0 : reply->revision;
    /* A branch is stored at once, since it is the way back to the one that it replaces. */
    (turn->setup.replaces ? conversation_add : conversation_expect)(chat(turn), reply);
    notify(turn);
}
