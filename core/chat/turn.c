#include "core/chat/turn.h"

#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/chat/health.h"
#include "core/chat/reach.h"
#include "core/chat/run.h"
#include "core/chat/spend.h"
#include "core/docs/draft.h"
#include "core/projects/project.h"
#include "core/store/db.h"

enum { NEAR_PERCENT = 85, OPENING_COUNT_SHARE = 4, CALLS_AT_ONCE = 8 };

/* A call that has started, and whose result is not in the conversation yet. */
struct task {
    struct turn *turn;
    struct call *call; /* NULL once it has answered */
    char *answer;
    bool refused, alone;
};

struct turn {
    struct turn_setup setup;
    struct message *message; /* a copy of the one that it began with */
    size_t first;            /* the position of the first message that it added */
    int64_t old_head;
    struct endpoint *endpoint;
    int64_t run;
    long steps;
    long asked_tokens;   /* an estimate for the current request */
    int64_t reservation; /* of those, against the caps */
    bool offered_tools, tools_refused;
    struct usage usage;
    bool fruitful; /* some reply has arrived */
    bool cancelled, ends_after_calls;
    enum fault fault;
    struct error refusal; /* of a recalled model, while the list is read again */

    /* At most one of these is under way. */
    struct reach reach;
    struct exchange *exchange;
    struct timer readying;
    VEC(struct task *) tasks; /* in the order of their calls */

    char *retry_reason;
    int64_t retry_at;
};

static void send_request(struct turn *turn);
static void call_tools(struct turn *turn);

static struct conversation *chat(const struct turn *turn)
{
    return turn->setup.conversation;
}

static void notify(const struct turn *turn)
{
    if (turn->setup.changed)
        turn->setup.changed(turn->setup.context);
}

static void finish(struct turn *turn, enum turn_outcome outcome, const char *problem)
{
    struct turn_result result = {outcome,
                                 .fruitless = !turn->fruitful,
                                 turn->message,
                                 turn->usage,
                                 turn->endpoint ? model_of(turn->endpoint).context : 0,
                                 turn->run,
                                 turn->fault};
    error_set(&result.problem, "%s", problem);
    if (result.fruitless && !turn->setup.dry_run)
        conversation_abandon(chat(turn), turn->first, turn->old_head);
    if (turn->run)
        run_end(turn->run, turn->setup.run && result.fruitless ? "interrupted"
                           : outcome == TURN_DONE              ? "done"
                           : outcome == TURN_CANCELLED         ? "cancelled"
                                                               : "failed");
    turn->setup.ended(turn->setup.context, &result);
    endpoint_free(turn->endpoint);
    message_free(turn->message);
    VEC_FREE(turn->tasks);
    free(turn->retry_reason);
    free(turn);
}

static const char *destination_of(const struct endpoint *endpoint)
{
    return endpoint->base_url ? endpoint->base_url : endpoint->kind->name;
}

/* The calls are in the reply, and their results in the message after it. */
static const struct part *unanswered_call(const struct turn *turn, size_t skipped)
{
    size_t answered = conversation_head(chat(turn))->parts.count + skipped;
    VEC_EACH (part, conversation_at(chat(turn), chat(turn)->length - 2)->parts)
        if (part->kind == PART_CALL && !answered--)
            return part;
    return NULL;
}

static void add_result(struct turn *turn, const char *answer, bool refused)
{
    message_answer(conversation_head(chat(turn)), unanswered_call(turn, 0), answer, refused);
    conversation_store_head(chat(turn));
}

/* Results keep the order of their calls, whichever ends first. */
static void tool_answered(void *context, const char *answer, bool refused)
{
    struct task *task = context;
    struct turn *turn = task->turn;
    *task = (struct task){turn, NULL, xstrdup(answer), refused};
    while (turn->tasks.count && !turn->tasks.at[0]->call) {
        AUTO_FREE struct task *first = turn->tasks.at[0];
        VEC_REMOVE(turn->tasks, 0);
        add_result(turn, first->answer, first->refused);
        free(first->answer);
    }
    if (!turn->cancelled)
        call_tools(turn);
}

static size_t running_calls(const struct turn *turn)
{
    size_t count = 0;
    VEC_EACH (task, turn->tasks)
        count += (*task)->call != NULL;
    return count;
}

