#include "cli/serve/turns.h"

#include "capabilities/apps/app.h"
#include "capabilities/apps/keys.h"
#include "capabilities/watches/metrics.h"
#include "core/base/text.h"
#include "core/runs/timeline.h"

/* Those that no visit waits for. */
static VEC(struct app_turn *) unattended;

static void attend(const struct app_turn *turn)
{
    VEC_DROP(unattended, turn);
}

int turns_status(enum turn_outcome outcome)
{
    static const int statuses[] = {
        [TURN_DONE] = 200,        [TURN_FAILED] = 502,     [TURN_CANCELLED] = 503,
        [TURN_NO_PROVIDER] = 402, [TURN_NO_FUEL] = 402,    [TURN_NO_TOOLS] = 422,
        [TURN_WOULD_MOVE] = 409,  [TURN_NEAR_LIMIT] = 400, [TURN_TOO_LONG] = 400,
    };
    return statuses[outcome];
}

bool turns_granted(struct doc *app, const struct doc *persona)
{
    return persona && app_persona(app, persona->name) == persona;
}

struct caller turns_caller(struct doc *app, struct doc *persona)
{
    struct caller caller = app_caller(app);
    caller.persona = persona;
    return caller;
}

struct conversation *turns_conversation(struct doc *app, int64_t id)
{
    struct conversation *conversation = conversation_open(id, NULL);
    if (conversation && conversation->app == app && conversation->kind == CONVERSATION_ASIDE &&
        turns_granted(app, conversation->persona))
        return conversation;
    conversation_free(conversation);
    return NULL;
}

static bool differs(const char *asked, const struct doc *doc)
{
    return asked && !text_same(asked, doc->name);
}

static bool go_on(struct visit *visit, struct job_setup *setup, bool coding)
{
    struct conversation *conversation = turns_conversation(visit->app, setup->conversation);
    setup->persona = conversation ? conversation->persona : NULL;
    setup->project = conversation ? conversation->project : NULL;
    conversation_free(conversation);
    if (!setup->persona || coding != (setup->project != NULL))
        visit_absent(visit);
    else if (differs(json_text(visit->body, "persona"), setup->persona))
        visit_fail(visit, 409, "that conversation is with persona \"%s\"", setup->persona->name);
    else if (coding && differs(json_text(visit->body, "project"), setup->project))
        visit_fail(visit, 409, "that conversation is in project \"%s\"", setup->project->name);
    else
        return true;
    return false;
}

static bool start_afresh(struct visit *visit, struct job_setup *setup, bool coding)
{
    const char *needed = coding ? "project" : "persona";
    const char *persona = json_text(visit->body, "persona");
    if (!json_text(visit->body, needed)) {
        visit_fail(visit, 400, "name a %s, or a conversation to go on in", needed);
        return false;
    }
    setup->project = coding ? doc_find(project_type, json_text(visit->body, needed), NULL) : NULL;
    if (!coding || setup->project)
        setup->persona =
            persona ? app_persona(visit->app, persona) : job_persona(setup->project, NULL);
    if (turns_granted(visit->app, setup->persona))
        return true;
    visit_absent(visit);
    return false;
}

bool turns_choose(struct visit *visit, struct job_setup *setup, bool coding)
{
    setup->app = visit->app;
    setup->conversation = json_long(visit->body, "conversation", 0);
    if (!text_blank(json_text(visit->body, "message")))
        return (setup->conversation ? go_on : start_afresh)(visit, setup, coding);
    visit_fail(visit, 400, "there is no message");
    return false;
}

static bool is_busy(int64_t conversation)
{
    struct jobs jobs = jobs_all();
    VEC_EACH (job, jobs)
        if ((*job)->turn && (*job)->conversation->id == conversation)
            return true;
    return false;
}

/* Both checks wait for the seat, since much can change in the queue. */
static void start(void *context)
{
    struct app_turn *turn = context;
    struct error err;
    if (!turns_granted(turn->setup.app, turn->setup.persona)) {
        visit_absent(turn->visit);
    } else if (turn->setup.conversation && is_busy(turn->setup.conversation)) {
        visit_fail(turn->visit, 409, "that conversation has a turn under way; finish or cancel it");
    } else {
        turn->job = job_start(&turn->setup, turn->message, &err);
        turn->message = NULL;
        if (!turn->job)
            visit_fail(turn->visit, 409, "%s", err.text);
    }
    if (!turn->job)
        turns_close(turn);
}

static void client_left(void *turn)
{
    turns_close(turn);
}

bool turns_enter(struct visit *visit, struct seat *seat, loop_fn *seated, void *context)
{
    struct error err;
    if (pool_enter(seat, visit->app, seated, context, &err))
        return true;
    visit_set_header(visit, "Retry-After", "1");
    visit_fail(visit, 429, "%s", err.text);
    return false;
}

bool turns_queue(struct app_turn *turn, struct visit *visit, loop_fn *seated)
{
    if (!turns_enter(visit, &turn->seat, seated, turn))
        return false;
    attend(turn);
    turn->visit = visit;
    turn->key = visit->key;
    metrics_note_ask(1);
    visit_defer(visit, client_left, turn);
    return true;
}

void *turns_read(const cJSON *body)
{
    struct message *message = message_saying(json_text_or(body, "message", ""));
    message_tokens(message);
    return message;
}

void turns_drop(void *digest)
{
    message_free(digest);
}

void turns_open(struct app_turn *turn, struct visit *visit)
{
    turn->setup.origin = RUN_BY_SERVE;
    turn->setup.consent = CONSENT_ASK;
    turn->setup.context = turn;
    turn->setup.seat = &turn->seat;
    turn->message = visit->digest;
    visit->digest = NULL;
    if (!turns_queue(turn, visit, start))
        turns_close(turn);
}

struct visit *turns_take_visit(struct app_turn *turn)
{
    struct visit *visit = turn->visit;
    if (visit) {
        metrics_note_ask(-1);
        VEC_PUSH(unattended, turn);
    }
    turn->visit = NULL;
    return visit;
}

void turns_explain(struct app_turn *turn)
{
    const struct turn_result *result = &turn->job->result;
    if (result->run && result->outcome != TURN_DONE && result->outcome != TURN_CANCELLED)
        timeline_note(result->run, true, "%s", result->problem.text);
    struct visit *visit = turns_take_visit(turn);
    int status = turns_status(result->outcome);
    if (visit && result->fruitless)
        visit_fail(visit, status, "%s", result->problem.text);
    else if (visit)
        visit_fail(visit, status, "%s (what was said so far is kept in conversation %lld)",
                   result->problem.text, (long long)turn->job->conversation->id);
}

void turns_stop(struct app_turn *turn, const char *why)
{
    if (turn->job->run)
        timeline_note(turn->job->run, false, "%s", why);
    job_stop(turn->job, why);
}

void turns_review(void)
{
    for (size_t i = 0; i < unattended.count;) {
        if (app_key_stands(unattended.at[i]->key))
            i++;
        else
            turns_stop(unattended.at[i], "the app's key was revoked");
    }
}

void turns_close(struct app_turn *turn)
{
    turns_take_visit(turn);
    attend(turn);
    job_free(turn->job);
    pool_leave(&turn->seat);
    if (turn->release)
        turn->release(turn);
    message_free(turn->message);
    free(turn);
}
