#include "capabilities/gate.h"

#include "capabilities/policy.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/docs/schema.h"
#include "core/formats/json_size.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/peers.h"

enum { RESULT_LIMIT = 8 << 20 };

static VEC(struct call *) held;
static loop_fn *observer;
static void *observer_context;

static void hold_free(struct hold *hold)
{
    buf_free(&hold->summary);
    buf_free(&hold->diff);
    buf_free(&hold->authority);
}

/* Everything that was shown, as it is stored and later compared. */
static cJSON *shown_for(const struct call *call)
{
    cJSON *shown = json_object();
    json_set_text(shown, "caller", caller_name(call->caller));
    json_set(shown, "arguments", json_copy(call->arguments));
    json_set_text(shown, "summary", buf_text(&call->hold.summary));
    json_set_text(shown, "diff", buf_text(&call->hold.diff));
    json_set_text(shown, "authority", buf_text(&call->hold.authority));
    json_set_number(shown, "revision", (double)call->hold.revision);
    return shown;
}

static void tell_observer(void)
{
    if (observer)
        observer(observer_context);
}

static void release(struct call *call, const char *answer)
{
    for (size_t i = 0; i < held.count; i++) {
        if (held.at[i] == call) {
            VEC_REMOVE(held, i);
            db_run("UPDATE holds SET answer = ? WHERE id = ?", DB_TEXT(answer),
                   DB_INT(call->hold_id));
            tell_observer();
            return;
        }
    }
}

static void record(const struct call *call, const char *answer, bool refused)
{
    cJSON *event = json_object();
    json_set_text(event, "tool", call->name);
    json_set_text(event, "answer", answer);
    json_set_bool(event, "refused", refused);
    json_set_number(event, "ms", (double)(loop_now() - call->started));
    if (call->hold_id)
        json_set_number(event, "hold", (double)call->hold_id);
    run_event(call->run, "result", event);
    if (call->own_run)
        run_end(call->run, refused ? "failed" : "done", (struct usage){0});
}

