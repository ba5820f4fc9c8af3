#include "capabilities/trials/attempt.h"

#include "capabilities/policy.h"
#include "capabilities/skills/skills.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chat/run.h"
#include "core/providers/secrets.h"
#include "core/runs/follow.h"
#include "core/skills/local.h"

#define NO_RESULT "{\"ok\":true}"

static struct caller shipped(const struct variant *variant)
{
    return (struct caller){.persona = variant->persona, .view = variant->view};
}

static struct offer offer_to(const struct variant *variant)
{
    struct caller caller = shipped(variant);
    struct toolbox *toolbox = caller_toolbox(&caller);
    return toolbox->offer(toolbox);
}

uint64_t attempt_fingerprint(const struct variant *variant)
{
    const cJSON *persona = doc_wording(variant->persona, variant->view);
    AUTO_COMPILED struct compiled compiled = compile_persona(variant->persona, variant->view, NULL);
    AUTO_OFFER struct offer offer = offer_to(variant);
    JSON_EACH (tool, offer.tools)
        buf_format(&compiled.text, "\n%s", json_text(tool, "name"));
    skills_fingerprint(&compiled.text, doc_authority(variant->persona, variant->view),
                       variant->view);
    buf_format(&compiled.text, "\n%s\n%s", json_text_or(persona, "model", ""),
               json_text_or(doc_authority(variant->persona, variant->view), "provider", ""));
    for (const char *const *field = route_sampling_fields; *field; field++)
        buf_format(&compiled.text, "\n%g", json_number(persona, *field, -1));
    return text_hash(compiled.text.data, compiled.text.length);
}

static const cJSON *trial_of(const struct attempt *attempt)
{
    return json_get(attempt->entry, "trial");
}

static struct offer make_offer(struct toolbox *toolbox)
{
    return offer_to(((struct attempt *)toolbox)->variant);
}

static void deliver(void *context)
{
    struct attempt *attempt = context;
    timer_stop(&attempt->canned.timer);
    AUTO_FREE char *text = attempt->canned.text;
    attempt->canned.text = NULL;
    attempt->canned.answer(attempt->canned.context, text, attempt->canned.refused);
}

/* A skill is part of the wording on trial, and reading one changes nothing. */
static bool read_skill(const struct caller *caller, const char *text, struct buf *out,
                       struct error *err)
{
    AUTO_JSON cJSON *arguments = json_parse(text, err);
    AUTO_JSON cJSON *result = json_object();
    if (!arguments || !skills_load(caller, arguments, result, err))
        return false;
    AUTO_FREE char *printed = json_print(result);
    buf_put(out, printed);
    secrets_scrub(out);
    return true;
}

static bool pretend(const struct attempt *attempt, const char *name, const char *arguments,
                    struct buf *out, struct error *err)
{
    struct caller caller = shipped(attempt->variant);
    AUTO_POLICY struct policy policy = policy_of(&caller);
    const struct tool *tool = tools_find_in(caller.view, name, err);
    if (!tool || !policy_allows(&policy, tool, err))
        return false;
    const cJSON *results = json_get(trial_of(attempt), "results");
    const char *given = json_text_or(results, tool->name, json_text(results, tool->wire_name));
    if (!given && text_same(tool->name, SKILL_LOADER))
        return read_skill(&caller, arguments, out, err);
    buf_put(out, given ? given : NO_RESULT);
    return true;
}

/* A tool that policy withholds is refused in the gate's own words. */
static struct call *make_call(struct toolbox *toolbox, int64_t run, const char *name,
                              const char *arguments, answer_fn *answer, void *context)
{
    struct attempt *attempt = (struct attempt *)toolbox;
    struct error err;
    struct buf text = {0};
    attempt->canned.refused = !pretend(attempt, name, arguments, &text, &err);
    if (attempt->canned.refused)
        buf_format(&text, NOT_DONE "%s", err.text);
    run_call(run, name, arguments);
    run_result(run, name, buf_text(&text), attempt->canned.refused, 0, 0);
    attempt->canned.text = buf_take(&text);
    attempt->canned.answer = answer;
    attempt->canned.context = context;
    timer_start(&attempt->canned.timer, 0, deliver, attempt);
    return (struct call *)attempt;
}

static void cancel_call(struct call *call, const char *why)
{
    deliver(call);
}

/* Its conversation is not stored, so the reply is kept here. */
static void record_verdict(const struct attempt *attempt)
{
    const struct message *head = conversation_head(attempt->conversation);
    AUTO_FREE char *reply = head && head->role == ROLE_ASSISTANT ? message_text(head) : NULL;
    cJSON *event = json_object();
    json_set_text(event, "verdict", verdict_names[attempt->verdict]);
    json_set_text(event, "why", buf_text(&attempt->why));
    json_set_text(event, "reply", reply);
    run_event(attempt->run, "verdict", event);
    follow_note_end();
}

