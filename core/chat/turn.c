#include "core/chat/turn.h"

#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/chat/route.h"
#include "core/chat/run.h"
#include "core/docs/draft.h"
#include "core/providers/exchange.h"
#include "core/providers/models.h"
#include "core/store/db.h"

enum { DEFAULT_STEPS = 25 };

struct turn {
    struct turn_setup setup;
    char *text;
    size_t first_message; /* the conversation's length before this turn */
    struct endpoint *endpoint;
    bool searched, listed; /* each look-up is made once */
    int64_t run;
    long steps;
    struct usage usage;
    bool fruitful; /* some reply has arrived */
    bool cancelled;

    /* At most one of these is under way. */
    struct timer opening;
    struct lookup *lookup;
    struct exchange *exchange;
    struct call *call;

    char *retry_reason;
    int64_t retry_at;
};

static void choose_provider(void *context);
static void send_request(struct turn *turn);
static void call_next_tool(struct turn *turn);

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
    struct turn_result result = {outcome};
    error_set(&result.problem, "%s", problem);
    if (outcome != TURN_DONE && !turn->fruitful) {
        result.unsent = turn->text;
        conversation_rewind(chat(turn), turn->first_message);
    }
    if (turn->run)
        run_end(turn->run,
                outcome == TURN_DONE        ? "done"
                : outcome == TURN_CANCELLED ? "cancelled"
                                            : "failed",
                turn->usage);
    turn->setup.ended(turn->setup.context, &result);
    endpoint_free(turn->endpoint);
    free(turn->retry_reason);
    free(turn->text);
    free(turn);
}

static const char *destination_of(const struct endpoint *endpoint)
{
    return endpoint->base_url ? endpoint->base_url : endpoint->kind->name;
}

static void note_fruit(struct turn *turn)
{
    if (!turn->fruitful)
        xreplace(&chat(turn)->destination, destination_of(turn->endpoint));
    turn->fruitful = true;
}

/* The calls are in the reply, and their results in the message after it. */
static const struct part *unanswered_call(const struct turn *turn)
{
    struct message **end = chat(turn)->messages.at + chat(turn)->messages.count;
    size_t answered = end[-1]->parts.count;
    VEC_EACH (part, end[-2]->parts)
        if (part->kind == PART_CALL && !answered--)
            return part;
    return NULL;
}

static void add_result(struct turn *turn, const char *answer, bool refused)
{
    const struct part *call = unanswered_call(turn);
    struct part *result = message_add(VEC_LAST(chat(turn)->messages), PART_RESULT);
    buf_put(&result->text, answer);
    xreplace(&result->call_id, call->call_id);
    xreplace(&result->tool, call->tool);
    result->refused = refused;
    conversation_store_head(chat(turn));
}

static void tool_answered(void *context, const char *answer, bool refused)
{
    struct turn *turn = context;
    turn->call = NULL;
    add_result(turn, answer, refused);
    if (!turn->cancelled)
        call_next_tool(turn);
}

/* One at a time, since a model's edits and its save depend on their order. */
static void call_next_tool(struct turn *turn)
{
    const struct part *call = unanswered_call(turn);
    if (!call) {
        send_request(turn);
        return;
    }
    turn->call = turn->setup.toolbox->call(turn->setup.toolbox, turn->run, call->tool,
                                           buf_text(&call->text), tool_answered, turn);
    notify(turn);
}

