#include "core/chat/turn.h"

#include "core/base/text.h"
#include "core/chat/attach.h"
#include "core/chat/calls.h"
#include "core/chat/conversation_write.h"
#include "core/chat/health.h"
#include "core/chat/reach.h"
#include "core/chat/run.h"
#include "core/chat/spend.h"
#include "core/chat/summary.h"
#include "core/docs/draft.h"
#include "core/projects/project.h"
#include "core/runs/follow.h"
#include "core/runs/timeline.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

enum { NEAR_PERCENT = 85, OPENING_COUNT_SHARE = 4, LONG_SYSTEM_BYTES = 128 << 10 };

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

/* Its message, while large attachments are read. The turn and the backlog each let go of it. */
struct loading {
    struct message *message;
    bool ok;
    struct error err;
    int owners;
};

static void send_request(void *context);

static struct conversation *chat(const struct turn *turn)
{
    return turn->setup.conversation;
}

static void notify(const struct turn *turn)
{
    if (turn->setup.changed)
        turn->setup.changed(turn->setup.context);
}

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

static void finish(struct turn *turn, enum turn_outcome outcome, const char *problem)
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

static const char *destination_of(const struct endpoint *endpoint)
{
    return endpoint->base_url ? endpoint->base_url : endpoint->kind->name;
}

static void calls_moved(void *context, bool done)
{
    struct turn *turn = context;
    if (!done)
        notify(turn);
    else if (turn->ends_after_calls)
        finish(turn, TURN_DONE, "");
    else /* The last call may have used up this pass of the loop. */
        timer_start(&turn->readying, 0, send_request, turn);
}

static void summary_ended(void *context, const char *failure)
{
    struct turn *turn = context;
    turn->summary = NULL;
    if (turn->cancelled)
        return;
    if (turn->run && failure)
        timeline_note(turn->run, true, "Its old steps could not be summarised: %s", failure);
    else if (turn->run)
        timeline_note(turn->run, false, "From here on a summary stands for the first %zu messages.",
                      conversation_head(chat(turn))->first_kept);
    send_request(turn);
}

/* A coding run that fills its model's context has nobody to ask, and summarises its old steps. */
static bool make_room(struct turn *turn)
{
    if (!chat(turn)->project || turn->summarised)
        return false;
    struct cut_plan plan = cut_plan(chat(turn), turn->model.context);
    if (plan.first_kept <= plan.first + 1)
        return false;
    struct turn_setup setup = turn->setup;
    setup.model = turn->endpoint->model;
    turn->summarised = true;
    turn->summary = summary_start(&setup, plan, summary_ended, turn);
    notify(turn);
    return true;
}

/* It is stored with the reply. */
static void note_destination(const struct turn *turn)
{
    if (!text_same(chat(turn)->destination, destination_of(turn->endpoint)))
        xreplace(&chat(turn)->destination, destination_of(turn->endpoint));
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

/* `problem` is NULL for a whole reply. */
static void close_reply(struct turn *turn, const char *problem)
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

static void store_reply(struct turn *turn)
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
        send_request(turn);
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
        if (make_room(turn))
            return;
    }
    if (fault != FAULT_LENGTH && fault != FAULT_FILTERED)
        health_note_failure(turn->endpoint, failure->text, fault == FAULT_OTHER);
    finish(turn, fault == FAULT_TOO_LONG ? TURN_TOO_LONG : TURN_FAILED, failure->text);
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
    store_reply(turn);
    if (failed) {
        reply_failed(turn, &failure);
    } else if (calls) {
        turn->summarised = false;
        turn->calls = (struct calls){chat(turn), turn->setup.toolbox, turn->run, calls_moved, turn};
        calls_start(&turn->calls);
    } else {
        finish(turn, TURN_DONE, "");
    }
}