static void finish(struct attempt *attempt, enum verdict verdict)
{
    attempt->state = attempt->state == ATTEMPT_SKIPPED ? ATTEMPT_SKIPPED : ATTEMPT_DONE;
    attempt->verdict = verdict;
    /* A judge or a provider may say anything, and reports give a reason one line. */
    for (char *end = attempt->why.data; end && (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    if (attempt->run)
        record_verdict(attempt);
    batch_attempt_ended(attempt);
}

/* False, having finished the attempt, unless the turn reached its end. */
static bool went_well(struct attempt *attempt, const struct turn_result *result, const char *who)
{
    attempt->turn = NULL;
    usage_add(&attempt->usage, result->usage);
    if (result->outcome == TURN_DONE)
        return true;
    attempt->state = result->outcome == TURN_CANCELLED ? ATTEMPT_SKIPPED : attempt->state;
    buf_format(&attempt->why, "%s%s", who, result->problem.text);
    finish(attempt, VERDICT_ERROR);
    return false;
}

static void judged(void *context, const struct turn_result *result)
{
    struct attempt *attempt = context;
    struct conversation *hearing = attempt->hearing;
    attempt->hearing = NULL;
    if (went_well(attempt, result, "the judge: ")) {
        AUTO_FREE char *reply = message_text(conversation_head(hearing));
        attempt->judged = true;
        finish(attempt, verdict_from_judge(reply, &attempt->why));
    }
    conversation_free(hearing);
}

/* One judge for every variant, or a change of model would be marking its own work. */
static void ask_judge(struct attempt *attempt, const struct outcome *outcome)
{
    const struct batch *batch = attempt->batch;
    struct doc *judge = batch->judge ? batch->judge : batch->variants.at[0].persona;
    attempt->hearing = conversation_new(judge, CONVERSATION_PRIVATE);
    attempt->turn = turn_start(
        &(struct turn_setup){.conversation = attempt->hearing,
                             .view = batch->judge ? VIEW_SAVED : batch->variants.at[0].view,
                             .caller = "judge",
                             .ended = judged,
                             .context = attempt},
        verdict_question(trial_of(attempt), outcome));
}

static bool is_tool(const char *name)
{
    return refs_known("tool", name) || tools_find_in(VIEW_SAVED, name, NULL);
}

/* A name that no tool has would never be called, and so would always pass `not_calls`. */
static enum pattern_result find_call(const char *wanted, const struct outcome *outcome,
                                     struct error *err)
{
    JSON_EACH (call, outcome->calls) {
        const struct tool *tool = tools_find_in(VIEW_DRAFTS, call->valuestring, NULL);
        tool = tool ? tool : tools_find_in(VIEW_SAVED, call->valuestring, NULL);
        if (tool ? tool_answers_to(tool, wanted) : text_same(call->valuestring, wanted))
            return PATTERN_FOUND;
    }
    if (is_tool(wanted))
        return PATTERN_ABSENT;
    error_set(err, "there is no tool");
    return PATTERN_FAILED;
}

static void answered(void *context, const struct turn_result *result)
{
    struct attempt *attempt = context;
    attempt->run = result->run;
    attempt->total_ms = loop_now() - attempt->started;
    if (!went_well(attempt, result, ""))
        return;
    const cJSON *expect = json_get(trial_of(attempt), "expect");
    AUTO_OUTCOME struct outcome outcome = outcome_of(attempt->conversation, attempt->first_reply);
    enum verdict verdict = verdict_of(expect, &outcome, find_call, &attempt->why);
    JSON_EACH (canned, json_get(trial_of(attempt), "results")) {
        if (is_tool(canned->string))
            continue;
        buf_join(&attempt->why, "; ", "results: there is no tool");
        buf_format(&attempt->why, " \"%s\"", canned->string);
        verdict = VERDICT_ERROR;
    }
    if (verdict == VERDICT_PASS && json_text(expect, "judge"))
        ask_judge(attempt, &outcome);
    else
        finish(attempt, verdict);
}

static void grew(void *context)
{
    struct attempt *attempt = context;
    if (!attempt->first_word_ms && conversation_head(attempt->conversation)->parts.count)
        attempt->first_word_ms = MAX(loop_now() - attempt->started, 1);
    batch_notify(attempt->batch);
}

/* Results from before and after an edit must not be counted together. */
static void skip(void *context)
{
    struct attempt *attempt = context;
    attempt->state = ATTEMPT_SKIPPED;
    finish(attempt, VERDICT_ERROR);
}

/* Ablations all follow from the first variant. */
static bool has_changed(const struct attempt *attempt)
{
    struct variant *variant =
        attempt->variant->off_rule ? attempt->batch->variants.at : attempt->variant;
    unsigned long stamp = docs_version() + tools_version() + local_skills_version();
    if (variant->checked_at != stamp && variant->fingerprint != attempt_fingerprint(variant))
        return true;
    variant->checked_at = stamp;
    return false;
}

static void begin(void *context)
{
    struct attempt *attempt = context;
    struct variant *variant = attempt->variant;
    if (has_changed(attempt)) {
        skip(attempt);
        return;
    }
    attempt->toolbox = (struct toolbox){make_offer, make_call, cancel_call};
    attempt->conversation = conversation_new(variant->persona, CONVERSATION_PRIVATE);
    JSON_EACH (earlier, json_get(trial_of(attempt), "history")) {
        struct message *reply = message_saying(json_text(earlier, "assistant"));
        reply->role = ROLE_ASSISTANT;
        conversation_add(attempt->conversation, message_saying(json_text(earlier, "user")));
        conversation_add(attempt->conversation, reply);
    }
    attempt->first_reply = attempt->conversation->length + 1;
    attempt->started = loop_now();
    attempt->turn = turn_start(&(struct turn_setup){.conversation = attempt->conversation,
                                                    .view = variant->view,
                                                    .toolbox = &attempt->toolbox,
                                                    .caller = attempt->batch->caller,
                                                    .model = variant->model,
                                                    .may_fill = true,
                                                    .changed = grew,
                                                    .ended = answered,
                                                    .context = attempt},
                               message_saying(json_text(trial_of(attempt), "ask")));
}

void attempt_start(struct attempt *attempt, int64_t after_ms)
{
    attempt->state = ATTEMPT_RUNNING;
    timer_start(&attempt->canned.timer, after_ms, begin, attempt);
}

void attempt_cancel(struct attempt *attempt)
{
    if (attempt->turn) {
        turn_cancel(attempt->turn);
    } else if (attempt->canned.timer.armed) {
        timer_stop(&attempt->canned.timer);
        skip(attempt);
    }
}