static void reply_grew(void *context)
{
    struct turn *turn = context;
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

/* `problem` is NULL for a whole reply. */
static void close_reply(struct turn *turn, const char *problem)
{
    struct message *reply = VEC_LAST(chat(turn)->messages);
    turn->exchange = NULL;
    xreplace(&turn->retry_reason, NULL);
    reply->status = problem ? MESSAGE_INCOMPLETE : MESSAGE_COMPLETE;
    xreplace(&reply->problem, problem);
    turn->usage.input += reply->usage.input;
    turn->usage.output += reply->usage.output;
    if (!problem || reply->parts.count)
        note_fruit(turn);

    cJSON *event = json_object();
    json_set_number(event, "message", (double)reply->id);
    json_set_number(event, "input", (double)reply->usage.input);
    json_set_number(event, "output", (double)reply->usage.output);
    json_set_text(event, "problem", problem);
    run_event(turn->run, "reply", event);
    conversation_store_head(chat(turn));
}

static void reply_ended(void *context, const struct error *failure)
{
    struct turn *turn = context;
    close_reply(turn, failure ? failure->text : NULL);
    if (failure) {
        finish(turn, TURN_FAILED, failure->text);
    } else if (message_has(VEC_LAST(chat(turn)->messages), PART_CALL)) {
        conversation_add(chat(turn), message_new(ROLE_TOOL));
        call_next_tool(turn);
    } else {
        finish(turn, TURN_DONE, "");
    }
}

static cJSON *sampling_of(const cJSON *persona, const struct endpoint *endpoint)
{
    cJSON *sampling = json_object();
    for (const char *const *field = route_sampling_fields; *field; field++)
        if (!endpoint_ignores(endpoint, endpoint->model, *field))
            json_set(sampling, *field, json_copy(json_get(persona, *field)));
    return sampling;
}

/* With the messages up to `head`, this is all that is needed to show the request again. */
static void record_request(const struct turn *turn, const struct request *request)
{
    AUTO_JSON cJSON *system = json_string(request->system);
    cJSON *event = json_object();
    json_set_number(event, "head", (double)VEC_LAST(chat(turn)->messages)->id);
    json_set_number(event, "system", (double)run_blob(system));
    json_set_number(event, "tools", (double)run_blob(request->tools));
    json_set(event, "sampling", json_copy(request->sampling));
    run_event(turn->run, "request", event);
}

static struct message *new_reply(const struct turn *turn)
{
    struct doc *persona = chat(turn)->persona;
    struct message *reply = message_new(ROLE_ASSISTANT);
    reply->status = MESSAGE_STREAMING;
    reply->revision = turn->setup.view.drafts && draft_changed(persona) ? 0 : persona->revision;
    xreplace(&reply->author, persona->name);
    xreplace(&reply->provider, turn->endpoint->name);
    xreplace(&reply->model, turn->endpoint->model);
    return reply;
}

static bool may_go_on(struct turn *turn, struct error *err)
{
    struct doc *persona = chat(turn)->persona;
    const cJSON *authority = doc_authority(persona, turn->setup.view);
    long limit = json_long(authority, "max_steps", DEFAULT_STEPS);
    if (!authority)
        return fail(err, "persona \"%s\" no longer exists", persona->name);
    return turn->steps++ < limit ||
           fail(err,
                "stopped at the limit of %ld step%s; send a message to go on, or raise the "
                "persona's max_steps",
                limit, plural((size_t)limit));
}

static void send_request(struct turn *turn)
{
    static const struct exchange_events events = {
        .grew = reply_grew, .ended = reply_ended, .waiting = reply_delayed};
    struct error err;
    if (!may_go_on(turn, &err)) {
        finish(turn, TURN_FAILED, err.text);
        return;
    }
    struct doc *persona = chat(turn)->persona;
    AUTO_OFFER struct offer offer = turn->setup.toolbox->offer(turn->setup.toolbox);
    AUTO_COMPILED struct compiled system = compile_persona(persona, turn->setup.view, offer.pages);
    AUTO_JSON cJSON *sampling = sampling_of(doc_wording(persona, turn->setup.view), turn->endpoint);
    struct request request = {
        .model = turn->endpoint->model,
        .system = buf_text(&system.text),
        .tools = offer.tools,
        .sampling = sampling,
        .messages = chat(turn)->messages.at,
        .message_count = chat(turn)->messages.count,
    };
    struct message *reply = new_reply(turn);
    turn->exchange = exchange_start(turn->endpoint, &request, reply, &events, turn);
    record_request(turn, &request);
    conversation_add(chat(turn), reply);
    notify(turn);
}

static void looked_up(void *context, const struct endpoint *endpoint, const cJSON *models,
                      const struct error *failure)
{
    struct turn *turn = context;
    turn->lookup = NULL;
    if (failure && turn->listed) {
        finish(turn, TURN_FAILED, failure->text);
        return;
    }
    if (!failure)
        route_learn(endpoint, models, !turn->listed);
    choose_provider(turn);
}

static void choose_provider(void *context)
{
    struct turn *turn = context;
    AUTO_ROUTE struct route route = route_of_persona(chat(turn)->persona, turn->setup.view);
    const char *before = chat(turn)->destination;
    struct error err;
    if (route.state == ROUTE_UNKNOWN && !turn->searched) {
        turn->searched = true;
        turn->lookup = models_find_local(looked_up, turn);
    } else if (route.state != ROUTE_READY) {
        finish(turn, TURN_NO_PROVIDER, route.problem.text);
    } else if (before && !text_same(before, destination_of(route.endpoint)) &&
               !turn->setup.may_move) {
        error_set(&err, "this conversation was held with %s, and would now go to %s", before,
                  destination_of(route.endpoint));
        finish(turn, TURN_WOULD_MOVE, err.text);
    } else if (!route.endpoint->model && !turn->listed) {
        turn->listed = true;
        turn->lookup = models_list(route.endpoint, looked_up, turn);
    } else if (!route.endpoint->model) {
        error_set(&err, "%s lists no models; load one, or name one in the persona",
                  destination_of(route.endpoint));
        finish(turn, TURN_FAILED, err.text);
    } else {
        turn->endpoint = endpoint_copy(route.endpoint);
        turn->run =
            run_begin(turn->setup.caller, chat(turn), turn->endpoint->name, turn->endpoint->model);
        send_request(turn);
    }
}

struct turn *turn_start(const struct turn_setup *setup, const char *text)
{
    struct turn *turn = xmalloc(sizeof *turn);
    *turn = (struct turn){*setup, xstrdup(text), setup->conversation->messages.count};
    struct message *message = message_new(ROLE_USER);
    message_append(message, PART_TEXT, text, strlen(text));
    conversation_add(chat(turn), message);
    route_name_keys();
    timer_start(&turn->opening, 0, choose_provider, turn);
    return turn;
}

void turn_cancel(struct turn *turn)
{
    turn->cancelled = true;
    timer_stop(&turn->opening);
    if (turn->lookup)
        models_cancel(turn->lookup);
    if (turn->exchange) {
        exchange_cancel(turn->exchange);
        close_reply(turn, "cancelled");
    }
    if (turn->call) {
        turn->setup.toolbox->cancel(turn->call);
        while (unanswered_call(turn))
            add_result(turn, NOT_DONE "the operator cancelled the turn", true);
    }
    finish(turn, TURN_CANCELLED, "cancelled");
}

const struct call *turn_call(const struct turn *turn)
{
    return turn->call;
}

const char *turn_retrying(const struct turn *turn, int64_t *until)
{
    *until = turn->retry_at;
    return turn->retry_reason;
}
