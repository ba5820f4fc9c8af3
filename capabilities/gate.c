#include "capabilities/gate.h"

#include "capabilities/authenticator/authenticator.h"
#include "capabilities/guards.h"
#include "capabilities/holds/shown.h"
#include "capabilities/policy.h"
#include "capabilities/pool.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/docs/schema.h"
#include "core/formats/json_size.h"
#include "core/loop/observers.h"
#include "core/providers/secrets.h"
#include "core/tools/functioncall.h"

enum { RESULT_LIMIT = 8 << 20 };

static VEC(struct call *) held;
static struct observers observers;

static void hold_free(struct hold *hold)
{
    buf_free(&hold->summary);
    buf_free(&hold->diff);
    buf_free(&hold->authority);
    buf_free(&hold->detail);
    *hold = (struct hold){0};
}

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

static void record(const struct call *call, const char *answer, bool refused)
{
    run_result(call->run, call->name, answer, refused, loop_now() - call->started, call->hold_id);
    if (call->own_run)
        run_end(call->run, refused ? "failed" : "done");
}

void call_finish(struct call *call, const char *refusal)
{
    refusal = call->done ? NULL : refusal;
    tools_cancel_wait(&call->timer);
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

bool call_say(struct call *call, const char *format, ...)
{
    AUTO_BUF struct buf message = {0};
    if (json_text(call->result, "message"))
        buf_format(&message, "%s ", json_text(call->result, "message"));
    va_list args;
    va_start(args, format);
    buf_vformat(&message, format, args);
    va_end(args);
    json_set_text(call->result, "message", message.data);
    return true;
}

void call_defer(struct call *call, loop_fn *release_state, void *state)
{
    call->deferred = true;
    call->release = release_state;
    call->state = state;
}

void call_progress(struct call *call, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    secrets_scrub(&text);
    free(call->progress);
    call->progress = buf_take(&text);
    if (call->caller->progressed)
        call->caller->progressed(call);
}

static bool arguments_fit(const struct call *call, const struct tool *tool, struct error *err)
{
    AUTO_JSON cJSON *schema = tool_parameters(tool);
    return schema_check(schema, call->arguments, "", NULL, err) &&
           (cJSON_IsObject(call->arguments) || fail(err, "they must be a JSON object"));
}

/* `named` is the tool that was asked for, which may stand for the one that runs. */
static bool check_arguments(struct call *call, const struct tool *named, struct error *err)
{
    const char *text = call->argument_text;
    cJSON_Delete(call->arguments);
    call->arguments = !json_size_check(text, strlen(text), err) ? NULL
                      : text_blank(text)                        ? json_object()
                                                                : json_parse(text, err);
    bool fit = call->arguments && arguments_fit(call, named, err);
    if (fit && tool_ref(named)) {
        const cJSON *own = json_get(tool_declaration(named), "parameters");
        fit = !own || functioncall_offers(own, tool_pinned(named), call->arguments, err);
        JSON_EACH (pinned, tool_pinned(named))
            json_set(call->arguments, pinned->string, json_copy(pinned));
        fit = fit && arguments_fit(call, call->tool, err);
    }
    return fit || fail_in(err, GATE_BAD_ARGUMENTS " and call %s again", named->name);
}

static bool find_document(struct call *call, struct error *err)
{
    if (!call->tool->set || !call->tool->set->edits)
        return true;
    const struct doctype *type = *call->tool->set->edits;
    struct doc **seen = &call->caller->seen[type - doctypes];
    if (call->doc)
        return doc_exists(call->doc) || fail(err, "the %s was deleted meanwhile", type->name);
    call->doc = selection_get(type);
    if (!call->doc)
        return fail(err, "there is no %s; only the operator can create one", type->name);
    if (call->tool->executor->edits && caller_is_agent(call->caller) && *seen && *seen != call->doc)
        return fail(err,
                    "you were on %s \"%s\", but \"%s\" is selected now; select the one you "
                    "mean and read it, then try again",
                    type->name, (*seen)->name, call->doc->name);
    return true;
}

/* The tool that was asked for, if it is live and allowed. */
static const struct tool *admit(const struct call *call, struct error *err)
{
    /* A process without a socket hears of no save, and a restriction must bind at once. */
    docs_refresh();
    if (call->unlisted)
        return call->unlisted;
    AUTO_POLICY struct policy policy = policy_of(call->caller);
    return policy_find(&policy, call->name, err);
}

/* In a project it names the run, so that it cannot outlast it. */
static char *allowance_for(const struct call *call, const struct tool *named)
{
    const char *shared = named->doc ? NULL : call->tool->executor->allowance;
    return xformat("%s%s %lu %lu %lld", shared ? "*" : "", shared ? shared : named->name,
                   named->doc ? named->doc->version : 0,
                   call->tool->doc ? call->tool->doc->version : 0,
                   call->caller->view.project ? (long long)call->run : 0);
}

static bool check(struct call *call, struct error *err)
{
    const struct tool *named = admit(call, err);
    if (!named)
        return false;
    const struct tool *target = tool_target(named, NULL);
    tool_free(call->tool);
    call->tool = tool_copy(target ? target : named);
    if (!check_arguments(call, named, err) || !find_document(call, err))
        return false;
    free(call->allowance);
    call->allowance = allowance_for(call, named);
    call->consequence = tool_consequence(named);
    bool raised = target && call->consequence > tool_consequence(target);
    enum consequence least = raised ? call->consequence : ROUTINE;
    hold_free(&call->hold);
    if (call->tool->executor->weigh && !call->tool->executor->weigh(call, err))
        return false;
    call->consequence = MAX(call->consequence, guards_of(call) ? MAX(least, CONSEQUENTIAL) : least);
    if (!call->hold.summary.length)
        buf_format(&call->hold.summary, "call %s", call->tool->name);
    return true;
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

static void hold(struct call *call)
{
    struct error err;
    const char *standing = guards_standing_answer(call);
    if (!standing && !guards_may_ask(call, &err)) {
        run_unasked(call->run, call->tool->name, buf_text(&call->hold.summary));
        call_finish(call, err.text);
        return;
    }
    AUTO_JSON cJSON *shown = gate_shown(call);
    call->hold_id = run_hold(call->run, call->tool->name, shown, standing);
    if (standing) {
        execute(call);
        return;
    }
    call->held_at = loop_wall();
    VEC_PUSH(held, call);
    pool_note_hold(call->caller->seat, 1);
    observers_tell(&observers);
}

void call_hold_again(struct call *call, unsigned guards, void (*resume)(struct call *call),
                     const char *format, ...)
{
    buf_cut(&call->hold.summary, 0);
    buf_cut(&call->hold.detail, 0);
    call->hold.complete = false;
    va_list args;
    va_start(args, format);
    buf_vformat(&call->hold.summary, format, args);
    va_end(args);
    call->hold.guards = guards;
    call->consequence = CONSEQUENTIAL;
    call->resume = resume;
    hold(call);
}

static void begin(void *context)
{
    struct call *call = context;
    struct error err;
    if (!caller_is_ready(call->caller, call->name))
        tools_await(&call->timer, begin, call);
    else if (!check(call, &err))
        call_finish(call, err.text);
    else if (call->consequence == ROUTINE)
        execute(call);
    else
        hold(call);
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

static bool still_as_shown(struct call *call, struct error *err)
{
    if (call->resume)
        return admit(call, err);
    AUTO_JSON cJSON *shown = shown_for(call);
    AUTO_FREE char *tool_then = xstrdup(call->allowance);
    if (!check(call, err))
        return false;
    AUTO_JSON cJSON *now = shown_for(call);
    return (json_equal(shown, now) && text_same(tool_then, call->allowance)) ||
           fail(err,
                "%s changed while this waited, so the yes does not cover it; read it again, then "
                "ask again",
                call->caller->view.project ? "what it acts on" : "the draft or the saved version");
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

void gate_answer(struct call *call, bool yes, const char *reason)
{
    yes = yes && (call->consequence != GRAVE || call->vouched);
    release(call, yes ? "yes" : "no");
    struct error err;
    if (!yes) {
        AUTO_FREE char *refusal = text_blank(reason)
                                      ? xstrdup("the operator said no. Ask what they want instead.")
                                      : xformat("the operator said no: %s", reason);
        call_finish(call, refusal);
    } else if (still_as_shown(call, &err)) {
        execute(call);
    } else {
        call_finish(call, err.text);
    }
}