static void reply_ended(void *context, const struct error *failure)
{
    close_reply(context, failure ? failure->text : NULL);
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

static bool is_near_limit(const struct turn *turn)
{
    long context = turn->model.context;
    return context && turn->charge.estimate.input > context * NEAR_PERCENT / 100;
}

/* A chat asks only at the start of a turn, and only if there are old turns to give up. */
static bool offers_cut(const struct turn *turn, const struct prompt *prompt, struct error *err)
{
    if (turn->fruitful || turn->setup.may_fill || chat(turn)->project || !is_near_limit(turn))
        return false;
    error_set(err, "this would take about %ld of the %ld tokens that %s can hold",
              turn->charge.estimate.input, turn->model.context, turn->endpoint->model);
    return conversation_last_asked(chat(turn), chat(turn)->length) > prompt->left_out;
}

static enum turn_outcome check_request(struct turn *turn, const struct prompt *prompt,
                                       struct error *err)
{
    const cJSON *authority = doc_authority(chat(turn)->persona, turn->setup.view);
    long limit = json_long(authority, "max_steps", TURN_STEPS);
    if (!authority)
        error_set(err, "its persona no longer exists");
    else if (turn->steps++ >= limit)
        error_set(err,
                  "stopped at the limit of %ld step%s; send a message to go on, or raise the "
                  "persona's max_steps",
                  limit, plural((size_t)limit));
    else if (!spend_allows(&turn->charge, authority, err))
        return TURN_NO_FUEL;
    else
        return offers_cut(turn, prompt, err) ? TURN_NEAR_LIMIT : TURN_DONE;
    return TURN_FAILED;
}

/* One transaction checks the caps and counts the request, since other processes share them. */
static enum turn_outcome admit(struct turn *turn, const struct prompt *prompt, int64_t *record,
                               struct error *err)
{
    struct doc *persona = chat(turn)->persona;
    int64_t known_run = turn->run;
    db_begin(DB_QUICK);
    enum turn_outcome verdict = check_request(turn, prompt, err);
    if (verdict == TURN_DONE) {
        if (!turn->run)
            turn->run = run_begin(turn->setup.caller, chat(turn), turn->endpoint->name,
                                  turn->endpoint->model);
        *record = prompt_record(prompt, turn->run);
        turn->charge.run = turn->run;
        spend_reserve(&turn->charge);
    }
    if (conversation_commit() || verdict != TURN_DONE)
        return verdict;
    turn->run = turn->charge.run = known_run;
    *record = turn->charge.row = 0;
    if (!spend_is_capped(doc_authority(persona, turn->setup.view)))
        return TURN_DONE;
    error_set(err, "persona \"%s\" has a cap, and the store cannot record what it spends",
              persona->name);
    return TURN_FAILED;
}

/* Asked before every request, since a project can be deleted, or a model refuse, midway. */
static enum turn_outcome check_project(const struct turn *turn, const struct prompt *prompt,
                                       struct error *err)
{
    struct view view = turn->setup.view;
    if (turn->setup.toolbox && chat(turn)->project != view.project) {
        error_set(err, "a conversation goes on only in the project where it began; start a new "
                       "one, or use `levi run PROJECT --continue`");
        return TURN_FAILED;
    }
    if (!view.project || !turn->setup.toolbox)
        return TURN_DONE;
    AUTO_FREE char *folder = project_folder(view, err);
    if (!folder)
        return TURN_FAILED;
    if (turn->tools_refused || turn->model.no_tools ||
        text_same(turn->endpoint->kind->name, "echo"))
        error_set(err,
                  "model \"%s\" cannot use tools, which a coding run needs; choose another, or "
                  "have `levi models` ask its server again",
                  turn->endpoint->model);
    else if (!json_first(prompt->tools))
        error_set(err, "persona \"%s\" may use no tools, and a coding run needs them",
                  chat(turn)->persona->name);
    else
        return TURN_DONE;
    return TURN_NO_TOOLS;
}

static void start_exchange(struct turn *turn, const struct prompt *prompt, int64_t record)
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

static void send_sealed(void *context)
{
    struct turn *turn = context;
    if (backlog_wait(send_sealed, turn))
        return;
    AUTO_PROMPT struct prompt prompt = turn->prompt;
    turn->prompt = (struct prompt){0};
    struct error err = {""};
    int64_t record = 0;
    enum turn_outcome verdict = admit(turn, &prompt, &record, &err);
    if (verdict == TURN_DONE)
        start_exchange(turn, &prompt, record);
    else
        finish(turn, verdict, err.text);
}

/* With a long system prompt, each step takes much of a frame. */
static void step_on(struct turn *turn, loop_fn *next)
{
    if (turn->prompt.system.text.length > LONG_SYSTEM_BYTES)
        timer_start(&turn->readying, 0, next, turn);
    else
        next(turn);
}

static void seal_prompt(void *context)
{
    struct turn *turn = context;
    prompt_seal(&turn->prompt);
    step_on(turn, send_sealed);
}

static void send_request(void *context)
{
    struct turn *turn = context;
    struct toolbox *toolbox = turn->setup.toolbox;
    if (conversation_load_more(chat(turn), chat(turn)->length)) {
        timer_start(&turn->readying, 0, send_request, turn);
        return;
    }
    if (toolbox && toolbox->ready && !toolbox->ready(toolbox, &turn->readying, send_request, turn))
        return;
    if (backlog_wait(send_request, turn))
        return;
    AUTO_PROMPT struct prompt prompt =
        prompt_next(chat(turn), chat(turn)->length, turn->setup.view, toolbox, turn->endpoint);
    turn->model = prompt.model;
    turn->charge = (struct charge){chat(turn)->persona, turn->endpoint, {prompt_tokens(&prompt)}};
    model_price(&turn->model, &turn->charge.estimate);
    struct error err = {""};
    enum turn_outcome verdict = check_project(turn, &prompt, &err);
    if (verdict == TURN_DONE && turn->setup.dry_run) {
        turn->setup.dry_run(turn->setup.context, &prompt);
        finish(turn, TURN_DONE, "");
        return;
    }
    if (verdict == TURN_DONE && is_near_limit(turn) && make_room(turn))
        return;
    if (verdict != TURN_DONE) {
        finish(turn, verdict, err.text);
        return;
    }
    turn->prompt = prompt;
    prompt = (struct prompt){0};
    step_on(turn, seal_prompt);
}

static void reached(void *context, const struct reach_result *result)
{
    struct turn *turn = context;
    const char *before = chat(turn)->destination;
    if (turn->endpoint &&
        (!result->endpoint || text_same(result->endpoint->model, turn->endpoint->model))) {
        health_note_failure(turn->endpoint, turn->refusal.text, false);
        finish(turn, TURN_FAILED, turn->refusal.text);
    } else if (!result->endpoint) {
        finish(turn, result->no_provider ? TURN_NO_PROVIDER : TURN_FAILED, result->problem.text);
    } else if (before && !text_same(before, destination_of(result->endpoint)) &&
               !turn->setup.may_move && !turn->setup.dry_run) {
        struct error err;
        error_set(&err, "this conversation was held with %s, and would now go to %s", before,
                  destination_of(result->endpoint));
        finish(turn, TURN_WOULD_MOVE, err.text);
    } else {
        if (turn->run)
            run_set_model(turn->run, result->endpoint->model);
        endpoint_free(turn->endpoint);
        turn->endpoint = endpoint_copy(result->endpoint);
        send_request(turn);
    }
}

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
        finish(turn, TURN_FAILED, loaded.err.text);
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
    const struct message *head = conversation_head(conversation);
    struct turn *turn = xmalloc(sizeof *turn);
    *turn = (struct turn){
        .setup = *setup,
        .message = message ? message_share(message) : NULL,
        .first = conversation->length - setup->replaces,
        .old_head = head ? head->id : 0,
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
        close_reply(turn, done ? NULL : "cancelled");
    }
    if (turn->unstored)
        store_reply(turn);
    struct toolbox *toolbox = turn->setup.toolbox;
    if (toolbox && toolbox->ready)
        toolbox->ready(toolbox, &turn->readying, NULL, NULL);
    timer_stop(&turn->readying);
    if (turn->summary)
        turn_stop(turn->summary, why);
    calls_stop(&turn->calls, why);
    finish(turn, done ? TURN_DONE : TURN_CANCELLED, done ? "" : "cancelled");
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