void call_finish(struct call *call, const char *refusal)
{
    timer_stop(&call->timer);
    release(call, "withdrawn");
    AUTO_BUF struct buf answer = {0};
    AUTO_FREE char *result = json_print(call->result);
    struct error excess;
    if (!refusal && strlen(result) > RESULT_LIMIT) {
        error_set(&excess, "the result is larger than the limit of %d MiB; ask for less",
                  RESULT_LIMIT >> 20);
        /* A refusal promises that nothing changed. */
        if (call->tool->executor->edits || call->consequence != ROUTINE) {
            free(result);
            result = xformat("{\"ok\":true,\"message\":\"Done, but %s.\"}", excess.text);
        } else {
            refusal = excess.text;
        }
    }
    buf_format(&answer, "%s%s", refusal ? NOT_DONE : "", refusal ? refusal : result);
    secrets_scrub(&answer);
    record(call, answer.data, refusal);

    answer_fn *deliver = call->answer;
    void *context = call->context;
    hold_free(&call->hold);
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

void call_defer(struct call *call)
{
    call->deferred = true;
}

static bool check_arguments(struct call *call, struct error *err)
{
    if (!call->arguments && json_size_check(call->argument_text, strlen(call->argument_text), err))
        call->arguments =
            text_blank(call->argument_text) ? json_object() : json_parse(call->argument_text, err);
    if (call->arguments &&
        schema_check(tool_parameters(call->tool), call->arguments, "", NULL, err))
        return true;
    return fail_in(err, GATE_BAD_ARGUMENTS " and call %s again", call->tool->name);
}

static bool find_document(struct call *call, struct error *err)
{
    if (!call->tool->set->edits)
        return true;
    const struct doctype *type = *call->tool->set->edits;
    struct doc **seen = &call->caller->seen[type - doctypes];
    if (call->doc)
        return doc_exists(call->doc) || fail(err, "the %s was deleted meanwhile", type->name);
    call->doc = selection_get(type);
    if (!call->doc)
        return fail(err, "there is no %s; only the operator can create one", type->name);
    if (call->tool->executor->edits && call->caller->persona && *seen && *seen != call->doc)
        return fail(err,
                    "you were on %s \"%s\", but \"%s\" is selected now; select the one you "
                    "mean and read it, then try again",
                    type->name, (*seen)->name, call->doc->name);
    return true;
}

static bool check(struct call *call, struct error *err)
{
    call->tool = tool_find(call->name, err);
    if (!call->tool)
        return false;
    /* A process without a socket hears of no save, and a restriction must bind at once. */
    docs_refresh();
    AUTO_POLICY struct policy policy = policy_of(call->caller);
    if (!policy_allows(&policy, call->tool, err) || !check_arguments(call, err) ||
        !find_document(call, err))
        return false;
    call->consequence = call->tool->consequence;
    hold_free(&call->hold);
    if (call->tool->executor->weigh && !call->tool->executor->weigh(call, err))
        return false;
    if (!call->hold.summary.length)
        buf_format(&call->hold.summary, "call %s", call->tool->name);
    return true;
}

static void execute(struct call *call)
{
    struct error err;
    if (!call->tool->executor->run(call, &err))
        call_finish(call, err.text);
    else if (!call->deferred)
        call_finish(call, NULL);
}

static void hold(struct call *call)
{
    AUTO_JSON cJSON *shown = shown_for(call);
    call->hold_id =
        db_run("INSERT INTO holds VALUES(NULL, ?, ?, ?, ?, ?, ?) RETURNING id", DB_INT(call->run),
               DB_TEXT(peers_self()), DB_INT(loop_wall()), DB_TEXT(call->tool->name),
               DB_JSON(shown), DB_TEXT(call->caller->consent == CONSENT_GIVEN ? "--yes" : NULL));
    if (call->caller->consent == CONSENT_GIVEN) {
        execute(call);
        return;
    }
    VEC_PUSH(held, call);
    tell_observer();
}

static bool may_hold(const struct call *call, struct error *err)
{
    enum consent consent = call->caller->consent;
    if (call->consequence == GRAVE)
        return fail(err, "%s is grave and needs an authenticator, but none is enrolled",
                    call->tool->name);
    if (consent == CONSENT_GIVEN && call->hold.authority.length)
        return fail(err, "--yes does not cover an agent's change to authority; run this on a "
                         "terminal without it, and answer there");
    return consent != CONSENT_NOBODY ||
           fail(err, "to %s needs the operator's yes, and there is nobody to ask; pass --yes",
                call->hold.summary.data);
}

static void begin(void *context)
{
    struct call *call = context;
    struct error err;
    if (!check(call, &err) || (call->consequence != ROUTINE && !may_hold(call, &err)))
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
        .run = run ? run : run_begin(caller_name(caller), NULL, NULL, NULL),
        .own_run = !run,
        .started = loop_now(),
        .answer = answer,
        .context = context,
    };
    json_set_bool(call->result, "ok", true);
    cJSON *event = json_object();
    json_set_text(event, "tool", tool);
    json_set_text(event, "arguments", arguments);
    run_event(call->run, "call", event);
    timer_start(&call->timer, 0, begin, call);
    return call;
}

void gate_cancel(struct call *call)
{
    call_finish(call, "the operator cancelled it");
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
    observer = changed;
    observer_context = context;
}

static bool still_as_shown(struct call *call, struct error *err)
{
    AUTO_JSON cJSON *shown = shown_for(call);
    if (!check(call, err))
        return false;
    AUTO_JSON cJSON *now = shown_for(call);
    return json_equal(shown, now) ||
           fail(err, "the draft or the saved version changed while this waited, so the yes does "
                     "not cover it; read it again, then ask again");
}

void gate_answer(struct call *call, bool yes, const char *reason)
{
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
