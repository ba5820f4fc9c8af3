#include "capabilities/gate.h"

#include "capabilities/admission.h"
#include "capabilities/authenticator/authenticator.h"
#include "capabilities/guards.h"
#include "capabilities/holds/shown.h"
#include "capabilities/pool.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/loop/observers.h"
#include "core/providers/secrets.h"
#include "core/runs/follow.h"
#include "core/store/backlog.h"

enum { RESULT_LIMIT = 8 << 20 };

static VEC(struct call *) held;
static struct observers observers;

cJSON *gate_shown(const struct call *call)
{
    cJSON *shown = shown_for(call);
    secrets_scrub_json(shown);
    return shown;
}

/* `answer` is for the record, or NULL. */
static void release(struct call *call, const char *answer)
{
    for (size_t i = 0; i < held.count; i++) {
        if (held.at[i] == call) {
            VEC_REMOVE(held, i);
            pool_note_hold(call->caller->seat, -1);
            if (answer)
                run_answer(call->run, call->hold_id, answer);
            observers_tell(&observers);
            return;
        }
    }
}

void gate_release(struct call *call)
{
    release(call, NULL);
}

struct ending {
    int64_t run;
    const char *status;
};

static void store_ending(void *context)
{
    const struct ending *ending = context;
    run_store_end(ending->run, ending->status);
}

static void ending_stored(void *ending)
{
    free(ending);
    follow_note_end();
}

static void record(const struct call *call, const char *answer, bool refused)
{
    run_result(call->run, call->name, answer, refused, loop_now() - call->started, call->hold_id);
    if (!call->own_run)
        return;
    struct ending *ending = xmalloc(sizeof *ending);
    *ending = (struct ending){call->run, refused ? "failed" : "done"};
    backlog_post(store_ending, ending_stored, ending, 0);
}

void call_finish(struct call *call, const char *refusal)
{
    refusal = call->done ? NULL : refusal;
    tools_cancel_wait(&call->timer);
    backlog_leave(call);
    if (call->raising)
        run_answer(call->run, call->hold_id, "withdrawn");
    release(call, "withdrawn");
    AUTO_BUF struct buf answer = {0};
    AUTO_FREE char *result = json_print(call->result);
    struct error excess;
    if (!refusal && strlen(result) > RESULT_LIMIT) {
        error_set(&excess, "the result is larger than the limit of %d MiB; ask for less",
                  RESULT_LIMIT >> 20);
        /* A refusal promises that nothing changed. */
        if (call->acted || call->tool->executor->edits || call->consequence != ROUTINE) {
            free(result);
            result = xformat("{\"ok\":true,\"message\":\"Done, but %s.\"}", excess.text);
        } else {
            refusal = excess.text;
        }
    }
    if (refusal)
        buf_put(&answer, call->acted ? FAILED : NOT_DONE);
    buf_put(&answer, refusal ? refusal : result);
    secrets_scrub(&answer);
    record(call, answer.data, refusal);

    answer_fn *deliver = call->answer;
    void *context = call->context;
    /* Only now, since the refusal may be the executor's own text. */
    if (call->release)
        call->release(call->state);
    admission_leave(call);
    cJSON_Delete(call->agreed);
    hold_free(&call->hold);
    tool_free(call->tool);
    tool_free(call->unlisted);
    free(call->progress);
    free(call->allowance);
    cJSON_Delete(call->arguments);
    cJSON_Delete(call->result);
    free(call->name);
    free(call->argument_text);
    free(call);
    deliver(context, answer.data, refusal);
}

static void execute(struct call *call)
{
    struct error err;
    if (call->resume)
        call->resume(call);
    else if (!call->tool->executor->run(call, &err))
        call_finish(call, err.text);
    else if (!call->deferred)
        call_finish(call, NULL);
}

static void put_on_record(struct call *call, const char *standing)
{
    call->hold_id = run_hold(call->run, call->tool->name, gate_shown(call), standing);
}

/* Only once all that it shows is in the store, where another process may read it. */
static void ask(void *context)
{
    struct call *call = context;
    call->raising = backlog_wait(ask, call);
    if (call->raising)
        return;
    call->held_at = loop_wall();
    VEC_PUSH(held, call);
    pool_note_hold(call->caller->seat, 1);
    observers_tell(&observers);
}

static void hold(struct call *call)
{
    struct error err;
    const char *standing = guards_standing_answer(call);
    if (!standing && !guards_may_ask(call, &err)) {
        run_unasked(call->run, call->tool->name, buf_text(&call->hold.summary));
        call_finish(call, err.text);
    } else if (standing) {
        put_on_record(call, standing);
        execute(call);
    } else {
        put_on_record(call, NULL);
        ask(call);
    }
}

void call_hold_again(struct call *call, unsigned guards, void (*resume)(struct call *call),
                     const char *format, ...)
{
    buf_cut(&call->hold.summary, 0);
    buf_cut(&call->hold.detail, 0);
    call->hold.complete = false;
    BUF_ARGUMENTS(&call->hold.summary, format);
    call->hold.guards = guards;
    call->consequence = CONSEQUENTIAL;
    call->resume = resume;
    hold(call);
}

