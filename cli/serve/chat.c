/* /leviathan/chat: a turn that pauses while its caller runs tools of its own. */
#include "cli/serve/chat_capabilities.h"
#include "cli/serve/routes.h"
#include "cli/serve/turns.h"
#include "core/base/text.h"
#include "core/runs/timeline.h"

enum { PATIENCE_S = 600, OPEN_FOR_AN_APP = 256, OPEN_IN_ALL = 1024 };

struct chat {
    struct app_turn turn;
    struct tools capabilities;
    char *id; /* NULL if it has no capabilities, and so cannot pause */
    double patience_s;
    size_t told;        /* the messages before this position have been in an answer */
    size_t numbered;    /* calls handed out so far, so that no id comes twice */
    cJSON *asked;       /* while it is paused: its clientToolCalls */
    cJSON *results;     /* for those, while it queues to go on */
    struct timer timer; /* to see whether it should pause, and then to expire */
};

/* Those with an id. */
static VEC(struct chat *) chats;

static struct chat *chat_of(const struct job *job)
{
    return job->setup.context;
}

/* What the persona has said since the last answer. */
static cJSON *new_answer(struct chat *chat, const char *status)
{
    const struct job *job = chat->turn.job;
    AUTO_BUF struct buf reply = {0};
    size_t asked = conversation_last_asked(job->conversation, job->conversation->length);
    for (chat->told = MAX(chat->told, asked); chat->told < job->conversation->length;) {
        const struct message *message = conversation_at(job->conversation, chat->told++);
        const char *gap = "\n\n";
        VEC_EACH (part, message->parts) {
            if (message->role == ROLE_ASSISTANT && part->kind == PART_TEXT && part->text.length) {
                buf_join(&reply, gap, part->text.data);
                gap = "";
            }
        }
    }
    cJSON *answer = json_object();
    json_set_text(answer, "status", status);
    visit_put_text(answer, "reply", &reply);
    json_set_number(answer, "conversation", (double)job->conversation->id);
    json_set_number(answer, "run", (double)job->run);
    return answer;
}

static void ended(struct job *job)
{
    struct chat *chat = chat_of(job);
    if (job->result.outcome == TURN_DONE) {
        cJSON *answer = new_answer(chat, "done");
        json_set(answer, "usage", usage_to_json(job->result.usage));
        visit_json(turns_take_visit(&chat->turn), 200, answer);
    } else {
        turns_explain(&chat->turn);
    }
    turns_close(&chat->turn);
}

struct calls {
    struct call **at;
    size_t count, room;
};

/* The calls under way, in the model's order, if every one is the caller's to answer; else none. */
static struct calls callers_calls(const struct chat *chat)
{
    const struct turn *turn = chat->turn.job->turn;
    struct calls calls = {0};
    bool refused;
    for (size_t i = 0; turn_call(turn, i) || turn_answer(turn, i, &refused); i++) {
        const struct call *call = turn_call(turn, i);
        if (call && call->state != chat) {
            VEC_FREE(calls);
            break;
        }
        if (call)
            VEC_PUSH(calls, (struct call *)call);
    }
    return calls;
}

static void expire(void *context)
{
    struct chat *chat = context;
    AUTO_FREE char *why = xformat("the app sent no results within %g s", chat->patience_s);
    turns_stop(&chat->turn, why);
}

static void pause_if_due(void *context)
{
    struct chat *chat = context;
    struct calls calls = callers_calls(chat);
    if (!calls.count)
        return;
    AUTO_BUF struct buf names = {0};
    chat->asked = json_array();
    VEC_EACH (call, calls) {
        AUTO_FREE char *id = xformat("call_%zu", ++chat->numbered);
        cJSON *entry = json_push(chat->asked, json_object());
        json_set_text(entry, "id", id);
        json_set_text(entry, "name", (*call)->tool->name);
        json_set(entry, "arguments", json_copy((*call)->arguments));
        buf_join(&names, ", ", (*call)->tool->name);
        (*call)->acted = true;
    }
    VEC_FREE(calls);
    timeline_note(chat->turn.job->run, false, "paused while the app runs its own %s", names.data);
    pool_leave(&chat->turn.seat);
    timer_start(&chat->timer, (int64_t)(chat->patience_s * 1000), expire, chat);

    cJSON *answer = new_answer(chat, "paused");
    json_set_text(answer, "turnId", chat->id);
    json_set(answer, "clientToolCalls", json_copy(chat->asked));
    json_set_number(answer, "expiresIn", chat->patience_s);
    visit_json(turns_take_visit(&chat->turn), 200, answer);
}

static void changed(struct job *job)
{
    struct chat *chat = chat_of(job);
    const struct message *head = conversation_head(job->conversation);
    if (chat->id && !chat->asked && head && head->role == ROLE_TOOL)
        timer_start(&chat->timer, 0, pause_if_due, chat);
}

static bool leave_to_caller(struct call *call, struct error *err)
{
    struct job *job = (struct job *)call->caller;
    call_defer(call, NULL, chat_of(job));
    changed(job);
    return true;
}

static const struct executor by_caller = {"client", leave_to_caller};

/* The last result may end the turn, and so free the chat. */
static void deliver(void *context)
{
    struct chat *chat = context;
    AUTO_JSON cJSON *asked = chat->asked;
    AUTO_JSON cJSON *results = chat->results;
    chat->asked = chat->results = NULL;
    struct calls calls = callers_calls(chat);
    const cJSON *entry = json_first(asked);
    VEC_EACH (call, calls) {
        const cJSON *given = json_find_by(results, "id", json_text(entry, "id"));
        json_set((*call)->result, "result", json_copy(json_get(given, "result")));
        call_finish(*call, json_text(given, "error"));
        entry = entry->next;
    }
    VEC_FREE(calls);
}