static void call_tools(struct turn *turn)
{
    struct toolbox *toolbox = turn->setup.toolbox;
    if (!unanswered_call(turn, 0)) {
        if (turn->ends_after_calls)
            finish(turn, TURN_DONE, "");
        else
            send_request(turn);
        return;
    }
    for (const struct part *call; (call = unanswered_call(turn, turn->tasks.count));) {
        bool alone = !toolbox->independent || !toolbox->independent(toolbox, call->tool);
        if (turn->tasks.count &&
            (alone || turn->tasks.at[0]->alone || running_calls(turn) == CALLS_AT_ONCE))
            break;
        struct task *task = xmalloc(sizeof *task);
        *task = (struct task){turn, .alone = alone};
        VEC_PUSH(turn->tasks, task);
        task->call = toolbox->call(toolbox, turn->run, call->tool, buf_text(&call->text),
                                   tool_answered, task);
    }
    notify(turn);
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

/* A reply that was cut off has no count, or only the one that it opened with, but was not free. */
static void meter(struct turn *turn, struct message *reply)
{
    struct usage *usage = &reply->usage;
    if (reply->problem && usage->output < message_tokens(reply) / OPENING_COUNT_SHARE)
        usage->output = 0;
    usage->estimated = reply->parts.count && (!usage->input || !usage->output);
    if (usage->estimated) {
        usage->input = usage->input ? usage->input : turn->asked_tokens;
        usage->output = usage->output ? usage->output : message_tokens(reply);
    }
    struct model model = model_of(turn->endpoint);
    if (usage->input || usage->output)
        model_price(&model, usage);
    usage_add(&turn->usage, *usage);
    /* A provider that is left while it thinks has still read the request. */
    if (usage->input || !turn->cancelled || turn->retry_reason)
        spend_release(turn->reservation);
    spend_record(chat(turn)->persona, turn->run, *usage);
}

/* `problem` is NULL for a whole reply. */
static void close_reply(struct turn *turn, const char *problem)
{
    struct message *reply = conversation_head(chat(turn));
    turn->exchange = NULL;
    turn->fault = reply->fault;
    reply->status = problem ? MESSAGE_INCOMPLETE : MESSAGE_COMPLETE;
    xreplace(&reply->problem, problem);
    db_begin(DB_QUICK);
    meter(turn, reply);
    conversation_commit();
    xreplace(&turn->retry_reason, NULL);
    db_begin(DB_QUICK);
    if (!problem || reply->parts.count) {
        note_destination(turn);
        turn->fruitful = true;
    }
    cJSON *event = json_object();
    json_set_number(event, "message", (double)reply->id);
    json_set_number(event, "input", (double)reply->usage.input);
    json_set_number(event, "output", (double)reply->usage.output);
    json_set_text(event, "problem", problem);
    run_event(turn->run, "reply", event);
    conversation_store_head(chat(turn));
    conversation_commit();
}

static void reply_ended(void *context, const struct error *failure)
{
    struct turn *turn = context;
    const struct message *reply = conversation_head(chat(turn));
    close_reply(turn, failure ? failure->text : NULL);
    if (failure && reply->fault == FAULT_NO_TOOLS && turn->offered_tools && !turn->tools_refused &&
        !reply->parts.count) {
        turn->tools_refused = true;
        turn->steps--;
        model_learn_no_tools(turn->endpoint);
        conversation_abandon(chat(turn), chat(turn)->length - 1, 0);
        send_request(turn);
    } else if (failure && reply->fault == FAULT_MAYBE_MODEL && turn->reach.recalled &&
               !turn->fruitful) {
        turn->steps--;
        turn->refusal = *failure;
        conversation_abandon(chat(turn), chat(turn)->length - 1, 0);
        reach_again(&turn->reach);
    } else if (failure) {
        if (reply->fault != FAULT_LENGTH && reply->fault != FAULT_FILTERED)
            health_note_failure(turn->endpoint, failure->text, reply->fault == FAULT_OTHER);
        finish(turn, reply->fault == FAULT_TOO_LONG ? TURN_TOO_LONG : TURN_FAILED, failure->text);
    } else if (message_has(reply, PART_CALL) && turn->setup.toolbox) {
        conversation_add(chat(turn), message_new(ROLE_TOOL));
        call_tools(turn);
    } else {
        finish(turn, TURN_DONE, "");
    }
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

/* Only at its start, and only if there are old turns to give up. */
static bool is_near_limit(const struct turn *turn, const struct prompt *prompt, struct error *err)
{
    if (turn->fruitful || turn->setup.may_fill || !prompt->context ||
        turn->asked_tokens <= prompt->context * NEAR_PERCENT / 100)
        return false;
    size_t asked = conversation_last_asked(chat(turn), chat(turn)->length);
    error_set(err, "this would take about %ld of the %ld tokens that %s can hold",
              turn->asked_tokens, prompt->context, turn->endpoint->model);
    return asked > prompt->left_out;
}

static enum turn_outcome check_request(struct turn *turn, const struct prompt *prompt,
                                       struct error *err)
{
    struct doc *persona = chat(turn)->persona;
    const cJSON *authority = doc_authority(persona, turn->setup.view);
    long limit = json_long(authority, "max_steps", TURN_STEPS);
    if (!authority)
        error_set(err, "its persona no longer exists");
    else if (turn->steps++ >= limit)
        error_set(err,
                  "stopped at the limit of %ld step%s; send a message to go on, or raise the "
                  "persona's max_steps",
                  limit, plural((size_t)limit));
    else if (!spend_allows(persona, authority, turn->endpoint, turn->asked_tokens, err))
        return TURN_NO_FUEL;
    else
        return is_near_limit(turn, prompt, err) ? TURN_NEAR_LIMIT : TURN_DONE;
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
        turn->reservation = spend_reserve(persona, turn->run, turn->endpoint, turn->asked_tokens);
    }
    if (conversation_commit() || verdict != TURN_DONE)
        return verdict;
    turn->run = known_run;
    *record = turn->reservation = 0;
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
    if (turn->tools_refused || model_of(turn->endpoint).no_tools ||
        text_same(turn->endpoint->kind->name, "echo"))
        error_set(err, "model \"%s\" cannot use tools, which a coding run needs; choose another",
                  turn->endpoint->model);
    else if (!json_first(prompt->tools))
        error_set(err, "persona \"%s\" may use no tools, and a coding run needs them",
                  chat(turn)->persona->name);
    else
        return TURN_DONE;
    return TURN_NO_TOOLS;
}

static void send_again(void *turn)
{
    send_request(turn);
}

static void send_request(struct turn *turn)
{
    struct toolbox *toolbox = turn->setup.toolbox;
    if (toolbox && toolbox->ready && !toolbox->ready(toolbox, &turn->readying, send_again, turn))
        return;
    static const struct exchange_events events = {
        .grew = reply_grew, .ended = reply_ended, .waiting = reply_delayed};
    AUTO_PROMPT struct prompt prompt =
        prompt_next(chat(turn), turn->setup.view, turn->setup.toolbox, turn->endpoint);
    struct error err;
    enum turn_outcome verdict = check_project(turn, &prompt, &err);
    if (verdict != TURN_DONE) {
        finish(turn, verdict, err.text);
        return;
    }
    if (turn->setup.dry_run) {
        turn->setup.dry_run(turn->setup.context, &prompt);
        finish(turn, TURN_DONE, "");
        return;
    }
    turn->asked_tokens = prompt_tokens(&prompt);
    turn->offered_tools = json_first(prompt.tools);
    int64_t record = 0;
    verdict = admit(turn, &prompt, &record, &err);
    if (verdict != TURN_DONE) {
        finish(turn, verdict, err.text);
        return;
    }
    struct message *reply = new_reply(turn);
    struct request request = prompt_request(&prompt);
    turn->exchange = exchange_start(turn->endpoint, &request, reply, &events, turn);
    reply->request = record;
    reply->revision = is_from_draft(turn, &prompt) ? 0 : reply->revision;
    conversation_add(chat(turn), reply);
    notify(turn);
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

struct turn *turn_start(const struct turn_setup *setup, struct message *message)
{
    struct conversation *conversation = setup->conversation;
    const struct message *head = conversation_head(conversation);
    struct turn *turn = xmalloc(sizeof *turn);
    *turn = (struct turn){
        .setup = *setup,
        .message = message ? message_copy(message) : NULL,
        .first = conversation->length - setup->replaces,
        .old_head = head ? head->id : 0,
        .run = setup->run,
        .reach = {conversation->persona, setup->view, setup->model, reached, turn, setup->dry_run},
    };
    conversation_rewind(conversation, turn->first);
    if (message)
        conversation_add(conversation, message);
    reach_start(&turn->reach);
    return turn;
}

void turn_cancel(struct turn *turn)
{
    turn_stop(turn, OPERATOR_CANCELLED);
}

static void halt(struct turn *turn, const char *why, bool done)
{
    turn->cancelled = true;
    reach_cancel(&turn->reach);
    if (turn->exchange) {
        exchange_cancel(turn->exchange);
        close_reply(turn, done ? NULL : "cancelled");
    }
    struct toolbox *toolbox = turn->setup.toolbox;
    if (toolbox && toolbox->ready)
        toolbox->ready(toolbox, &turn->readying, NULL, NULL);
    if (toolbox && turn->tasks.count) {
        while (turn->tasks.count)
            toolbox->cancel(turn->tasks.at[0]->call, why);
        AUTO_FREE char *refusal = xformat(NOT_DONE "%s", why);
        while (unanswered_call(turn, 0))
            add_result(turn, refusal, true);
    }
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
    return index < turn->tasks.count ? turn->tasks.at[index]->call : NULL;
}

const char *turn_answer(const struct turn *turn, size_t index, bool *refused)
{
    const struct task *task = index < turn->tasks.count ? turn->tasks.at[index] : NULL;
    *refused = task && task->refused;
    return task ? task->answer : NULL;
}

const char *turn_retrying(const struct turn *turn, int64_t *until)
{
    *until = turn->retry_at;
    return turn->retry_reason;
}