void call_weighed(struct call *call, const char *refusal)
{
    if (refusal) {
        call_finish(call, refusal);
        return;
    }
    if (call->release)
        call->release(call->state);
    call->deferred = false;
    call->release = NULL;
    admission_conclude(call);
    call->admitted(call);
}

static void admit(struct call *call, void (*admitted)(struct call *call))
{
    struct error err;
    call->admitted = admitted;
    if (!admission_check(call, &err))
        call_finish(call, err.text);
    else if (!call->deferred)
        call_weighed(call, NULL);
}

static void hold_or_execute(struct call *call)
{
    if (call->consequence == ROUTINE)
        execute(call);
    else
        hold(call);
}

static void begin(void *context)
{
    struct call *call = context;
    if (!caller_is_ready(call->caller, call->name))
        tools_await(&call->timer, begin, call);
    else if (!backlog_wait(begin, call))
        admit(call, hold_or_execute);
}

struct call *gate_call(struct caller *caller, int64_t run, const char *tool, const char *arguments,
                       answer_fn *answer, void *context)
{
    struct call *call = xmalloc(sizeof *call);
    *call = (struct call){
        .caller = caller,
        .result = json_object(),
        .name = xstrdup(tool),
        .argument_text = xstrdup(arguments),
        .run = run ? run
                   : run_begin_call(caller_name(caller), caller->conversation, caller->persona,
                                    caller->view.project, tool),
        .own_run = !run,
        .started = loop_now(),
        .answer = answer,
        .context = context,
    };
    json_set_bool(call->result, "ok", true);
    if (call->own_run && caller->app)
        run_set_app(call->run, caller->app);
    run_call(call->run, tool, arguments);
    if (call_is_long(call))
        admission_read_ahead(call);
    timer_start(&call->timer, 0, begin, call);
    return call;
}

struct call *gate_call_unlisted(struct caller *caller, int64_t run, const struct tool *tool,
                                const char *arguments, answer_fn *answer, void *context)
{
    struct call *call = gate_call(caller, run, tool->name, arguments, answer, context);
    call->unlisted = tool_copy(tool);
    return call;
}

void gate_cancel(struct call *call)
{
    call_finish(call, OPERATOR_CANCELLED);
}

struct holds gate_holds(void)
{
    return (struct holds){held.at, held.count};
}

bool gate_is_held(const struct call *call)
{
    VEC_EACH (waiting, held)
        if (*waiting == call)
            return true;
    return false;
}

void gate_observe(loop_fn *changed, void *context)
{
    observers_add(&observers, changed, context);
}

/* With the versions of the tool, which its allowance names. */
static cJSON *terms_of(const struct call *call)
{
    cJSON *terms = shown_for(call);
    json_set_text(terms, "allowance", call->allowance);
    return terms;
}

static bool is_as_agreed(struct call *call)
{
    AUTO_JSON cJSON *then = call->agreed;
    AUTO_JSON cJSON *now = terms_of(call);
    call->agreed = NULL;
    return json_equal(then, now);
}

#define MOVED                                                                                      \
    " changed while this waited, so the yes does not cover it; read it again, then ask again"

static void execute_as_agreed(struct call *call)
{
    if (is_as_agreed(call))
        execute(call);
    else
        call_finish(call, call->caller->view.project ? "what it acts on" MOVED
                                                     : "the draft or the saved version" MOVED);
}

bool gate_may_allow(const struct call *call)
{
    return call->consequence == CONSEQUENTIAL && !guards_of(call) && !call->tool->executor->saves &&
           caller_is_agent(call->caller);
}

void gate_allow(struct call *call)
{
    struct caller *caller = call->caller;
    if (gate_may_allow(call)) {
        caller->allowances = caller->allowances ? caller->allowances : json_array();
        json_push(caller->allowances, json_string(call->allowance));
    }
    gate_answer(call, true, NULL);
}

bool gate_vouch(struct call *call, const char *code, struct error *err)
{
    call->vouched = call->vouched || authenticator_accepts(code, err);
    return call->vouched;
}

static void proceed(void *context)
{
    struct call *call = context;
    struct error err;
    if (backlog_wait(proceed, call))
        return;
    if (!call->resume) {
        call->agreed = terms_of(call);
        admit(call, execute_as_agreed);
    } else if (admission_tool(call, &err)) {
        execute(call);
    } else {
        call_finish(call, err.text);
    }
}

void gate_answer(struct call *call, bool yes, const char *reason)
{
    yes = yes && (call->consequence != GRAVE || call->vouched);
    release(call, yes ? "yes" : "no");
    if (!yes) {
        AUTO_FREE char *refusal = text_blank(reason)
                                      ? xstrdup("the operator said no. Ask what they want instead.")
                                      : xformat("the operator said no: %s", reason);
        call_finish(call, refusal);
    } else {
        proceed(call);
    }
}