static bool results_fit(const cJSON *asked, const cJSON *results, struct error *err)
{
    JSON_EACH (result, results) {
        const char *id = json_text(result, "id");
        if (!json_find_by(asked, "id", id))
            return fail(err, "the turn is not waiting for \"%.64s\"", id);
        if (json_find_by(results, "id", id) != result)
            return fail(err, "there are two results for %s", id);
        if (!json_get(result, "result") == !json_get(result, "error"))
            return fail(err, "%s needs either a result or an error", id);
    }
    JSON_EACH (call, asked)
        if (!json_find_by(results, "id", json_text(call, "id")))
            return fail(err, "there is no result for %s", json_text(call, "id"));
    return true;
}

static void refuse_results(struct visit *visit, const struct chat *chat, const char *why)
{
    AUTO_BUF struct buf awaited = {0};
    JSON_EACH (call, chat->asked) {
        buf_join(&awaited, ", ", json_text(call, "id"));
        buf_format(&awaited, " (%s)", json_text(call, "name"));
    }
    visit_fail(visit, 400, "%s; nothing was taken, and it still waits for %s", why, awaited.data);
}

/* Or it answers the visit, and gives NULL. */
static struct chat *find_chat(struct visit *visit, const char *id)
{
    VEC_EACH (chat, chats)
        if ((*chat)->turn.setup.app == visit->app && text_same((*chat)->id, id))
            return *chat;
    visit_absent(visit);
    return NULL;
}

/* Takes what may come with a message or with results. */
static bool take_terms(struct chat *chat, const struct visit *visit, struct error *err)
{
    const cJSON *list = json_get(visit->body, "capabilities");
    struct caller caller = turns_caller(visit->app, chat->turn.setup.persona);
    if (list && !capabilities_read(&chat->capabilities, list, &caller, &by_caller, err))
        return false;
    chat->patience_s = json_number(visit->body, "expiresIn", chat->patience_s);
    return true;
}

static void resume(struct visit *visit, struct chat *chat)
{
    const cJSON *results = json_get(visit->body, "toolResults");
    struct error err;
    if (!turns_granted(visit->app, chat->turn.setup.persona)) {
        visit_absent(visit);
    } else if (chat->turn.visit) {
        visit_fail(visit, 409, "that turn has had its results, and is going on");
    } else if (json_get(visit->body, "message")) {
        refuse_results(visit, chat, "a paused turn takes toolResults, and no message");
    } else if (!results_fit(chat->asked, results, &err) || !take_terms(chat, visit, &err)) {
        refuse_results(visit, chat, err.text);
    } else if (turns_queue(&chat->turn, visit, deliver)) {
        timer_stop(&chat->timer);
        chat->results = json_copy(results);
    }
}

static void release(void *context)
{
    struct chat *chat = context;
    if (chat->id)
        VEC_DROP(chats, chat);
    timer_stop(&chat->timer);
    capabilities_free(&chat->capabilities);
    cJSON_Delete(chat->asked);
    cJSON_Delete(chat->results);
    free(chat->id);
}

/* Counted from the start, so that a turn is never refused at its pause, when it has cost money. */
static bool give_id(struct chat *chat, struct error *err)
{
    size_t own = 0;
    VEC_EACH (other, chats)
        own += (*other)->turn.setup.app == chat->turn.setup.app;
    if (own >= OPEN_FOR_AN_APP || chats.count >= OPEN_IN_ALL)
        return fail(err,
                    "too many turns with capabilities are open (%d for an app, %d in all); "
                    "finish or cancel some",
                    OPEN_FOR_AN_APP, OPEN_IN_ALL);
    char halves[2][ID_SIZE];
    id_new(halves[0]);
    id_new(halves[1]);
    chat->id = xformat("turn_%s%s", halves[0], halves[1]);
    VEC_PUSH(chats, chat);
    return true;
}

static void start(struct visit *visit)
{
    struct job_setup setup = {.changed = changed, .ended = ended};
    if (!turns_choose(visit, &setup, false))
        return;
    struct chat *chat = xmalloc(sizeof *chat);
    *chat = (struct chat){{setup, .release = release}, .patience_s = PATIENCE_S};
    chat->turn.setup.lent = &chat->capabilities;
    struct error err;
    if (!take_terms(chat, visit, &err)) {
        visit_fail(visit, 400, "%s", err.text);
    } else if (chat->capabilities.count && !give_id(chat, &err)) {
        visit_fail(visit, 429, "%s", err.text);
    } else {
        turns_open(&chat->turn, visit);
        return;
    }
    turns_close(&chat->turn);
}

static void post(struct visit *visit)
{
    const char *id = json_text(visit->body, "turnId");
    struct chat *chat = id ? find_chat(visit, id) : NULL;
    if (chat)
        resume(visit, chat);
    else if (!id && json_get(visit->body, "toolResults"))
        visit_fail(visit, 400, "toolResults need the turnId of the turn that asked for them");
    else if (!id)
        start(visit);
}

static void cancel(struct visit *visit)
{
    struct chat *chat = find_chat(visit, json_text(visit->path, "turnId"));
    if (!chat)
        return;
    turns_stop(&chat->turn, "the app cancelled it");
    visit_reply(visit, 204, NULL, NULL, 0);
}

const struct api_route chat_routes[] = {
    {"POST", "/leviathan/chat", post, "Start a turn, or resume one with its tools' results", "chat",
     .digest = turns_read, .drop = turns_drop},
    {"DELETE", "/leviathan/chat/{turnId}", cancel, "Cancel a paused turn", .status = 204},
    {0},
};
